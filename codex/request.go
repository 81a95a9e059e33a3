// Package codex runs one bounded `codex exec --json` process, confined to what it is given,
// and says what came of it. It knows no project: package sandbox says what a run may see,
// and is the only caller of Run.
package codex

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Sandbox says what Codex's commands may change.
type Sandbox string

// The sandboxes, by Codex's names.
const (
	ReadOnly       Sandbox = "read-only"
	WorkspaceWrite Sandbox = "workspace-write"
	FullAccess     Sandbox = "danger-full-access"
)

const (
	maxPromptChars = 1 << 20 // Codex's own limit.
	maxIncludeDirs = 32
)

// Request is one turn.
type Request struct {
	Prompt string
	// Model and Effort are Codex's defaults when empty, also on a resumed thread.
	Model, Effort string
	WebSearch     bool

	Keep   bool   // Keep the thread, so that it can be resumed.
	Thread string // The thread to resume.

	Schema string // JSON Schema that the answer must meet.
	// Optional names properties that Schema requires, as the API wants of all, but that an
	// answer may lack.
	Optional []string
	Timeout  time.Duration
	OnEvent  func(Event)
}

// TimeLimit is how long one turn may take at a reasoning effort. The empty effort, which
// leaves the choice to Codex, and unknown ones get the limit of high.
func TimeLimit(effort string) time.Duration {
	switch effort {
	case "none", "minimal", "low", "medium":
		return 800 * time.Second
	case "xhigh":
		return 40 * time.Minute
	case "max", "ultra", "persistent":
		return time.Hour
	}
	return 20 * time.Minute
}

// Result is what a run produced. A failed run has whatever came before the failure.
type Result struct {
	Answer   string
	Thread   string
	Model    string // The model that answered, if one was named or Codex rerouted.
	Commands []Command
	Usage    Usage
	LogPath  string
	Duration time.Duration
	// Refused reports a command that Codex would not start.
	Refused bool
	// MayLackAccess reports a command that failed as one does that needs a hidden file or variable.
	MayLackAccess bool
}

// Blind reports that the model tried to run commands, and that every one was refused.
func (r Result) Blind() bool { return r.Refused && len(r.Commands) == 0 }

// Command is a shell command that really ran.
type Command struct {
	Line     string `json:"command"`
	ExitCode int    `json:"exit_code"` // -1 if it was still running when the turn ended.
}

// Ending says how the command ended, such as "exit 1".
func (c Command) Ending() string {
	if c.ExitCode < 0 {
		return "unfinished"
	}
	return fmt.Sprint("exit ", c.ExitCode)
}

// Usage counts tokens over the whole thread.
type Usage struct {
	Input     int `json:"input_tokens"`
	Cached    int `json:"cached_input_tokens"`
	Output    int `json:"output_tokens"`
	Reasoning int `json:"reasoning_output_tokens"`
}

// Efforts are the reasoning levels that some model takes. Codex passes any word on.
func Efforts() []string {
	return []string{"none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra", "persistent"}
}

// CheckChoice refuses a model or effort that could be read as anything but a name.
// Empty ones pass.
func CheckChoice(model, effort string) error {
	if ok, _ := regexp.MatchString(`^([A-Za-z0-9][\w.:/@+-]{0,127})?$`, model); !ok {
		return Errorf(KindModel, "%q is not a model id; give the exact id, such as gpt-6.2-sol", model)
	}
	if effort != "" && !slices.Contains(Efforts(), effort) {
		return Errorf(KindModel, "%q is not a reasoning effort; choose low, medium, high, xhigh or max", effort)
	}
	return nil
}

// CleanIncludeDirs checks the folders that a model is pointed to, and drops repeats.
func CleanIncludeDirs(dirs []string) ([]string, error) {
	if len(dirs) > maxIncludeDirs {
		return nil, fmt.Errorf("%d include directories were given; name at most %d", len(dirs), maxIncludeDirs)
	}
	clean := []string{}
	bad := regexp.MustCompile(`^($|/|~|[A-Za-z]:)|(^|/)\.\.(/|$)|[[:cntrl:]]`)
	for _, dir := range dirs {
		dir = strings.ReplaceAll(strings.TrimSpace(dir), `\`, "/")
		if bad.MatchString(dir) {
			return nil, fmt.Errorf("the include directory %q must be relative to the project, with no .. or ~", dir)
		}
		dir = path.Clean(dir)
		if !slices.Contains(clean, dir) {
			clean = append(clean, dir)
		}
	}
	return clean, nil
}

func (r Request) check() error {
	if chars := utf8.RuneCountInString(r.Prompt); chars > maxPromptChars {
		return Errorf(KindMalformed, "the prompt has %d characters and Codex takes %d; send less", chars, maxPromptChars)
	}
	// Given anything but a UUID, Codex would quietly start a new thread.
	if ok, _ := regexp.MatchString(`^(?i)([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})?$`, r.Thread); !ok {
		return Errorf(KindSession, "%q is not a Codex thread id; use the one that the first call returned, or start a new thread", r.Thread)
	}
	return CheckChoice(r.Model, r.Effort)
}

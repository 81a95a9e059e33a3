package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// Runner starts Codex.
type Runner struct {
	Program string
	// Scratch gives a private folder, and SaveLog writes a new file in it.
	Scratch func() (string, error)
	SaveLog func(pattern string, data []byte) (path string, err error)
}

// Locate finds the program.
func (r Runner) Locate() (string, error) {
	path, err := exec.LookPath(r.Program)
	if err != nil {
		return "", Errorf(KindMissing, "Codex was not found (as %q); %s, or set PAIRHELM_CODEX to its path", r.Program, InstallHint)
	}
	return filepath.Abs(path)
}

// Run has Codex take one turn. Its errors are of type *Error.
func (r Runner) Run(ctx context.Context, req Request) (Result, error) {
	if req.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, req.Timeout)
		defer cancel()
	}
	result := Result{Model: req.Model}
	log := debugLog{Prompt: req.Prompt, ExitCode: -1, StartedAt: time.Now()}
	// Nobody watches a sealed run think.
	err := r.turn(ctx, req, !req.Sealed, &result, &log)
	if errors.Is(err, errSummariesRefused) {
		err = r.turn(ctx, req, false, &result, &log)
	}
	if errors.Is(err, context.DeadlineExceeded) && req.Timeout > 0 {
		err = Errorf(KindTimeout, "Codex did not finish in %s; allow more time, or ask for less", req.Timeout.Round(time.Second))
	}
	log.Error = Describe(err)
	log.EndedAt = time.Now()
	result.Duration = log.EndedAt.Sub(log.StartedAt)
	if log.Args != nil {
		result.LogPath = r.save(log)
	}
	if err != nil {
		return result, log.Error
	}
	return result, nil
}

// errSummariesRefused is how a turn ends with a provider that gives this account, or this
// model, no reasoning summaries. The turn can be taken without them.
var errSummariesRefused = errors.New("the provider refused reasoning summaries")

func refusesSummaries(failure string) bool {
	return strings.Contains(failure, "reasoning.summary") || strings.Contains(failure, "reasoning summaries")
}

// turn runs Codex once, and fills in result and log as it goes.
func (r Runner) turn(ctx context.Context, req Request, summaries bool, result *Result, log *debugLog) error {
	if err := req.check(); err != nil {
		return err
	}
	program, err := r.Locate()
	if err != nil {
		return err
	}
	scratch, schemaPath, err := r.prepare(&req)
	defer func() { _ = os.RemoveAll(scratch) }()
	if err != nil {
		return err
	}
	log.Args, err = r.arguments(ctx, program, req, schemaPath, summaries)
	if err != nil {
		return err
	}
	var stdout, stderr ends
	events := stream{result: result, onEvent: req.OnEvent, running: map[string]int{}}
	cmd := exec.CommandContext(ctx, program, log.Args...)
	cmd.Dir = req.Dir
	cmd.Env = environment()
	if req.Confine != nil {
		cmd.Env = req.Confine.environment(req.Dir)
	}
	cmd.Stdin = strings.NewReader(req.Prompt)
	cmd.Stdout = io.MultiWriter(&events, &stdout)
	cmd.Stderr = &stderr
	err = runGuarded(ctx, cmd, req.placeholders())
	events.flush()
	log.Cwd = req.Dir
	log.Stdout, log.Stderr = stdout.String(), stderr.String()
	log.ExitCode = cmd.ProcessState.ExitCode()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, syscall.E2BIG):
		return Errorf(KindMalformed, "the text has too many $names, or the project too many withheld files, to keep each from Codex; send less")
	case summaries && refusesSummaries(events.failure):
		return errSummariesRefused
	case events.failure != "":
		return explain(events.failure)
	case !events.completed:
		return explain(cmp.Or(complaint(log.Stderr), events.lastError, fmt.Sprint("it ended before its turn did: ", cmp.Or(err, io.EOF))))
	case events.lostText && result.Answer == "":
		return Errorf(KindMalformed, "Codex's answer is longer than %d MB; ask for less", maxLineBytes>>20)
	}
	return req.accept(*result)
}

// prepare makes the run's own folder, which holds the schema and a sealed run's cwd.
func (r Runner) prepare(req *Request) (scratch, schemaPath string, err error) {
	if req.Schema == "" && !req.Sealed {
		return "", "", nil
	}
	parent, err := r.Scratch()
	if err != nil {
		return "", "", err
	}
	scratch, err = os.MkdirTemp(parent, "run-")
	if err != nil {
		return "", "", err
	}
	if req.Sealed {
		req.Dir = filepath.Join(scratch, "empty")
		req.Confine = &Confinement{}
		err = os.Mkdir(req.Dir, 0o700)
	}
	if req.Schema != "" && err == nil {
		schemaPath = filepath.Join(scratch, "schema.json")
		err = os.WriteFile(schemaPath, []byte(req.Schema), 0o600)
	}
	return scratch, schemaPath, err
}

// environment keeps the search keys from Codex and its commands.
func environment() []string {
	searchKeys := []string{"BRAVE_SEARCH_API_KEY", "EXA_API_KEY", "TAVILY_API_KEY", "KAGI_API_KEY"}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(searchKeys, name)
	})
}

// complaint is what stderr says, less a backtrace and the warnings that good runs print too.
func complaint(stderr string) string {
	stderr, _, _ = strings.Cut(stderr, "Stack backtrace:")
	var kept strings.Builder
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "WARNING") && !strings.Contains(line, " WARN ") {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}

// accept checks a completed turn, since Codex checks neither the thread nor the answer.
func (r Request) accept(result Result) error {
	switch {
	case r.Thread != "" && !strings.EqualFold(result.Thread, r.Thread):
		return Errorf(KindSession, "Codex answered on thread %q, not %s, so it has lost the earlier turns; start a new thread", result.Thread, r.Thread)
	case r.Keep && result.Thread == "":
		return Errorf(KindSession, "Codex gave no thread id, so this cannot be continued; upgrade Codex and start again")
	case strings.TrimSpace(result.Answer) == "":
		return Errorf(KindMalformed, "Codex ended its turn with no answer; try again")
	case r.Schema == "":
		return nil
	}
	if err := validate(r.Schema, result.Answer, r.Optional); err != nil {
		return Errorf(KindMalformed, "Codex's answer is not in the shape that was asked for (%s); try again", brief(err.Error(), 300))
	}
	return nil
}

// validate lets unknown fields pass. The API wants them ruled out, but they do no harm.
func validate(schemaText, answer string, optional []string) error {
	schemaText = strings.ReplaceAll(schemaText, `"additionalProperties":false`, `"additionalProperties":true`)
	var (
		schema jsonschema.Schema
		value  any
	)
	if json.Unmarshal([]byte(answer), &value) != nil {
		return errors.New("it is not JSON")
	}
	if err := json.Unmarshal([]byte(schemaText), &schema); err != nil {
		return err
	}
	makeOptional(&schema, optional)
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

// makeOptional stops a schema from requiring the named properties, at any depth.
func makeOptional(schema *jsonschema.Schema, names []string) {
	if schema == nil {
		return
	}
	schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return slices.Contains(names, name) })
	makeOptional(schema.Items, names)
	for _, property := range schema.Properties {
		makeOptional(property, names)
	}
}

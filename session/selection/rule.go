package selection

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
)

const maxGlobBytes = 200

// Rule is a choice for every tool that fits it, also for those that come later.
// It has one of Glob, Server and ReadOnly.
type Rule struct {
	Glob   string `json:"glob,omitempty"`   // Matches the registered name.
	Server string `json:"server,omitempty"` // An MCP server's name.
	// ReadOnly stops every tool that does not say it is read-only. It needs no Choice.
	ReadOnly bool   `json:"readOnly,omitempty"`
	Choice   Choice `json:"state,omitempty"`
}

// IsGlob tells a pattern from a tool's name.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

// GlobRule makes a rule of a pattern as a shell user would type it.
func GlobRule(pattern string, choice Choice) (Rule, error) {
	rule := Rule{Glob: strings.ReplaceAll(pattern, "[!", "[^"), Choice: choice}
	return rule, rule.checkGlob()
}

// Subject says which tools the rule is about. A selection has one rule for each subject.
func (r Rule) Subject() string {
	switch {
	case r.ReadOnly:
		return ReadOnlyPreset
	case r.Server != "":
		return "server " + r.Server
	}
	return r.Glob
}

// RuleAbout is the reverse of Subject. It reports false for a tool's name.
func RuleAbout(subject string) (Rule, bool) {
	if server, ok := strings.CutPrefix(subject, "server "); ok {
		return Rule{Server: server}, true
	}
	if subject == ReadOnlyPreset {
		return Rule{ReadOnly: true}, true
	}
	rule, _ := GlobRule(subject, "")
	return rule, IsGlob(subject)
}

func (r Rule) String() string {
	if r.ReadOnly {
		return r.Subject()
	}
	return r.Choice.Word() + " " + r.Subject()
}

// check refuses a rule that would match nothing in silence.
func (r Rule) check() error {
	switch {
	case r.ReadOnly:
		return nil
	case r.Choice == "" || (r.Glob == "") == (r.Server == ""):
		return errors.New(`a rule needs a "state", and either a "glob" or a "server"`)
	}
	return r.checkGlob()
}

func (r Rule) checkGlob() error {
	if len(r.Glob) > maxGlobBytes {
		return fmt.Errorf("the pattern %.40q… is longer than %d bytes; shorten it", r.Glob, maxGlobBytes)
	}
	// The extension matches with a regular expression, which also refuses a range like [z-a].
	_, globErr := path.Match(r.Glob, "")
	_, regexpErr := regexp.Compile(strings.NewReplacer("*", ".", "?", ".", "(", ".", ")", ".", "+", ".").Replace(r.Glob))
	if globErr != nil || regexpErr != nil || strings.ContainsAny(r.Glob, `\{}`) {
		return fmt.Errorf("%q is not a pattern; use * for any text, ? for one character and [a-z] for one of several", r.Glob)
	}
	return nil
}

// matcher is a rule made ready for thousands of names.
type matcher struct {
	Rule
	// Every match starts with prefix and has inner after it. Testing these first is
	// several times faster than path.Match.
	prefix, inner string
}

func newMatcher(rule Rule) matcher {
	m := matcher{Rule: rule}
	beforeClass, _, _ := strings.Cut(rule.Glob, "[")
	texts := strings.Split(strings.ReplaceAll(beforeClass, "?", "*"), "*")
	m.prefix = texts[0]
	for _, text := range texts[1:] {
		if len(text) > len(m.inner) {
			m.inner = text
		}
	}
	return m
}

// choose gives the rule's choice for a tool, or "" if the tool does not fit it.
// extension/policy.ts does the same for tools that Go has not seen yet.
func (m *matcher) choose(tool *Tool) Choice {
	switch {
	case m.ReadOnly:
		return readOnlyChoice(tool)
	case m.Server != "" && m.Server == tool.Server, m.Glob != "" && m.matches(tool.Name):
		return m.Choice
	}
	return ""
}

func (m *matcher) matches(name string) bool {
	rest, ok := strings.CutPrefix(name, m.prefix)
	if !ok || !strings.Contains(rest, m.inner) {
		return false
	}
	// A tool's name is not a path, so * must match a slash too.
	matched, _ := path.Match(strings.ReplaceAll(m.Glob, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched
}

// Fits reports whether the rule is about the tool.
func (r Rule) Fits(tool *Tool) bool {
	m := newMatcher(r)
	return m.choose(tool) != ""
}

// readOnlyChoice leaves codemode and tool search alone, since they reach only what is left.
func readOnlyChoice(tool *Tool) Choice {
	switch {
	case tool.isGateway():
		return ""
	case tool.Source == BuiltIn && tool.ReadOnly:
		return On
	case tool.ReadOnly:
		return ""
	case tool.reachableWhenOff():
		return Block
	}
	return Off
}

package selection

import (
	"errors"
	"strings"

	"pairhelm/session/selection/glob"
)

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
	return rule, glob.Check(rule.Glob)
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

// SameSubject reports whether two rules are about the same tools.
func (r Rule) SameSubject(other Rule) bool { return r.Subject() == other.Subject() }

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
	return glob.Check(r.Glob)
}

// Fits reports whether the rule is about the tool.
func (r Rule) Fits(tool *Tool) bool {
	m := newMatcher(r)
	return m.choose(tool) != ""
}

// matcher is a rule made ready for thousands of names.
type matcher struct {
	Rule
	glob glob.Glob
}

func newMatcher(rule Rule) matcher { return matcher{Rule: rule, glob: glob.Compile(rule.Glob)} }

// choose gives the rule's choice for a tool, or "" if the tool does not fit it.
func (m *matcher) choose(tool *Tool) Choice {
	switch {
	case m.ReadOnly:
		return readOnlyChoice(tool)
	case m.Server != "" && m.Server == tool.Server, m.Glob != "" && m.glob.Matches(tool.Name):
		return m.Choice
	}
	return ""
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

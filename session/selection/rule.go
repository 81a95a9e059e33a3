package selection

import (
	"cmp"
	"errors"
	"strings"

	"pairhelm/session/rules"
	"pairhelm/session/selection/glob"
)

// Rule is a choice for every tool that fits it, also for those that come later.
// It has one of Glob, Server, ReadOnly and Call.
type Rule struct {
	Glob   string `json:"glob,omitempty"`   // Matches the registered name.
	Server string `json:"server,omitempty"` // An MCP server's name.
	// ReadOnly stops every tool that does not say it is read-only. It needs no Choice.
	ReadOnly bool `json:"readOnly,omitempty"`
	// Call is a rule on arguments, such as "bash(git push *)". It changes the state of no tool.
	Call   string `json:"call,omitempty"`
	Choice Choice `json:"state,omitempty"`
}

// IsGlob tells a pattern from a tool's name.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

// GlobRule makes a rule of a pattern as a shell user would type it.
func GlobRule(pattern string, choice Choice) (Rule, error) {
	rule := Rule{Glob: strings.ReplaceAll(pattern, "[!", "[^"), Choice: choice}
	return rule, glob.Check(rule.Glob)
}

// CallRule makes a rule on arguments of what the user typed.
func CallRule(text string, choice Choice) (Rule, error) {
	parsed, err := rules.Parse(rules.Action(choice.Word()), text)
	return Rule{Call: parsed.Text, Choice: choice}, err
}

// OnCalls gives a rule on arguments as package rules takes it.
func (r Rule) OnCalls() rules.Rule {
	return rules.Rule{Action: rules.Action(r.Choice.Word()), Text: r.Call}
}

func (r Rule) with(choice Choice) Rule {
	r.Choice = choice
	return r
}

// Subject says which tools the rule is about. A selection has one rule for each subject.
func (r Rule) Subject() string {
	switch {
	case r.ReadOnly:
		return ReadOnlyPreset
	case r.Server != "":
		return "server " + r.Server
	}
	return cmp.Or(r.Call, r.Glob)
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
	if rules.IsRule(subject) {
		return Rule{Call: strings.TrimSpace(subject)}, true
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

var errAllow = errors.New("only a rule on arguments can allow, as in 'bash(go test *)'; a whole tool is on")

// check refuses a rule that would match nothing in silence.
func (r Rule) check() error {
	switch {
	case r.ReadOnly:
		return nil
	case r.Call != "" && r.Glob+r.Server == "":
		_, err := CallRule(r.Call, r.Choice)
		return err
	case r.Choice == Allow:
		return errAllow
	case r.Call != "" || r.Choice == "" || (r.Glob == "") == (r.Server == ""):
		return errors.New(`a rule needs a "state", and one of "glob", "server" and "call"`)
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
	// Only a glob that starts with "skill:" is about skills, so that * means every tool.
	onSkills bool
}

func newMatcher(rule Rule) matcher {
	return matcher{Rule: rule, glob: glob.Compile(rule.Glob), onSkills: IsSkillName(rule.Glob)}
}

// choose gives the rule's choice for a tool, or "" if the tool does not fit it.
func (m *matcher) choose(tool *Tool) Choice {
	switch {
	case m.onSkills != tool.IsSkill():
		return ""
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
	case tool.reachableWhenInactive():
		return Block
	}
	return Off
}

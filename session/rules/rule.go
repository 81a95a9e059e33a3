// Package rules judges a tool's call by its arguments: a command, a path or a URL.
//
// A Rule is parsed from what the user typed. A Set has the rules that hold in one place, and
// gives a Verdict on each call. Nothing here asks, stores or runs anything.
package rules

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// Action is what becomes of a call.
type Action string

// The actions.
const (
	Allow Action = "allow"
	Ask   Action = "ask"
	Block Action = "block"
)

// The kinds of rule, each named after the chief tool that it covers.
const (
	Bash  = "bash"
	Read  = "read"
	Edit  = "edit"
	Fetch = "web_fetch"
)

const maxRuleBytes = 1000

// Rule is an action for the calls that fit a pattern.
type Rule struct {
	Action Action
	Text   string // As typed, such as "bash(git push *)".
}

// IsRule tells a rule, also a mistyped one, from a tool's name or a glob on names.
func IsRule(text string) bool { return strings.ContainsAny(text, "()") }

// Parse refuses a rule that would guard nothing.
func Parse(action Action, text string) (Rule, error) {
	rule := Rule{Action: action, Text: strings.TrimSpace(text)}
	if err := rule.check(); err != nil {
		return Rule{}, fmt.Errorf("%.80q is not a rule: %w", rule.Text, err)
	}
	return rule, nil
}

func (r Rule) check() error {
	switch {
	case r.Action != Allow && r.Action != Ask && r.Action != Block:
		return fmt.Errorf("a rule on arguments can allow, ask or block, not %s", r.Action)
	case len(r.Text) > maxRuleBytes:
		return fmt.Errorf("it is longer than %d bytes; shorten it with *", maxRuleBytes)
	case strings.ContainsFunc(r.Text, unicode.IsControl):
		return errors.New("it has a line break or another control character; give each rule on its own")
	case strings.ContainsAny(r.Text, "“”\u200b\ufeff"):
		return errors.New("it has a curly quote or an invisible character, as pasted text may; type it anew")
	case !strings.Contains(r.Text, "(") || !strings.HasSuffix(r.Text, ")"):
		return errors.New("write a tool and then a pattern in brackets, as in bash(git push *)")
	case r.pattern() == "":
		return fmt.Errorf("its brackets are empty; write a pattern, or name the whole tool as %s", r.Tool())
	case holdsSecondRule(r.pattern()):
		return errors.New("give each rule as an argument of its own")
	}
	var err error
	switch tool := r.Tool(); tool {
	case Bash:
		_, err = compileCommand(r.pattern())
	case Read, Edit:
		_, err = compilePath(r.pattern())
	case Fetch:
		_, err = compileHost(r.pattern())
	default:
		err = unknownTool(tool, r.pattern())
	}
	return err
}

func holdsSecondRule(pattern string) bool {
	closing := strings.Index(pattern, ")")
	return closing >= 0 && !strings.Contains(pattern[:closing], "(") && !strings.ContainsAny(pattern[:closing], `'"\`)
}

func unknownTool(tool, pattern string) error {
	meant := strings.NewReplacer("webfetch", Fetch, "multiedit", Edit).Replace(strings.ToLower(tool))
	if kinds := Kinds(meant); len(kinds) > 0 {
		return fmt.Errorf("write %s(%s), which covers %s", kinds[0], pattern, meant)
	}
	return fmt.Errorf("rules are on %s, %s, %s and %s, not on %q", Bash, Read, Edit, Fetch, tool)
}

// Tool gives the rule's kind, which is also the tool that it is listed under.
func (r Rule) Tool() string {
	tool, _, _ := strings.Cut(r.Text, "(")
	return strings.TrimSpace(tool)
}

func (r Rule) pattern() string {
	_, rest, _ := strings.Cut(r.Text, "(")
	return strings.TrimSpace(strings.TrimSuffix(rest, ")"))
}

func (r Rule) String() string { return string(r.Action) + " " + r.Text }

// Kinds gives the kinds of rule that are about a tool's arguments, its own kind first.
// The Pi extension has the same table.
func Kinds(tool string) []string {
	switch tool {
	case "bash", "powershell":
		return []string{Bash, Read, Edit}
	case "read", "grep", "find", "ls":
		return []string{Read}
	case "edit", "write":
		return []string{Edit}
	case "apply_patch_codex":
		return []string{Edit, Read}
	case "web_fetch", "web_fetch_codex":
		return []string{Fetch}
	}
	return nil
}

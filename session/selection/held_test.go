package selection

import (
	"fmt"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
)

const deferred = "mcp__my_srv__later"

// typed makes an edit of what follows `pairhelm tools`.
func typed(t *testing.T, command string) (edit Edit) {
	t.Helper()
	word, pattern, _ := strings.Cut(command, " ")
	switch rule, isRule := RuleAbout(pattern); {
	case word == "reset":
		edit.Reset = true
	case word == "preset":
		return preset(t, pattern)
	case word == "unset" && isRule:
		edit.Drop = []Rule{rule}
	case word == "unset":
		edit.Forget = []string{pattern}
	default:
		var choice Choice
		must(t, choice.UnmarshalText([]byte(word)), edit.Add(choice, pattern))
	}
	return edit
}

// play runs commands, parted by semicolons. One that starts with "default" changes the
// default, and "new" starts another session.
func play(t *testing.T, commands string) Snapshot {
	t.Helper()
	start := func(defaults Choices) Snapshot {
		s := started()
		for _, name := range []string{"codex_task", "web_fetch", "web_fetch_codex"} {
			s.Tools = append(s.Tools, piTool(name, "direct", "/x/pairhelm/index.ts", "local"))
			s.Active = append(s.Active, name)
		}
		s.Skills = []PiSkill{{Name: "pdf"}, {Name: "csv"}}
		s.Defaults = defaults
		return follow(s, s.Begin())
	}
	s := start(Choices{})
	for command := range strings.SplitSeq(commands, "; ") {
		switch ofDefault, isDefault := strings.CutPrefix(command, "default "); {
		case command == "new":
			s = start(s.Defaults)
		case isDefault:
			s.Defaults = s.Defaults.With(typed(t, ofDefault))
			s = follow(s, s.FollowDefaults())
		default:
			s = edited(s, typed(t, command))
		}
	}
	return s
}

func TestWhatHolds(t *testing.T) {
	codextest.Isolate(t)
	must(t, SaveAsPreset("open", Choices{Names: Changes{"write": On}}), SaveAsPreset("shut", Choices{Rules: []Rule{{Glob: "l*", Choice: Block}}}))
	for commands, want := range map[string]map[string]State{
		// Our tools follow those whose job they can do.
		"ask write":                                 {"codex_task": AskFirst},
		"ask write; block ed*":                      {"codex_task": NoWrites},
		"block edit; on codex_*":                    {"codex_task": NoWrites},
		"block edit; on codex_task":                 {"codex_task": Active},
		"block edit; unset edit":                    {"codex_task": Active},
		"off codex_*; ask edit":                     {"codex_task": Inactive},
		"block web_fetch":                           {"web_fetch_codex": Blocked},
		"block web_fetch; unset web_fetch":          {"web_fetch_codex": Active},
		"demand *_codex; ask web_fetch":             {"web_fetch_codex": AskOnDemand},
		"off web_fetch":                             {"web_fetch_codex": Active},
		"block web_fetch_codex":                     {"web_fetch": Active},
		"default block web_fetch; on web_fetch":     {"web_fetch_codex": Active},
		"default block edit; default on codex_task": {"codex_task": Active},

		// Asking declares nothing, unless it names a tool that is off.
		"ask *":                           {"read": AskFirst, "grep": Inactive, deferred: AskOnDemand, "skill:pdf": Active},
		"ask *; unset *":                  {"read": Active, "grep": Inactive, deferred: OnDemand},
		"ask grep; ask " + deferred:       {"grep": AskFirst, deferred: AskOnDemand},
		"off l*; demand w*; ask *":        {"lint": Inactive, "write": AskOnDemand},
		"off l*; ask l*":                  {"lint": Inactive},
		"off lint; ask lint":              {"lint": AskFirst},
		"demand lint; ask lint; ask lint": {"lint": AskOnDemand},
		"on mcp_*; ask *":                 {deferred: AskFirst},
		"block l*; ask *":                 {"lint": AskFirst},

		// A preset stops what asked before it.
		"ask lint; ask read; preset read-only":            {"lint": Inactive, "read": AskFirst},
		"ask lint; preset read-only; ask lint":            {"lint": AskFirst},
		"ask lint; preset read-only; preset open":         {"lint": AskFirst},
		"ask lint; preset shut":                           {"lint": Blocked},
		"ask " + deferred + "; preset read-only":          {deferred: Blocked},
		"preset read-only; ask *":                         {"lint": Inactive, "grep": AskFirst, deferred: Blocked},
		"default ask lint; new; preset read-only":         {"lint": Inactive},
		"default preset read-only; default ask lint; new": {"lint": AskFirst, "write": Inactive},

		"off " + deferred:                        {deferred: Inactive},
		"off server my-srv; unset server my-srv": {deferred: OnDemand},

		// A default's blocks and asks hold in every session, until it lifts them by name.
		"on write; default block write":                                      {"write": Blocked},
		"on write; default block w*; on *; preset open":                      {"write": Blocked},
		"default block w*; on write":                                         {"write": Active, "web_fetch": Blocked},
		"default block write; on write; default off read":                    {"write": Active, "read": Active},
		"default block write; on write; unset write":                         {"write": Blocked},
		"default block write; new; unset write":                              {"write": Active},
		"default ask write; on write; default block w*; default unset write": {"write": Blocked},
		"default block write; new; default unset write":                      {"write": Active},
		"default ask grep; new; default unset grep":                          {"grep": Inactive},
		"off write; default block write; default unset write":                {"write": Inactive},
		"block write; default ask write":                                     {"write": Blocked},
		"off write; default ask write":                                       {"write": Inactive},
		"default block *; default on r*":                                     {"read": Active, "write": Blocked},
		"default off *; default ask lint; new":                               {"lint": AskFirst, "read": Inactive},

		"default block write; default off lint; on write; block read; on grep; off skill:pdf; reset": {
			"write": Blocked, "lint": Inactive, "read": Active, "grep": Inactive, "skill:pdf": Active,
		},

		"off *; preset read-only":    {"skill:pdf": Active},
		"off skill:*; on skill:csv":  {"skill:pdf": Inactive, "skill:csv": Active, "read": Active},
		"default off skill:pdf; new": {"skill:pdf": Inactive},
	} {
		t.Run(commands, func(t *testing.T) { statesAre(t, play(t, commands), want) })
	}
}

func TestWhichRulesOnArgumentsHold(t *testing.T) {
	codextest.Isolate(t)
	for commands, want := range map[string]string{
		"ask bash(rm *); block bash(rm *); preset read-only":                 "[block bash(rm *)]",
		"default allow bash(ls *); ask read(.env)":                           "[ask read(.env) allow bash(ls *)]",
		"default ask bash(rm *); new; default unset bash(rm *)":              "[]",
		"default ask bash(rm *); unset bash(rm *); default ask write":        "[]",
		"default ask bash(rm *); allow bash(rm *)":                           "[allow bash(rm *)]",
		"allow bash(rm *); default ask bash(rm *)":                           "[allow bash(rm *) ask bash(rm *)]",
		"default ask bash(rm *); unset bash(rm *); default block bash(rm *)": "[block bash(rm *)]",
	} {
		if got := fmt.Sprint(play(t, commands).Catalog().Choices.CallRules()); got != want {
			t.Errorf("%s gives %s, want %s", commands, got, want)
		}
	}
}

func TestWhatIsNoChoiceIsRefused(t *testing.T) {
	for pattern, choice := range map[string]Choice{
		"bash(ls": Ask, "bsah(ls)": Block, "bash(ls)": Off, "bash": Allow, "b*": Allow, "skill:pdf": Block, "skill:*": Ask, "a b": On, "[a": Off,
	} {
		var edit Edit
		if err := edit.Add(choice, pattern); err == nil || len(edit.Names)+len(edit.Rules) > 0 {
			t.Errorf("%s %s gives %+v (%v)", choice, pattern, edit, err)
		}
	}
}

func TestARuleThatWasStoredAsANameIsPointedOutAndReplaced(t *testing.T) {
	s := edited(started(), Edit{Names: Changes{"bash(ls)": Block}, Rules: []Rule{{Glob: "read(**/.env)", Choice: Block}}})
	if remarks := s.Catalog().Remarks; len(remarks) != 2 || !strings.Contains(remarks[1], "read(**/.env) was saved as a tool's name") {
		t.Errorf("the remarks are %q", remarks)
	}
	catalog := edited(s, typed(t, "unset bash(ls)"), typed(t, "block read(**/.env)")).Catalog()
	if len(catalog.Remarks) > 0 || len(catalog.Choices.CallRules()) != 1 {
		t.Errorf("got %q and %+v", catalog.Remarks, catalog.Choices)
	}
}

func TestADefaultStoresWhatAnAskLeaves(t *testing.T) {
	codextest.Isolate(t)
	root := t.TempDir()
	must(t, UserDefault().Change(typed(t, "ask write")), UserDefault().Change(typed(t, "demand read")), UserDefault().Change(typed(t, "ask read")),
		ProjectDefault(root).Change(preset(t, ReadOnlyPreset)))
	defaults, err := DefaultChoices(root)
	must(t, err)
	statesAre(t, follow(started(), begin(started(), defaults)), map[string]State{"write": Inactive, "read": AskOnDemand})
}

package selection

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func statesAre(t *testing.T, s Snapshot, want map[string]State) {
	t.Helper()
	for name, state := range want {
		if got := states(s)[name]; got != state {
			t.Errorf("%s is %s, want %s", name, got, state)
		}
	}
}

func edited(s Snapshot, edits ...Edit) Snapshot {
	for _, edit := range edits {
		s = follow(s, s.Change(edit))
	}
	return s
}

func preset(t *testing.T, name string) Edit {
	t.Helper()
	found, err := FindPreset(name)
	must(t, err)
	return Edit{Preset: &found.Choices}
}

func TestGlobs(t *testing.T) {
	for glob, want := range map[string]string{
		"*": "read mcp__a__get a/b", "re?d": "read", "*__*t": "mcp__a__get", "[!r]*": "mcp__a__get a/b", "[q-s]ead": "read", "a/*": "a/b", "*d*d": "",
	} {
		rule, err := GlobRule(glob, Off)
		var got []string
		for _, name := range []string{"read", "mcp__a__get", "a/b"} {
			if rule.Fits(&Tool{Name: name}) {
				got = append(got, name)
			}
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s matches %q (%v), want %q", glob, got, err, want)
		}
	}
	for _, glob := range []string{"[a", "*[", "x*[]", "[z-a]", "{a,b}*", `\*`, strings.Repeat("*", 201)} {
		if _, err := GlobRule(glob, Off); err == nil {
			t.Errorf("%.20s was taken", glob)
		}
	}
}

func TestANameWinsOverARuleAndALaterRuleOverAnEarlier(t *testing.T) {
	s := edited(started(), Edit{Names: Changes{"lint": Ask}}, Edit{Rules: []Rule{{Glob: "*", Choice: Block}}}, Edit{Rules: []Rule{{Server: "my-srv", Choice: On}}})
	statesAre(t, s, map[string]State{"lint": AskFirst, "read": Blocked, "mcp__my_srv__later": Active, "mcp__my_srv__gone": Inactive})
	var why []string
	for _, tool := range s.Catalog().Tools[3:6] {
		why = append(why, tool.Decision.String())
	}
	if got := strings.Join(why, "|"); got != "the rule: block *|your choice by name: ask|the rule: on server my-srv" {
		t.Error(got)
	}
	s = edited(s, Edit{Drop: s.Entry.Choices.Rules, Forget: []string{"lint"}})
	statesAre(t, s, states(started()))
}

func TestReadOnlyStopsWritersThatComeLater(t *testing.T) {
	codextest.Isolate(t)
	s := edited(started(), Edit{Names: Changes{"write": On}, Rules: []Rule{{Glob: "gr*", Choice: Off}}}, preset(t, "READ-ONLY"))
	s.Tools = append(s.Tools, piTool("deploy", "direct", "/x/deploy.ts", "local"))
	s.Active = append(s.Active, "deploy")
	statesAre(t, follow(s, s.Restore()), map[string]State{"deploy": Inactive, "write": Inactive, "read": Active, "grep": Inactive, "mcp__my_srv__later": Blocked})
}

func TestReadOnlyBringsBackNothingButPisReaders(t *testing.T) {
	codextest.Isolate(t)
	s := started()
	s.Tools[4].Annotations.ReadOnlyHint = true
	s = edited(s, Edit{Names: Changes{"lint": Off, "grep": Off, "mcp__my_srv__later": Off}}, preset(t, ReadOnlyPreset))
	statesAre(t, s, map[string]State{"lint": Inactive, "grep": Active, "mcp__my_srv__later": Blocked})
}

func TestReadOnlyWinsOverAnEarlierRuleThatAsks(t *testing.T) {
	codextest.Isolate(t)
	s := edited(started(), Edit{Rules: []Rule{{Glob: "*", Choice: Ask}}}, preset(t, ReadOnlyPreset))
	statesAre(t, s, map[string]State{"read": AskFirst, "write": Inactive, "mcp__my_srv__later": Blocked})
}

func TestEndingARuleLeavesWhatAnotherExtensionSwitchedOn(t *testing.T) {
	s := started()
	s.Active = append(s.Active, "grep")
	s.Switched = map[string]bool{"grep": true}
	rules := []Rule{{Glob: "*", Choice: Ask}}
	statesAre(t, edited(s, Edit{Rules: rules}, Edit{Drop: rules}), map[string]State{"grep": Active, "codemode": Inactive})
}

func TestOffDoesNotUndoReadOnly(t *testing.T) {
	codextest.Isolate(t)
	const writer = "mcp__my_srv__later"
	s := edited(started(), preset(t, ReadOnlyPreset))
	for _, off := range []Edit{{Names: Changes{writer: Off}}, {Rules: []Rule{{Glob: "mcp__*", Choice: Off}}}} {
		statesAre(t, edited(s, off), map[string]State{writer: Blocked})
	}
	statesAre(t, edited(s, Edit{Names: Changes{writer: Demand}}), map[string]State{writer: OnDemand})
}

func TestAPresetReplacesTheLastOneAndKeepsTheUsersBlocks(t *testing.T) {
	codextest.Isolate(t)
	must(t, SaveAsPreset("careful", Choices{Names: Changes{"write": Block}, Rules: []Rule{{Glob: "mcp__*", Choice: Ask}}}), SaveAsPreset("wide", Choices{Names: Changes{"grep": On}}))
	s := edited(started(), Edit{Names: Changes{"lint": Block, "read": Off}}, preset(t, "careful"))
	statesAre(t, s, map[string]State{"lint": Blocked, "read": Active, "write": Blocked, "mcp__my_srv__direct": AskFirst})
	s = edited(s, preset(t, "wide"))
	statesAre(t, s, map[string]State{"lint": Blocked, "grep": Active, "write": Active, "mcp__my_srv__direct": Active, "mcp__my_srv__later": OnDemand})
	if _, err := FindPreset("narrow"); !errors.Is(err, ErrNoPreset) || !strings.Contains(err.Error(), "read-only, careful, wide") {
		t.Errorf("got %v", err)
	}
}

func TestTheFirstReleasesOnIsNoChoice(t *testing.T) {
	root := stored(t)
	must(t, os.WriteFile(string(ProjectDefault(root)), []byte("\ufeff"+`{"version":1,"tools":{"write":"on","grep":"on","lint":"on","read":"on"}}`), 0o600))
	must(t, ProjectDefault(root).Change(Edit{Rules: []Rule{{Glob: "li*", Choice: Off}}}))
	newSession := func(s Snapshot) Snapshot {
		defaults, err := DefaultChoices(root)
		must(t, err)
		return follow(s, begin(s, defaults))
	}
	s := started()
	s.Active = []string{"lint"}
	s.Switched = map[string]bool{"write": false}
	s.DefaultTools = []string{"write"}
	statesAre(t, newSession(s), map[string]State{"write": Inactive, "read": Inactive, "grep": Active, "lint": Inactive})
	must(t, ProjectDefault(root).Change(Edit{Names: Changes{"write": On, "lint": On}}))
	statesAre(t, newSession(s), map[string]State{"write": Active, "read": Inactive, "lint": Active})
}

func TestRestoreLeavesWhatPiRecorded(t *testing.T) {
	s := edited(started(), Edit{Names: Changes{"lint": Off, "write": Ask}})
	s.Recorded = s.Entry
	s.Active = []string{"grep", "lint"}
	statesAre(t, follow(s, s.Restore()), map[string]State{"read": Inactive, "write": Inactive, "grep": Active, "lint": Inactive})
}

func TestOurWritersFollowEditAndWrite(t *testing.T) {
	s := started()
	if s.MayWrite("codex_task") != nil {
		t.Error("it may not write while write is on")
	}
	s = edited(s, Edit{Names: Changes{"write": Off, "apply_patch_codex": On}, Rules: []Rule{{Glob: "codex_*", Choice: On}}})
	if s.MayWrite("codex_task") == nil || s.MayWrite("apply_patch_codex") != nil {
		t.Error("only a choice by name may let it write")
	}
}

func TestWorkTreesShareTheProjectDefault(t *testing.T) {
	codextest.Isolate(t)
	repo := repotest.New(t)
	repo.Git("commit", "--allow-empty", "-m", "first")
	linked, older := filepath.Join(t.TempDir(), "linked"), filepath.Join(t.TempDir(), "older")
	repo.Git("worktree", "add", linked)
	repo.Git("worktree", "add", older)
	must(t, defaultOf(older).Change(Edit{Names: Changes{"read": Off}}), ProjectDefault(repo.Root).Change(Edit{Names: Changes{"bash": Block}}),
		ProjectDefault(linked).Change(Edit{Names: Changes{"edit": Ask}}), ProjectDefault(older).Change(Edit{Names: Changes{"edit": Off}}))
	for root, want := range map[string]string{repo.Root: "map[bash:blocked edit:ask]", linked: "map[bash:blocked edit:ask]", older: "map[bash:blocked edit:off read:off]"} {
		choices, err := DefaultChoices(root)
		if got := fmt.Sprint(choices.Names, err); got != want+" <nil>" {
			t.Errorf("%s has %s, want %s", root, got, want)
		}
	}
}

func TestABadRuleIsReportedAndKept(t *testing.T) {
	root := stored(t)
	const text = `{"version":1,"tools":{"bash":"blocked"},"rules":[{"glob":"[a","state":"off"},{"glob":"a*"}]}`
	path := string(ProjectDefault(root))
	must(t, os.WriteFile(path, []byte(text), 0o600))
	choices, err := DefaultChoices(root)
	if choices.Names["bash"] != Block || !strings.Contains(fmt.Sprint(err), "rule 1") || !strings.Contains(fmt.Sprint(err), "rule 2") {
		t.Errorf("got %v, %v", choices, err)
	}
	err = ProjectDefault(root).Change(Edit{Names: Changes{"read": Off}})
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != text {
		t.Errorf("the file became %s (%v)", kept, err)
	}
}

// BenchmarkCatalog times what opening the panel does in Go, with 5,000 tools.
func BenchmarkCatalog(b *testing.B) {
	for _, rules := range []int{0, 100} {
		b.Run(fmt.Sprint(rules, "-rules"), func(b *testing.B) {
			s := Snapshot{Entry: &Entry{Version: 1, Choices: &Choices{}}}
			for i := range 5000 {
				s.Tools = append(s.Tools, piTool(fmt.Sprint("mcp__my_srv__report_", i), "deferred", "builtin:mcp", "builtin"))
				s.Startup.Inactive = append(s.Startup.Inactive, s.Tools[i].Name)
			}
			for i := range rules {
				glob := []string{"mcp__server%d__*", "*_delete_%d*"}[i%2]
				s.Entry.Choices.Rules = append(s.Entry.Choices.Rules, Rule{Glob: fmt.Sprintf(glob, i), Choice: Block})
			}
			for b.Loop() {
				s.Catalog()
			}
		})
	}
}

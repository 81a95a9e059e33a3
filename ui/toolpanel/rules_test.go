package toolpanel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pairhelm/session/selection"
	"pairhelm/ui/uitest"
)

// planningPi is a Target that carries out plans as the extension does.
type planningPi struct {
	Target
	mu  sync.Mutex
	now selection.Snapshot
}

func newPlanningPi(now selection.Snapshot) *planningPi {
	now.Branch = "first"
	for _, tool := range now.Tools {
		if !slices.Contains(now.Active, tool.Name) {
			now.Startup.Inactive = append(now.Startup.Inactive, tool.Name)
		}
	}
	return &planningPi{Target: newPi("Pi · this branch"), now: now}
}

func (p *planningPi) Load(context.Context) (selection.Catalog, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.now.Catalog(), nil
}

func (p *planningPi) Edit(_ context.Context, _ string, edit selection.Edit) (selection.Catalog, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	plan := p.now.Change(edit)
	p.now.Entry = plan.Save
	p.now.Active = slices.DeleteFunc(slices.Concat(p.now.Active, plan.Add), func(name string) bool { return slices.Contains(plan.Remove, name) })
	return p.now.Catalog(), nil
}

func (p *planningPi) chose(t *testing.T, want string) {
	t.Helper()
	catalog, _ := p.Load(t.Context())
	if got := fmt.Sprint(catalog.Choices.Names, catalog.Choices.Rules); got != want {
		t.Errorf("the choices are %s, want %s", got, want)
	}
}

func openPlanning(t *testing.T, now selection.Snapshot) (*uitest.Driver, *planningPi) {
	pi := newPlanningPi(now)
	return drive(t, 130, 30, options(t, pi)).Sees("Built-in ("), pi
}

func TestAskAndDemand(t *testing.T) {
	d, pi := openPlanning(t, snapshot())
	d.Press("j", "!").Sees("●→◐  bash", "◐ 1").Press("!").Sees("△ 0").Press("!", "j", "o").Sees("●→◌  edit", "load_tools")
	d.Press("ctrl+s").Sees("Applied 2 changes", "◐    bash", "◌    edit", "Decided by your choice by name: demand").Inspect("ask-and-demand")
	pi.chose(t, "map[bash:ask edit:demand] []")
	d.Press("x", "k", "!", "ctrl+s").Sees("Applied 2 changes", "●    bash", "●    edit")
	pi.chose(t, "map[] []")
}

func TestTheTotalShowsWhenOnDemandSavesNothing(t *testing.T) {
	now := snapshot()
	now.Tools = now.Tools[4:6]
	now.Active = []string{"grep", "find"}
	d, _ := openPlanning(t, now)
	d.Sees("~131 tokens").Press("j", "o").Sees("~131 → 145 tokens").Press("k", "o").Sees("~131 → 72 tokens")
}

func TestAChoiceOnAServerIsARule(t *testing.T) {
	d, pi := openPlanning(t, snapshot())
	find(d, "delete").Press("b", "ctrl+s").Sees("Applied 1 change")
	find(d, "list_issues").Press("k").Sees("A choice here is a rule").Press("!", "!").Sees("△ 0")
	d.Press("!", "ctrl+s").Sees("Applied 3 changes", "◐    create_issue", "⊘    delete_issue").Press("j").Sees("Decided by the rule: ask server tracker")
	pi.chose(t, "map[mcp__tracker__delete_issue:blocked] [ask server tracker]")
	d.Press("p").Click("Remove a rule").Sees("ask server tracker").Press("enter").Sees("◐→◌  create_issue").Press("ctrl+s").Sees("Applied 3 changes")
	pi.chose(t, "map[mcp__tracker__delete_issue:blocked] []")

	d.Type("/create").Press("enter", "home", "b", "ctrl+s").Sees("Applied 1 change")
	pi.chose(t, "map[mcp__tracker__create_issue:blocked mcp__tracker__delete_issue:blocked] []")
}

func TestReadOnlyIsSavedAsARule(t *testing.T) {
	d, pi := openPlanning(t, snapshot())
	d.Press("p", "enter", "ctrl+s").Sees("Applied", "Tools · read-only").Press("j").Sees("Decided by the rule: read-only")
	pi.chose(t, "map[] [read-only]")
	d.Press("space", "ctrl+s").Sees("●    bash", "read-only (edited)")
	pi.chose(t, "map[bash:on] [read-only]")
}

func TestApplyingInMidConversationNamesItsCost(t *testing.T) {
	now := snapshot()
	now.ContextTokens = 48_000
	d, _ := openPlanning(t, now)
	d.Press("!").Sees("△ 1").Lacks("uncached").Press("j", "space").Sees("read ~48", "context again, uncached").Press("u").Lacks("uncached")
}

func TestOurWritersSayWhenTheyRefuse(t *testing.T) {
	now := snapshot()
	now.Active = slices.DeleteFunc(now.Active, func(name string) bool { return name == "edit" || name == "write" })
	now.Switched = map[string]bool{"edit": false, "write": false}
	now.Remarks = []string{"Blocks do not reach the children."}
	d, pi := openPlanning(t, now)
	d.Sees("Blocks do not reach the children.").Press("j", "j").Sees("Switched off by Pi's settings or another extension")
	find(d, "codex_task").Sees("no writes", "It refuses to write").Inspect("refuses").Press("a", "ctrl+s").Sees("Applied 1 change").Lacks("It refuses")
	pi.chose(t, "map[codex_task:on] []")
}

func TestAToolThatTheModelLoadedCanBePutBack(t *testing.T) {
	now := snapshot()
	now.Entry = &selection.Entry{Version: 1, Choices: &selection.Choices{Names: selection.Changes{"read": selection.Demand}}}
	now.Loaded = []string{"read"}
	d, _ := openPlanning(t, now)
	d.Sees("●    read", "the model has loaded it").Press("o").Sees("●→◌  read")
}

func TestAskingDeclaresNothing(t *testing.T) {
	d, pi := openPlanning(t, snapshot())
	d.Press("home", "!").Sees("●→◐  write", "○    grep", "●→◐  codex_task")
	find(d, "list_issues").Press("k", "!", "ctrl+s").Sees("Applied 10 changes", "○    grep")
	find(d, "create").Sees("on demand, ask first now").Press("!").Sees("◐→◌  create_issue")
	pi.chose(t, "map[bash:ask edit:ask read:ask write:ask] [ask server tracker]")
}

func TestOurWritersShowWhatTheyTakeFromEdit(t *testing.T) {
	d, pi := openPlanning(t, snapshot())
	find(d, "edit").Press("!").Sees("●→◐  apply_patch_codex", "●→◐  codex_task").Press("u").Sees("△ 0")
	d.Press("b", "ctrl+s").Sees("Applied 3 changes")
	find(d, "codex_task").Sees("blocked from writing", "no writes", "follows that").Press("a", "ctrl+s").Sees("●    codex_task", "⊘    apply_patch_codex")
	pi.chose(t, "map[codex_task:on edit:blocked] []")
}

func withDefaults(t *testing.T, lines ...string) selection.Snapshot {
	var edit selection.Edit
	for _, line := range lines {
		word, pattern, _ := strings.Cut(line, " ")
		var choice selection.Choice
		if err := errors.Join(choice.UnmarshalText([]byte(word)), edit.Add(choice, pattern)); err != nil {
			t.Fatal(err)
		}
	}
	now := snapshot()
	now.Defaults = selection.Choices{}.With(edit)
	now.Entry = now.FollowDefaults().Save
	return now
}

func TestRulesOnArgumentsAreStagedUnderTheirTool(t *testing.T) {
	now := withDefaults(t, "block read(**/.env)")
	now.Fired = map[string]int{"read(**/.env)": 3}
	d, pi := openPlanning(t, now)
	d.Press("j").Sees("3 times on this branch", "From       a default")
	d.Press("j", "r").Type("git push *").Press("enter").Sees("is not a rule").Type(")").Press("enter").Sees("›     ·→◐  bash(git push *)", "△ 1")
	d.Press("r").Type("go test *)").Press("enter", "a").Sees("·→✓  bash(go test *)", "△ 2").Inspect("rules").FitsEverySize()
	inOrder(t, d, "●    read", "⊘    read(**/.env)", "block   ×3", "●    bash", "bash(git push *)", "bash(go test *)", "●    edit")
	d.Press("ctrl+s").Sees("Applied 2 changes", "✓    bash(go test *)")
	pi.chose(t, "map[] [ask bash(git push *) allow bash(go test *)]")

	d.Press("e").Sees("Edit the rule").Press("backspace", "backspace").Type("./...)").Press("enter").Sees("✓→·  bash(go test *)", "·→✓  bash(go test ./...)")
	d.Press("u").Sees("△ 0").Lacks("./...")
	d.Press("k", "x").Sees("◐→·  bash(git push *)").Press("space").Sees("△ 0").Press("b").Sees("◐→⊘  bash(git push *)")
	d.Press("k", "k", "x", "ctrl+s").Sees("Applied 2 changes").Lacks("read(**/.env)")
	if catalog, _ := pi.Load(t.Context()); fmt.Sprint(catalog.Choices.CallRules()) != "[allow bash(go test *) block bash(git push *)]" {
		t.Errorf("these hold: %v", catalog.Choices.CallRules())
	}
}

func TestARuleShowsThoughItsToolIsNotKnown(t *testing.T) {
	d := openDefault(t, options(t))
	d.Press("e").Sees("No rule is selected")
	d.Press("r").Type("rm *)").Press("enter", "ctrl+s").Sees("Applied 1 change", "Rules for tools that are not listed", "◐    bash(rm *)")
	d.Press("k", "space").Sees("Nothing to change").Press("j", "x", "ctrl+s").Sees("Applied 1 change").Lacks("not listed")
}

func TestSavingASelectionKeepsTheDefaultsBlocks(t *testing.T) {
	o := options(t, newPlanningPi(withDefaults(t, "block bash", "ask edit(docs/**)")))
	d := drive(t, 130, 30, o).Sees("⊘    bash").Press("j").Sees("Decided by the default: block")
	d.Press("k", "space", "p").Click("this project's default").Sees("Saved as")
	if saved, err := selection.DefaultChoices(o.Root); fmt.Sprint(saved.Names, saved.Rules, err) != "map[bash:blocked read:off] [ask edit(docs/**)] <nil>" {
		t.Errorf("saved %+v (%v)", saved, err)
	}
	d.Press("j", "b", "ctrl+s").Sees("●    bash", "Decided by your choice by name: on")
}

func TestSkillsHaveATab(t *testing.T) {
	now := snapshot()
	now.Skills = []selection.PiSkill{
		{Name: "pdf", Description: "Fill in forms, and merge or split PDF files.", SourceInfo: selection.SourceInfo{Path: "/home/me/skills/pdf/SKILL.md", Scope: "user"}},
		{Name: "deploy", Description: "Ship it.", Unlisted: true, SourceInfo: selection.SourceInfo{Source: "npm:ship-it"}},
	}
	d, pi := openPlanning(t, now)
	d.Sees("Tools 16", "[ALL 16]", "Skills 2").Lacks("pdf").Press("[").Sees("Skills 2  ·  ● 1  ·  ○ 1", "Skills · ship-it", "Skills · user", "by command")
	d.Press("end").Sees("skill:pdf", "~43 tokens").Press("b").Sees("a skill is only active or inactive", "△ 0")
	d.Press("space").Sees("●→○  pdf", "/skill:pdf still works").Inspect("skills").Press("ctrl+s").Sees("Applied 1 change")
	pi.chose(t, "map[skill:pdf:off] []")
}

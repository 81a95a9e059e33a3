package toolpanel

import (
	"context"
	"fmt"
	"slices"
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

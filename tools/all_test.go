package tools

import (
	"slices"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
)

func TestMCPOffersWhatIsOnOrOnDemand(t *testing.T) {
	codextest.Isolate(t)
	root := t.TempDir()
	err := selection.ProjectDefault(root).Change(selection.Edit{
		Rules: []selection.Rule{{Glob: "*", Choice: selection.Ask}},
		Names: selection.Changes{"web_search": selection.On, "web_fetch": selection.Demand, "codex_task": selection.Block, selection.PairTool: selection.Demand},
	})
	if err != nil {
		t.Fatal(err)
	}
	offered, err := New().Offered(root)
	var names []string
	for _, tool := range offered {
		names = append(names, tool.Name)
	}
	// No choice stands in for the consent that the pairing tool needs.
	if want := []string{"web_search", "web_fetch"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("got %v (%v), want %v", names, err, want)
	}
}

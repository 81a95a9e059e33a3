package pair

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/view"
)

// upgraded is the project in which aa5a0f5 wrote the sample. That is never edited.
func upgraded(t *testing.T, withSnapshots bool) scene {
	s := newScene(t)
	s.Write("a.go", twins)
	if withSnapshots {
		s.plan()
	}
	s.Write("new.go", "package news\n")
	for _, name := range []string{"journal.jsonl", "viewed.json"} {
		must(0, os.MkdirAll(s.project.state, 0o700))
		must(0, os.WriteFile(s.project.state+"/"+name, must(os.ReadFile("testdata/aa5a0f5/"+name)), 0o600))
	}
	return s
}

func (s scene) everything() string {
	all := must(s.project.Journal.Findings(func(*finding.Finding) bool { return true }))
	s.project.Viewer.Follow(s.Context(), nil, all)
	return finding.Markdown(all)
}

func TestFindingsOfPairingsMoveOverWhole(t *testing.T) {
	for _, withSnapshots := range []bool{true, false} {
		s := upgraded(t, withSnapshots)
		whole := func() {
			has(t, s.everything(),
				"cart/total.go:5 · id e5064b · verified · accepted by the user: a reason",
				"cart/total.go:14 · id 5ef6f3 · verified · deferred by the user",
				"a.go:10 · id c2f4c5 · verified · open", "Asked: Why?\nReviewer: It hides a failed write.",
				"cart/total.go:7 · id 353449 · removed · open",
				"cart/total.go:1 · id a3908f · verified · rejected by the user",
				"cart/total.go:13 · id 934e3e · verified · open", "Name this better",
				"cart/total.go:9 · id 729630 · removed · open", "!Deleted")
		}
		whole()
		has(t, s.everything(), "id c96cf5 · resolved")
		has(t, fmt.Sprint(must(s.project.Viewer.Work(t.Context(), nil, view.Work{})).Viewed), "a.go:true")
		for i := range journal.KeepPairings {
			must(0, s.project.Journal.Append(journal.Record{Pairing: fmt.Sprint(i), Begun: &consent.Terms{}}))
		}
		if !blocks(s.start(terms())) || len(must(s.project.Pairings.List(t.Context()))) > journal.KeepPairings {
			t.Error("they do not count, or nothing was pruned")
		}
		whole()
	}
}

func TestAnInheritedFindingCountsOnlyWhileItsLinesAreAsTheyWere(t *testing.T) {
	s := upgraded(t, true)
	s.Write("a.go", "// 1\n// 2\n// 3\n// 4\n// 5\n"+twins, "cart/total.go", strings.Replace(pt.Total, "float64\n", "float32\n", 1))
	has(t, s.open(), "c2f4c5 HIGH The error is swallowed (a.go:15)", "!e5064b")
	s.Write("a.go", strings.Replace(twins, "write()\n\treturn nil", "return write()", 1))
	if blocks(s.start(terms())) {
		t.Error("a finding on changed lines counts")
	}
	has(t, s.everything(), "id e5064b · code changed since, so it no longer counts · accepted")
}

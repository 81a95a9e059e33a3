package pairconsole

import (
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/finding"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/ui/uitest"
)

// fixes is Codex's answer with a patch that changes line 5 of the cart.
func fixes(summary, line string) string {
	return ct.Answers(ct.Object{"summary": summary, "patch": "*** Begin Patch\n*** Update File: cart/total.go\n@@\n func Total(items []Item) Cents {\n-\tvar sum float64\n+\t" + line + "\n*** End Patch\n"})
}

func TestAFixIsPreviewedAppliedConfirmedAndTakenBack(t *testing.T) {
	s := newScene(t)
	d := s.triage(112, 24)
	s.codex.Will(fixes("Sums in `int`.", "var sum int")).Will(fixes("Sums in `Cents`.", "var sum Cents"))
	d.Press("F").Sees("y agree", "gpt-5.5").Inspect("fix-consent").Press("enter", "end").Sees("y agree").Press("n").Lacks("y agree")
	s.made(1)
	d.Press("F").Sees("y agree").Press("y").Sees(`Fix for "Money summed as float" · not applied`, "Sums in int.", "1 file, +1 -1", "5    -     var sum float64", "5 +     var sum int")
	d.Press("q").Sees("discards a fix that is not applied").Press("n")
	d.Press("m").Type("use our own type").Press("enter").Sees("5 +     var sum Cents", "y apply")
	s.coloured(d).Inspect("fix")
	s.has(s.codex.Prompt(3), "use our own type")
	s.has(s.codex.Args(2), "!resume")
	s.has(s.Read("cart/total.go"), "var sum float64")

	s.has(d.Press("y").Sees("Applied: 1 file").Screen(), "› F HIGH", "F 1")
	d.Inspect("fixed")
	s.has(s.Read("cart/total.go"), "var sum Cents")
	d.Press("U").Sees("taken back in cart/total.go", "›   HIGH").Press("U").Sees("no fix to take back")
	s.has(s.Read("cart/total.go"), "var sum float64")
}

func TestAFixWithAFileThatWasEditedSinceIsTakenBackOnlyOnAYes(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24)
	const patch = "*** Begin Patch\n*** Update File: cart/total.go\n-\tvar sum float64\n+\tvar sum Cents\n*** Add File: notes.md\n+Cents.\n*** End Patch\n"
	s.codex.Will(ct.Answers(ct.Object{"summary": "Sums in Cents.", "patch": patch}))
	d.Press("F").Sees("y agree").Press("y").Sees("y apply").Press("y").Sees("Applied: 2 files")
	s.Write("notes.md", "Mine.\n")
	d.Press("U").Sees("Undo the rest of fix 1", "conflict notes.md (changed since)").Inspect("undo-conflict").Press("n")
	s.has(s.Read("cart/total.go"), "var sum Cents")
	d.Press("U").Sees("y undo the rest").Press("y").Sees("taken back in cart/total.go")
	s.has(s.Read("cart/total.go")+s.Read("notes.md"), "var sum float64", "Mine.")
}

func TestAFixThatNoLongerFitsStaysOnTheScreen(t *testing.T) {
	s := newScene(t)
	d := s.triage(80, 24)
	s.codex.Will(fixes(uitest.Hostile, "var sum Cents // "+uitest.Hostile[:10])).Will(ct.Fails("stream disconnected"))
	d.Press("a", "a", "F").Sees("What should Codex fix?", "› All accepted", "2 findings").Inspect("fix-which").Press("enter").Sees("y agree").Press("y")
	d.Sees("Fix for 2 findings").Inspect("fix-hostile").Press("m").Type("again").Press("enter").Sees("stream disconnected", "not applied")
	edited := strings.Replace(pt.Total, "float64\n", "float32\n", 1)
	s.Write("cart/total.go", edited)
	d.Press("y").Sees("✗ Not applied: ", "y apply").Press("esc").Sees("discarded", "✓ HIGH")
	if s.Read("cart/total.go") != edited {
		t.Error("the file was changed")
	}
}

func TestAFixByHandIsConfirmedOrReopened(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24).Press("H", "j", "H", "R").Sees("F HIGH", "›   MED", "2 open").Lacks("saving").Press("H").Sees("› F MED")
	s.Write("cart/total.go", strings.Replace(pt.Total, "float64\n", "Cents\n", 1))
	answer := pt.Review(pt.EmptyCart())
	answer["resolved"] = []string{s.saved().Findings[0].ID}
	s.codex.Will(ct.Answers(answer))
	d.Press("t").Type("Sums in Cents now").Inspect("note").Press("enter").Sees("Checkpoint 2 is reviewed", "= HIGH", "›   MED").Lacks("note (t)")
	s.has(s.codex.Prompt(2), "Sums in Cents now")
	if open := finding.Count(s.saved().Findings, finding.Undecided); open != 1 {
		t.Errorf("%d findings are open", open)
	}
}

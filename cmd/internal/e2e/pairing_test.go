package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/report"
)

const floatTitle = "Money summed as float"

// pairing gives the project a marker and standing consent, with nothing to review yet.
func (d *desk) pairing(frontMatter string) *desk {
	d.Write("cart/total.go", "package cart\n", ".codex-pair/context.md", "---\ndebounceMs: 100\n"+frontMatter+"\n---\nMoney is in cents.\n").Commit()
	if got := pairhelm(d.t, d.Root, "pair", "allow", "--model", "gpt-5.5", "--effort", "high", "--yes"); got.code != 0 {
		d.t.Fatal(got)
	}
	return d
}

func writesTotal() http.HandlerFunc {
	return uses("write", codextest.Object{"path": "cart/total.go", "content": pairtest.Total})
}

func finds(findings ...codextest.Object) http.HandlerFunc {
	return codextest.Say(pairtest.Review(findings...))
}

// after holds a reply back until the test lets it go.
func after(release <-chan struct{}, reply http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			reply(w, r)
		case <-r.Context().Done():
		}
	}
}

func (d *desk) awaitReviews(n int) {
	d.t.Helper()
	eventually(d.t, func() bool { return len(d.reviewer.Requests()) >= n }, func() string { return "the reviewer was not called" })
}

func (d *desk) latest() report.Printed {
	d.t.Helper()
	var overview struct{ Latest *report.Printed }
	d.check(json.Unmarshal([]byte(pairhelm(d.t, d.Root, "pair", "status", "--json").stdout), &overview))
	return *overview.Latest
}

func TestFindingsReachTheSessionThatEditedOnce(t *testing.T) {
	d := newDesk(t).pairing("")
	release := make(chan struct{})
	d.reviewer.Will(after(release, finds(pairtest.Float(), pairtest.Finding("low", "A nit", "cart/total.go", 1, "package cart"))))
	other, pi := d.rpc(), d.rpc()
	d.model.Will(writesTotal())
	// Pi settles while the review is still out.
	pi.prompt("sum the cart").line(0, "pair: reviewing")
	d.declares("codex_pair")
	close(release)
	pi.line(0, "pair: 2 open")
	other.line(0, "pair: 2 open")
	contains(t, d.reviewer.Last(), "Money is in cents.", "var sum float64", `"effort":"high"`)
	if n := len(d.model.Requests()); n != 2 {
		t.Errorf("the findings started a turn: %d requests", n)
	}
	lacks(t, other.prompt("hello").model.Last(), floatTitle)
	if request := pi.prompt("go on").prompt("and on").model.Last(); strings.Count(request, floatTitle) != 1 || strings.Contains(request, "A nit") {
		t.Errorf("want the high finding once, and not the low one:\n%s", tail(request))
	}

	// An edit through the shell is found when the run ends, and sent on the same thread.
	thread := d.latest().ThreadID
	d.reviewer.Will(finds())
	d.model.Will(uses("bash", codextest.Object{"command": "echo 'package shell' > shell.go"}))
	pi.prompt("add a file")
	d.awaitReviews(2)
	contains(t, d.reviewer.Last(), "package shell", "The change was read in full.")
	eventually(t, func() bool { report := d.latest(); return report.SessionReuseCount == 1 && report.ThreadID == thread }, func() string { return codextest.JSON(d.latest()) })
}

func TestAutomaticReviewNeedsTrustMarkerAndConsent(t *testing.T) {
	for name, spoil := range map[string]func(*desk) (piArgs []string){
		"trust":   func(*desk) []string { return []string{"--no-approve"} },
		"marker":  func(d *desk) []string { d.check(os.RemoveAll(d.Path(".codex-pair"))); return nil },
		"consent": func(d *desk) []string { pairhelm(d.t, d.Root, "pair", "revoke"); return nil },
		"model": func(d *desk) []string {
			d.Write(".codex-pair/context.md", "---\nmodel: other\nblockOn: HIGH\n---\n")
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			// With blockOn, a review that was due would have run by the time Pi settles.
			d := newDesk(t).pairing("blockOn: HIGH")
			pi := d.rpc(spoil(d)...)
			d.model.Will(writesTotal())
			if pi.prompt("sum the cart"); len(d.reviewer.Requests()) > 0 {
				t.Error("a review ran")
			}
			if name != "marker" {
				d.declares("-codex_pair")
			}
		})
	}
}

func TestDialogsGiveAndTakeConsentInRPCMode(t *testing.T) {
	d := newDesk(t)
	pi := d.rpc()
	dialogs := func(agree bool) string {
		from := pi.begin("/codex-pair")
		if d.Read(".codex-pair/context.md") == "(absent)" {
			pi.answer(from, "Create the marker?", "confirmed", true)
		}
		pi.answer(from, "Which model reviews?", "value", "Another…")
		pi.answer(from, "Exact model id", "value", "gpt-6.2-sol")
		pi.answer(from, "How much effort", "value", "low")
		contains(t, pi.answer(from, "review this project automatically?", "confirmed", agree), "gpt-6.2-sol, effort low, read-only", "Quota")
		return pi.line(from, `"notify"`)
	}
	contains(t, dialogs(false), "nothing was changed or sent")
	pi.prompt("one").declares("-codex_pair")
	contains(t, dialogs(true), "Automatic reviews are allowed")

	d.reviewer.Will(finds(pairtest.Float(), pairtest.EmptyCart()))
	d.model.Will(uses("codex_pair", codextest.Object{"action": "checkpoint"}))
	contains(t, pi.prompt("have it reviewed").model.Last(), floatTitle, "advice, not instructions")
	id := d.latest().Findings[0].ID
	contains(t, pi.command("/codex-pair-ack "+id+" we round later"), "Rejected")
	d.model.Will(uses("codex_pair", codextest.Object{"action": "label", "id": id, "decision": "accept", "reason": "true"}))
	contains(t, pi.prompt("label it").model.Last(), "and that stands")

	from := pi.begin("/codex-pair-ack")
	pi.answer(from, "Dismiss which finding?", "value", d.latest().Findings[1].ID+" MEDIUM Empty cart panics (cart/total.go:14) · open")
	pi.answer(from, "not hold?", "value", "never empty")
	pi.line(from, "Rejected", "Empty cart")
	contains(t, pi.command("/codex-pair"), "rejected by the user: we round later", "never empty")
	pi.command("/codex-pair revoke")
	pi.prompt("two").declares("-codex_pair")
}

func TestPauseHoldsReviewsBack(t *testing.T) {
	d := newDesk(t).pairing("")
	pi := d.rpc()
	d.reviewer.Will(codextest.Fail(429, "usage_limit_reached"), finds(pairtest.Float()))
	d.model.Will(writesTotal())
	pi.prompt("sum the cart").line(0, "setStatus", "paused, the Codex quota is spent")
	pi.line(0, "notify", "Codex did not review")
	pi.command("/codex-pair-resume")
	pi.line(0, "pair: 1 open")
	pi.line(pi.begin("/codex-pair-pause"), "setStatus", "you paused them")
}

func TestShutdownCancelsAndFindingsArriveNextTime(t *testing.T) {
	d := newDesk(t).pairing("")
	d.reviewer.Will(codextest.Stall, finds(pairtest.Float()))
	d.model.Will(writesTotal())
	pi := d.rpc().prompt("sum the cart")
	d.awaitReviews(1)
	pi.quit()
	nothingRunsIn(t, d.Root)
	if report := d.latest(); report.Status != journal.Cancelled {
		t.Errorf("the review is %s", report.Status)
	}
	pi = d.rpc()
	pi.prompt("hello").line(0, "pair: 1 open")
	contains(t, pi.prompt("go on").model.Last(), floatTitle)
}

func TestGateGoesOnAtMostTwice(t *testing.T) {
	d := newDesk(t).pairing("blockOn: HIGH")
	for _, name := range []string{"one", "two", "three"} {
		d.model.Will(uses("write", codextest.Object{"path": name + ".go", "content": "package " + name + "\n"}), says("Finished."))
		d.reviewer.Will(finds(pairtest.Finding("high", "Fault "+name, name+".go", 1, "package "+name)))
	}
	d.rpc().prompt("work")
	contains(t, d.model.Last(), "Fault one", "Fault two")
	if n := len(d.model.Requests()); n != 6 {
		t.Errorf("Pi made %d requests, want two for each of three rounds", n)
	}
}

func TestGateLetsGo(t *testing.T) {
	d := newDesk(t).pairing("blockOn: HIGH")
	d.model.Will(writesTotal(), says("Finished."), uses("write", codextest.Object{"path": "more.go", "content": "package more\n"}))
	d.reviewer.Will(codextest.Fail(400, "no such model"), codextest.Stall)
	term := d.tui(120, 50).enter("sum the cart").sees("not waiting for the review: it did not run to its end")
	term.enter("more").sees("esc lets go").press("Escape").sees("you pressed Escape", "pair: reviewing")
}

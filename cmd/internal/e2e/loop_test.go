package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/pair/githubtest"
	"pairhelm/session/pair/pairtest"
)

const placeOrder = `package api

// Place charges for an order, and retries when the gateway is busy.
func Place(ctx context.Context, o Order) (err error) {
	for range 3 {
		if err = gateway.Charge(ctx, o.Total); !errors.Is(err, ErrBusy) {
			break
		}
	}
	log.Printf("placed order %d", o.ID)
	return err
}
`

const sumInCents = `*** Begin Patch
*** Update File: cart/total.go
@@
 func Total(items []Item) Cents {
-	var sum float64
+	var sum Cents
 	for _, it := range items {
-		sum += it.Price.Dollars() * float64(it.Count)
+		sum += it.Price * Cents(it.Count)
 	}
-	return Cents(sum * 100)
+	return sum
 }
*** End Patch
`

// onPullRequest puts the shop's change on a branch that has a pull request.
func (d *desk) onPullRequest(t *testing.T) *githubtest.Hub {
	shop := filepath.Join(os.Getenv("HOME"), "shop")
	d.check(os.Rename(d.Root, shop))
	d.Root = shop
	d.Git("switch", "--quiet", "--create", "checkout")
	d.Write("api/order.go", placeOrder, "go.sum", "sums\n")
	d.Git("add", "--all")
	d.Git("commit", "--quiet", "--message", "Retry payments, and show an average price")
	hub := githubtest.New(t, d.Repo)
	hub.Open(41, "checkout", "Retry payments", "The gateway is often busy at noon.")
	return hub
}

func checkoutReview() codextest.Object {
	finding := func(severity, title, file string, line int, quote, body, fix string) codextest.Object {
		f := pairtest.Finding(severity, title, file, line, quote)
		f["body"], f["recommendation"] = body, fix
		return f
	}
	review := pairtest.Review(
		finding("high", "Money summed as float", "cart/total.go", 5, "var sum float64",
			"`Cents(sum * 100)` truncates, so one item at $0.29 totals 28 cents.", "Sum in `Cents`, as the old code did."),
		finding("medium", "A retry can charge twice", "api/order.go", 6, "gateway.Charge(ctx, o.Total)",
			"A busy gateway may have taken the charge already.", "Pass an idempotency key."),
		finding("low", "Logs success after a failure", "api/order.go", 10, `log.Printf("placed order %d", o.ID)`,
			"The line is written whatever `err` is.", "Log only when `err` is nil."))
	review["summary"] = "The new total loses cents, and checkout can charge twice. No test covers either."
	return review
}

// coloured waits for the colours of the code, which come after its text.
func (term *terminal) coloured(keyword string) *terminal {
	term.t.Helper()
	eventually(term.t, func() bool { return strings.Contains(term.tmux("capture-pane", "-e", "-p"), "m"+keyword+"\x1b") }, term.screen)
	return term
}

// closeTheLoop goes by keyboard from an empty console to a posted review.
func (term *terminal) closeTheLoop(hub *githubtest.Hub, shoot func(name string)) {
	t := term.t
	term.reviewer.Will(codextest.Run("rg -n Dollars || true"), codextest.Say(checkoutReview()))
	term.sees("checkout since main").press("r").sees("Which model reviews?").press("End", "Enter").sees("Exact model id")
	term.raw("gpt-6.2-sol").press("Enter").sees("How much effort").press("Down", "Down", "Enter")
	term.sees("Send 2 files", "since main", "go.sum")
	shoot("consent")
	if len(term.reviewer.Requests()) > 0 {
		t.Fatal("something was sent before consent")
	}
	term.press("y").sees("3 open findings", "23 of 24 lines reviewed")

	term.press("j", "a", "x").sees("Why reject it?").raw("the gateway logs failures").press("Enter").sees("✓ MED", "✗ LOW")
	term.press("]", "c").sees("Comment on api/order.go:1").press("Escape").loses("Comment on").press("j", "j", "j", "j", "c").sees("Comment on api/order.go:5")
	term.raw("Name this constant").press("Enter").sees("Findings 4").press("v").sees("1/3 viewed").press("[", "Home").sees("HIGH · verified").coloured("func")
	shoot("review")

	term.reviewer.Will(codextest.Say(codextest.Object{"summary": "Sums in `Cents`, so nothing is rounded.", "patch": sumInCents}))
	term.press("F").sees("What should Codex fix?").press("Down", "Enter").sees("y agree").press("y").sees("not applied", "+3 -3").coloured("func")
	shoot("fix")
	contains(t, term.Read("cart/total.go"), "var sum float64")
	term.press("y").sees("Applied: 1 file", "F HIGH")
	contains(t, term.Read("cart/total.go"), "var sum Cents")
	term.Git("commit", "--quiet", "--all", "--message", "Sum in cents")
	hub.Push(41, "checkout")

	confirmed := pairtest.Review()
	confirmed["summary"] = "The total is exact now. The retry can still charge twice."
	confirmed["resolved"] = []string{term.latest().Findings[0].ID}
	term.reviewer.Will(codextest.Say(confirmed))
	term.press("r").sees("Checkpoint 2 is reviewed", "= HIGH")
	contains(t, term.reviewer.Last(), "the gateway logs failures", "var sum Cents")

	term.press("P").sees("y post", "A retry can charge twice", "Name this constant")
	shoot("post")
	if reviews := hub.Reviews(41); len(reviews) > 0 {
		t.Fatalf("posted before y: %v", reviews)
	}
	term.press("y").sees("Posted: ")
	reviews := hub.Reviews(41)
	if len(reviews) != 1 || len(reviews[0].Comments) != 2 || reviews[0].CommitID != strings.TrimSpace(term.Git("rev-parse", "HEAD")) {
		t.Fatalf("posted %+v", reviews)
	}
	contains(t, codextest.JSON(reviews), "A retry can charge twice", "Name this constant")
	lacks(t, codextest.JSON(reviews), "Logs success", "Money summed")
}

func TestScreenshotsOfTheLoop(t *testing.T) {
	d := bareDesk(t)
	hub := d.onPullRequest(t)
	if got := pairhelm(t, d.Root, "config", "set", "theme", "dark"); got.code != 0 {
		t.Fatal(got)
	}
	term := d.terminal(112, 30, program, "pair")
	term.closeTheLoop(hub, func(name string) { term.shoot(name) })
}

func TestTheLoopInsidePi(t *testing.T) {
	d := newDesk(t)
	hub := d.onPullRequest(t)
	term := d.tui(112, 40).enter("/codex-pair").sees("Set up automatic reviews?").press("n").loses("Set up automatic")
	term.closeTheLoop(hub, func(string) {})
}

package pairconsole

import (
	"testing"

	ct "pairhelm/codex/codextest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/ui/pairconsole/codepane"
	"pairhelm/ui/pairconsole/sheet"
	"pairhelm/ui/uitest"
)

const order = `package api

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

// checkout is a change with something of every kind in it.
func checkout(t *testing.T) *scene {
	s := newScene(t)
	s.Write("AGENTS.md", "Money is always in Cents.\n", "cart/total_test.go", "package cart\n\nfunc TestTotal(t *testing.T) {}\n")
	s.Git("add", "AGENTS.md", "cart/total_test.go")
	s.Git("commit", "--quiet", "--message", "Add a test")
	s.Git("switch", "--quiet", "--create", "checkout")
	s.Write("api/order.go", order, "notes/prices.md", "Next year's prices.\n", ".env", "GATEWAY_KEY=1\n", "go.sum", "sums\n", "server.log", "started\n", "web/logo.png", "\x00")
	return s
}

func f(severity, title, file string, line int, quote, body, fix string) ct.Object {
	f := pt.Finding(severity, title, file, line, quote)
	f["body"], f["recommendation"] = body, fix
	return f
}

func TestTheWholeScreen(t *testing.T) {
	s := checkout(t)
	answer := pt.Review(pt.EmptyCart(),
		f("high", "Money summed as float", "cart/total.go", 5, "var sum float64",
			"Cents(sum * 100) truncates, so one item at $0.29 totals 28 cents. AGENTS.md asks for Cents throughout.", "Sum in Cents, as the old code did."),
		f("medium", "A retry can charge twice", "api/order.go", 6, "gateway.Charge(ctx, o.Total)", "A busy gateway may have taken the charge.", "Pass an idempotency key."),
		f("low", "Logs success after a failure", "api/order.go", 10, `log.Printf("placed order %d", o.ID)`, "The line is written whatever err is.", "Log only when err is nil."))
	answer["summary"] = "The new total loses cents, and checkout can charge twice. No test covers either."
	s.codex.Will(ct.Ran("rg -n Dollars", 0), ct.Ran("git log -3 -- cart", 0), ct.Answers(answer))

	d := s.consent(112, 27).Sees("Send 4 files", "6 files changed").Press("t").Type("Retry payments, and show an average price").Press("enter").Sees("Note ")
	d.Press("j", "j", "j", "space").Sees("Send 3 files").Resize(112, 24).Inspect("consent").Resize(112, 27)
	d.Press("y").Sees("4 open findings").Press("j", "a", "j", "x").Type("the gateway logs failures").Inspect("reject").Press("enter", "home")
	s.coloured(d.Sees("3 open", "✗ 1").Lacks("saving"))
	d.Golden("wide").Inspect("review").FitsEverySize()
	d.Resize(80, 24).Golden("narrow")
	d.Press("]", "j", "j").Sees("›   M total.go").Inspect("changes").Press("]").Inspect("activity").Press("]").Inspect("report").Press("?").Inspect("pair-guide")
}

func TestTheManualHasTheKeys(t *testing.T) {
	c := New(Options{ApplyKey: "ctrl+s"})
	c.flows.consent.Sheet = &sheet.Sheet{}
	for _, section := range c.keys().sections() {
		uitest.Documents(t, "../../docs/pair-keys.md", section.keys)
	}
	c.flows.fix.Preview = &codepane.Preview{}
	uitest.Documents(t, "../../docs/pair-keys.md", c.flows.consent.Keys())
	uitest.Documents(t, "../../docs/pair-keys.md", c.flows.fix.Keys())
}

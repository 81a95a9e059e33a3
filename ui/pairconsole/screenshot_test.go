package pairconsole

import (
	"strings"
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

const ledger = `package cart

import (
	"context"
	"errors"
	"fmt"
)

// ErrDeclined means that the bank refused the charge.
var ErrDeclined = errors.New("card declined")

// Checkout charges for a cart, and records the order.
func (s *Store) Checkout(ctx context.Context, cart Cart) (Order, error) {
	if len(cart.Items) == 0 {
		return Order{}, errors.New("the cart is empty")
	}
	order := Order{ID: s.nextID(), Items: cart.Items}
	order.Total = Total(cart.Items)
	if err := s.gateway.Charge(ctx, order.Total); err != nil {
		return Order{}, fmt.Errorf("charge: %w", err)
	}
	s.orders[order.ID] = order
	return order, nil
}

// Find gives an order by its id.
func (s *Store) Find(id int) (Order, bool) {
	order, found := s.orders[id]
	return order, found
}

// Refund gives the money for an order back.
func (s *Store) Refund(ctx context.Context, id int) error {
	order, found := s.Find(id)
	if !found {
		return fmt.Errorf("no order %d", id)
	}
	delete(s.orders, id)
	return s.gateway.Refund(ctx, order.Total)
}
`

func TestScreenshotsOfReading(t *testing.T) {
	s := newScene(t)
	s.Write("cart/checkout.go", ledger, "cart/total.go", pt.Total, "docs/prices.md", "Prices are in cents.\n", "go.sum", "sums\n").Commit()
	edits := strings.NewReplacer(
		"Total(cart.Items)\n", "Total(cart.Items) + Shipping(cart.Address)\n\tkey := fmt.Sprintf(\"order-%d\", order.ID) // The gateway charges once for each key, however often we retry.\n",
		"Charge(ctx, order.Total)", "Charge(ctx, key, order.Total)",
		`"charge: %w", err`, `"charge order %d: %w", order.ID, err`,
		"\tdelete(s.orders, id)\n", "\torder.Refunded = true\n",
	)
	s.Write("cart/checkout.go", edits.Replace(ledger), "cart/shipping.go", "package cart\n\nfunc Shipping(to Address) Cents { return 499 }\n",
		"cart/total.go", pt.Total+"\n// Free is the total from which shipping costs nothing.\nconst Free Cents = 5000\n", "go.sum", "more sums\n")
	s.Git("mv", "docs/prices.md", "docs/pricing.md")

	d := s.open(120, 34).Sees("5 files changed").Press("}", "v", "{").Click("key := fmt").Press("c").Type("Take the key from the cart: a retry gets a new order id.").Press("enter")
	s.coloured(d.Sees("Findings 1", "1/5 viewed").Lacks("saving").Press("g", "n", "esc"))
	d.Press("tab").Resize(80, 24).Shots("read-80").Press("tab").Resize(120, 34).Shots("read-120").Resize(200, 34).Shots("read-200")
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

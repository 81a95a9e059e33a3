package auto

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/withhold"
)

func TestOnlyRequestsThatLedToTheEditsAreGiven(t *testing.T) {
	var log requestLog
	log.add("explain this", false)
	log.add("add a cart", false)
	log.add("in cents", true)
	log.edited([]string{"cart.go"})
	log.add("write the docs", false)
	log.edited([]string{"README.md"})
	if got := fmt.Sprintf("%q", log.leadingTo([]string{"cart.go"})); got != `["add a cart" "in cents"]` {
		t.Error(got)
	}
}

func TestTheStatusLineNeverHidesAGap(t *testing.T) {
	open := []finding.Finding{{Label: finding.Label{Decision: finding.Undecided}}}
	missed := []withhold.Withheld{withhold.File("a", withhold.LongLines)}
	failedEarly := &round{began: time.Now(), failure: errors.New("no room")}
	for _, c := range []struct {
		pairing journal.Pairing
		latest  *round
		want    string
	}{
		{journal.Pairing{}, nil, "ready"},
		{journal.Pairing{ID: "p", Status: journal.Completed, Findings: open}, nil, "1 open"},
		{journal.Pairing{ID: "p", Status: journal.Completed, Withheld: missed}, nil, "not reviewed (incomplete)"},
		{journal.Pairing{ID: "p", Status: journal.Completed, Withheld: missed, Findings: open}, nil, "not reviewed (incomplete), 1 open"},
		{journal.Pairing{ID: "p", Status: journal.Completed}, failedEarly, "not reviewed (unavailable)"},
	} {
		if got := verdict(&c.pairing, c.latest); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

package pairconsole

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
)

// saves is what the user has asked to be written. It is written in the background, since
// another process may hold the journal, and one at a time, so that quick keys keep their
// order.
type saves struct {
	queue   []turn // The first is under way.
	closing bool   // The user has left, and the screen closes when the queue is empty.
}

// turn is one place in the queue.
type turn struct {
	finding string // The id of the finding that it changes, if any.
	// begin runs in Update once all before it is saved, and gives the slow part, if there
	// is one.
	begin func() (*save, tea.Cmd)
}

// save is one write.
type save struct {
	write func(context.Context) error
	// failure starts the notice if it fails, in place of "Not saved".
	failure string
	// saved and failed, if set, run in Update afterwards.
	saved, failed func() tea.Cmd
}

func (s *saves) pending() bool { return len(s.queue) > 0 }

func (s *saves) changing(finding string) bool {
	return slices.ContainsFunc(s.queue, func(t turn) bool { return t.finding == finding })
}

// save queues a write.
func (c *Console) save(s save) tea.Cmd {
	return c.enqueue(turn{begin: func() (*save, tea.Cmd) { return &s, nil }})
}

// saveAndSay queues a write, and says when it is done.
func (c *Console) saveAndSay(done string, write func() error) tea.Cmd {
	return c.save(save{
		write: func(context.Context) error { return write() },
		saved: func() tea.Cmd { return c.say(kit.Success, done) },
	})
}

// afterSaves holds back an action that must see every decision made before it.
func (c *Console) afterSaves(action func() tea.Cmd) tea.Cmd {
	return c.enqueue(turn{begin: func() (*save, tea.Cmd) { return nil, action() }})
}

func (c *Console) enqueue(t turn) tea.Cmd {
	c.saves.queue = append(c.saves.queue, t)
	if len(c.saves.queue) > 1 {
		return nil
	}
	return c.takeTurn()
}

func (c *Console) takeTurn() tea.Cmd {
	if !c.saves.pending() {
		if c.saves.closing {
			c.saves.closing = false
			return kit.RequestClose
		}
		return nil
	}
	s, cmd := c.saves.queue[0].begin()
	if s == nil {
		return tea.Batch(cmd, c.endTurn())
	}
	return c.do(func(ctx context.Context) then {
		err := s.write(ctx)
		return func(c *Console) tea.Cmd { return c.written(s, err) }
	})
}

func (c *Console) endTurn() tea.Cmd {
	c.saves.queue = c.saves.queue[1:]
	return c.takeTurn()
}

func (c *Console) written(s *save, err error) tea.Cmd {
	after := s.saved
	if err != nil {
		// The user must see this before the screen goes.
		c.saves.closing = false
		c.notice = kit.Notice{Text: cmp.Or(s.failure, "Not saved") + ": " + err.Error(), Tone: kit.Failure}
		after = s.failed
	}
	var cmd tea.Cmd
	if after != nil {
		cmd = after()
	}
	return tea.Batch(cmd, c.reloadAfterChange(), c.endTurn())
}

// Linger implements kit.Lingerer. Leaving a second time asks whether to discard.
func (c *Console) Linger() bool {
	if !c.saves.pending() || c.saves.closing {
		return false
	}
	c.saves.closing = true
	c.say(kit.Info, "Closing once your changes are saved")
	return true
}

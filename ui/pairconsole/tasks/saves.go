package tasks

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
)

// Saves is what the user has asked to be written. It is written in the background, since
// another process may hold the journal, and one at a time, so that quick keys keep their
// order.
type Saves struct {
	work    *kit.Work
	feed    *Feed
	status  *kit.Status
	queue   []Turn // The first is under way.
	closing bool   // The user has left, and the screen closes when the queue is empty.
}

// Turn is one place in the queue.
type Turn struct {
	Finding string // The id of the finding that it changes, if any.
	// Begin runs in Update once all before it is saved, and gives the slow part, if there
	// is one.
	Begin func() (*Save, tea.Cmd)
}

// Save is one write.
type Save struct {
	Write func(context.Context) error
	// Failure starts the notice if it fails, in place of "Not saved".
	Failure string
	// Saved and Failed, if set, run in Update afterwards.
	Saved, Failed func() tea.Cmd
}

// NewSaves has the feed read again after each write.
func NewSaves(work *kit.Work, feed *Feed, status *kit.Status) *Saves {
	return &Saves{work: work, feed: feed, status: status}
}

// Pending counts what is not saved yet.
func (s *Saves) Pending() int { return len(s.queue) }

// Changing reports whether a finding has a change on its way to disk.
func (s *Saves) Changing(finding string) bool {
	return slices.ContainsFunc(s.queue, func(t Turn) bool { return t.Finding == finding })
}

// Add queues a write.
func (s *Saves) Add(save Save) tea.Cmd {
	return s.Enqueue(Turn{Begin: func() (*Save, tea.Cmd) { return &save, nil }})
}

// AddAndSay queues a write, and says when it is done.
func (s *Saves) AddAndSay(done string, write func() error) tea.Cmd {
	return s.Add(Save{
		Write: func(context.Context) error { return write() },
		Saved: func() tea.Cmd { return s.status.Say(kit.Success, done) },
	})
}

// After holds back an action that must see every decision made before it.
func (s *Saves) After(action func() tea.Cmd) tea.Cmd {
	return s.Enqueue(Turn{Begin: func() (*Save, tea.Cmd) { return nil, action() }})
}

// Enqueue queues a write that depends on those before it.
func (s *Saves) Enqueue(t Turn) tea.Cmd {
	s.queue = append(s.queue, t)
	if len(s.queue) > 1 {
		return nil
	}
	return s.takeTurn()
}

func (s *Saves) takeTurn() tea.Cmd {
	if len(s.queue) == 0 {
		if s.closing {
			s.closing = false
			return kit.RequestClose
		}
		return nil
	}
	save, cmd := s.queue[0].Begin()
	if save == nil {
		return tea.Batch(cmd, s.endTurn())
	}
	return Do(s.work, func(ctx context.Context) Then {
		err := save.Write(ctx)
		return func() tea.Cmd { return s.written(save, err) }
	})
}

func (s *Saves) endTurn() tea.Cmd {
	s.queue = s.queue[1:]
	return s.takeTurn()
}

func (s *Saves) written(save *Save, err error) tea.Cmd {
	after := save.Saved
	if err != nil {
		// The user must see this before the screen goes.
		s.closing = false
		s.status.Say(kit.Failure, cmp.Or(save.Failure, "Not saved")+": "+err.Error())
		after = save.Failed
	}
	var cmd tea.Cmd
	if after != nil {
		cmd = after()
	}
	return tea.Batch(cmd, s.feed.ReloadAfterChange(), s.endTurn())
}

// CloseWhenDone reports whether a save is under way, and then closes the screen after the
// last. Asked a second time it says no, so that the user can discard them.
func (s *Saves) CloseWhenDone() bool {
	if len(s.queue) == 0 || s.closing {
		return false
	}
	s.closing = true
	s.status.Say(kit.Info, "Closing once your changes are saved")
	return true
}

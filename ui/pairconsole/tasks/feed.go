package tasks

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/state"
)

const (
	// The project is read again this often, or less often if that would take more than
	// one part in readShare of the time.
	readInterval = 1500 * time.Millisecond
	readShare    = 20
)

// Feed keeps a reading of the project up to date, with one read at a time and one timer.
type Feed struct {
	State  state.Project
	Chosen state.Choice
	// OnChange runs after State has changed, and OnChoose after Chosen has.
	OnChange func(last state.Project)
	OnChoose func()

	work   *kit.Work
	source state.Source

	reading  bool
	again    bool // Another read was asked for during this one.
	outdated bool // The read under way began before a change made here.
	ticking  bool
	cost     time.Duration
	waiting  []func() tea.Cmd // For the next read that is not outdated.
	lastRead time.Time
}

// NewFeed reads nothing until it is started.
func NewFeed(work *kit.Work, source state.Source) *Feed {
	return &Feed{work: work, source: source, OnChange: func(state.Project) {}, OnChoose: func() {}}
}

// Start reads the first changed file, then the whole project, and that again whenever it changes.
func (f *Feed) Start() tea.Cmd {
	f.reading = true
	source := f.source
	chosen := f.Chosen
	return Do(f.work, func(ctx context.Context) Then {
		glimpse, found := source.Glimpse(ctx, chosen)
		return func() tea.Cmd {
			if found && !f.outdated {
				f.Amend(func(now *state.Project) { *now = glimpse })
			}
			f.reading = false
			f.outdated = false
			return tea.Batch(f.subscribe(), f.Reload())
		}
	})
}

func (f *Feed) subscribe() tea.Cmd {
	source := f.source
	return Do(f.work, func(ctx context.Context) Then {
		changed, err := source.Changed(ctx)
		if err != nil {
			// The timer still brings every change, a little later.
			return nil
		}
		return func() tea.Cmd { return f.await(changed) }
	})
}

func (f *Feed) await(changed <-chan struct{}) tea.Cmd {
	return Do(f.work, func(context.Context) Then {
		if _, open := <-changed; !open {
			return nil
		}
		return func() tea.Cmd { return tea.Batch(f.Reload(), f.await(changed)) }
	})
}

// Choose turns to other work, which the next read shows.
func (f *Feed) Choose(chosen state.Choice) {
	f.Chosen = chosen
	f.OnChoose()
}

// Amend shows a change that has been saved, without the wait for the next read.
func (f *Feed) Amend(change func(*state.Project)) {
	last := f.State
	change(&f.State)
	f.OnChange(last)
}

// Reload reads the project, after any read that is under way.
func (f *Feed) Reload() tea.Cmd {
	f.again = f.reading
	if f.reading {
		return nil
	}
	f.reading = true
	source := f.source
	chosen := f.Chosen
	known := f.State
	return Do(f.work, func(ctx context.Context) Then {
		began := time.Now()
		next := source.Read(ctx, chosen, known)
		cost := time.Since(began)
		return func() tea.Cmd { return f.afterRead(next, cost) }
	})
}

// ReloadAfterChange drops any read under way, which would undo the change on the screen.
func (f *Feed) ReloadAfterChange() tea.Cmd {
	f.outdated = f.reading
	return f.Reload()
}

// OnceRead holds an action back until what was just changed has been read, so that an
// outcome never shows beside an older state.
func (f *Feed) OnceRead(action func() tea.Cmd) tea.Cmd {
	f.waiting = append(f.waiting, action)
	return f.ReloadAfterChange()
}

func (f *Feed) afterRead(next state.Project, cost time.Duration) tea.Cmd {
	f.reading = false
	f.cost = cost
	f.lastRead = time.Now()
	if f.outdated {
		f.outdated = false
		return f.Reload()
	}
	f.Amend(func(now *state.Project) { *now = next })
	waiting := f.waiting
	f.waiting = nil
	var cmds []tea.Cmd
	for _, action := range waiting {
		cmds = append(cmds, action())
	}
	if f.again {
		return tea.Batch(append(cmds, f.Reload())...)
	}
	return tea.Batch(append(cmds, f.tick())...)
}

// tick keeps the elapsed time moving, and follows edits, which no journal reports.
func (f *Feed) tick() tea.Cmd {
	if f.ticking {
		return nil
	}
	f.ticking = true
	return Do(f.work, func(ctx context.Context) Then {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
		return func() tea.Cmd {
			f.ticking = false
			if time.Since(f.lastRead) < max(readInterval, readShare*f.cost) {
				return f.tick()
			}
			return tea.Batch(f.Reload(), f.tick())
		}
	})
}

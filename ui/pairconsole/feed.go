package pairconsole

import (
	"context"
	"reflect"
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

// feed keeps to one read at a time, and one timer.
type feed struct {
	reading  bool
	again    bool // Another read was asked for during this one.
	outdated bool // The read under way began before a change made here.
	ticking  bool
	cost     time.Duration
	waiting  []func() tea.Cmd // For the next read that is not outdated.
	lastRead time.Time
}

func (c *Console) subscribe() tea.Cmd {
	project := c.Project
	return c.do(func(ctx context.Context) then {
		changed, err := project.Journal.Changed(ctx)
		if err != nil {
			// The timer still brings every change, a little later.
			return nil
		}
		return func(c *Console) tea.Cmd { return c.await(changed) }
	})
}

func (c *Console) await(changed <-chan struct{}) tea.Cmd {
	return c.do(func(context.Context) then {
		if _, open := <-changed; !open {
			return nil
		}
		return func(c *Console) tea.Cmd { return tea.Batch(c.reload(), c.await(changed)) }
	})
}

func (c *Console) reload() tea.Cmd {
	c.feed.again = c.feed.reading
	if c.feed.reading {
		return nil
	}
	c.feed.reading = true
	project := c.Project
	runner := c.Runner
	chosen := c.chosen
	known := c.state
	return c.do(func(ctx context.Context) then {
		began := time.Now()
		next := state.Read(ctx, project, runner, chosen, known)
		cost := time.Since(began)
		return func(c *Console) tea.Cmd { return c.afterRead(next, cost) }
	})
}

// reloadAfterChange drops any read under way, which would undo the change on the screen.
func (c *Console) reloadAfterChange() tea.Cmd {
	c.feed.outdated = c.feed.reading
	return c.reload()
}

// onceRead holds an action back until what was just changed has been read, so that an
// outcome never shows beside an older state.
func (c *Console) onceRead(action func() tea.Cmd) tea.Cmd {
	c.feed.waiting = append(c.feed.waiting, action)
	return c.reloadAfterChange()
}

func (c *Console) afterRead(next state.Project, cost time.Duration) tea.Cmd {
	c.feed.reading = false
	c.feed.cost = cost
	c.feed.lastRead = time.Now()
	if c.feed.outdated {
		c.feed.outdated = false
		return c.reload()
	}
	c.take(next)
	waiting := c.feed.waiting
	c.feed.waiting = nil
	var cmds []tea.Cmd
	for _, action := range waiting {
		cmds = append(cmds, action())
	}
	if c.feed.again {
		return tea.Batch(append(cmds, c.reload())...)
	}
	return tea.Batch(append(cmds, c.tick())...)
}

// take puts a newly read state on the screen.
func (c *Console) take(next state.Project) {
	last := c.state
	c.state = next
	edited := next.Changes.Version != last.Changes.Version
	if edited {
		c.code.Forget(next.Changes)
	}
	if next.Pairing != nil && last.Pairing != nil && !next.Pairing.Started.Equal(last.Pairing.Started) {
		// A new round, perhaps another process's, overtakes what was said of the last.
		c.unstarted = nil
		c.notice = kit.Notice{}
	}
	if last.Pairing != nil && !next.Shows(last.Pairing.ID) {
		// Undoing would change a finding that is no longer in sight.
		c.undo = nil
	}
	if c.tab == changesTab || c.fileList.Index > 0 {
		c.fileList.Follow(last.Files, next.Files)
	}
	c.historyList.Follow(last.History, next.History)
	if edited || !reflect.DeepEqual(next.Pairing, last.Pairing) || !reflect.DeepEqual(next.Comments, last.Comments) {
		c.redraw()
	}
	// The tab turns only now, so that no key acts on what was there before.
	if next.ReadFor.Browsing && next.ReadFor != last.ReadFor {
		c.setTab(changesTab)
	} else if c.opening {
		c.setTab(findingsTab)
		c.findings.Move(-allRows)
	}
	c.opening = false
	isNewHere := next.Marker.Path == "" && next.Pairing == nil && next.Trouble == nil && next.NoCodex == nil
	if !last.Loaded && c.OfferMarker && isNewHere && !c.dialogs.Open() {
		c.offerMarker()
	}
}

// tick keeps the elapsed time moving, and follows edits, which no journal reports.
func (c *Console) tick() tea.Cmd {
	if c.feed.ticking {
		return nil
	}
	c.feed.ticking = true
	return c.do(func(ctx context.Context) then {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
		return func(c *Console) tea.Cmd {
			c.feed.ticking = false
			if time.Since(c.feed.lastRead) < max(readInterval, readShare*c.feed.cost) {
				return c.tick()
			}
			return tea.Batch(c.reload(), c.tick())
		}
	})
}

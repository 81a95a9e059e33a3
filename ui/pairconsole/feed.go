package pairconsole

import (
	"context"
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/internal/state"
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
	lastRead time.Time
}

func (c *Console) subscribe() tea.Cmd {
	project := c.Project
	return c.do(func(ctx context.Context) then {
		changed, err := project.Changed(ctx)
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

func (c *Console) afterRead(next state.Project, cost time.Duration) tea.Cmd {
	c.feed.reading = false
	c.feed.cost = cost
	c.feed.lastRead = time.Now()
	if c.feed.outdated {
		c.feed.outdated = false
		return c.reload()
	}
	c.take(next)
	var after tea.Cmd
	if c.job != nil && c.job.ended != nil {
		ended := c.job.ended
		c.job = nil
		c.page.fresh = false
		after = ended()
	}
	if c.feed.again {
		return tea.Batch(after, c.reload())
	}
	return tea.Batch(after, c.tick())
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
	}
	c.opening = false
	if !last.Loaded && c.OfferMarker && c.state.Marker.Path == "" && c.state.Pairing == nil && c.state.Trouble == nil {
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

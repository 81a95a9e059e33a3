package pairconsole

import (
	"context"
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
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
	r := reader{project: c.Project, runner: c.Runner, chosen: c.chosen, known: c.state, knownGood: goodRound(c.pairing)}
	return c.do(func(ctx context.Context) then {
		began := time.Now()
		next := r.read(ctx)
		cost := time.Since(began)
		return func(c *Console) tea.Cmd { return c.afterRead(next, cost) }
	})
}

// reloadAfterChange drops any read under way, which would undo the change on the screen.
func (c *Console) reloadAfterChange() tea.Cmd {
	c.feed.outdated = c.feed.reading
	return c.reload()
}

func (c *Console) afterRead(next state, cost time.Duration) tea.Cmd {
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
func (c *Console) take(next state) {
	last := c.state
	c.state = next
	edited := next.changes.Version != last.changes.Version
	if edited {
		c.code.forget(next.changes)
	}
	if next.pairing != nil && last.pairing != nil && !next.pairing.Started.Equal(last.pairing.Started) {
		// A new round, perhaps another process's, overtakes what was said of the last.
		c.unstarted = nil
		c.notice = kit.Notice{}
	}
	if c.tab == changesTab || c.fileList.cursor > 0 {
		c.fileList.followFile(last.files, next.files)
	}
	c.historyList.followPairing(last.history, next.history)
	if edited || !reflect.DeepEqual(next.pairing, last.pairing) || !reflect.DeepEqual(next.comments, last.comments) {
		c.redraw()
	}
	// The tab turns only now, so that no key acts on what was there before.
	if next.readFor.browsing && next.readFor != last.readFor {
		c.setTab(changesTab)
	} else if c.opening {
		c.setTab(findingsTab)
	}
	c.opening = false
	if !last.loaded && c.OfferMarker && c.marker.Path == "" && c.pairing == nil && c.trouble == nil {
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

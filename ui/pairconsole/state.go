package pairconsole

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// state is what the console has read of the project. Other processes change it too.
type state struct {
	loaded     bool
	pairing    *pair.Pairing
	automatic  *pair.Pairing // That of automatic reviews, when another is shown.
	changes    pair.Work
	files      []changedFile
	unreviewed bool // A checkpoint would have something to send.
	standing   pair.Standing
	lapsed     bool // There is standing consent, but not for what the marker now names.
	marker     pair.Marker
	trouble    error
}

// feed keeps to one read at a time, and one timer.
type feed struct {
	reading, again, ticking bool
	outdated                bool // The read under way began before a change made here.
	cost                    time.Duration
	lastRead                time.Time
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
	if c.feed.again = c.feed.reading; c.feed.reading {
		return nil
	}
	c.feed.reading = true
	project, runner, pinned, known, round := c.Project, c.Runner, c.pinned, c.state, lastGoodRound(c.pairing)
	return c.do(func(ctx context.Context) then {
		began := time.Now()
		next := read(ctx, project, runner, pinned, known.changes)
		cost := time.Since(began)
		// Planning reads every changed file, so it waits for a reason.
		switch latest := lastGoodRound(next.pairing); {
		case latest == "":
		case latest == round && next.changes.Version == known.changes.Version:
			next.unreviewed = known.unreviewed
		default:
			plan, err := project.PlanNext(ctx, next.pairing)
			next.unreviewed = err != nil || plan.Nothing() == nil
		}
		return func(c *Console) tea.Cmd { return c.take(next, cost) }
	})
}

func read(ctx context.Context, project *pair.Project, runner codex.Runner, id string, known pair.Work) state {
	next := state{loaded: true}
	var faults [5]error
	next.pairing, faults[0] = project.Pairing(ctx, id)
	next.changes, faults[1] = project.Work(ctx, next.pairing, known)
	next.standing, faults[2] = project.Standing()
	next.marker, faults[3] = project.Marker()
	_, faults[4] = runner.Locate()
	next.trouble, next.files = errors.Join(faults[:]...), changedFiles(next.changes.Changes, next.pairing)
	if automatic, _ := project.Automatic(); automatic != nil && next.pairing != nil && automatic.ID != next.pairing.ID {
		next.automatic = automatic
	}
	_, err := project.Allowed()
	next.lapsed = next.standing.Consent != nil && err != nil
	return next
}

// lastGoodRound names a pairing's latest round, if that completed.
func lastGoodRound(p *pair.Pairing) string {
	if p == nil || p.Status != pair.Completed {
		return ""
	}
	return fmt.Sprint(p.ID, " ", p.Checkpoint)
}

// reloadAfterChange drops any read under way, which would undo the change on the screen.
func (c *Console) reloadAfterChange() tea.Cmd {
	c.feed.outdated = c.feed.reading
	return c.reload()
}

func (c *Console) take(next state, cost time.Duration) tea.Cmd {
	first := !c.loaded
	c.feed.reading, c.feed.cost, c.feed.lastRead = false, cost, time.Now()
	if c.feed.outdated {
		c.feed.outdated = false
		return c.reload()
	}
	if next.changes.Version != c.changes.Version {
		c.code.documents = nil
	}
	if next.pairing != nil && c.pairing != nil && !next.pairing.Started.Equal(c.pairing.Started) {
		// A new round, perhaps another process's, overtakes what was said of the last.
		c.unstarted, c.notice = nil, kit.Notice{}
	}
	same := next.changes.Version == c.changes.Version && reflect.DeepEqual(next.pairing, c.pairing)
	if c.tab == changesTab || c.fileList.cursor > 0 {
		c.fileList.follow(c.files, next.files)
	}
	if c.state = next; !same {
		c.redraw()
	}
	if first && c.OfferMarker && c.marker.Path == "" && c.pairing == nil && c.trouble == nil {
		c.offerMarker()
	}
	var after tea.Cmd
	if c.job != nil && c.job.ended != nil {
		ended := c.job.ended
		c.job, c.page.fresh = nil, false
		after = ended()
	}
	if c.feed.again {
		return tea.Batch(after, c.reload())
	}
	return tea.Batch(after, c.tick())
}

// tick keeps the elapsed time moving, and follows edits, which no journal reports. A
// large project is read less often.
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
			if c.feed.ticking = false; time.Since(c.feed.lastRead) < max(1500*time.Millisecond, 20*c.feed.cost) {
				return c.tick()
			}
			return tea.Batch(c.reload(), c.tick())
		}
	})
}

func (c *Console) offerMarker() {
	c.dialogs.Show(kit.Confirm{Title: "Set up automatic reviews?", Yes: "create the marker", No: "not now",
		Text: "Codex can review Pi's edits as they happen. That takes a marker, .codex-pair/context.md, in which you can describe the project, " +
			"and then your consent. Creating it sends nothing.",
		OnYes: func() tea.Cmd {
			if err := c.Project.CreateMarker(); err != nil {
				return c.fail(err)
			}
			return tea.Batch(c.reloadAfterChange(), c.allow())
		}})
}

func (c *Console) whyNotSwitch() string {
	return cmp.Or(kit.When(c.job != nil, "Wait for this review, or cancel it"), kit.When(c.automatic == nil && c.pinned == "", "There is no other pairing to show"))
}

func (c *Console) switchPairing() tea.Cmd {
	c.stopWatching()
	if c.pinned, c.undo = "", nil; c.automatic != nil {
		c.pinned = c.automatic.ID
	}
	return c.reloadAfterChange()
}

// running reports whether the reviewer is at work, whoever asked.
func (c *Console) running() bool {
	return c.job != nil || c.pairing != nil && c.pairing.Status == pair.Active
}

func (c *Console) open() bool { return c.pairing != nil && !c.pairing.Closed }

// failure is why the latest round gave no review, if it gave none.
func (c *Console) failure() error {
	switch {
	case c.running():
	case c.unstarted != nil:
		return c.unstarted
	case c.pairing != nil && c.pairing.Error != nil:
		return c.pairing.Error
	}
	return nil
}

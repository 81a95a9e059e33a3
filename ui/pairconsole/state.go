package pairconsole

import (
	"context"
	"errors"
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

const (
	// The project is read again this often, or less often if that would take more than
	// one part in readShare of the time.
	readInterval = 1500 * time.Millisecond
	readShare    = 20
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

func (s *state) open() bool { return s.pairing != nil && !s.pairing.Closed }

func (s *state) allowed() bool { return s.standing.Consent != nil && !s.lapsed }

func (s *state) allFindings() (all []*pair.Finding) {
	if s.pairing != nil {
		for i := range s.pairing.Findings {
			all = append(all, &s.pairing.Findings[i])
		}
	}
	return all
}

// choice is what the user has chosen to look at. The zero value is the latest pairing.
type choice struct {
	pairing string
}

// choose turns to another pairing. What was going on with the last one ends.
func (c *Console) choose(chosen choice) {
	c.stopWatching()
	c.chosen = chosen
	c.undo = nil
	c.unstarted = nil
}

// reader reads the state in a command, so it holds copies of what it needs.
type reader struct {
	project   *pair.Project
	runner    codex.Runner
	chosen    choice
	known     state
	knownGood roundID
	faults    []error
}

// noted keeps a fault for the status line. All else is still read.
func (r *reader) noted(err error) { r.faults = append(r.faults, err) }

func (r *reader) read(ctx context.Context) state {
	next := state{loaded: true}
	r.readPairing(ctx, &next)
	r.readStanding(&next)
	next.trouble = errors.Join(r.faults...)
	return next
}

func (r *reader) readPairing(ctx context.Context, next *state) {
	var err error
	next.pairing, err = r.project.Pairing(ctx, r.chosen.pairing)
	r.noted(err)
	next.changes, err = r.project.Work(ctx, next.pairing, r.known.changes)
	r.noted(err)
	next.files = changedFiles(next.changes.Changes, next.pairing)
	if automatic, _ := r.project.Automatic(); automatic != nil && next.pairing != nil && automatic.ID != next.pairing.ID {
		next.automatic = automatic
	}
	next.unreviewed = r.unreviewed(ctx, next)
}

// unreviewed reads every changed file, so it keeps its answer until there is a reason.
func (r *reader) unreviewed(ctx context.Context, next *state) bool {
	switch good := goodRound(next.pairing); {
	case good == roundID{}:
		return false
	case good == r.knownGood && next.changes.Version == r.known.changes.Version:
		return r.known.unreviewed
	}
	plan, err := r.project.PlanNext(ctx, next.pairing)
	return err != nil || plan.Nothing() == nil
}

func (r *reader) readStanding(next *state) {
	var err error
	next.standing, err = r.project.Standing()
	r.noted(err)
	next.marker, err = r.project.Marker()
	r.noted(err)
	_, err = r.runner.Locate()
	r.noted(err)
	_, err = r.project.Allowed()
	next.lapsed = next.standing.Consent != nil && err != nil
}

// goodRound is a pairing's latest round, if that completed.
func goodRound(p *pair.Pairing) roundID {
	if p == nil || p.Status != pair.Completed {
		return roundID{}
	}
	return latestRound(p)
}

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
		c.fileList.follow(last.files, next.files)
	}
	if edited || !reflect.DeepEqual(next.pairing, last.pairing) {
		c.redraw()
	}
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

func (c *Console) whyNotSwitch() string {
	switch {
	case c.job != nil:
		return "Wait for this " + c.job.kind.noun() + ", or cancel it"
	case c.automatic == nil && c.chosen == choice{}:
		return "There is no other pairing to show"
	}
	return ""
}

func (c *Console) switchPairing() tea.Cmd {
	var other choice
	if c.chosen == other {
		other.pairing = c.automatic.ID
	}
	c.choose(other)
	return c.reloadAfterChange()
}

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

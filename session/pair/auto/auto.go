// Package auto decides when to review by itself: once edits rest, unless a limit pauses it.
// It passes findings on to the agent, and holds it at the gate. It does not know how a
// round is made.
package auto

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"pairhelm/codex"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/session/pair/view"
	"pairhelm/session/withhold"
)

// Host is the agent session that Auto reviews for.
type Host interface {
	Status(text string)
	Warn(text string)
	// Relay gives the model findings without starting a turn.
	Relay(advice string) error
	// Running reports whether another session is still there to hear of its findings.
	Running(session string) bool
}

// Project is what Auto needs of a project.
type Project struct {
	Limiter
	Viewer view.Viewer
	// Review runs a round under standing consent, for edits that began at a reading of HEAD.
	Review func(ctx context.Context, agent *scope.HeadPosition) Result
}

// Result is what came of asking for a round.
type Result struct {
	Failure error
	Notice  error // Why there was nothing to review, if the user should know.
}

// Auto reviews one agent session's edits in the background. The caller has checked that
// the host trusts the project.
type Auto struct {
	project Project
	host    Host
	session string
	ctx     context.Context
	workers sync.WaitGroup

	requests requestLog
	relayed  sync.Map   // The ids of the findings that this session's model has been given.
	showing  sync.Mutex // Keeps status lines in order.

	mu             sync.Mutex
	timer          *time.Timer
	waitingSince   time.Time                   // When the oldest edit that waits was made; zero if none does.
	editsBegan     *scope.HeadPosition         // HEAD before the edits that wait.
	settingsBefore map[string]withhold.Version // As the run found them. Nil between runs.
	running        *round
	latest         *round // The one that ended last.
	shownStatus    string
	lastWarning    string
	prompted       bool
	gate           gate
}

type round struct {
	began   time.Time
	cancel  context.CancelFunc
	done    chan struct{}
	failure error
}

// New works until ctx ends. Wait then returns once its review has stopped.
func New(ctx context.Context, project Project, session string, host Host) *Auto {
	a := &Auto{project: project, host: host, session: session, ctx: ctx}
	// A file that cannot be read holds nothing back, and the user was told of each edit.
	_ = project.Consent.Markers.KeepHeldIn(filepath.Join(project.Viewer.State, "held-settings.json"))
	a.releaseSettings()
	return a
}

// Wait returns when nothing runs any more.
func (a *Auto) Wait() {
	a.mu.Lock()
	a.waitingSince = time.Time{}
	a.mu.Unlock()
	a.workers.Wait()
}

// enabled gives the marker, and whether there is one and the user has consented.
func (a *Auto) enabled() (marker.Marker, bool) {
	m, _ := a.project.Consent.Markers.Nearest()
	return m, m.Path != "" && a.consented()
}

func (a *Auto) consented() bool {
	_, err := a.project.Consent.Allowed()
	return err == nil && !consent.Disabled()
}

// schedule has a review start once edits have rested, or have waited too long.
func (a *Auto) schedule(m marker.Marker) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.waitingSince.IsZero() {
		a.waitingSince = time.Now()
	}
	if a.timer != nil {
		a.timer.Stop()
	}
	wait := min(m.Debounce, time.Until(a.waitingSince.Add(m.DebounceMax)))
	a.timer = time.AfterFunc(wait, func() { a.startReview() })
}

// startReview starts the review that waits, unless one runs, and gives the one that then runs.
func (a *Auto) startReview() *round {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.running != nil || a.waitingSince.IsZero() || a.ctx.Err() != nil {
		return a.running
	}
	ctx, cancel := context.WithCancel(a.ctx)
	r := &round{began: time.Now(), cancel: cancel, done: make(chan struct{})}
	agent := a.editsBegan
	a.running = r
	a.waitingSince = time.Time{}
	a.workers.Go(func() { a.review(ctx, r, agent) })
	return r
}

func (a *Auto) review(ctx context.Context, r *round, agent *scope.HeadPosition) {
	defer r.cancel()
	a.Refresh()
	a.remindOfOlderConsent()
	// In the middle of a run, the shell may have edited the settings that this review goes by.
	if paths, _ := a.shellEdits(); len(paths) > 0 {
		a.recordEdits(paths)
	}
	result := a.project.Review(ctx, agent)
	r.failure = result.Failure
	switch {
	case result.Failure != nil:
		a.warn(result.Failure)
	case result.Notice != nil:
		a.warn(result.Notice)
	default:
		a.warn(a.incomplete())
	}

	a.mu.Lock()
	a.running = nil
	a.latest = r
	// Edits made meanwhile still wait, and their timer may have found this round running.
	editsWait := !a.waitingSince.IsZero()
	a.mu.Unlock()
	close(r.done)
	if m, enabled := a.enabled(); editsWait && enabled {
		a.schedule(m)
	}
	a.Refresh()
}

// incomplete says what the automatic pairing has missed, if anything.
func (a *Auto) incomplete() error {
	pairing, _ := a.project.Pairing()
	if pairing == nil {
		return nil
	}
	if failure := report.Failure(pairing); failure != nil && failure.Kind == codex.KindIncomplete {
		return failure
	}
	return nil
}

// remindOfOlderConsent says, once for a project, what consent from an earlier sheet lacks.
func (a *Auto) remindOfOlderConsent() {
	standing, _ := a.project.Consent.Read()
	if standing.Consent == nil || standing.Consent.AgentRequests || standing.Reminded {
		return
	}
	a.host.Warn("The reviewer can now be told your requests to Pi, so that it knows what a change is for. Your standing consent does not cover those, " +
		"so they are left out until you give it again, with `pairhelm pair allow`.")
	// If this is not saved, the user only hears it again.
	_ = a.project.Consent.Change(func(s *consent.Standing) { s.Reminded = true })
}

// warn says each failure once.
func (a *Auto) warn(err error) {
	text := ""
	if err != nil && codex.Describe(err).Kind != codex.KindCancelled {
		text = "Codex did not review: " + err.Error()
	}
	a.mu.Lock()
	repeated := text == a.lastWarning
	a.lastWarning = text
	a.mu.Unlock()
	if text != "" && !repeated {
		a.host.Warn(text)
	}
}

// Resumed reviews what a pause held back.
func (a *Auto) Resumed() {
	if m, enabled := a.enabled(); enabled {
		a.schedule(m)
	}
}

// Prompted starts the count of gate rounds afresh. A session's first prompt also takes
// up the review that an earlier session left undone.
func (a *Auto) Prompted() {
	a.mu.Lock()
	isFirst := !a.prompted
	a.prompted = true
	a.gate.rounds = 0
	a.mu.Unlock()
	m, enabled := a.enabled()
	if !enabled || !isFirst {
		return
	}
	var editor string
	_ = a.project.Journal.View(func(h *journal.History) { editor = h.Unreviewed })
	if a.speaksFor(editor) {
		a.schedule(m)
	}
}

// speaksFor reports this session, or one that has ended and left its work to it.
func (a *Auto) speaksFor(session string) bool {
	return session == a.session || session != "" && !a.host.Running(session)
}

package pair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"pairhelm/codex"
	"pairhelm/session/worktree"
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

// Auto reviews one agent session's edits in the background. The caller has checked that
// the host trusts the project.
type Auto struct {
	project *Project
	host    Host
	session string
	ctx     context.Context
	workers sync.WaitGroup
	relayed sync.Map // The ids of the findings that this session's model has been given.

	mu       sync.Mutex
	timer    *time.Timer
	since    time.Time      // When the oldest edit that waits was made; zero if none does.
	round    *autoRound     // The one that runs.
	last     *autoRound     // The one that ended last.
	tree     string         // The project when the agent's run last started or ended.
	origin   *worktree.Head // HEAD before the edits that wait.
	shown    string
	warned   string
	prompted bool
	gate     gate
	relaying sync.Mutex
}

type autoRound struct {
	began  time.Time
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

// NewAuto works until ctx ends. Wait then returns once its review has stopped.
func NewAuto(ctx context.Context, project *Project, session string, host Host) *Auto {
	return &Auto{project: project, host: host, session: session, ctx: ctx}
}

// Wait returns when nothing runs any more.
func (a *Auto) Wait() {
	a.mu.Lock()
	a.since = time.Time{}
	a.mu.Unlock()
	a.workers.Wait()
}

// enabled gives the marker if there is one and the user has consented.
func (a *Auto) enabled() (Marker, bool) {
	marker, _ := a.project.Marker()
	if marker.Path == "" || disabled() {
		return marker, false
	}
	_, err := a.project.Allowed()
	return marker, err == nil
}

// Edited notes files that the agent changed, and reviews them once edits rest.
func (a *Auto) Edited(paths []string) {
	var inside []string
	for _, path := range paths {
		if name, ok := a.project.relative(path); ok {
			inside = append(inside, name)
		}
	}
	if len(inside) == 0 {
		return
	}
	a.project.lookNear(filepath.Dir(inside[0]))
	if marker, ok := a.enabled(); ok {
		// Without this the findings go to whichever session ran the round.
		_ = a.project.journal.append(record{Edited: &edited{a.session, inside}})
		a.schedule(marker)
	}
	a.Refresh()
}

func (a *Auto) schedule(marker Marker) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.since.IsZero() {
		a.since = time.Now()
	}
	if a.timer != nil {
		a.timer.Stop()
	}
	a.timer = time.AfterFunc(min(marker.debounce, time.Until(a.since.Add(marker.debounceMax))), func() { a.flush() })
}

// RunStarted remembers the project as the agent found it.
func (a *Auto) RunStarted() {
	repo, _, tree := a.snapshot()
	if tree == "" {
		return
	}
	head, err := repo.Head(a.ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	if err == nil && (a.origin == nil || a.since.IsZero() && a.round == nil) {
		a.origin = &head
	}
}

// RunEnded looks for edits that no tool reported, such as those made through the shell.
func (a *Auto) RunEnded() {
	repo, before, after := a.snapshot()
	if before == "" || after == "" {
		return
	}
	changes, err := repo.Diff(a.ctx, before, after)
	a.warn(err)
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = filepath.Join(a.project.Root, change.Path)
	}
	a.Edited(paths)
}

// snapshot gives the previous tree and the present one. Either is empty if none was taken.
func (a *Auto) snapshot() (repo *worktree.Repo, before, now string) {
	if _, err := a.project.Allowed(); err == nil && !disabled() {
		if repo, err = a.project.worktree(a.ctx); err == nil {
			now, err = repo.Snapshot(a.ctx)
		}
		a.warn(err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	before, a.tree = a.tree, now
	return repo, before, now
}

// flush starts the review that waits, unless one runs, and gives the one that then runs.
func (a *Auto) flush() *autoRound {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.round != nil || a.since.IsZero() || a.ctx.Err() != nil {
		return a.round
	}
	ctx, cancel := context.WithCancel(a.ctx)
	round, trigger := &autoRound{began: time.Now(), cancel: cancel, done: make(chan struct{})}, Trigger{Session: a.session, origin: a.origin}
	a.round, a.since = round, time.Time{}
	a.workers.Go(func() { a.review(ctx, round, trigger) })
	return round
}

func (a *Auto) review(ctx context.Context, round *autoRound, trigger Trigger) {
	defer round.cancel()
	a.Refresh()
	_, err := a.project.CheckpointStanding(ctx, "Pi", trigger)
	if !errors.Is(err, ErrNothingNew) {
		round.err = err
	} else if !errors.Is(err, errReset) {
		err = nil
	}
	a.warn(err)
	a.mu.Lock()
	a.round, a.last = nil, round
	// Edits made meanwhile still wait, and their timer may have found this round running.
	again := !a.since.IsZero()
	a.mu.Unlock()
	close(round.done)
	if marker, ok := a.enabled(); again && ok {
		a.schedule(marker)
	}
	a.Refresh()
}

// warn says each failure once.
func (a *Auto) warn(err error) {
	text := ""
	if err != nil && codex.Describe(err).Kind != codex.KindCancelled {
		text = "Codex did not review: " + err.Error()
	}
	a.mu.Lock()
	repeated := text == a.warned
	a.warned = text
	a.mu.Unlock()
	if text != "" && !repeated {
		a.host.Warn(text)
	}
}

// Resumed reviews what a pause held back.
func (a *Auto) Resumed() {
	if marker, ok := a.enabled(); ok {
		a.schedule(marker)
	}
}

// Refresh relays the findings that are owed, and brings the status line up to date.
func (a *Auto) Refresh() {
	_, enabled := a.enabled()
	if enabled && a.ctx.Err() == nil {
		a.relay()
	}
	a.relaying.Lock()
	defer a.relaying.Unlock()
	status := a.status()
	a.mu.Lock()
	if a.round != nil && !enabled {
		a.round.cancel()
	}
	changed := status != a.shown
	a.shown = status
	a.mu.Unlock()
	if changed {
		a.host.Status(status)
	}
}

func (a *Auto) status() string {
	marker, markerErr := a.project.Marker()
	standing, _ := a.project.Standing()
	_, err := a.project.Allowed()
	a.mu.Lock()
	running, waiting, holding, last := a.round != nil, !a.since.IsZero(), a.gate.holding, a.last
	a.mu.Unlock()
	switch {
	case marker.Path == "" || disabled():
		return ""
	case markerErr != nil:
		return "pair: the marker has an error (/codex-pair)"
	case err != nil:
		return "pair: needs consent (/codex-pair)"
	case holding:
		return "pair: waiting for the review (esc lets go)"
	case running:
		return "pair: reviewing"
	case standing.Pause != nil:
		return "pair: paused, " + standing.Pause.String()
	case waiting:
		return "pair: edits wait for review"
	}
	pairing, _ := a.project.Automatic()
	pairing = cmp.Or(pairing, &Pairing{})
	// A round that fails before it starts leaves nothing in the journal.
	if last != nil && last.err != nil && last.began.After(pairing.Started) {
		pairing.Error = codex.Describe(last.err)
	}
	switch {
	case pairing.Error != nil:
		return fmt.Sprintf("pair: not reviewed (%s)", pairing.Error.Kind)
	case pairing.ID == "":
		return "pair: ready"
	case pairing.Status == Active:
		return "pair: reviewing"
	case pairing.Count(Accepted) > 0:
		return fmt.Sprintf("pair: %d open, %d accepted", pairing.Count(Undecided), pairing.Count(Accepted))
	default:
		return fmt.Sprintf("pair: %d open", pairing.Count(Undecided))
	}
}

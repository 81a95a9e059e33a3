package pair

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"pairhelm/codex"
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

	mu       sync.Mutex
	timer    *time.Timer
	since    time.Time // When the oldest edit that waits was made; zero if none does.
	round    *autoRound
	before   string // The tree when the agent's run started.
	shown    string
	warned   string
	prompted bool
	gate     gate
	relaying sync.Mutex
}

type autoRound struct {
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

// lookNear moves the search for the marker to a folder, if one lies above that.
func (p *Project) lookNear(folder string) {
	for ; !p.hasMarker(folder); folder = filepath.Dir(folder) {
		if folder == "." {
			return
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.near = filepath.Join(p.Root, folder)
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
	tree := a.snapshot()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.before = tree
}

// RunEnded looks for edits that no tool reported, such as those made through the shell.
func (a *Auto) RunEnded() {
	a.mu.Lock()
	before := a.before
	a.mu.Unlock()
	if before == "" {
		return
	}
	a.RunStarted()
	a.mu.Lock()
	after := a.before
	a.mu.Unlock()
	repo, err := a.project.worktree(a.ctx)
	if err != nil || after == "" {
		return
	}
	changes, _ := repo.Diff(a.ctx, before, after)
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = filepath.Join(a.project.Root, change.Path)
	}
	a.Edited(paths)
}

func (a *Auto) snapshot() (tree string) {
	if _, err := a.project.Allowed(); err != nil || disabled() {
		return ""
	}
	repo, err := a.project.worktree(a.ctx)
	if err == nil {
		tree, err = repo.Snapshot(a.ctx)
	}
	a.warn(err)
	return tree
}

// flush starts the review that waits, unless one runs, and gives the one that then runs.
func (a *Auto) flush() *autoRound {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.round != nil || a.since.IsZero() || a.ctx.Err() != nil {
		return a.round
	}
	ctx, cancel := context.WithCancel(a.ctx)
	round := &autoRound{cancel: cancel, done: make(chan struct{})}
	a.round, a.since = round, time.Time{}
	a.workers.Go(func() {
		defer cancel()
		a.Refresh()
		if _, round.err = a.project.CheckpointStanding(ctx, "Pi", Trigger{Session: a.session}); errors.Is(round.err, ErrNothingNew) {
			round.err = nil
		}
		a.warn(round.err)
		a.mu.Lock()
		a.round = nil
		// Edits made meanwhile still wait, and their timer may have found this round running.
		again := !a.since.IsZero()
		a.mu.Unlock()
		close(round.done)
		if marker, ok := a.enabled(); again && ok {
			a.schedule(marker)
		}
		a.Refresh()
	})
	return round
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
	terms, err := a.project.Allowed()
	a.mu.Lock()
	running, waiting, holding := a.round != nil, !a.since.IsZero(), a.gate.holding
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
	id, _ := a.project.StandingPairing(terms)
	switch pairing, _ := a.project.recorded(id); {
	case id == "" || pairing == nil:
		return "pair: ready"
	case pairing.Error != nil:
		return fmt.Sprintf("pair: not reviewed (%s)", pairing.Error.Kind)
	case pairing.Status == Active:
		return "pair: reviewing"
	default:
		return fmt.Sprintf("pair: %d open", pairing.Count(Undecided)+pairing.Count(Accepted))
	}
}

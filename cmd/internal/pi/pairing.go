package pi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"pairhelm/cmd/internal/pi/peer"
	"pairhelm/session/pair"
	"pairhelm/session/pair/auto"
	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

const untrusted = "Pi does not trust this project; trust it in Pi, then /reload"

var (
	errPrintMode = errors.New("pairing is not supported in Pi's print mode; use its TUI or RPC mode, or `pairhelm review`")
	errUntrusted = errors.New("automatic reviews are off, because " + untrusted)
)

// pairing runs automatic reviews for a session, and is their pair.Host.
type pairing struct {
	session *session
	auto    *auto.Auto // Nil when there is a whyNot.
	whyNot  error
	told    atomic.Bool // The user has heard the whyNot.

	mu              sync.Mutex
	allowed, paused bool
}

func (p *pairing) start(s *session) {
	p.session = s
	switch {
	case s.Mode == "print":
		p.whyNot = errPrintMode
	case !s.Trusted:
		p.whyNot = errUntrusted
	default:
		p.auto = pair.NewAuto(s.ctx, s.project, s.Session, p)
	}
	p.allowed = p.consented()
}

func (p *pairing) handle(methods peer.Methods) {
	on := func(event func(*auto.Auto)) peer.Handler {
		return peer.Does(func(context.Context) error {
			if p.auto != nil {
				event(p.auto)
			}
			return nil
		})
	}
	methods["runStarted"] = peer.Does(p.runStarted)
	methods["runSettled"] = peer.Does(p.runSettled)
	methods["runEnded"] = peer.Does(p.runEnded)
	methods["requested"] = peer.Takes(p.requested)
	methods["prompted"] = on(func(auto *auto.Auto) {
		auto.Prompted()
		// Nothing reports an edit to the marker.
		p.refresh()
	})
	methods["edited"] = peer.Takes(func(_ context.Context, path string) (any, error) {
		p.edited(p.session.paths().Existing(path))
		return nil, nil
	})
	methods["gated"] = func(context.Context, json.RawMessage) (any, error) { return p.auto != nil && p.auto.Gated(), nil }
	methods["gate"] = func(ctx context.Context, _ json.RawMessage) (any, error) {
		if p.auto == nil {
			return nil, p.whyNot
		}
		return kit.Source(p.auto.Gate(ctx)), nil
	}
}

// runStarted comes before a run's first tool that can write.
func (p *pairing) runStarted(ctx context.Context) error {
	run := &p.session.project.Checkout.Run
	switch {
	case p.auto != nil:
		p.auto.RunStarted()
	case p.expectsReviews():
		// If this fails, only an edit that a tool reports brings the notice.
		_ = run.Start(ctx)
	default:
		run.StartInGit(ctx)
	}
	return nil
}

// runEnded finds the edits that no tool reported, such as those made through the shell.
func (p *pairing) runEnded(ctx context.Context) error {
	if p.auto != nil {
		p.auto.RunEnded()
		return nil
	}
	if !p.expectsReviews() {
		return nil
	}
	if changes, _ := p.session.project.Checkout.Run.Changes(ctx); len(changes) > 0 {
		p.sayWhyNot()
	}
	return nil
}

// expectsReviews reports a project with a marker, whose user has not been told why there are none.
func (p *pairing) expectsReviews() bool {
	marker, _ := p.session.project.Markers.Nearest()
	return marker.Path != "" && !p.told.Load()
}

func (p *pairing) sayWhyNot() {
	if !p.told.Swap(true) {
		p.session.warn(p.whyNot)
	}
}

// runSettled keeps what the run changed, as Pi's last run.
func (p *pairing) runSettled(ctx context.Context) error {
	if p.auto != nil {
		p.auto.RunSettled()
	}
	project := p.session.project
	if err := project.Checkout.Run.End(ctx); err != nil {
		return fmt.Errorf("what this run changed was not kept for /codex-pair: %w", err)
	}
	if project.Checkout.HasLastRun(ctx) {
		project.Tidy(ctx)
	}
	return nil
}

// userInput is a message for Pi's model, before Pi expands it.
type userInput struct {
	Text   string
	Source string // "extension" when it is not the user's own.
	Steers bool   // The agent is in the middle of a run.
}

func (p *pairing) requested(_ context.Context, in userInput) (any, error) {
	if in.Source == "extension" {
		in.Text = ""
	}
	if p.auto != nil {
		p.auto.Requested(in.Text, in.Steers)
	}
	return nil, nil
}

// requestsFor gives the user's requests behind some edits, for a review in the middle of a run.
func (p *pairing) requestsFor(files []string) []string {
	if p.auto == nil {
		return nil
	}
	// Edits made through the shell are otherwise found only when the run ends.
	p.auto.RunEnded()
	return p.auto.Requests(files)
}

// hindrance is what keeps this session from reviewing, whatever the user has allowed.
func (p *pairing) hindrance() string { return kit.When(!p.session.Trusted, untrusted) }

func (p *pairing) consented() bool {
	_, err := p.session.project.Consent.Allowed()
	return err == nil && p.whyNot == nil
}

func (p *pairing) edited(paths ...string) {
	if p.auto != nil {
		p.auto.Edited(paths)
	} else if len(paths) > 0 && p.expectsReviews() {
		p.sayWhyNot()
	}
}

// follow acts on what any process does to the journal or the consent, until ctx ends.
func (p *pairing) follow(ctx context.Context) {
	if p.auto == nil {
		return
	}
	defer p.auto.Wait()
	changed, err := p.session.project.Journal.Changed(ctx)
	p.refresh()
	if err != nil {
		// Each prompt still refreshes.
		<-ctx.Done()
		return
	}
	for range changed {
		p.refresh()
	}
}

func (p *pairing) refresh() {
	if p.auto == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if allowed := p.consented(); allowed != p.allowed {
		p.allowed = allowed
		p.session.warn(p.session.branch.Change(p.session.ctx, selection.Snapshot.FollowConsent))
	}
	standing, _ := p.session.project.Consent.Read()
	if p.paused && standing.Pause == nil {
		p.auto.Resumed()
	}
	p.paused = standing.Pause != nil
	p.auto.Refresh()
}

// Status implements pair.Host.
func (p *pairing) Status(text string) { p.session.pi.Notify("status", kit.Line(text)) }

// Warn implements pair.Host.
func (p *pairing) Warn(text string) { p.session.say("warning", text) }

// Relay implements pair.Host.
func (p *pairing) Relay(advice string) error { return p.session.message(p.session.ctx, advice, false) }

// Running implements pair.Host.
func (p *pairing) Running(session string) bool {
	for name := range liveSockets(p.session.project.Root) {
		if strings.HasPrefix(name, tag(session)) {
			return true
		}
	}
	return false
}

package pair

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"pairhelm/codex"
	"pairhelm/codex/redact"
	"pairhelm/session/config"
	"pairhelm/session/worktree"
)

const (
	maxEventsPerCall = 300
	roundsPerPrune   = 20
)

// ErrNothingNew means that no call was made, because there was no change to send.
var ErrNothingNew = errors.New("nothing to review")

// errReset comes with ErrNothingNew when work may have gone unreviewed for that reason.
var errReset = errors.New("the baseline was reset")

// Trigger says what asked for a round.
type Trigger struct {
	Automatic bool   // Nobody asked just now, so pauses and caps hold.
	Session   string // The Pi session that is to hear of the findings.
	Progress  func(text string)

	origin *worktree.Head // HEAD before the agent's edits, which it may have committed since.
}

func (t Trigger) tell(text string) {
	if t.Progress != nil {
		t.Progress(text)
	}
}

// Start begins a pairing with exactly the plan that the user agreed to. Once there is a
// pairing it gives its id, also when the round fails.
func (p *Project) Start(ctx context.Context, plan *Plan, trigger Trigger) (id string, err error) {
	err = p.inTurn(ctx, trigger, func() error { return p.run(ctx, plan, trigger) })
	return plan.pairing.ID, err
}

// Checkpoint sends what has changed since a pairing's last good round.
func (p *Project) Checkpoint(ctx context.Context, id string, trigger Trigger) error {
	return p.inTurn(ctx, trigger, func() error {
		pairing, err := p.Resumable(ctx, id)
		if err != nil {
			return err
		}
		plan, err := p.PlanNext(ctx, pairing)
		if err != nil {
			return err
		}
		return p.run(ctx, plan, trigger)
	})
}

// Resumable is Pairing for one that is still open.
func (p *Project) Resumable(ctx context.Context, id string) (*Pairing, error) {
	pairing, err := p.Pairing(ctx, id)
	if err == nil && (pairing == nil || pairing.Closed) {
		err = codex.Errorf(codex.KindSession, "there is no open pairing here to continue; start one with a model and an effort")
	}
	return pairing, err
}

func (p *Project) inTurn(ctx context.Context, trigger Trigger, work func() error) error {
	unlock, err := config.Lock(ctx, p.reviewLock(), func() { trigger.tell("waiting for another review of this project") })
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// Nothing says why a plan makes no call, or is nil when it makes one.
func (plan *Plan) Nothing() error {
	if len(plan.Requests) > 0 {
		return nil
	}
	why := fmt.Sprintf("no change in %s", plan.Scope)
	if plan.span.continues {
		why += " since the last checkpoint"
	}
	if n := len(plan.Withheld); n > 0 {
		why += fmt.Sprintf(" that may be sent (%d withheld, such as %s: %s)", n, plan.Withheld[0].Path, plan.Withheld[0].Reason)
	}
	if plan.span.reset != "" {
		return fmt.Errorf("%w: %s; %w %s", ErrNothingNew, why, errReset, plan.span.reset)
	}
	return fmt.Errorf("%w: %s", ErrNothingNew, why)
}

func (p *Project) run(ctx context.Context, plan *Plan, trigger Trigger) error {
	if err := plan.Nothing(); err != nil {
		return errors.Join(err, p.settle(plan))
	}
	if trigger.Automatic {
		if err := p.admit(plan); err != nil {
			return err
		}
	}
	if err := p.open(ctx, plan, trigger); err != nil {
		return err
	}
	var (
		end = ended{Tree: plan.span.to, Head: plan.span.head}
		err error
	)
	for i := 0; i < len(plan.Requests) && err == nil; i++ {
		var result codex.Result
		result, err = p.request(ctx, plan, i, trigger)
		if end.Log = result.LogPath; err != nil && result.Thread != "" {
			end.Files = plan.Requests[i].files
		}
	}
	if end.Error = codex.Describe(err); err != nil {
		err = end.Error
	}
	if saveErr := p.journal.append(record{Pairing: plan.pairing.ID, Ended: &end}); saveErr != nil {
		return errors.Join(err, saveErr)
	}
	if trigger.Automatic && err != nil {
		return errors.Join(err, p.pauseAfter(end.Error))
	}
	return err
}

// settle records what a checkpoint with nothing to send has still found out.
func (p *Project) settle(plan *Plan) error {
	switch pairing, span := plan.pairing, plan.span; {
	case pairing.ID != "" && span.reset != "":
		return p.journal.append(record{Pairing: pairing.ID, Based: &base{span.from, span.head}})
	case pairing.Error != nil && pairing.Calls > 0 && span.continues && span.from == span.to:
		// The change that failed has been taken back, so the reviewer has seen the code as it is.
		return p.journal.append(record{Pairing: pairing.ID, Ended: &ended{Tree: span.to, Head: span.head}})
	}
	return nil
}

// open records the start of a round, and of its pairing if that is new.
func (p *Project) open(ctx context.Context, plan *Plan, trigger Trigger) error {
	var records []record
	id, isNew := plan.pairing.ID, plan.pairing.ID == ""
	if isNew {
		id = strings.ToLower(rand.Text()[:8])
		records = append(records, record{Pairing: id, Begun: &plan.Terms})
		// Pruning only saves room, so its failure need not stop a review.
		_ = p.journal.prune()
	}
	if repo, err := p.worktree(ctx); err == nil && plan.pairing.Checkpoint%roundsPerPrune == 0 {
		repo.Prune(ctx, 2*keepFor)
	}
	if isNew || !plan.span.continues {
		records = append(records, record{Pairing: id, Based: &base{plan.span.from, plan.span.head}})
	}
	err := p.journal.append(append(records, record{Pairing: id, Started: &started{
		Automatic: trigger.Automatic, Session: trigger.Session, Renamed: plan.renamed, Withheld: plan.Withheld,
		Denied: plan.denied[len(plan.pairing.denied):], Remarks: plan.Remarks,
	}})...)
	if err == nil {
		plan.pairing.ID = id
	}
	return err
}

func (p *Project) request(ctx context.Context, plan *Plan, i int, trigger Trigger) (result codex.Result, err error) {
	// Read again, since the thread is new after the first request and consent can be revoked.
	pairing, err := p.recorded(plan.pairing.ID)
	if err != nil {
		return result, err
	}
	if pairing == nil || pairing.Closed {
		return result, codex.Errorf(codex.KindConsent, "the pairing was closed while this review ran, so no more was sent")
	}
	request := plan.Requests[i]
	sending := fmt.Sprintf("checkpoint %d, request %d of %d: %d bytes to %s", pairing.Checkpoint, i+1, len(plan.Requests), len(request.Prompt), pairing.Model)
	result, err = p.call(ctx, pairing, trigger, sending, codex.Request{Prompt: request.Prompt, Schema: answerSchema, Timeout: plan.Marker.timeout})
	if err != nil {
		return result, err
	}
	var answer answered
	if err := json.Unmarshal([]byte(result.Answer), &answer); err != nil {
		return result, codex.Errorf(codex.KindMalformed, "the reviewer's answer could not be read (%v); try again", err)
	}
	answer.call, answer.Files, answer.Told = callOf(result), request.files, plan.told
	plan.tidy(p.Root, answer.Findings)
	identify(answer.Findings, pairing.Findings)
	answer.Summary = redact.Text(answer.Summary)
	// An answer that has been paid for is kept, also if the user leaves just now.
	ctx = context.WithoutCancel(ctx)
	repo, err := p.worktree(ctx)
	if err != nil {
		return result, err
	}
	files, err := repo.Read(ctx, plan.span.to, insidePaths(pathsOf(answer.Findings)))
	check(answer.Findings, files)
	return result, errors.Join(err, p.journal.append(record{Pairing: pairing.ID, Answered: &answer}))
}

// call takes one turn on a pairing's thread, always on its own terms and in its sandbox.
func (p *Project) call(ctx context.Context, pairing *Pairing, trigger Trigger, sending string, req codex.Request) (codex.Result, error) {
	reviewer, err := runner()
	if err != nil {
		return codex.Result{}, err
	}
	events := 0
	req.Dir, req.Model, req.Effort, req.Keep, req.Thread = p.Root, pairing.Model, pairing.Effort, true, pairing.Thread
	req.Confine = &codex.Confinement{DenyGlobs: credentialGlobs(), DenyPaths: pairing.denied}
	req.OnEvent = func(event codex.Event) {
		trigger.tell(event.String())
		if events++; events <= maxEventsPerCall {
			// If the journal cannot be written, saving the answer will say so.
			_ = p.journal.append(record{Pairing: pairing.ID, Event: &event})
		}
	}
	req.OnEvent(codex.Event{Kind: "sending", Text: sending})
	return reviewer.Run(ctx, req)
}

func callOf(result codex.Result) call {
	return call{result.Thread, result.Model, result.Usage, result.LogPath}
}

// Ask puts a question about a finding to the reviewer, and keeps the answer with it.
func (p *Project) Ask(ctx context.Context, id string, finding Finding, question string) error {
	return p.inTurn(ctx, Trigger{}, func() error {
		pairing, err := p.Resumable(ctx, id)
		marker, markerErr := p.Marker()
		if err = cmp.Or(err, markerErr); err != nil {
			return err
		}
		result, err := p.call(ctx, pairing, Trigger{}, "a question about "+finding.ID, codex.Request{Prompt: questionPrompt(finding, question), Timeout: marker.timeout})
		if err != nil {
			return err
		}
		return p.journal.append(record{Pairing: pairing.ID, Replied: &replied{callOf(result), finding.ID, Reply{question, redact.Text(result.Answer)}}})
	})
}

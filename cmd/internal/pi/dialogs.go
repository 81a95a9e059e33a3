package pi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
)

// errDeclined is the end of a dialog that the user left, or that nobody could answer.
var errDeclined = errors.New("cancelled; nothing was changed or sent")

// dialog is a question for Pi to put, in its TUI or to its RPC client.
type dialog struct {
	Title   string   `json:"title"`
	Text    string   `json:"text,omitempty"`
	Options []string `json:"options,omitempty"`
}

func (s *session) hasDialogs() bool { return s.hasTUI() || s.Mode == "rpc" }

func (s *session) confirm(ctx context.Context, title, text string) error {
	var agreed bool
	if err := s.pi.Call(ctx, "confirm", dialog{Title: kit.Line(title), Text: kit.Text(text)}, &agreed); err != nil || agreed {
		return err
	}
	return errDeclined
}

// ask offers options, or with none takes any text.
func (s *session) ask(ctx context.Context, title string, options ...string) (string, error) {
	method := "ask"
	if len(options) > 0 {
		method = "choose"
	}
	question := dialog{Title: kit.Line(title)}
	for _, option := range options {
		question.Options = append(question.Options, kit.Line(option))
	}
	var answer string
	if err := s.pi.Call(ctx, method, question, &answer); err != nil {
		return "", err
	}
	answer = strings.TrimSpace(answer)
	if answer == "" {
		return "", errDeclined
	}
	return answer, nil
}

// setUpPairing is /codex-pair where there is no TUI for the console.
func (s *session) setUpPairing(ctx context.Context) error {
	marker, err := s.project.Markers.Nearest()
	if err := cmp.Or(s.pairing.whyNot, err); err != nil {
		return err
	}
	if s.Mode != "rpc" || marker.Path != "" && s.pairing.consented() {
		return s.sayStatus(ctx)
	}
	if marker.Path == "" {
		if err := s.confirm(ctx, "Create the marker?", "Automatic reviews need .codex-pair/context.md, in which you can describe the project. Creating it sends nothing."); err != nil {
			return err
		}
		if err := s.project.Markers.Create(); err != nil {
			return err
		}
	}
	terms, err := s.commandEnv().ChosenTerms(ctx, consent.Terms{Model: marker.Model, Effort: marker.Effort, Standing: true}, nil)
	if err != nil {
		return err
	}
	facts, err := s.project.StandingFacts(terms)
	if err != nil {
		return err
	}
	if err := s.confirm(ctx, fmt.Sprintf("Let %s review this project automatically?", terms.Model), facts.String()); err != nil {
		return err
	}
	return s.did("Automatic reviews are allowed; /codex-pair revoke takes that back.", s.project.Allow(terms, finding.User))
}

// acknowledge rejects a finding, and asks for whatever was not typed.
func (s *session) acknowledge(ctx context.Context, args string) (err error) {
	id, reason, _ := strings.Cut(args, " ")
	reason = strings.TrimSpace(reason)
	if reason == "" && !s.hasDialogs() {
		return errors.New("give the finding and a reason: /codex-pair-ack ID REASON")
	}
	if id == "" {
		id, err = s.chooseFinding(ctx)
	}
	if err == nil && reason == "" {
		reason, err = s.ask(ctx, "Why does finding "+id+" not hold?")
	}
	if err != nil {
		return err
	}
	finding, err := s.project.Journal.Decide(id, finding.Label{Decision: finding.Rejected, Reason: reason, By: finding.User})
	return s.did(fmt.Sprintf("Rejected %q. It will not come back.", finding.Title), err)
}

func (s *session) chooseFinding(ctx context.Context) (id string, err error) {
	pairing, err := s.project.Current(ctx)
	findings, othersErr := s.project.Viewer.Open(ctx, pairing)
	err = cmp.Or(err, othersErr)
	var open []string
	for _, f := range findings {
		open = append(open, f.Line())
	}
	if err != nil || len(open) == 0 {
		return "", cmp.Or(err, errors.New("there is no open finding to dismiss"))
	}
	line, err := s.ask(ctx, "Dismiss which finding?", open...)
	id, _, _ = strings.Cut(line, " ")
	return id, err
}

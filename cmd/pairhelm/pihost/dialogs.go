package pihost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/pair"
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

func (s *session) confirm(ctx context.Context, title, text string) error {
	var agreed bool
	if err := s.pi.Call(ctx, "confirm", dialog{Title: kit.Line(title), Text: kit.Text(text)}, &agreed); err != nil || agreed {
		return err
	}
	return errDeclined
}

// ask offers options, or with none takes any text.
func (s *session) ask(ctx context.Context, title string, options ...string) (answer string, err error) {
	question, method := dialog{Title: kit.Line(title)}, "ask"
	for _, option := range options {
		question.Options, method = append(question.Options, kit.Line(option)), "choose"
	}
	err = s.pi.Call(ctx, method, question, &answer)
	if answer = strings.TrimSpace(answer); err == nil && answer == "" {
		err = errDeclined
	}
	return answer, err
}

// setUpPairing is /codex-pair where there is no TUI for the console.
func (s *session) setUpPairing(ctx context.Context) error {
	marker, err := s.project.Marker()
	if err = cmp.Or(s.pairing.whyNot, err); err != nil {
		return err
	}
	if s.Mode != "rpc" || marker.Path != "" && s.pairing.consented() {
		return s.sayStatus(ctx)
	}
	if marker.Path == "" {
		if err := s.confirm(ctx, "Create the marker?", "Automatic reviews need .codex-pair/context.md, in which you can describe the project. Creating it sends nothing."); err != nil {
			return err
		}
		if err := s.project.CreateMarker(); err != nil {
			return err
		}
	}
	terms, err := s.chooseReviewer(ctx, marker)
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
	return s.did("Automatic reviews are allowed; /codex-pair revoke takes that back.", s.project.Allow(terms, pair.User))
}

// chooseReviewer asks for whatever the marker does not name.
func (s *session) chooseReviewer(ctx context.Context, marker pair.Marker) (terms pair.Terms, err error) {
	const another = "Another…"
	terms = pair.Terms{Host: hostName, Model: marker.Model, Effort: marker.Effort, Standing: true}
	settings, err := config.Load()
	if err != nil {
		return terms, err
	}
	if terms.Model == "" {
		// Without a catalogue an id can still be typed.
		models, _ := settings.Runner().Models(ctx)
		var ids []string
		for _, model := range models {
			ids = append(ids, model.ID)
		}
		if terms.Model, err = s.ask(ctx, "Which model reviews?", append(ids, another)...); terms.Model == another {
			terms.Model, err = s.ask(ctx, "Exact model id")
		}
	}
	if err == nil && terms.Effort == "" {
		terms.Effort, err = s.ask(ctx, "How much effort from "+terms.Model+"?", codex.Efforts()...)
	}
	if err != nil {
		return terms, err
	}
	return terms.Checked()
}

// acknowledge rejects a finding, and asks for whatever was not typed.
func (s *session) acknowledge(ctx context.Context, args string) (err error) {
	id, reason, _ := strings.Cut(args, " ")
	if reason = strings.TrimSpace(reason); reason == "" && !s.hasTUI() && s.Mode != "rpc" {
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
	finding, err := s.project.Decide(id, pair.Label{Decision: pair.Rejected, Reason: reason, By: pair.User})
	return s.did(fmt.Sprintf("Rejected %q. It will not come back.", finding.Title), err)
}

func (s *session) chooseFinding(ctx context.Context) (id string, err error) {
	pairing, err := s.project.Current(ctx)
	var open []string
	if pairing != nil {
		for _, finding := range pairing.Findings {
			if finding.Counts(pair.Low) {
				open = append(open, finding.Line())
			}
		}
	}
	if err != nil || len(open) == 0 {
		return "", cmp.Or(err, errors.New("there is no open finding to dismiss"))
	}
	line, err := s.ask(ctx, "Dismiss which finding?", open...)
	id, _, _ = strings.Cut(line, " ")
	return id, err
}

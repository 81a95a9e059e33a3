package pair

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Overview is where a project's pairing stands.
type Overview struct {
	Root    string  `json:"root"`
	Marker  string  `json:"marker"`  // Its path from the root, if there is one.
	Consent *Terms  `json:"consent"` // Standing consent.
	Pause   *Pause  `json:"pause"`
	WhyNot  string  `json:"why_not"` // What keeps Pi from reviewing by itself, if anything does.
	Latest  *Report `json:"latest"`
	// Automatic is the pairing of automatic reviews, when another is the latest.
	Automatic *Report `json:"automatic"`
}

// Overview reads the marker, the consent and the latest pairing.
func (p *Project) Overview(ctx context.Context) (Overview, error) {
	marker, markerErr := p.Marker()
	standing, standingErr := p.Standing()
	o := Overview{Root: p.Root, Marker: marker.Path, Consent: standing.Consent, Pause: standing.Pause}
	switch _, err := p.Allowed(); {
	case standing.Consent == nil:
		o.WhyNot = "there is no consent; give it in /codex-pair, or with `pairhelm pair allow`"
	case err != nil:
		o.WhyNot = err.Error()
	case marker.Path == "":
		o.WhyNot = "there is no " + markerFile + "; /codex-pair offers to create it"
	case disabled():
		o.WhyNot = "CODEX_PAIR_DISABLED is set"
	case standing.Pause != nil:
		o.WhyNot = pausedError(standing.Pause).Error()
	}
	pairing, err := p.Current(ctx)
	if pairing != nil {
		o.Latest = new(pairing.Report())
		if automatic, _ := p.Automatic(); automatic != nil && automatic.ID != pairing.ID {
			p.follow(ctx, automatic)
			o.Automatic = new(automatic.Report())
		}
	}
	return o, errors.Join(markerErr, standingErr, err)
}

func (o Overview) String() string {
	facts := Facts{{"Project", o.Root}, {"Automatic", "on"}}
	if o.WhyNot != "" {
		facts[1].Text = "off: " + o.WhyNot
	}
	if o.Consent != nil {
		facts = append(facts, Fact{"Consent", strings.Join(append([]string{o.Consent.Model + " " + o.Consent.Effort}, o.Consent.Includes...), ", with ")})
	}
	if o.Pause != nil && !strings.Contains(o.WhyNot, o.Pause.Reason) {
		facts = append(facts, Fact{"Paused", o.Pause.String()})
	}
	if o.Latest == nil {
		facts = append(facts, Fact{"Latest", "no pairing yet"})
	}
	return slices.Concat(facts, o.Latest.facts("Latest"), o.Automatic.facts("Pi's")).String()
}

func (r *Report) facts(name string) Facts {
	if r == nil {
		return nil
	}
	facts := Facts{{name, fmt.Sprintf("%s, by %s %s. %s", r.Status.words(r.Partial), r.RequestedModel, r.Effort, r.Verdict())}}
	for _, finding := range r.Findings {
		facts = append(facts, Fact{"Finding", finding.Line()})
	}
	return facts
}

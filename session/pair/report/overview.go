package report

import (
	"slices"
	"strings"
	"time"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/storage"
)

// Overview is where a project's pairing stands.
type Overview struct {
	Root    string         `json:"root"`
	Marker  string         `json:"marker"`  // Its path from the root, if there is one.
	Consent *consent.Terms `json:"consent"` // Standing consent.
	Pause   *consent.Pause `json:"pause"`
	WhyNot  string         `json:"why_not"` // What keeps Pi from reviewing by itself, if anything does.
	Latest  *Report        `json:"latest"`
	// Automatic is the pairing of automatic reviews, when another is the latest.
	Automatic *Report `json:"automatic"`
	// Others are the open findings that the latest pairing lacks, and the comments if there is none.
	Others []finding.Finding `json:"-"`

	whyNotIsThePause bool
}

// NewOverview says whether Pi reviews by itself. Refusal is why the consent does not hold.
func NewOverview(root string, m marker.Marker, standing consent.Standing, refusal error) Overview {
	o := Overview{Root: root, Marker: m.Path, Consent: standing.Consent, Pause: standing.Pause}
	switch {
	case standing.Consent == nil:
		o.WhyNot = "there is no consent; give it in /codex-pair, or with `pairhelm pair allow`"
	case refusal != nil:
		o.WhyNot = refusal.Error()
	case m.Path == "":
		o.WhyNot = "there is no " + marker.File + "; /codex-pair offers to create it"
	case consent.Disabled():
		o.WhyNot = "CODEX_PAIR_DISABLED is set"
	case standing.Pause != nil:
		o.WhyNot = consent.Paused(standing).Error()
		o.whyNotIsThePause = true
	}
	return o
}

// Hinder adds a host's own reason, if it has one, for not reviewing by itself.
func (o *Overview) Hinder(reason string) {
	if reason != "" {
		o.WhyNot = reason
		o.whyNotIsThePause = false
	}
}

func (o Overview) String() string {
	automatic := "on"
	if o.WhyNot != "" {
		automatic = "off: " + o.WhyNot
	}
	facts := consent.Facts{{Name: "Project", Text: o.Root}, {Name: "Automatic", Text: automatic}}
	if o.Consent != nil {
		parts := append([]string{o.Consent.Model + " " + o.Consent.Effort}, o.Consent.Includes...)
		facts = append(facts, consent.Factf("Consent", "%s", strings.Join(parts, ", with ")))
	}
	if o.Pause != nil && !o.whyNotIsThePause {
		facts = append(facts, consent.Factf("Paused", "%s", o.Pause))
	}
	if o.Latest == nil {
		facts = append(facts, consent.Factf("Latest", "no pairing yet"))
	}
	facts = slices.Concat(facts, o.Latest.facts("Latest"), o.Automatic.facts("Pi's"))
	for _, f := range o.list() {
		name := "Finding"
		if f.Comment {
			name = "Comment"
		}
		facts = append(facts, consent.Factf(name, "%s", f.Line()))
	}
	return facts.String()
}

func (o Overview) list() []finding.Finding {
	if o.Latest == nil {
		return o.Others
	}
	return slices.Concat(o.Latest.Findings, o.Others, o.Latest.Comments)
}

// MarshalJSON adds the project's open findings, whichever pairing raised them.
func (o Overview) MarshalJSON() ([]byte, error) {
	type plain Overview
	open := slices.DeleteFunc(slices.Clone(o.list()), func(f finding.Finding) bool { return !f.Open() })
	return storage.Marshal(struct {
		plain
		Open []Finding `json:"open_findings"`
	}{plain: plain(o), Open: PrintAll(open)})
}

func (r *Report) facts(name string) consent.Facts {
	if r == nil {
		return nil
	}
	state := State(r.Status, r.Partial)
	return consent.Facts{consent.Factf(name, "%s, by %s %s. %s", state, r.RequestedModel, r.Effort, r.Verdict())}
}

// Listing is a pairing in a list of them.
type Listing struct {
	ID        string         `json:"id"`
	Scope     string         `json:"scope"`
	Branch    string         `json:"branch"` // The one checked out at its latest round. Empty for a pull request.
	At        time.Time      `json:"time"`
	Outcome   string         `json:"outcome"`
	Status    journal.Status `json:"status"`
	Open      int            `json:"open_findings"` // Those that are unsettled.
	OpenHigh  int            `json:"open_high"`
	Closed    bool           `json:"closed"`
	Automatic bool           `json:"automatic"`
	Model     string         `json:"model"`
	Effort    string         `json:"effort"`
}

// ListingOf sums a pairing up in a line.
func ListingOf(p *journal.Pairing) Listing {
	l := Listing{
		ID:        p.ID,
		Scope:     p.Work(),
		At:        p.LastActive(),
		Outcome:   Of(p).Outcome,
		Status:    p.Status,
		Closed:    p.Closed,
		Automatic: p.Standing,
		Model:     p.Model,
		Effort:    p.Effort,
	}
	if p.Scope.PR == 0 {
		l.Branch = p.Head.Branch
	}
	for i := range p.Findings {
		if p.Findings[i].Counts(finding.Low) {
			l.Open++
		}
		if p.Findings[i].Counts(finding.High) {
			l.OpenHigh++
		}
	}
	return l
}

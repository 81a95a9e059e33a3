package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/report"
	"pairhelm/session/rules"
	"pairhelm/session/selection"
)

type pairArgs struct {
	Action   string `json:"action" enum:"checkpoint,list,label"`
	ID       string `json:"id,omitempty" jsonschema:"The finding to label"`
	Decision string `json:"decision,omitempty" enum:"accept,reject,defer"`
	Reason   string `json:"reason,omitempty"`
}

func codexPair() Tool {
	return define(Tool{
		Name: selection.PairTool, Title: "Work with the Codex reviewer", OffByDefault: true, OpenWorld: true,
		Description: "Work with Codex, this project's read-only reviewer. checkpoint reviews what changed since the last review, list gives the findings, " +
			"and label records your decision on one, with a reason, once you have verified it against the source.",
	}, runPair)
}

// runPair works on the automatic pairing. What the user's own reviews found is not the agent's to label.
func runPair(ctx context.Context, job *job, args pairArgs, details *report.Printed) (text string, err error) {
	project := pair.Open(job.dir)
	project.SetRequests(job.requests)
	project.SessionRules = func() []rules.Rule { return job.rules.Rules }
	terms, err := project.Consent.Allowed()
	if err != nil {
		var refused report.Report
		refused.Fail(err)
		*details = refused.Printed()
		return "", err
	}
	id, err := project.Limiter.PairingFor(terms)
	switch {
	case err != nil:
	case args.Action == "label":
		text, err = label(project, args)
	case args.Action == "checkpoint":
		id, err = project.CheckpointStanding(ctx, job.host, pair.Trigger{Progress: job.progress})
		if errors.Is(err, plan.ErrNothingNew) {
			text = "No call was made: " + err.Error() + ".\n\n"
			err = nil
		}
	}

	report, readErr := reportOn(ctx, project, id, terms)
	if err != nil && args.Action == "checkpoint" {
		report.Fail(err)
	}
	*details = report.Printed()
	if err := errors.Join(err, readErr); err != nil || args.Action == "label" {
		return text, err
	}
	job.headline = report.Verdict()
	return text + openFindings(report), nil
}

func reportOn(ctx context.Context, project *pair.Project, id string, terms consent.Terms) (report.Report, error) {
	notBegun := &journal.Pairing{Terms: terms}
	if id == "" {
		return report.Of(notBegun), nil
	}
	pairing, err := project.Pairings.Get(ctx, id)
	if pairing == nil {
		return report.Of(notBegun), err
	}
	return report.Of(pairing), err
}

func label(project *pair.Project, args pairArgs) (string, error) {
	decision, err := finding.ParseDecision(args.Decision)
	if err != nil || args.ID == "" || strings.TrimSpace(args.Reason) == "" {
		return "", errors.New("label needs an id, a decision (accept, reject or defer) and a reason")
	}
	finding, err := project.Journal.Decide(args.ID, finding.Label{Decision: decision, Reason: args.Reason, By: finding.Agent})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Finding %s is %s.", finding.ID, finding.Decision), nil
}

func openFindings(report report.Report) string {
	text := strings.Join(append([]string{report.Verdict() + "."}, report.Notes...), "\n")
	findings := slices.DeleteFunc(slices.Clone(report.Findings), func(f finding.Finding) bool { return f.Resolved })
	if len(findings) > 0 {
		text += "\n\n" + finding.Advice(findings)
	}
	text, _ = shorten("findings-*.md", text, inlineBytes, inlineLines)
	return text
}

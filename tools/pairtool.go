package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair"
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
	}, func(ctx context.Context, job *job, args pairArgs, details *pair.Report) (text string, err error) {
		project := pair.Open(job.dir)
		terms, err := project.Allowed()
		if err != nil {
			details.Fail(err)
			return "", err
		}
		id, err := project.StandingPairing(terms)
		switch {
		case err != nil:
		case args.Action == "label":
			text, err = label(project, args)
		case args.Action == "checkpoint":
			if id, err = project.CheckpointStanding(ctx, job.host, pair.Trigger{Progress: job.progress}); errors.Is(err, pair.ErrNothingNew) {
				text, err = "No call was made: "+err.Error()+".\n\n", nil
			}
		}
		pairing, readErr := project.Pairing(ctx, id)
		if pairing == nil {
			pairing = &pair.Pairing{Terms: terms}
		}
		if *details = pairing.Report(); err != nil && args.Action == "checkpoint" {
			details.Fail(err)
		}
		if err = errors.Join(err, readErr); args.Action == "label" || err != nil {
			return text, err
		}
		job.headline = details.Verdict()
		return text + openFindings(*details), nil
	})
}

func label(project *pair.Project, args pairArgs) (string, error) {
	decision, err := pair.ParseDecision(args.Decision)
	if err != nil || args.ID == "" || strings.TrimSpace(args.Reason) == "" {
		return "", errors.New("label needs an id, a decision (accept, reject or defer) and a reason")
	}
	finding, err := project.Decide(args.ID, pair.Label{Decision: decision, Reason: args.Reason, By: pair.Agent})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Finding %s is %s.", finding.ID, finding.Decision), nil
}

func openFindings(report pair.Report) string {
	text := strings.Join(append([]string{report.Verdict() + "."}, report.Notes...), "\n")
	if findings := slices.DeleteFunc(slices.Clone(report.Findings), func(f pair.Finding) bool { return f.Resolved }); len(findings) > 0 {
		text += "\n\n" + pair.Advice(findings)
	}
	text, _ = shorten("findings-*.md", text, inlineBytes, inlineLines)
	return text
}

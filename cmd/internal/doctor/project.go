package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"pairhelm/session/pair"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/report"
	"pairhelm/tools"
)

func checkProject(ctx context.Context, dir string) []Check {
	project := pair.Open(dir)
	registry := tools.New()
	offered, err := registry.Offered(project.Root)
	summary := fmt.Sprintf("%d of pairhelm's %d tools are on in %s", len(offered), len(registry.List()), project.Root)
	return slices.Concat(
		verdict("project default", summary, err, "mend or delete that file"),
		checkMarker(project), checkConsent(project), checkPairing(ctx, project),
	)
}

func checkMarker(project *pair.Project) []Check {
	const name = "marker"
	marker, err := project.Markers.Nearest()
	switch {
	case err == nil && marker.Path == "":
		return []Check{{Name: name, Status: Skipped, Detail: "there is no .codex-pair/context.md, which only automatic reviews in Pi need"}}
	case err == nil && len(marker.Remarks) > 0:
		return []Check{{Name: name, Status: Warn, Detail: strings.Join(marker.Remarks, " "), Cure: "edit " + marker.Path}}
	}
	return verdict(name, marker.Path, err, "mend that file in .codex-pair/")
}

func checkConsent(project *pair.Project) []Check {
	const name = "consent"
	const allow = "run `pairhelm pair allow --model M --effort E`"
	standing, err := project.Consent.Read()
	if err != nil || standing.Consent == nil {
		return verdict(name, "automatic reviews are not allowed, so only those that you start run", err, "mend or delete that file")
	}
	terms, err := project.Consent.Allowed()
	switch {
	case err != nil:
		return []Check{fault(name, err.Error(), allow)}
	case os.Getenv("CODEX_PAIR_DISABLED") == "1":
		return []Check{{Name: name, Status: Warn, Detail: "automatic reviews are allowed, but CODEX_PAIR_DISABLED stops them", Cure: "unset CODEX_PAIR_DISABLED"}}
	case standing.Pause != nil:
		return []Check{{Name: name, Status: Warn, Detail: "automatic reviews are paused: " + standing.Pause.String(), Cure: "run `pairhelm pair resume`"}}
	}
	return []Check{{Name: name, Status: OK, Detail: "automatic reviews are allowed with " + terms.Model + " " + terms.Effort}}
}

func checkPairing(ctx context.Context, project *pair.Project) []Check {
	const name = "pairing"
	pairing, err := project.Pairings.Current(ctx)
	if damage := project.Pairings.Damage(); damage != nil {
		detail := damage.Error() + ", so the pairings that were open then may have lost findings, and cannot be clean"
		return []Check{{Name: name, Status: Warn, Detail: detail, Cure: "start a new review; the file is kept as it is"}}
	}
	if err != nil || pairing == nil {
		return verdict(name, "none yet", err, "move that file away; the findings in it go with it")
	}
	summary := fmt.Sprintf("%s at checkpoint %d, with %s %s and %d open", report.State(pairing.Status, pairing.Partial()), pairing.Checkpoint, pairing.Model, pairing.Effort, finding.CountOpen(pairing.Findings))
	failure := report.Of(pairing).Error
	if failure == nil || pairing.Status == journal.Cancelled || pairing.Closed {
		return verdict(name, summary, nil, "")
	}
	// The cause may be long gone, and the other checks say if it is not.
	return []Check{{Name: name, Status: Warn, Detail: summary + ": " + cause(failure), Cure: "once that is mended, run `pairhelm review --continue`"}}
}

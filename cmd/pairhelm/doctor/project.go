package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"pairhelm/session/pair"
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
	marker, err := project.Marker()
	switch {
	case err == nil && marker.Path == "":
		return []Check{{"marker", Skipped, "there is no .codex-pair/context.md, which only automatic reviews in Pi need", ""}}
	case err == nil && len(marker.Remarks) > 0:
		return []Check{{"marker", Warn, strings.Join(marker.Remarks, " "), "edit " + marker.Path}}
	}
	return verdict("marker", marker.Path, err, "mend that file in .codex-pair/")
}

func checkConsent(project *pair.Project) []Check {
	const name, allow = "consent", "run `pairhelm pair allow --model M --effort E`"
	standing, err := project.Standing()
	if err != nil || standing.Consent == nil {
		return verdict(name, "automatic reviews are not allowed, so only those that you start run", err, "mend or delete that file")
	}
	check := Check{name, Warn, "", ""}
	switch terms, err := project.Allowed(); {
	case err != nil:
		check = fault(name, err.Error(), allow)
	case os.Getenv("CODEX_PAIR_DISABLED") == "1":
		check.Detail, check.Cure = "automatic reviews are allowed, but CODEX_PAIR_DISABLED stops them", "unset CODEX_PAIR_DISABLED"
	case standing.Pause != nil:
		check.Detail, check.Cure = "automatic reviews are paused: "+standing.Pause.String(), "run `pairhelm pair resume`"
	default:
		check.Status, check.Detail = OK, "automatic reviews are allowed with "+terms.Model+" "+terms.Effort
	}
	return []Check{check}
}

func checkPairing(ctx context.Context, project *pair.Project) []Check {
	const name = "pairing"
	pairing, err := project.Current(ctx)
	if err != nil || pairing == nil {
		return verdict(name, "none yet", err, "move that file away; the findings in it go with it")
	}
	summary := fmt.Sprintf("%s at checkpoint %d, with %s %s and %d open", pairing.State(), pairing.Checkpoint, pairing.Model, pairing.Effort, pairing.Count(pair.Undecided))
	if pairing.Status != pair.Failed || pairing.Error == nil || pairing.Closed {
		return verdict(name, summary, nil, "")
	}
	// The cause may be long gone, and the other checks say if it is not.
	return []Check{{name, Warn, summary + ": " + cause(pairing.Error), "once that is mended, run `pairhelm review --continue`"}}
}

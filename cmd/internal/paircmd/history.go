package paircmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"pairhelm/session/pair"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/post"
	"pairhelm/session/pair/report"
	"pairhelm/ui/kit"
)

func (e Env) listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List this project's pairings, the newest first",
		Example: `  pairhelm pair list
  pairhelm pair list --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listings, err := e.Project().Pairings.List(cmd.Context())
			switch {
			case err != nil:
				return err
			case asJSON:
				return e.PrintJSON(cmd, map[string][]report.Listing{"pairings": append([]report.Listing{}, listings...)})
			case len(listings) == 0:
				return say(cmd, e.hint("There is no pairing yet; `pairhelm review` starts one."))
			}
			return say(cmd, tableOf(listings))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

func tableOf(listings []report.Listing) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "ID\tTIME\tOUTCOME\tOPEN\tTHREAD\tBRANCH\tSCOPE")
	for _, listing := range listings {
		open := fmt.Sprint(listing.Open)
		if listing.OpenHigh > 0 {
			open += fmt.Sprintf(" (%d high)", listing.OpenHigh)
		}
		thread := "open"
		if listing.Closed {
			thread = "closed"
		}
		scope := kit.Line(listing.Scope)
		if listing.Automatic {
			scope += ", automatic"
		}
		outcome := strings.ReplaceAll(listing.Outcome, "_", " ")
		at := listing.At.Local().Format("2006-01-02 15:04")
		branch := cmp.Or(kit.Line(listing.Branch), "-")
		fmt.Fprint(table, "\n", strings.Join([]string{listing.ID, at, outcome, open, thread, branch, scope}, "\t"))
	}
	_ = table.Flush()
	return text.String()
}

func (e Env) showCommand() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use:   "show [PAIRING|FINDING]",
		Short: "Print a pairing's report, or one finding",
		Long: `Print the report of a pairing, by default the latest, or one finding or comment.
'pairhelm review --pairing ID' continues an earlier pairing whose thread is open.`,
		Example: `  pairhelm pair show
  pairhelm pair show 3f9a1c
  pairhelm pair show --format sarif`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: e.completePairings,
		RunE: func(cmd *cobra.Command, args []string) error {
			return e.show(cmd, strings.Join(args, ""), out.format())
		},
	}
	out.addFlags(cmd)
	return cmd
}

func (e Env) show(cmd *cobra.Command, id string, format format) error {
	project := e.Project()
	pairing, finding, err := project.Pairings.Find(cmd.Context(), id)
	if err != nil {
		return err
	}
	if finding != nil {
		return e.showFinding(cmd, pairing, *finding, format)
	}
	if pairing == nil {
		return errors.New("there is no pairing yet; `pairhelm review` starts one")
	}
	report, err := project.Pairings.Report(cmd.Context(), pairing)
	if err != nil {
		return err
	}
	return e.printReport(cmd, format, report)
}

func (e Env) showFinding(cmd *cobra.Command, pairing *journal.Pairing, f finding.Finding, format format) error {
	findings := []finding.Finding{f}
	if format == formatMarkdown {
		findings = e.withoutSecrets(findings)
	}
	text := strings.TrimSpace(finding.Markdown(findings))
	switch format {
	case formatSARIF:
		return usagef("a SARIF log of one finding would close every other alert; name its pairing, or nothing")
	case formatMarkdown:
		return say(cmd, post.Inert(text))
	case formatJSON:
		shown := struct {
			report.Finding
			Pairing string `json:"pairing,omitempty"`
		}{Finding: report.Print(f)}
		if pairing != nil {
			shown.Pairing = pairing.ID
		}
		return e.PrintJSON(cmd, shown)
	}
	return say(cmd, text)
}

func (e Env) completePairings(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	listings, _ := e.Project().Pairings.List(cmd.Context())
	for _, listing := range listings {
		ids = append(ids, cobra.CompletionWithDesc(listing.ID, kit.Line(listing.Scope)))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// pairingNamed gives the pairing with the id, or for no id the latest, which may be nil.
func pairingNamed(cmd *cobra.Command, project *pair.Project, id string) (*journal.Pairing, error) {
	pairing, err := project.Pairings.Get(cmd.Context(), id)
	if err == nil && pairing == nil && id != "" {
		return nil, fmt.Errorf("there is no pairing %q in this project; `pairhelm pair list` shows the ids", id)
	}
	return pairing, err
}

package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/cmd/internal/doctor"
	"pairhelm/cmd/internal/install"
	"pairhelm/cmd/internal/mcp"
	"pairhelm/cmd/internal/pi"
	"pairhelm/ui/kit"
)

// doctorReport is what --json prints.
type doctorReport struct {
	OK      bool           `json:"ok"`
	Version string         `json:"version"`
	Checks  []doctor.Check `json:"checks"`
}

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check everything that pairhelm needs",
		Long: `Check the settings, git, Pi, Cursor, Codex, the search provider, file modes and this
project's pairing, and give the cure for each fault. Exits 1 if a check fails.

It spends no quota: no model is called, and no search provider is asked.`,
		Example: `  pairhelm doctor
  pairhelm doctor --json | jq '.checks[] | select(.status == "fail")'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the results as JSON")
	return cmd
}

func runDoctor(cmd *cobra.Command, asJSON bool) error {
	dir, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("%w; change to a folder that exists", err)
	}
	checks := doctor.Run(cmd.Context(), dir,
		doctor.Host{Name: "pi", Check: pi.Extension().Check, Unused: install.ErrNoPi, Limits: install.Rivals},
		doctor.Host{Name: "cursor", Check: mcp.Check, Unused: mcp.ErrNotInstalled})
	// Checks that were interrupted would read as faults.
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	counts := map[doctor.Status]int{}
	for _, check := range checks {
		counts[check.Status]++
	}
	if asJSON {
		err = printJSON(cmd, doctorReport{OK: counts[doctor.Fail] == 0, Version: version(), Checks: checks})
	} else {
		printChecks(cmd.OutOrStdout(), checks)
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "\npairhelm %s: %d ok, %d to note, %d failed, %d skipped\n",
			version(), counts[doctor.OK], counts[doctor.Warn], counts[doctor.Fail], counts[doctor.Skipped])
	}
	if err == nil && counts[doctor.Fail] > 0 {
		return exitFailed
	}
	return err
}

// printChecks leaves long lines to the terminal, so that a cure can be pasted whole.
func printChecks(out io.Writer, checks []doctor.Check) {
	const row = "%-7s  %-15s  %s\n"
	for _, check := range checks {
		status := string(check.Status)
		if check.Status == doctor.Fail {
			status = strings.ToUpper(status)
		}
		fmt.Fprintf(out, row, status, check.Name, kit.Line(check.Detail))
		if check.Cure != "" {
			fmt.Fprintf(out, row, "", "", "→ "+kit.Line(check.Cure))
		}
	}
}

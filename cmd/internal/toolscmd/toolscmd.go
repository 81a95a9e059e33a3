// Package toolscmd holds the subcommands of `pairhelm tools`, which do the Tools screen's
// work from a script.
package toolscmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/cmd/internal/pi"
	"pairhelm/session/git"
	"pairhelm/tools"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel"
)

// Subcommands are list, check, set, unset, preset and reset.
func Subcommands() []*cobra.Command {
	return []*cobra.Command{listCommand(), checkCommand(), setCommand(), unsetCommand(), presetCommand(), resetCommand()}
}

// target is what the flags of a tools subcommand point at.
type target struct {
	projectDefault bool
	everywhere     bool
	session        string
}

func (t *target) addFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&t.projectDefault, "default", false, "use the project default, not the running Pi session")
	cmd.Flags().BoolVar(&t.everywhere, "everywhere", false, "use the default for every project")
	cmd.Flags().StringVar(&t.session, "session", "", "which Pi session, by its `ID` (the start is enough) or its process id")
	cmd.MarkFlagsMutuallyExclusive("default", "everywhere", "session")
	return cmd
}

func (t *target) find(ctx context.Context) (toolpanel.Target, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	root := git.Root(dir)
	if t.projectDefault {
		return toolpanel.ProjectDefault{Root: root, Registry: tools.New()}, nil
	}
	if t.everywhere {
		return toolpanel.UserDefault{ProjectDefault: toolpanel.ProjectDefault{Root: root, Registry: tools.New()}}, nil
	}
	running := pi.Sessions(ctx, root)
	if len(running) == 0 {
		return nil, fmt.Errorf("no Pi session is running in %s; add --default for the project default, which new sessions start from", root)
	}
	// The start of a session's id can be all digits, so a process id is tried first.
	matching := slices.DeleteFunc(slices.Clone(running), func(session *pi.Live) bool { return strconv.Itoa(session.PID) != t.session })
	if len(matching) == 0 {
		matching = slices.DeleteFunc(slices.Clone(running), func(session *pi.Live) bool { return !strings.HasPrefix(session.ID, t.session) })
	}
	if len(matching) == 1 {
		return matching[0], nil
	}
	problem := "several Pi sessions are running here"
	if len(matching) == 0 {
		problem = fmt.Sprintf("no Pi session here has the id %q", t.session)
	}
	lines := []string{problem + "; choose with --session ID:"}
	for _, session := range running {
		lines = append(lines, "  "+session.ID+"  "+session.Title())
	}
	return nil, errors.New(strings.Join(lines, "\n"))
}

// toolNames is for completion, which has nowhere to show an error.
func (t *target) toolNames(ctx context.Context) (names []string) {
	found, err := t.find(ctx)
	if err != nil {
		return nil
	}
	catalog, _ := found.Load(ctx)
	for _, row := range slices.Concat(rows(catalog, false), rows(catalog, true)) {
		names = append(names, kit.Line(row.Name))
	}
	return names
}

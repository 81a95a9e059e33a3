package paircmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/scope"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
)

// viewed is one run of the viewed command.
type viewed struct {
	Env
	cmd *cobra.Command

	undo      bool
	pairingID string
	asJSON    bool
}

// changedFile is a row of the list that the command prints.
type changedFile struct {
	Path   string `json:"path"`
	Viewed bool   `json:"viewed"`
}

func (e Env) viewedCommand() *cobra.Command {
	v := &viewed{Env: e}
	v.cmd = &cobra.Command{
		Use:   "viewed [FILE...]",
		Short: "Mark changed files as viewed, and list them",
		Long: `Mark changed files as viewed, until they change again, and list the files of the console's
Changes tab with their marks. It needs no pairing, and sends nothing.`,
		Example: `  pairhelm pair viewed
  pairhelm pair viewed api/order.go api/order_test.go
  pairhelm pair viewed --undo api/order.go`,
		RunE: func(_ *cobra.Command, args []string) error { return v.run(args) },
	}
	flags := v.cmd.Flags()
	flags.BoolVar(&v.undo, "undo", false, "take the files' marks back")
	flags.StringVar(&v.pairingID, "pairing", "", "use the change of the pairing `ID`, and not the latest's")
	flags.BoolVar(&v.asJSON, "json", false, "print the list as JSON")
	_ = v.cmd.RegisterFlagCompletionFunc("pairing", e.completePairings)
	return v.cmd
}

func (v *viewed) run(typedPaths []string) error {
	if v.undo && len(typedPaths) == 0 {
		return usagef("--undo needs a file; name each one whose mark is to go")
	}
	ctx := v.cmd.Context()
	project := v.Project()
	pairing, err := pairingNamed(v.cmd, project, v.pairingID)
	if err != nil {
		return err
	}
	if pairing == nil {
		pairing = &journal.Pairing{Terms: consent.Terms{Scope: project.DefaultScope(ctx)}}
	}
	work, err := project.Viewer.Work(ctx, pairing, view.Work{})
	if err != nil {
		return err
	}
	if err := v.mark(project, work, typedPaths); err != nil {
		return err
	}
	return v.list(work, pairing.Scope)
}

// mark checks every path first, so that a mistyped one leaves all marks as they were.
func (v *viewed) mark(project *pair.Project, work view.Work, typedPaths []string) error {
	files := changedFiles(work)
	var paths []string
	for _, typed := range typedPaths {
		path, err := v.pathFromRoot(project, typed)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(files, func(file changedFile) bool { return file.Path == path }) {
			return fmt.Errorf("%q is not among the changed files; `pairhelm pair viewed` lists them", typed)
		}
		paths = append(paths, path)
	}
	for _, path := range paths {
		if err := project.Viewer.MarkViewed(work, path, !v.undo); err != nil {
			return err
		}
		work.Viewed[path] = !v.undo
	}
	return nil
}

func (v *viewed) list(work view.Work, scope scope.Scope) error {
	files := changedFiles(work)
	if v.asJSON {
		return v.PrintJSON(v.cmd, map[string][]changedFile{"files": files})
	}
	var lines []string
	count := 0
	for _, file := range files {
		box := "[ ] "
		if file.Viewed {
			box = "[x] "
			count++
		}
		lines = append(lines, box+kit.Line(file.Path))
	}
	lines = append(lines, fmt.Sprintf("Viewed %d of %s (%s).", count, kit.Count(len(files), "changed file"), scope))
	return say(v.cmd, strings.Join(lines, "\n"))
}

func changedFiles(work view.Work) []changedFile {
	files := make([]changedFile, len(work.Changes))
	for i, change := range work.Changes {
		files[i] = changedFile{Path: change.Path, Viewed: work.Viewed[change.Path]}
	}
	return files
}

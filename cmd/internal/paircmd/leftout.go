package paircmd

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/withhold"
)

func (e Env) leaveOutCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "leave-out [FILE...]",
		Short: "Keep files from Codex, or list those that are kept",
		Long: `Keep files out of every review, fix and question, until 'pairhelm pair take-in'.
The list is yours, and is kept outside the repository. With no file, print it.`,
		Example: `  pairhelm pair leave-out notes.txt
  pairhelm pair leave-out`,
		RunE: func(cmd *cobra.Command, args []string) error {
			root := e.Project().Root
			list := withhold.LeftOutOf(root)
			if len(args) == 0 {
				paths, err := list.Read()
				if err != nil {
					return err
				}
				return say(cmd, cmp.Or(strings.Join(paths, "\n"), "No file is left out."))
			}
			paths, err := e.pathsFromRoot(args)
			if err != nil {
				return err
			}
			for _, path := range paths {
				info, err := os.Lstat(filepath.Join(root, path))
				if err != nil {
					// It may be deleted, or on another branch.
					note(cmd, fmt.Sprintf("There is no file %q now; check its name.", path))
				} else if info.IsDir() {
					return usagef("%q is a folder; name its files, or add it to %s/ignore", path, withhold.SettingsFolder)
				}
			}
			if err := list.Add(paths...); err != nil {
				return err
			}
			return say(cmd, fmt.Sprintf("Left out: %s. %s", strings.Join(paths, ", "), e.hint("'pairhelm pair take-in FILE' takes a file back in.")))
		},
	}
}

func (e Env) takeInCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "take-in FILE...",
		Short:   "Take back in files that you left out",
		Example: "  pairhelm pair take-in notes.txt",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			list := withhold.LeftOutOf(e.Project().Root)
			paths, pathsErr := e.pathsFromRoot(args)
			leftOut, readErr := list.Read()
			if err := cmp.Or(pathsErr, readErr); err != nil {
				return err
			}
			for _, path := range paths {
				if !withhold.SetOf(leftOut).Has(path) {
					return usagef("%q is not left out; %s", path, e.hint("'pairhelm pair leave-out' lists the files that are"))
				}
			}
			if err := list.Remove(paths...); err != nil {
				return err
			}
			return say(cmd, fmt.Sprintf("Taken back in: %s.", strings.Join(paths, ", ")))
		},
	}
}

func (e Env) pathsFromRoot(typed []string) ([]string, error) {
	var paths []string
	for _, name := range typed {
		path, err := e.pathFromRoot(e.Project(), name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

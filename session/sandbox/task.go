package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/config"
)

// Task says where a task works, and what it is kept from besides the project's secrets.
type Task struct {
	Dir  string // The caller's folder, which decides the project.
	Cwd  string // The folder of the project that the task works in, and may write; Dir if empty.
	Mode codex.Sandbox

	// ReadOnly are absolute paths in the project that the task may not change.
	ReadOnly []string
	// HiddenGlobs may not be read, and ReadOnlyGlobs not changed. They are absolute, and
	// cover the files that exist when the task starts.
	HiddenGlobs, ReadOnlyGlobs []string
}

// Check refuses a task that may not run. It is quick, so it can come before an undo point.
func (t Task) Check(settings config.Settings) error {
	if t.Mode == codex.FullAccess {
		if !settings.AllowFullAccess {
			return errors.New("danger-full-access is not allowed; use workspace-write, or ask the user to run `pairhelm config set allowFullAccess true`")
		}
		if len(t.HiddenGlobs)+len(t.ReadOnlyGlobs) > 0 {
			return errors.New("danger-full-access cannot keep to the user's rules on read(…) and edit(…), so nothing ran; use workspace-write")
		}
		return nil
	}
	if root, found := projectOf(t.Dir); !found {
		return fmt.Errorf("a task in %s would take the whole home folder for its project, so nothing ran; start in the project's own folder", root)
	}
	return nil
}

// ForTask confines Codex to the project in place, since builds need their dependencies, caches
// and paths, and questions need git. Files that git tracks stay readable, as git would show
// them anyway.
func ForTask(ctx context.Context, task Task) (*Sandbox, error) {
	root, _ := projectOf(task.Dir)
	s, settings, err := open(root)
	if err := cmp.Or(task.Check(settings), err); err != nil {
		return nil, err
	}
	s.access.Dir = config.RealPath(cmp.Or(task.Cwd, task.Dir))
	if !within(root, s.access.Dir) {
		return nil, fmt.Errorf("%s is outside the project, %s; name a folder inside it", s.access.Dir, root)
	}
	if task.Mode == codex.FullAccess {
		s.access.Everything = true
		return s, nil
	}
	return s.closeOn(s.confineToProject(ctx, root, task, settings.TaskAccess))
}

func (s *Sandbox) confineToProject(ctx context.Context, root string, task Task, allowed config.TaskAccess) error {
	temp, err := s.tempFolder()
	if err != nil {
		return err
	}
	a := &s.access
	a.Temp = filepath.Join(temp, "tmp")
	if err := os.Mkdir(a.Temp, 0o700); err != nil {
		return err
	}
	a.Writes = task.Mode == codex.WorkspaceWrite
	a.UsersNetwork = a.Writes
	a.AgentsFiles = true
	a.Servers = allowed.Servers

	readable, writable := allowed.PathsFrom(root)
	found, err := surveyProject(ctx, root, task, slices.Concat(readable, writable))
	if err != nil {
		return err
	}
	tools := findToolchains(ctx, found)
	repos, err := serveGit(ctx, filepath.Join(temp, "git"), root, found)
	if err != nil {
		return err
	}
	a.Readable = slices.Concat([]string{root}, tools.readable, repos.readable, outside(root, readable))
	a.Writable = tools.writable
	if a.Writes {
		a.Writable = append(a.Writable, outside(root, writable)...)
	}
	// What the user's rules hide stays hidden, whatever else would grant it.
	isHidden := func(path string) bool { return matchesAny(task.HiddenGlobs, path) }
	a.Readable = slices.DeleteFunc(a.Readable, isHidden)
	a.Writable = slices.DeleteFunc(a.Writable, isHidden)
	a.Hidden = slices.Concat(a.Hidden, found.hidden, tools.hidden, repos.hidden, matchesOutside(root, task.HiddenGlobs))
	a.Protected = slices.Concat(task.ReadOnly, found.readOnly)
	a.Variables = slices.Concat(buildVariables(), tools.variables, variablesNamed(allowed.Variables), repos.variables)
	if !a.Writes {
		// Cargo tests nothing without a folder to build in.
		a.Variables = append(a.Variables, "CARGO_TARGET_DIR="+filepath.Join(a.Temp, "target"))
	}

	s.briefing = briefTask(root, found.hidden, a.Protected)
	if a.Writes && a.Dir != root && !codex.CanName(root) {
		s.briefing += fmt.Sprintf(" Work in %s, and change nothing outside it.", a.Dir)
		a.Dir = root
	}
	return nil
}

// outside expands the globs that lead out of the project. Those inside it only lift a denial:
// a repository could make any of its own paths a link to the user's keys.
func outside(root string, globs []string) (paths []string) {
	for _, glob := range globs {
		if within(root, glob) {
			continue
		}
		matches, _ := filepath.Glob(glob)
		if exists(glob) {
			matches = []string{glob}
		}
		paths = append(paths, matches...)
	}
	return paths
}

func briefTask(root string, hidden, readOnly []string) string {
	briefing := "To keep the user's secrets private, you can read only this project, the system's programs and the user's toolchains, " +
		"and get only build variables. Use $TMPDIR for scratch files."
	if len(hidden) > 0 {
		briefing += " These hold secrets or were withheld by the user, so they cannot be read or changed, nor their folders moved: " + some(root, hidden) + "."
	}
	if len(readOnly) > 0 {
		briefing += " These are read-only: " + some(root, readOnly) + "."
	}
	return briefing + " If a command needs something hidden, do not work around that. Say what it needs: the user can add it to pairhelm's setting taskAccess."
}

// some names the first few paths, from the project's root.
func some(root string, paths []string) string {
	const few = 20
	var names []string
	for _, path := range paths[:min(len(paths), few)] {
		names = append(names, fmt.Sprintf("%q", strings.TrimPrefix(path, root+"/")))
	}
	if len(paths) > few {
		names = append(names, fmt.Sprintf("and %d more", len(paths)-few))
	}
	return strings.Join(names, ", ")
}

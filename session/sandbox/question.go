package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/snapshot"
	"pairhelm/session/storage"
	"pairhelm/session/withhold"
)

// Question says where a question is asked, or a patch adapted.
type Question struct {
	Dir string // The caller's folder, which decides the project.
	Cwd string // Where Codex starts, in the project; Dir if empty.
	// Focus are the absolute paths around which a copy is made, if the project is too large for a whole one.
	Focus []string
	// Hidden are absolute globs of more files to keep out of the copy.
	Hidden []string
	// Edits lets Codex change the copy. Today.Diff then tells how.
	Edits bool
}

// Today is a sandbox whose copy holds the project's files as they are now. The copy is not
// the reviewer's, which may be busy, or hold a pull request.
type Today struct {
	*Sandbox
	Root string // The project, or empty where there is none.

	copy *Copy
	repo *snapshot.Repo
	want Want
}

// ForQuestion makes a masked copy of today's files, and confines Codex to it. In the home
// folder or above it, the copy is empty.
func ForQuestion(ctx context.Context, q Question) (*Today, error) {
	root, found := projectOf(q.Dir)
	s, _, err := open(root)
	if err != nil {
		return nil, err
	}
	today := &Today{Sandbox: s}
	if found {
		today.Root = root
		err = today.fill(ctx, q)
	} else {
		err = today.leaveEmpty()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return today, nil
}

func (t *Today) leaveEmpty() error {
	dir, err := t.tempFolder()
	if err != nil {
		return err
	}
	t.copy = newCopy(filepath.Join(dir, questionFolder))
	t.access.Dir = t.copy.Project
	t.access.Temp = t.copy.scratch
	t.briefing = "You were not started in a project, so your folder is empty and you can read none of the user's files."
	return t.copy.makeFolders()
}

func (t *Today) fill(ctx context.Context, q Question) error {
	temp, err := t.tempFolder()
	if err != nil {
		return err
	}
	if err := t.takeCopy(ctx, temp); err != nil {
		return err
	}
	t.repo, err = snapshot.Open(ctx, t.Root, filepath.Join(temp, "snapshot"))
	if err != nil {
		return err
	}
	held, err := t.sync(ctx, q)
	if err != nil {
		return err
	}
	t.confineTo(t.copy, t.Root)
	t.access.Dir = t.inCopy(config.RealPath(cmp.Or(q.Cwd, q.Dir)))
	t.access.AgentsFiles = true
	if q.Edits {
		t.access.Writes = true
		t.access.Writable = []string{t.copy.Project}
	}
	t.briefing = fmt.Sprintf("You work in a copy of the project %s, which is at %s. It has today's text files with secrets masked, "+
		"and no git, ignored files or credential files. Say so if you need one of those.", t.Root, t.copy.Project)
	if held.Partial {
		t.briefing += fmt.Sprintf(" The project is too large for a whole copy; these folders are whole: %q.", held.Folders)
	}
	return t.copy.failure(os.MkdirAll(t.access.Dir, 0o700))
}

// takeCopy takes the copy that is kept between questions. While another has it, one is made
// in temp, so that nobody waits.
func (t *Today) takeCopy(ctx context.Context, temp string) error {
	RemoveOld(config.StateDir(), MaxAge)
	kept := filepath.Join(config.ProjectDir(t.Root), questionFolder)
	unlock, err := storage.Lock(ctx, kept+".lock", storage.Wait{Limit: time.Nanosecond})
	if errors.Is(err, storage.ErrBusy) {
		t.copy = newCopy(filepath.Join(temp, questionFolder))
		return nil
	}
	if err != nil {
		return err
	}
	t.copy = newCopy(kept)
	t.cleanUps = append(t.cleanUps, unlock, func() { _ = t.copy.emptyScratch() })
	return nil
}

func (t *Today) sync(ctx context.Context, q Question) (Held, error) {
	rules, rulesErr := withhold.LoadRules(t.Root)
	tree, treeErr := t.repo.Snapshot(ctx)
	ignored, ignoredErr := t.repo.Disk.TrackedIgnored(ctx)
	if err := cmp.Or(rulesErr, treeErr, ignoredErr); err != nil {
		return Held{}, err
	}
	rules.GitIgnored = withhold.SetOf(ignored)
	private := privateInside(t.Root)
	isWithheld := func(path string) bool {
		absolute := filepath.Join(t.Root, path)
		return rules.Private(path) != withhold.None || isCredential(t.Root, path) || withinAny(private, absolute) || matchesAny(q.Hidden, absolute)
	}
	oldNames, err := t.oldNames(ctx, tree)
	if err != nil {
		return Held{}, err
	}
	t.want = Want{Tree: tree, Withheld: func(path string) bool {
		oldName, renamed := oldNames[path]
		return isWithheld(path) || renamed && isWithheld(oldName)
	}}
	for _, path := range q.Focus {
		relative, _ := filepath.Rel(t.Root, path)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			relative += "/"
		}
		t.want.Changed = append(t.want.Changed, relative)
	}
	held, err := t.copy.sync(ctx, t.repo, t.want, t.masker)
	return held, cmp.Or(err, rules.Ignores.Err())
}

// oldNames maps each file that was renamed since the last commit to the name that it had.
func (t *Today) oldNames(ctx context.Context, tree string) (map[string]string, error) {
	head, err := t.repo.History.Head(ctx)
	if err != nil || head.Commit == "" {
		return nil, err
	}
	changes, err := t.repo.Trees.Changes(ctx, head.Commit, tree)
	names := map[string]string{}
	for _, change := range changes {
		if change.OldPath != "" {
			names[change.Path] = change.OldPath
		}
	}
	return names, err
}

// privateInside lists the private folders that the project holds.
func privateInside(root string) (folders []string) {
	for _, folder := range privateFolders() {
		if folder = config.RealPath(folder); folder != root && within(root, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (t *Today) inCopy(path string) string {
	return filepath.Join(t.copy.Project, strings.TrimPrefix(path, t.Root))
}

// Holds reports whether the copy was given a file or folder of the project, named by its absolute path.
func (t *Today) Holds(path string) bool {
	if t.Root == "" || !within(t.Root, path) {
		return false
	}
	name := projectFolder + strings.TrimPrefix(path, t.Root)
	for _, f := range t.copy.files {
		if within(name, f.Name) {
			return true
		}
	}
	return false
}

// Run has Codex take one turn. Where the answer names the copy, it is made to name the project.
func (t *Today) Run(ctx context.Context, req codex.Request) (Result, error) {
	result, err := t.Sandbox.Run(ctx, req)
	if t.Root != "" && req.Schema == "" {
		result.Answer = strings.ReplaceAll(result.Answer, t.copy.Project, t.Root)
	}
	return result, err
}

package tools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/snapshot"
)

// workspace is where a tool may write: a folder inside the caller's project.
type workspace struct {
	job       *job
	root, dir string
}

func (j *job) workspace(cwd string) (workspace, error) {
	w := workspace{job: j, root: git.Root(j.dir)}
	if !filepath.IsAbs(cwd) {
		cwd = filepath.Join(j.dir, cwd)
	}
	info, err := os.Stat(cwd)
	if err != nil {
		return w, fmt.Errorf("cwd: %w; name a folder inside %s", err, w.root)
	}
	w.dir = config.RealPath(cwd)
	inside, _ := filepath.Rel(w.root, w.dir)
	inGitFolder := slices.Contains(strings.Split(strings.ToLower(inside), "/"), ".git")
	if !info.IsDir() || !filepath.IsLocal(inside) || inGitFolder {
		return w, fmt.Errorf("cwd must be a folder inside the project, %s, and outside .git; %s is not", w.root, cwd)
	}
	return w, nil
}

// delegate runs Codex and records what it really changed, also when it fails. The caller
// has the writer's turn.
func (w workspace) delegate(ctx context.Context, req codex.Request, o *outcome) (result codex.Result, err error) {
	req.Dir = w.dir
	o.Root = w.root
	req.OnEvent = func(event codex.Event) { w.job.progress(event.String()) }
	run := func() {
		w.job.progress("Codex is starting")
		result, err = w.job.settings.Runner().Run(ctx, req)
		o.DebugLog = result.LogPath
		if result.Usage != (codex.Usage{}) {
			o.Usage = &result.Usage
		}
		if result.Model != req.Model {
			o.note("Codex rerouted the call to %s.", result.Model)
		}
	}
	if req.Sandbox == codex.ReadOnly {
		run()
	} else if watchErr := w.watch(ctx, run, o); err == nil {
		err = watchErr
	} else if watchErr != nil {
		o.note("What Codex changed is not known: %v", watchErr)
	}
	if err != nil {
		o.ErrorKind = codex.Describe(err).Kind
	}
	return result, err
}

// watch records what changes in the project while run runs.
func (w workspace) watch(ctx context.Context, run func(), o *outcome) error {
	repo, err := w.snapshots(ctx)
	if err != nil {
		return err
	}
	before, err := repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	if err := w.intend(intent{Snapshot: before}); err != nil {
		return err
	}
	run()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	changes, err := w.changesSince(ctx, repo, before)
	var diff strings.Builder
	for _, change := range changes {
		diff.WriteString(change.Patch)
	}
	o.record(filesOf(changes), diff.String())
	noteDependencies(ctx, repo, o)
	return err
}

// noteDependencies names the folders in which Codex may have changed files that are not listed.
func noteDependencies(ctx context.Context, repo *snapshot.Repo, o *outcome) {
	folders, _ := repo.SkippedDependencies(ctx)
	if len(folders) > 0 {
		o.note("Changes in untracked dependency and build folders are not listed: %s. Add them to .gitignore.", listed(folders))
	}
}

func (w workspace) changesSince(ctx context.Context, repo *snapshot.Repo, before string) ([]git.Change, error) {
	after, err := repo.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := repo.Trees.Diff(ctx, before, after)
	// A file that git has begun to ignore leaves the snapshot, but not the disk.
	return slices.DeleteFunc(changes, func(change git.Change) bool {
		info, err := os.Lstat(filepath.Join(w.root, change.Path))
		return change.Status == "deleted" && err == nil && !info.IsDir()
	}), err
}

// filesOf gives both names of a renamed file.
func filesOf(changes []git.Change) (files []string) {
	for _, change := range changes {
		files = append(files, change.Path)
		if change.OldPath != "" {
			files = append(files, change.OldPath)
		}
	}
	slices.Sort(files)
	return files
}

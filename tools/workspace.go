package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/rules"
	"pairhelm/session/sandbox"
	"pairhelm/session/undo"
)

// workspace is where a tool may write: a folder inside the caller's project.
type workspace struct {
	job       *job
	root, dir string
	turn      *undo.Turn // Set by takeTurn.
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

// task describes a run of Codex in this workspace.
func (w workspace) task(mode codex.Sandbox) sandbox.Task {
	return sandbox.Task{
		Dir:           w.job.dir,
		Cwd:           w.dir,
		Mode:          mode,
		HiddenGlobs:   w.job.stopped(rules.Read).Globs(),
		ReadOnlyGlobs: w.job.stopped(rules.Edit).Globs(),
	}
}

// delegate runs Codex in the project and records what it really changed, also when it
// fails. If it may write, the caller has the writer's turn.
func (w workspace) delegate(ctx context.Context, task sandbox.Task, req codex.Request, o *outcome) (result sandbox.Result, err error) {
	o.Root = w.root
	checkNewFiles := w.watchStopped(task.Mode)
	run := func(task sandbox.Task) {
		req = w.job.watched(req)
		var box *sandbox.Sandbox
		box, err = sandbox.ForTask(ctx, task)
		if err != nil {
			return
		}
		defer box.Close()
		result, err = box.Run(ctx, req)
		o.noteRun(w.job, req, result)
	}
	if task.Mode == codex.ReadOnly {
		run(task)
	} else if watchErr := w.watch(ctx, task, req.Prompt, o, run); err == nil {
		err = watchErr
	} else if watchErr != nil {
		o.note("What Codex changed is not known: %v", watchErr)
	}
	if err != nil {
		o.ErrorKind = codex.Describe(err).Kind
	}
	return result, errors.Join(err, checkNewFiles(), w.askGuards(ctx, o))
}

// watched gives a request whose events are the call's progress.
func (j *job) watched(req codex.Request) codex.Request {
	j.progress("Codex is starting")
	req.OnEvent = func(event codex.Event) { j.progress(event.String()) }
	return req
}

// noteRun records what any run of Codex has to tell, whether or not it failed.
func (o *outcome) noteRun(j *job, req codex.Request, result sandbox.Result) {
	o.DebugLog = result.LogPath
	if result.Usage != (codex.Usage{}) {
		o.Usage = &result.Usage
	}
	if result.Model != req.Model {
		o.note("Codex rerouted the call to %s.", result.Model)
	}
	if result.Masked {
		j.warn("%s", maskedWarning)
	}
}

const (
	maskedWarning = "part of your text looks like a secret, so Codex was sent a mask in its place"
	accessNote    = "Codex can read only this project, less its untracked credential files, and the toolchains, and gets only build variables. " +
		"If a command failed for want of more, the user can allow it with the setting taskAccess: pairhelm config set taskAccess '.env.test,~/sdk,$NAME'"
)

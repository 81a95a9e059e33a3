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
	"pairhelm/session/worktree"
)

// workspace is where a tool may write: a folder inside the caller's project.
type workspace struct {
	job       *job
	root, dir string
}

func (j *job) workspace(cwd string) (workspace, error) {
	w := workspace{job: j, root: worktree.Root(j.dir)}
	if !filepath.IsAbs(cwd) {
		cwd = filepath.Join(j.dir, cwd)
	}
	var err error
	if w.dir, err = filepath.EvalSymlinks(cwd); err != nil {
		return w, fmt.Errorf("cwd: %w; name a folder inside %s", err, w.root)
	}
	inside, _ := filepath.Rel(w.root, w.dir)
	if info, err := os.Stat(w.dir); err != nil || !info.IsDir() || !filepath.IsLocal(inside) || slices.Contains(strings.Split(strings.ToLower(inside), "/"), ".git") {
		return w, fmt.Errorf("cwd must be a folder inside the project, %s, and outside .git; %s is not", w.root, cwd)
	}
	return w, nil
}

// takeTurn waits for the project's other writers, so that each diff is its writer's own.
func (w workspace) takeTurn(ctx context.Context) (done func(), err error) {
	return config.Lock(ctx, filepath.Join(config.ProjectDir(w.root), "write.lock"), func() {
		w.job.progress("waiting for another task or patch in this project")
	})
}

// outcome is what the details of the tools that change files share.
type outcome struct {
	Summary      string       `json:"summary"`
	FilesChanged []string     `json:"files_changed"`
	Diff         *string      `json:"diff"`
	DiffPath     string       `json:"diff_path,omitempty"` // Set when Diff is cut.
	Notes        []string     `json:"notes"`
	Warnings     []string     `json:"warnings"`
	Error        *string      `json:"error"`
	ErrorKind    codex.Kind   `json:"error_kind,omitempty"`
	Usage        *codex.Usage `json:"usage,omitempty"`
	DebugLog     string       `json:"debug_log,omitempty"`
	Root         string       `json:"root,omitempty"` // What FilesChanged are relative to.
}

func (o *outcome) report(warnings []string, err error) {
	o.Warnings, o.Error = warnings, errorText(err)
	o.FilesChanged, o.Notes = append([]string{}, o.FilesChanged...), append([]string{}, o.Notes...)
}

func (o *outcome) note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

func (o outcome) changed() (paths []string) {
	for _, file := range o.FilesChanged {
		paths = append(paths, filepath.Join(o.Root, file))
	}
	return paths
}

// delegate runs Codex and records what it really changed, also when it fails. The caller
// has the writer's turn.
func (w workspace) delegate(ctx context.Context, req codex.Request, o *outcome) (result codex.Result, err error) {
	req.Dir, o.Root = w.dir, w.root
	req.OnEvent = func(event codex.Event) { w.job.progress(event.String()) }
	run := func() {
		w.job.progress("Codex is starting")
		result, err = w.job.settings.Runner().Run(ctx, req)
		if o.DebugLog = result.LogPath; result.Usage != (codex.Usage{}) {
			o.Usage = &result.Usage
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

func (w workspace) watch(ctx context.Context, run func(), o *outcome) error {
	// The store is the writer's alone, so what a killed one left is cleared here.
	store := filepath.Join(config.ProjectDir(w.root), "task")
	_ = os.RemoveAll(store)
	defer func() { _ = os.RemoveAll(store) }()
	repo, err := worktree.Open(ctx, w.root, store)
	if err != nil {
		return err
	}
	before, err := repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	run()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	after, err := repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	changes, err := repo.Diff(ctx, before, after)
	var (
		files []string
		diff  strings.Builder
	)
	for _, change := range changes {
		if files = append(files, change.Path); change.OldPath != "" {
			files = append(files, change.OldPath)
		}
		diff.WriteString(change.Patch)
	}
	o.record(files, diff.String())
	return err
}

func (o *outcome) record(files []string, diff string) {
	if o.FilesChanged = slices.Sorted(slices.Values(files)); diff == "" {
		return
	}
	shown := cut(diff, inlineBytes-12*1024, inlineLines-200)
	if o.Diff = &shown.Content; shown.Truncated {
		var where string
		o.DiffPath, where = spill("change-*.diff", diff)
		o.Diff = new(shown.Content + "\n[Cut. " + where + "]\n")
	}
}

// text words an outcome for the model, with any more lines before the diff.
func (o *outcome) text(filesLabel string, more ...string) string {
	const listed = 100
	files := "none"
	if n := len(o.FilesChanged); n > listed {
		files = fmt.Sprintf("%s, and %d more", strings.Join(o.FilesChanged[:listed], ", "), n-listed)
	} else if n > 0 {
		files = strings.Join(o.FilesChanged, ", ")
	}
	lines := slices.Concat([]string{cut(o.Summary, 8*1024, 100).Content, filesLabel + ": " + files}, more)
	for _, note := range o.Notes {
		lines = append(lines, fmt.Sprintf("Note: %.500s", note))
	}
	if o.Usage != nil {
		lines = append(lines, fmt.Sprintf("Tokens: %d in, %d out", o.Usage.Input, o.Usage.Output))
	}
	if o.ErrorKind != "" {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("Error kind: %s. Debug log: %s", o.ErrorKind, o.DebugLog), " Debug log: "))
	}
	if o.Diff != nil {
		lines = append(lines, "", *o.Diff)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

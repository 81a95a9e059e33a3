package tools

// This file holds each call to the user's rules.

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"pairhelm/codex"
	"pairhelm/session/git"
	"pairhelm/session/patch"
	"pairhelm/session/rules"
	"pairhelm/session/selection"
	"pairhelm/tools/page"
)

// Step judges something that a call is about to do. It takes the rules, since those can change
// while the call waits for the user.
type Step func(rules.Set) rules.Verdict

func rulesOf(call Call, dir string) (rules.Set, error) {
	if call.Rules != nil {
		return *call.Rules, nil
	}
	root := git.Root(dir)
	defaults, err := selection.DefaultChoices(root)
	if err != nil {
		return rules.Set{}, fmt.Errorf("nothing ran, since the user's rules cannot be read: %w", err)
	}
	return rules.Set{Rules: defaults.CallRules(), Dir: dir, Roots: []string{root}}, nil
}

// permit gives an error if the rules stop a step, or ask about it and the user does not agree.
func (j *job) permit(step Step) error {
	if j.call.Permit != nil {
		return j.call.Permit(step)
	}
	return step(j.rules).Refusal()
}

// permitStart judges a call by its arguments, before any of its time limits starts to run.
func (j *job) permitStart(args any) error {
	switch args := args.(type) {
	case fetchArgs:
		return j.permitURL(args.URL)
	case fetchCodexArgs:
		return j.permitURL(args.URL)
	case patchArgs:
		return j.permitPatch(args)
	}
	return j.permitTool()
}

func (j *job) permitTool() error {
	return j.permit(func(set rules.Set) rules.Verdict { return set.JudgeTool(j.call.Name) })
}

func (j *job) permitURL(address string) error {
	return j.permit(func(set rules.Set) rules.Verdict { return set.Judge(j.call.Name, address) })
}

func (j *job) permitWrites(paths []string) error {
	return j.permit(func(set rules.Set) rules.Verdict { return set.JudgeWrites(j.call.Name, paths) })
}

// permitPatch judges a patch as a reader, since its result shows the lines of its files.
// What it writes is judged once the host has had its say.
func (j *job) permitPatch(args patchArgs) error {
	if !j.rules.Limits() {
		return nil
	}
	w, err := j.workspace(args.Cwd)
	if err != nil {
		return err
	}
	parsed, err := patch.Parse(args.Patch)
	if err != nil {
		return err
	}
	paths, err := parsed.Paths(w.root, w.dir)
	if err != nil {
		return err
	}
	err = j.permit(func(set rules.Set) rules.Verdict { return set.JudgeReads(paths) })
	if err != nil || !args.DryRun {
		return err
	}
	return j.permitTool()
}

// stopped gives the files that Codex may not read, or not edit. It has nobody to ask.
func (j *job) stopped(kind string) rules.Files {
	return j.rules.Files(kind, rules.Block, rules.Ask)
}

// watchStopped gives a check that a task has made no file that a rule on edit covers. The
// sandbox can only protect the files that exist.
func (w workspace) watchStopped(mode codex.Sandbox) (check func() error) {
	if mode == codex.ReadOnly {
		return func() error { return nil }
	}
	stopped := w.job.stopped(rules.Edit)
	before := stopped.InProject()
	return func() error {
		var made []string
		for path, rule := range stopped.InProject() {
			if _, existed := before[path]; !existed {
				made = append(made, fmt.Sprintf("%s, which the rule `%s` covers", path, rule))
			}
		}
		if len(made) == 0 {
			return nil
		}
		slices.Sort(made)
		return fmt.Errorf("the task made %s. Nothing was rolled back; tell the user", listed(made))
	}
}

// loadPermitted loads a page whose own URL has been permitted. At a redirect that the rules do
// not allow it stops, so that no server waits while the user is asked, and then starts again.
func (j *job) loadPermitted(ctx context.Context, loader page.Loader, request pageRequest) (*page.Page, error) {
	var permitted []string
	if first, err := url.Parse(request.url); err == nil {
		permitted = append(permitted, first.Host)
	}
	var stopped *url.URL
	loader.Check = func(next *url.URL) error {
		if slices.Contains(permitted, next.Host) {
			return nil
		}
		err := j.rules.Judge(j.call.Name, next.String()).Refusal()
		if err != nil {
			stopped = next
		}
		return err
	}
	if request.mayReuse {
		if p := loader.Reuse(request.url); p != nil {
			return p, nil
		}
	}
	for redirects := 0; ; redirects++ {
		stopped = nil
		p, err := loader.Load(ctx, request.url)
		if err == nil || stopped == nil || redirects == maxAskedRedirects {
			return p, err
		}
		if err := j.permitURL(stopped.String()); err != nil {
			return p, fmt.Errorf("the page leads to %s, and %w", stopped.Host, err)
		}
		permitted = append(permitted, stopped.Host)
	}
}

// A server could lead to a new host each time.
const maxAskedRedirects = 5

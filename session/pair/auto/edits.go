package auto

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/git"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// Edited notes files that the agent changed, and reviews them once edits rest.
func (a *Auto) Edited(paths []string) {
	var inside []string
	for _, path := range paths {
		if name, ok := a.project.Viewer.Checkout.Relative(path); ok {
			inside = append(inside, name)
		}
	}
	a.holdSettings(inside)
	a.noteEdits(inside)
}

// noteEdits takes files by their names from the root.
func (a *Auto) noteEdits(inside []string) {
	if len(inside) == 0 {
		return
	}
	a.recordEdits(inside)
	a.Resumed()
	a.Refresh()
}

func (a *Auto) recordEdits(inside []string) {
	a.requests.edited(inside)
	a.project.Consent.Markers.LookNear(filepath.Dir(inside[0]))
	if _, enabled := a.enabled(); enabled {
		// Without this the findings go to whichever session ran the round.
		_ = a.project.Journal.Append(journal.Record{Edited: &journal.Edited{Session: a.session, Paths: inside}})
	}
}

// RunStarted remembers the project as the agent found it.
func (a *Auto) RunStarted() {
	checkout := a.project.Viewer.Checkout
	a.releaseSettings()
	if !a.consented() {
		checkout.Run.StartInGit(a.ctx)
		return
	}
	settings := a.project.Consent.Markers.InUse()
	if err := checkout.Run.Start(a.ctx); err != nil {
		a.warn(err)
		return
	}
	began, err := headPosition(a.ctx, checkout)
	if err != nil {
		a.warn(err)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.settingsBefore = settings
	if a.editsBegan == nil || a.waitingSince.IsZero() && a.running == nil {
		a.editsBegan = &began
	}
}

func headPosition(ctx context.Context, checkout *scope.Checkout) (scope.HeadPosition, error) {
	repo, err := checkout.Repo(ctx)
	if err != nil {
		return scope.HeadPosition{}, err
	}
	head, reflog, err := repo.History.Position(ctx)
	return scope.HeadPosition{Head: head, Mark: reflog.Mark()}, err
}

// RunEnded looks for edits that no tool reported, such as those made through the shell.
func (a *Auto) RunEnded() {
	paths, err := a.shellEdits()
	if err != nil {
		// Nobody can tell what was edited, so a review must look for itself.
		a.Resumed()
		return
	}
	a.noteEdits(paths)
}

// shellEdits lists the files that have changed since the last look, and holds back the
// edits to settings among them.
func (a *Auto) shellEdits() ([]string, error) {
	a.holdSettings(nil)
	if !a.consented() {
		return nil, nil
	}
	changes, err := a.project.Viewer.Checkout.Run.Changes(a.ctx)
	a.holdSettings(git.Paths(changes))
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths, err
}

// RunSettled says that the agent is done, so that later edits are the user's.
func (a *Auto) RunSettled() {
	a.mu.Lock()
	a.settingsBefore = nil
	a.mu.Unlock()
}

// holdSettings keeps the agent's work from being judged by settings that it has edited.
func (a *Auto) holdSettings(edited []string) {
	a.mu.Lock()
	before := maps.Clone(a.settingsBefore)
	a.mu.Unlock()
	if before == nil {
		return
	}
	others := slices.DeleteFunc(slices.Clone(edited), func(path string) bool {
		_, known := before[path]
		return known || !withhold.IsSettings(path)
	})
	// A file that cannot be read counts as new, which exempts nothing.
	texts, _ := a.project.Viewer.Checkout.Run.Before(a.ctx, others)
	for _, path := range others {
		text, exists := texts[path]
		before[path] = withhold.Version{Exists: exists, Text: text}
	}
	if held := a.project.Consent.Markers.Hold(before); len(held) > 0 {
		a.host.Warn(fmt.Sprintf("Pi changed %s. Its work is judged by the settings from before, until you commit that change or edit it yourself.",
			strings.Join(held, ", ")))
	}
}

func (a *Auto) releaseSettings() {
	markers := a.project.Consent.Markers
	if len(markers.Held()) == 0 {
		return
	}
	var committed map[string]string
	if repo, err := a.project.Viewer.Checkout.Repo(a.ctx); err == nil {
		committed, _ = repo.Trees.Read(a.ctx, "HEAD", markers.Held())
	}
	markers.Release(committed)
}

package plan

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/git"
	"pairhelm/session/withhold"
)

// earlierSettings are those from before a change that edits them. Nobody looks at a hook's or
// an agent's review before it runs, so such a change must not set the terms of its own.
type earlierSettings struct {
	files   withhold.SettingsFiles
	changed []string
}

func (s earlierSettings) remarks() []string {
	if len(s.changed) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("This change edits %s; it is judged by the settings from before it.", strings.Join(s.changed, ", "))}
}

// settingsBefore gives those that a commit started from, or that an agent found.
func (pl Planner) settingsBefore(ctx context.Context, isHook bool, trees git.Trees, origin string, changes []git.Change) (earlierSettings, error) {
	if !isHook {
		return earlierSettings{files: pl.Markers.Settings(), changed: pl.Markers.Held()}, nil
	}
	linked := withhold.Set{}
	for name := range pl.Markers.InUse() {
		target, _ := pl.Checkout.Relative(filepath.Join(pl.Checkout.Root, name))
		linked[target] = true
	}
	changed := slices.DeleteFunc(git.Paths(changes), func(path string) bool { return !withhold.IsSettings(path) && !linked[path] })
	texts, err := trees.Read(ctx, origin, changed)
	versions := map[string]withhold.Version{}
	for _, path := range changed {
		text, exists := texts[path]
		versions[path] = withhold.Version{Exists: exists, Text: text}
	}
	instead := func(name string) (withhold.Version, bool) {
		// On macOS the disk knows a file by a name in any case.
		for _, path := range changed {
			if strings.EqualFold(path, name) {
				return versions[path], true
			}
		}
		return withhold.Version{}, false
	}
	return earlierSettings{files: withhold.SettingsFiles{Root: pl.Checkout.Root, Instead: instead}, changed: changed}, err
}

// judgeByEarlier has the earlier settings decide what is exempt, and what counts. A change
// that mends broken ones is judged by the mended.
func (w *work) judgeByEarlier(paths []string) {
	earlier := withhold.Rules{Ignores: w.settings.files.Ignores()}
	for _, path := range paths {
		earlier.Ignores.Match(path)
	}
	m, err := w.planner.Markers.NearestIn(w.settings.files)
	if err != nil || earlier.Ignores.Err() != nil {
		w.settings.changed = nil
		return
	}
	earlier.Include = m.Include
	w.rules.Earlier = &earlier
	w.marker = m
}

package install

// This file keeps track of the other extensions that have some of our names.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/config"
	"pairhelm/session/storage"
)

const rivalsVersion = 1

// TakenName is one of our tools or /commands that another extension registered first.
type TakenName struct {
	Name string       `json:"name"`
	By   installation `json:"by"`
}

// rivalsFile has what Pi has found at its starts. Only a running Pi can tell who has a name.
type rivalsFile struct {
	// Taken is by the folder that Pi was started in, or "" for the user's own extensions.
	Taken map[string][]TakenName `json:"taken"`
	Told  []telling              `json:"told"`
}

// telling is a clash that has had its notice.
type telling struct {
	Name string `json:"name"`
	By   string `json:"by"`
	// Watched is false for a notice that only a script's log got, which leaves the user's to come.
	Watched bool `json:"watched"`
}

func rivalsPath() string { return filepath.Join(config.StateDir(), "rivals.json") }

// NoteRivals records the names that were taken when Pi started in dir. It gives the notice
// for them, unless each has had one.
func NoteRivals(dir string, taken []TakenName, watched bool) (notice string) {
	var file rivalsFile
	// If this cannot be read or saved, the user is only told again.
	_ = storage.ReadJSON(rivalsPath(), rivalsVersion, &file)
	changed, isNews := file.note(dir, taken, watched)
	if changed {
		var latest rivalsFile
		_ = storage.UpdateJSON(rivalsPath(), rivalsVersion, &latest, func() error {
			latest.note(dir, taken, watched)
			return nil
		})
	}
	if !isNews {
		return ""
	}
	return takenNotice(taken)
}

func (f *rivalsFile) note(dir string, taken []TakenName, watched bool) (changed, isNews bool) {
	found := map[string][]TakenName{"": nil, config.RealPath(dir): nil}
	for _, clash := range taken {
		if told := (telling{Name: clash.Name, By: clash.By.name(), Watched: watched}); !slices.Contains(f.Told, told) {
			f.Told = append(f.Told, told)
			isNews = true
		}
		switch clash.By.Scope {
		case userScope:
			found[""] = append(found[""], clash)
		case projectScope:
			found[config.RealPath(dir)] = append(found[config.RealPath(dir)], clash)
		}
	}
	if f.Taken == nil {
		f.Taken = map[string][]TakenName{}
	}
	for place, clashes := range found {
		if !slices.Equal(f.Taken[place], clashes) {
			f.Taken[place] = clashes
			changed = true
		}
	}
	return changed || isNews, isNews
}

// Rivals words, as "cause; cure", each extension that had one of our names at Pi's last start
// and that a Pi in dir would still load.
func Rivals(dir string) (warnings []string) {
	var file rivalsFile
	// Pi finds them again at its next start.
	_ = storage.ReadJSON(rivalsPath(), rivalsVersion, &file)
	taken := slices.Concat(file.Taken[""], file.Taken[config.RealPath(dir)])
	for _, rival := range byOwner(taken) {
		if rival.isInstalled(dir) {
			warnings = append(warnings, fmt.Sprintf("another extension, %s, has %s in place of pairhelm's; to remove it, %s", rival.name(), rival.names(), rival.removal()))
		}
	}
	return warnings
}

// isInstalled also looks in Pi's settings, since removing a local package leaves its files.
func (i installation) isInstalled(dir string) bool {
	if _, err := os.Stat(i.Path); err != nil {
		return false
	}
	if i.Scope == userScope {
		dir = ""
	}
	return !i.isPackage() || slices.Contains(packageEntries(dir), packageEntry{Source: i.Source})
}

// rival is an extension, with those of our names that it has.
type rival struct {
	installation
	taken []string
}

func (r rival) names() string { return strings.Join(r.taken, ", ") }

func byOwner(taken []TakenName) (rivals []rival) {
	for _, clash := range taken {
		at := slices.IndexFunc(rivals, func(r rival) bool { return r.name() == clash.By.name() })
		if at < 0 {
			at = len(rivals)
			rivals = append(rivals, rival{installation: clash.By})
		}
		rivals[at].taken = append(rivals[at].taken, clash.Name)
	}
	return rivals
}

// takenNotice says which extension has each name, and how to remove it.
func takenNotice(taken []TakenName) string {
	var names []string
	for _, clash := range taken {
		if !slices.Contains(names, clash.Name) {
			names = append(names, clash.Name)
		}
	}
	text := "Another extension already has " + strings.Join(names, ", ") + "."
	for _, name := range names {
		if command, ok := strings.CutPrefix(name, "/"); ok {
			text += fmt.Sprintf(" pairhelm's is /pairhelm-%s.", command)
		}
	}
	text += " The rest of pairhelm works, and its doctor shows this again."
	for _, rival := range byOwner(taken) {
		text += fmt.Sprintf("\n%s has %s. To remove it, %s.", rival.name(), rival.names(), rival.removal())
	}
	return text
}

package install

// This file finds pairhelm in Pi's folders, however it was installed. It reads Pi's files
// and does not start Pi, which takes half a second.

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/storage"
)

// installations are those of pairhelm that a Pi started in dir would load. With no dir,
// they are the user's.
func installations(dir string) []installation {
	projects := []string{""}
	if dir != "" {
		projects = []string{dir, ""}
	}
	var found []installation
	for _, project := range projects {
		copied := installation{Path: filepath.Join(copyFolder(project), EntryFile), Source: foundSource, Scope: scopeOf(project)}
		if copied.isCopy() {
			found = append(found, copied)
		}
		for _, installed := range packages(project) {
			// A project's entry for a package replaces the user's.
			if !slices.ContainsFunc(found, installed.samePackage) {
				found = append(found, installed)
			}
		}
	}
	return found
}

func (i installation) samePackage(other installation) bool {
	bothNpm := strings.HasPrefix(i.Source, npmPrefix) && strings.HasPrefix(other.Source, npmPrefix)
	return bothNpm || i.name() == other.name()
}

func scopeOf(project string) string {
	if project == "" {
		return userScope
	}
	return projectScope
}

// packageEntry is an item of "packages" in Pi's settings: a source, or an object that has one.
type packageEntry struct{ Source string }

func (e *packageEntry) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &e.Source) == nil {
		return nil
	}
	type object packageEntry
	return json.Unmarshal(data, (*object)(e))
}

// packageEntries are those in a project's settings, or with none in the user's.
func packageEntries(project string) []packageEntry {
	var settings struct{ Packages []packageEntry }
	// Pi loads no package from settings that it cannot read, and says so itself.
	_ = readJSON(filepath.Join(piFolder(project), "settings.json"), &settings)
	return settings.Packages
}

// packages are the entries for pairhelm in a project's settings, or with none in the user's.
func packages(project string) []installation {
	base := piFolder(project)
	var found []installation
	for _, entry := range packageEntries(project) {
		installed := installation{Source: entry.Source, Scope: scopeOf(project), Origin: packageOrigin, BaseDir: packageFolder(base, entry.Source)}
		if installed.isOurPackage() {
			found = append(found, installed)
		}
	}
	return found
}

// packageFolder is where the Pi folder base keeps a package.
func packageFolder(base, source string) string {
	if spec, ok := strings.CutPrefix(source, npmPrefix); ok {
		return filepath.Join(base, "npm", "node_modules", withoutVersion(spec))
	}
	if !isLocal(source) {
		return filepath.Join(base, "git", clonePath(source))
	}
	if path := fromHome(source); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, source)
}

// withoutVersion gives the name in NAME@VERSION or @SCOPE/NAME@VERSION.
func withoutVersion(spec string) string {
	unmarked, isScoped := strings.CutPrefix(spec, "@")
	name, _, _ := strings.Cut(unmarked, "@")
	if isScoped {
		return "@" + name
	}
	return name
}

// clonePath gives the HOST/OWNER/REPOSITORY under which Pi keeps the clone of a git source.
func clonePath(source string) string {
	path := hostAndPath(strings.TrimPrefix(source, "git:"))
	for _, refMark := range []string{"@", "#", "/tree/"} {
		path, _, _ = strings.Cut(path, refMark)
	}
	path = strings.TrimSuffix(filepath.Clean(path), ".git")
	return strings.TrimPrefix(path, "www.")
}

// hostAndPath gives every form of git address as HOST/PATH.
func hostAndPath(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Hostname() + parsed.Path
	}
	if rest, ok := strings.CutPrefix(address, "git@"); ok {
		return strings.Replace(rest, ":", "/", 1)
	}
	for short, host := range map[string]string{"github:": "github.com/", "gitlab:": "gitlab.com/", "bitbucket:": "bitbucket.org/"} {
		if rest, ok := strings.CutPrefix(address, short); ok {
			return host + rest
		}
	}
	first, _, _ := strings.Cut(address, "/")
	if strings.Contains(first, ".") || first == "localhost" {
		return address
	}
	return "github.com/" + address
}

// isOurPackage goes by the folder's name once the files are gone. Such an entry still
// matters, since Pi fetches it again at its next start.
func (i installation) isOurPackage() bool {
	if i.lacksFiles() {
		isScoped := strings.HasPrefix(i.Source, npmPrefix+"@")
		return filepath.Base(i.BaseDir) == PackageName && !isScoped
	}
	var about struct{ Name string }
	return readJSON(filepath.Join(i.BaseDir, "package.json"), &about) == nil && about.Name == PackageName
}

func (i installation) lacksFiles() bool {
	_, err := os.Stat(i.BaseDir)
	return errors.Is(err, fs.ErrNotExist)
}

// readJSON reads a file of Pi's or npm's.
func readJSON(path string, v any) error {
	data, err := storage.ReadText(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

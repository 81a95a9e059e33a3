package pihost

// This file finds pairhelm in Pi's folders, however it was installed. It reads Pi's files
// and does not start Pi, which takes half a second.

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/cmd/pairhelm/internal/shell"
	"pairhelm/session/config"
)

// The values in an installation's fields, as Pi spells them.
const (
	userScope      = "user"
	projectScope   = "project"
	temporaryScope = "temporary" // Named with -e.
	packageOrigin  = "package"   // Added by `pi install`.
	foundSource    = "auto"      // Found in an extensions folder.
	npmPrefix      = "npm:"
)

// installation says where Pi has an extension from, ours or another. It is Pi's SourceInfo.
type installation struct {
	Path    string // The file that Pi loads.
	Source  string // For a package, its entry in Pi's settings.
	Scope   string
	Origin  string
	BaseDir string // For a package, its folder.
}

func (i installation) isPackage() bool { return i.Origin == packageOrigin }

// isCopy says whether `pairhelm install pi` wrote it.
func (i installation) isCopy() bool {
	names, _ := receipt(filepath.Dir(i.Path))
	return i.Source == foundSource && names != nil
}

// name is what the user knows it by.
func (i installation) name() string {
	switch {
	case i.isPackage() && !isLocal(i.Source):
		return i.Source
	case i.isPackage() && filepath.Base(i.Source) != filepath.Base(i.Path):
		// The source is a folder, and not the one file.
		return i.BaseDir
	case i.Source == foundSource:
		return entryOfExtensions(i.Path)
	default:
		return i.Path
	}
}

// entryOfExtensions is the file or folder in an extensions folder that path belongs to.
func entryOfExtensions(path string) string {
	for entry := path; entry != filepath.Dir(entry); entry = filepath.Dir(entry) {
		if filepath.Base(filepath.Dir(entry)) == "extensions" {
			return entry
		}
	}
	return path
}

// isLocal says whether a package's source is a path. Every other kind has a colon before any slash.
func isLocal(source string) bool {
	first, _, _ := strings.Cut(source, "/")
	return !strings.Contains(first, ":")
}

// removeArguments make Pi remove a package. A local one goes by its whole path, since
// its source is relative to the settings and Pi takes the argument as relative to the user.
func (i installation) removeArguments() []string {
	if i.Scope == projectScope {
		return []string{"remove", i.name(), "--local"}
	}
	return []string{"remove", i.name()}
}

// removal tells the user how to take the extension out of Pi.
func (i installation) removal() string {
	switch {
	case i.Scope == temporaryScope:
		return "start Pi without the -e that names it"
	case i.isPackage():
		return "run `pi " + shell.Line(i.removeArguments()...) + "`"
	case i.isCopy():
		// `pairhelm uninstall pi` would take out our packages too.
		return "run `" + shell.Line("rm", "-r", i.name()) + "`"
	case i.Source == foundSource && i.name() == i.Path:
		return "run `" + shell.Line("rm", i.Path) + "`, or switch it off in `pi config`"
	case i.Source == foundSource:
		return "run `" + shell.Line("rm", "-r", i.name()) + "`, or switch it off in `pi config`"
	default:
		return "switch it off in `pi config`"
	}
}

// installations are those of pairhelm that a Pi started in dir would load. With no dir,
// they are the user's.
func installations(dir string) []installation {
	projects := []string{""}
	if dir != "" {
		projects = []string{dir, ""}
	}
	var found []installation
	for _, project := range projects {
		copied := installation{Path: filepath.Join(folder(project), entryFile), Source: foundSource, Scope: scopeOf(project)}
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

// packages are the entries for pairhelm in a project's settings, or with none in the user's.
func packages(project string) []installation {
	base := piFolder(project)
	var settings struct{ Packages []packageEntry }
	// Pi loads no package from settings that it cannot read, and says so itself.
	_ = readJSON(filepath.Join(base, "settings.json"), &settings)
	var found []installation
	for _, entry := range settings.Packages {
		dir := packageFolder(base, entry.Source)
		if isOurPackage(dir) {
			found = append(found, installation{Source: entry.Source, Scope: scopeOf(project), Origin: packageOrigin, BaseDir: dir})
		}
	}
	return found
}

// packageFolder is where the Pi folder base keeps a package, or empty if that is not known.
func packageFolder(base, source string) string {
	if spec, ok := strings.CutPrefix(source, npmPrefix); ok {
		// A name may start with @, and a later one starts the version.
		if at := strings.Index(strings.TrimPrefix(spec, "@"), "@"); at >= 0 {
			spec = strings.TrimSuffix(spec[:at+1], "@")
		}
		return filepath.Join(base, "npm", "node_modules", spec)
	}
	if !isLocal(source) {
		return cloneFolder(filepath.Join(base, "git"), source)
	}
	if path := fromHome(source); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, source)
}

// cloneFolder finds the clone of a git source, which is at HOST/OWNER/REPOSITORY under
// clones. Comparing with what is there spares parsing every form of git address.
func cloneFolder(clones, source string) string {
	words := "/" + strings.NewReplacer(":", "/", "@", "/", "#", "/", ".git/", "/", ".git@", "/", ".git#", "/").Replace(source+"/")
	hosts, _ := os.ReadDir(clones)
	for _, host := range hosts {
		_, rest, found := strings.Cut(words, "/"+host.Name()+"/")
		if !found {
			continue
		}
		dir := filepath.Join(clones, host.Name())
		for word := range strings.SplitSeq(rest, "/") {
			// A word that is no folder is a port, or a part of the ref.
			if _, err := os.Stat(filepath.Join(dir, word)); err == nil {
				dir = filepath.Join(dir, word)
			}
			if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
				return dir
			}
		}
	}
	return ""
}

func isOurPackage(dir string) bool {
	var about struct{ Name string }
	return dir != "" && readJSON(filepath.Join(dir, "package.json"), &about) == nil && about.Name == PackageName
}

// readJSON reads a file of Pi's or npm's.
func readJSON(path string, v any) error {
	data, err := config.ReadText(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

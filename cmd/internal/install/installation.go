package install

import (
	"path/filepath"
	"strings"

	"pairhelm/cmd/internal/shell"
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

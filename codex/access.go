package codex

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Access is what a run may see and change, besides the system's programs. Its paths are
// absolute. The zero value names no folder, and is refused.
type Access struct {
	// Dir is the working folder, also of a resumed thread. It can be read, and with Writes changed.
	Dir    string
	Writes bool
	// Everything lifts the sandbox. The fields below then mean nothing.
	Everything bool

	Readable, Writable []string
	// Temp is the TMPDIR of commands, if they get one. It must exist.
	Temp string
	// Protected are paths in Dir that stay as they are, although Dir may be changed.
	Protected []string
	// Hidden cannot be read even where they lie in a granted folder, or among the system's
	// programs, as a project under /usr/src does. What is granted inside one stays so.
	Hidden []string

	// Variables, as NAME=value, are what commands get besides basicVariables.
	Variables []string
	// Servers are the user's MCP servers that stay on.
	Servers []string
	// UsersNetwork opens the network if the user's Codex settings do for workspace-write.
	UsersNetwork bool
	// AgentsFiles has Codex follow the folder's AGENTS.md.
	AgentsFiles bool
	// NoShell takes the tools away.
	NoShell bool
}

// basicVariables are those that every command gets. Tools such as direnv put a project's
// secrets in variables of any name, so only a list of what may pass is safe.
func basicVariables() []string {
	return []string{"HOME", "LANG", "LC_*", "LOGNAME", "PATH", "SHELL", "TMPDIR", "TMPPREFIX", "TZ", "USER"}
}

func (a Access) variableNames() []string {
	names := basicVariables()
	for _, variable := range a.Variables {
		name, _, _ := strings.Cut(variable, "=")
		names = append(names, name)
	}
	return names
}

// resolved gives a with the paths that the sandbox must be told.
func (a Access) resolved() Access {
	a.Dir = realPath(a.Dir)
	if a.Temp != "" {
		a.Temp = realPath(a.Temp)
	}
	a.Writable = realPaths(a.Writable)
	a.Protected = realPaths(a.Protected)
	a.Writes = a.Writes && !withinAny(a.Protected, a.Dir)
	a.Hidden = realPaths(a.Hidden)
	// The sandbox shows a path only as it was spelled, and programs use either spelling.
	a.Readable = slices.Concat(a.Readable, realPaths(a.Readable))
	return a
}

// environment is that of Codex itself. It drops what points to the real project: a git
// hook sets GIT_DIR, with which Codex would read that repository from outside the sandbox.
func (a Access) environment() []string {
	if a.Everything {
		return environment()
	}
	variables := slices.DeleteFunc(environment(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "PWD" || name == "OLDPWD" || strings.HasPrefix(name, "GIT_")
	})
	variables = append(variables, a.Variables...)
	variables = append(variables, "PWD="+a.Dir)
	if a.Temp != "" {
		variables = append(variables, "TMPDIR="+a.Temp)
	}
	return variables
}

// environment keeps the search keys from Codex and its commands.
func environment() []string {
	searchKeys := []string{"BRAVE_SEARCH_API_KEY", "EXA_API_KEY", "TAVILY_API_KEY", "KAGI_API_KEY"}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(searchKeys, name)
	})
}

// writableFolders are those that the sandbox mounts for writing, but for Temp.
func (a Access) writableFolders() []string {
	if !a.Writes {
		return a.Writable
	}
	return slices.Concat([]string{a.Dir}, a.Writable, a.pinnedFolders())
}

// pinnedFolders lead from Dir to a hidden or protected path. The rules go by path, so
// after `mv api api2` the next command could read api2/.env. A folder that is granted by
// its own name becomes a mount, which cannot be renamed.
func (a Access) pinnedFolders() []string {
	// Each takes several mounts, of which the sandbox has only so many. Hiding comes first.
	const plenty = 100
	guarded := a.inside(slices.Concat(a.Hidden, a.Protected))
	folders := a.foldersAbove(guarded)
	if len(folders) > plenty {
		folders = a.foldersAbove(a.Hidden)
	}
	return slices.DeleteFunc(folders, func(dir string) bool {
		// To grant one of these would make it writable.
		names := strings.Split(strings.TrimPrefix(dir, a.Dir), "/")
		isMetadata := slices.ContainsFunc(metadataFolders(), func(name string) bool { return slices.Contains(names, name) })
		return isMetadata || withinAny(guarded, dir)
	})
}

// metadataFolders are those that Codex keeps read-only in each writable folder.
func metadataFolders() []string { return []string{".codex", ".agents", ".aws", ".git"} }

// inside picks the paths that lie in Dir. A hidden folder may also hold Dir, as the home folder does.
func (a Access) inside(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == a.Dir || !within(a.Dir, path) })
}

func (a Access) foldersAbove(paths []string) []string {
	folders := map[string]bool{}
	for _, path := range paths {
		for dir := filepath.Dir(path); dir != a.Dir && within(a.Dir, dir) && exists(path); dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// realPath resolves a path as far as it exists.
func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

func realPaths(paths []string) []string {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		resolved[i] = realPath(path)
	}
	return resolved
}

func within(folder, path string) bool {
	return path == folder || strings.HasPrefix(path, folder+"/")
}

func withinAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(folder, path) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

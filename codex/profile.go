package codex

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// profileName is what an administrator puts in allowed_permission_profiles, so it must not change.
const profileName = "pairhelm_confined"

// profile is a Codex permission profile in the making. Codex takes any path with a
// wildcard for a pattern, which can only deny. So paths in the working folder are named
// from there, and the folder's own path may hold any character.
type profile struct {
	access   Access
	inside   table // Paths from the working folder.
	absolute table
	roots    table // More folders to which the rules in inside apply.
}

// profile turns an access that has been resolved into Codex's terms.
func (a Access) profile() table {
	p := profile{access: a, inside: table{".": "read"}, absolute: table{}, roots: table{}}
	readable := p.grantReading(slices.Concat(a.Readable, developerTools(runtime.GOOS)))
	for _, folder := range a.writableFolders() {
		p.add(folder, "write")
	}
	hidden := a.inside(a.Hidden)
	for _, path := range a.inside(a.Protected) {
		if a.Writes && exists(path) && !withinAny(hidden, path) && !p.add(path, "read") {
			p.deny(path)
		}
	}
	// Codex's helper programs are linked from its home's tmp.
	granted := slices.Concat(readable, a.Writable, []string{a.Dir, realPath(filepath.Join(Home(), "tmp"))})
	if a.Temp != "" {
		// The folder comes from TMPDIR, so its path may hold any character.
		p.absolute[":tmpdir"] = "write"
		granted = append(granted, a.Temp)
	}
	for _, path := range denials(a.Hidden, systemFolders(runtime.GOOS), granted) {
		p.deny(path)
	}
	p.absolute["glob_scan_max_depth"] = 32
	p.absolute[":minimal"] = "read"
	p.absolute[":workspace_roots"] = p.inside
	whole := table{"filesystem": p.absolute}
	if len(p.roots) > 0 {
		whole["workspace_roots"] = p.roots
	}
	return whole
}

// add makes a rule for exactly one path, and reports whether Codex has a way to say it.
func (p profile) add(path, right string) bool {
	rules := p.absolute
	if within(p.access.Dir, path) {
		rules = p.inside
		path, _ = filepath.Rel(p.access.Dir, path)
	}
	if hasWildcard(path) {
		return false
	}
	rules[path] = right
	return true
}

// grantReading gives the paths that can then be read.
func (p profile) grantReading(paths []string) []string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	paths = slices.DeleteFunc(paths, func(path string) bool { return !exists(path) })
	// The sandbox fails on a grant that passes through a link in another one.
	mounted := slices.Concat([]string{p.access.Dir}, p.access.Writable, minimalFolders(runtime.GOOS))
	for _, path := range paths {
		if withinAny(mounted, path) {
			continue
		}
		mounted = append(mounted, path)
		// As a workspace root the path gets the working folder's rights, so those must not be more.
		if !p.add(path, "read") && !p.access.Writes {
			p.roots[path] = true
		}
	}
	return paths
}

func (p profile) deny(path string) {
	info, err := os.Lstat(path)
	if err != nil {
		// The sandbox would create it.
		return
	}
	plain := p.add(path, "deny")
	// On macOS ":minimal" opens /tmp, and in some releases of Codex only a pattern overrules
	// that. On Linux a pattern costs a mount for each file that it matches.
	if plain && runtime.GOOS != "darwin" {
		return
	}
	rules, pattern := p.absolute, asPattern(path)
	if within(p.access.Dir, path) {
		relative, _ := filepath.Rel(p.access.Dir, path)
		rules, pattern = p.inside, asPattern(relative)
		if p.access.Writes && hasWildcard(filepath.Dir(relative)) {
			// Its folder cannot be pinned, so the name is denied wherever it goes.
			pattern = "**/" + filepath.Base(pattern)
		}
	}
	if info.IsDir() {
		pattern += "/**"
	}
	rules[pattern] = "deny"
}

// denials lists what must be denied so that the hidden paths cannot be read, but for what
// is granted inside them. A path that nothing opens needs no denial.
func denials(hidden, system, granted []string) []string {
	var denied []string
	for _, path := range slices.Sorted(slices.Values(hidden)) {
		if withinAny(denied, path) || !exists(path) {
			continue
		}
		switch {
		case withinAny(granted, path):
			denied = append(denied, denialsAround(path, granted)...)
		case withinAny(system, path):
			// A pattern costs a mount for each file that it matches, and a plain folder costs one.
			for hasWildcard(path) {
				path = filepath.Dir(path)
			}
			denied = append(denied, denialsAround(path, granted)...)
		}
	}
	return denied
}

// denialsAround covers all of path but what is granted. A denial beats any grant inside it,
// so a folder that leads to one is denied entry by entry.
func denialsAround(path string, granted []string) (denied []string) {
	if slices.Contains(granted, path) {
		return nil
	}
	if !slices.ContainsFunc(granted, func(kept string) bool { return within(path, kept) }) {
		return []string{path}
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if entry.Type()&os.ModeSymlink == 0 {
			denied = append(denied, denialsAround(filepath.Join(path, entry.Name()), granted)...)
		}
	}
	return denied
}

const wildcards = `*?[]{}\`

func hasWildcard(path string) bool { return strings.ContainsAny(path, wildcards) }

// CanName reports whether Codex's sandbox can grant a folder that is not the working one.
func CanName(folder string) bool { return !hasWildcard(folder) }

// asPattern gives a pattern that matches path. Codex has no way to escape a wildcard, but ? matches it.
func asPattern(path string) string {
	for _, wildcard := range wildcards {
		path = strings.ReplaceAll(path, string(wildcard), "?")
	}
	return path
}

// minimalFolders are wholly granted by ":minimal".
func minimalFolders(goos string) []string {
	if goos == "darwin" {
		return nil
	}
	return []string{"/bin", "/etc", "/lib", "/lib64", "/sbin", "/usr"}
}

// systemFolders hold whatever ":minimal" and developerTools grant.
func systemFolders(goos string) []string {
	folders := []string{"/bin", "/etc", "/lib", "/lib64", "/nix", "/opt", "/run/current-system", "/sbin", "/usr"}
	if goos == "darwin" {
		folders = append(folders, "/Applications", "/Library", "/System", "/private/etc", "/private/tmp", "/private/var/db", "/private/var/tmp")
	}
	return folders
}

// developerTools are the programs that ":minimal" lacks on macOS: Apple's command line
// tools, Nix, Homebrew and MacPorts. Their etc and var hold settings and data, and stay out.
func developerTools(goos string) []string {
	if goos != "darwin" {
		return nil
	}
	// Betas and version managers give Xcode other names.
	folders, _ := filepath.Glob("/Applications/Xcode*.app")
	folders = append(folders, "/Library/Developer/CommandLineTools", "/private/var/select", "/nix/store")
	for _, prefix := range []string{"/opt/homebrew", "/usr/local", "/opt/local"} {
		for _, name := range []string{"bin", "sbin", "lib", "libexec", "opt", "share", "Cellar", "Frameworks"} {
			folders = append(folders, filepath.Join(prefix, name))
		}
	}
	return folders
}

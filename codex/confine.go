package codex

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const profileName = "pairhelm_confined"

// Confinement is the sandbox of a run that may read only its own folder and the system's
// programs. The zero value grants no more than that.
type Confinement struct {
	// DenyGlobs and DenyPaths may not be read inside the folder. They are relative to it.
	DenyGlobs, DenyPaths []string
	// Scratch is the only folder that can be written, and the TMPDIR of commands. It must exist.
	Scratch string
	// Readable are more folders that may be read, absolute or relative to the run's folder.
	Readable []string
	// Hidden are folders that may not be read even if they lie among the system's programs,
	// as a project under /usr/src does.
	Hidden []string

	installation []string // Set by WithInstallation.
}

// resolved gives c with real, absolute paths, which is how the sandbox sees them.
func (c Confinement) resolved(dir string) Confinement {
	resolve := func(paths []string) (resolved []string) {
		for _, path := range paths {
			resolved = append(resolved, realPath(dir, path))
		}
		return resolved
	}
	c.Readable = resolve(c.Readable)
	c.Hidden = resolve(c.Hidden)
	if c.Scratch != "" {
		c.Scratch = realPath(dir, c.Scratch)
	}
	return c
}

// realPath resolves a path, which may be relative to dir, as far as it exists.
func realPath(dir, path string) string {
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(dir, path))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

// settings are the Codex settings that confine a run in dir. Installation is Codex's own files.
func (c Confinement) settings(installation []string, dir string) []string {
	c = c.resolved(dir)
	settings := []string{
		"default_permissions=" + toml(profileName),
		fmt.Sprintf("permissions.%s=%s", profileName, c.profile(installation, realPath("", dir))),
		// Tools such as direnv put the project's secrets in variables of any name.
		`shell_environment_policy.inherit="core"`,
		"features.shell_snapshot=false",
	}
	if c.Scratch != "" {
		settings = append(settings,
			"shell_environment_policy.set.TMPDIR="+toml(c.Scratch),
			// This is where zsh keeps its here-documents.
			"shell_environment_policy.set.TMPPREFIX="+toml(filepath.Join(c.Scratch, "zsh")))
	}
	return settings
}

// profile is the permission profile, as a TOML table.
func (c Confinement) profile(installation []string, dir string) string {
	readable := slices.Concat(installation, c.Readable, developerTools(runtime.GOOS))
	files := table{
		"glob_scan_max_depth": "32",
		":minimal":            toml("read"),
		":workspace_roots":    c.rulesInside(dir).String(),
	}
	roots := table{}
	for _, path := range readable {
		// Codex would take such a path for a pattern, except as a workspace root.
		if hasWildcard(path) {
			roots[path] = "true"
		} else {
			files[path] = toml("read")
		}
	}
	// Codex's helper programs are linked from its home's tmp.
	needed := append(readable, dir, realPath(home(), "tmp"))
	if c.Scratch != "" {
		// The folder comes from TMPDIR, so its path may hold any character.
		files[":tmpdir"] = toml("write")
		needed = append(needed, c.Scratch)
	}
	for _, folder := range c.Hidden {
		denials := denialsToHide(folder, systemFolders(runtime.GOOS), needed)
		for _, path := range withPatterns(runtime.GOOS, denials) {
			files[path] = toml("deny")
		}
	}
	profile := table{"filesystem": files.String()}
	if len(roots) > 0 {
		profile["workspace_roots"] = roots.String()
	}
	return profile.String()
}

// rulesInside grant the run's folder, less the denials.
func (c Confinement) rulesInside(dir string) table {
	rules := table{".": toml("read")}
	for _, glob := range c.DenyGlobs {
		rules[glob] = toml("deny")
	}
	for _, path := range c.DenyPaths {
		// The sandbox cannot cover a link, and would create a path that is not there.
		if info, err := os.Lstat(filepath.Join(dir, path)); err == nil && info.Mode()&os.ModeSymlink == 0 {
			rules[asPattern(path)] = toml("deny")
		}
	}
	return rules
}

// denialsToHide lists what must be denied so that folder cannot be read, but for the
// needed paths. Outside the system's folders that is nothing, since nothing grants it.
func denialsToHide(folder string, system, needed []string) []string {
	if !exists(folder) || !slices.ContainsFunc(system, func(top string) bool { return within(top, folder) }) {
		return nil
	}
	// A pattern costs a mount for each file that it matches, and a plain folder costs one.
	for hasWildcard(folder) {
		folder = filepath.Dir(folder)
	}
	return denialsAround(folder, needed)
}

// denialsAround covers all of path but what is needed. A denial beats any grant inside it,
// so a folder that leads to something needed is denied entry by entry.
func denialsAround(path string, needed []string) (denials []string) {
	switch {
	case slices.Contains(needed, path):
		return nil
	case slices.ContainsFunc(needed, func(kept string) bool { return within(path, kept) }):
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink == 0 {
				denials = append(denials, denialsAround(filepath.Join(path, entry.Name()), needed)...)
			}
		}
		return denials
	case hasWildcard(path):
		return []string{asPattern(path), asPattern(path) + "/**"}
	}
	return []string{path}
}

// withPatterns denies each folder's contents by a pattern too, on macOS. There ":minimal"
// opens /tmp, and in some releases of Codex only a pattern overrules that.
func withPatterns(goos string, denials []string) []string {
	if goos != "darwin" {
		return denials
	}
	var patterns []string
	for _, path := range denials {
		if !hasWildcard(path) {
			patterns = append(patterns, path+"/**")
		}
	}
	return slices.Concat(denials, patterns)
}

func within(folder, path string) bool {
	return path == folder || strings.HasPrefix(path, folder+"/")
}

const wildcards = `*?[]{}\`

func hasWildcard(path string) bool { return strings.ContainsAny(path, wildcards) }

// asPattern gives a pattern that matches path. Codex has no way to escape a wildcard, but ? matches it.
func asPattern(path string) string {
	for _, wildcard := range wildcards {
		path = strings.ReplaceAll(path, string(wildcard), "?")
	}
	return path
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
	return slices.DeleteFunc(folders, func(folder string) bool { return !exists(folder) })
}

// environment is that of a Codex confined to dir. It drops what points to the real project:
// a git hook sets GIT_DIR, with which Codex would read that repository from outside the sandbox.
func (c Confinement) environment(dir string) []string {
	variables := slices.DeleteFunc(environment(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "PWD" || name == "OLDPWD" || strings.HasPrefix(name, "GIT_")
	})
	variables = append(variables, "PWD="+realPath("", dir))
	if c.Scratch != "" {
		variables = append(variables, "TMPDIR="+realPath(dir, c.Scratch))
	}
	return variables
}

// WithInstallation gives a confinement that knows where Codex is installed. Otherwise each
// use of it finds that out anew, which may take a run of Codex.
func (r Runner) WithInstallation(ctx context.Context, c Confinement) (Confinement, error) {
	program, err := r.Locate()
	if err == nil {
		c.installation = r.installation(ctx, program, c)
	}
	return c, err
}

// installation is what the sandbox must read in order to start Codex's helper.
func (r Runner) installation(ctx context.Context, program string, c Confinement) []string {
	if c.installation != nil {
		return c.installation
	}
	program = realPath("", program)
	if packages := packagesOf(program); packages != nil {
		return packages
	}
	if runtime.GOOS != "linux" {
		return []string{program}
	}
	// A wrapper or a version manager's shim hides the program, which is the first process
	// in its own sandbox on Linux.
	out, _ := r.query(ctx, "/", "sandbox", "-c", `sandbox_mode="read-only"`, "--", "readlink", "/proc/1/exe")
	if native := strings.TrimSpace(string(out)); filepath.IsAbs(native) && strings.HasPrefix(filepath.Base(native), "codex") {
		program = native
	}
	if packages := packagesOf(program); packages != nil {
		return packages
	}
	return []string{program}
}

// packagesOf gives the folders that Codex was installed as, or nil for a lone program.
func packagesOf(program string) (folders []string) {
	// npm's launcher and the native program are separate packages in one scope. The scope's
	// other packages may be a project's own dependencies.
	if before, _, found := strings.Cut(program, "/node_modules/@openai/"); found {
		scope := before + "/node_modules/@openai"
		entries, _ := os.ReadDir(scope)
		for _, entry := range entries {
			name := entry.Name()
			if name == "codex" || strings.HasPrefix(name, "codex-"+runtime.GOOS) {
				folders = append(folders, realPath(scope, name))
			}
		}
		return folders
	}
	if bundle := filepath.Dir(filepath.Dir(program)); exists(filepath.Join(bundle, "codex-package.json")) {
		return []string{bundle}
	}
	return nil
}

// table is an inline TOML table. Its values are TOML already.
type table map[string]string

func (t table) String() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(t)) {
		pairs = append(pairs, toml(key)+"="+t[key])
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

package codex

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const profileName = "pairhelm_confined"

// settings grant reads of the system's programs, Codex itself and dir, less the denials.
func (c Confinement) settings(installation, dir string) []string {
	rules := map[string]string{".": "read"}
	for _, glob := range c.DenyGlobs {
		rules[glob] = "deny"
	}
	// Codex has no way to escape a wildcard, but ? matches it.
	wildcards := strings.NewReplacer("*", "?", "[", "?", "]", "?", "{", "?", "}", "?", `\`, "?")
	for _, path := range c.DenyPaths {
		// The sandbox cannot cover a link, and would create a path that is not there.
		if info, err := os.Lstat(filepath.Join(dir, path)); err == nil && info.Mode()&os.ModeSymlink == 0 {
			rules[wildcards.Replace(path)] = "deny"
		}
	}
	var inside []string
	for _, path := range slices.Sorted(maps.Keys(rules)) {
		inside = append(inside, toml(path)+"="+toml(rules[path]))
	}
	grants := toml(installation) + `="read"`
	for _, folder := range c.Readable {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		grants += "," + toml(folder) + `="read"`
	}
	settings := []string{"default_permissions=" + toml(profileName)}
	if c.Scratch != "" {
		grants += "," + toml(c.Scratch) + `="write"`
		settings = append(settings, "shell_environment_policy.set.TMPDIR="+toml(c.Scratch))
	}
	return append(settings, fmt.Sprintf(`permissions.%s={filesystem={glob_scan_max_depth=32,":minimal"="read",%s,":workspace_roots"={%s}}}`,
		profileName, grants, strings.Join(inside, ",")))
}

// installation is what the sandbox must read in order to start Codex's helper.
func (r Runner) installation(ctx context.Context, program string) string {
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	if folder := packageOf(program); folder != "" {
		return folder
	}
	// A wrapper or a version manager's shim hides the program, which is the first process
	// in its own sandbox on Linux.
	out, _ := r.query(ctx, "/", "sandbox", "-c", `sandbox_mode="read-only"`, "--", "readlink", "/proc/1/exe")
	if native := strings.TrimSpace(string(out)); filepath.IsAbs(native) && strings.HasPrefix(filepath.Base(native), "codex") {
		program = native
	}
	return cmp.Or(packageOf(program), program)
}

func packageOf(program string) string {
	// npm's launcher and the native program are separate packages in one scope.
	if before, _, found := strings.Cut(program, "/node_modules/@openai/"); found {
		return before + "/node_modules/@openai"
	}
	if bundle := filepath.Dir(filepath.Dir(program)); exists(filepath.Join(bundle, "codex-package.json")) {
		return bundle
	}
	return ""
}

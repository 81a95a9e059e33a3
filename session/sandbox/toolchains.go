package sandbox

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"pairhelm/codex/redact"
	"pairhelm/session/config"
)

// toolchains are what builds and tests need of the machine, besides the system's programs.
// The folder above a toolchain is never granted: ~/.cargo and ~/.local hold credentials.
type toolchains struct {
	readable, writable, hidden []string
	variables                  []string

	root string
	seen map[string]bool // The folders of programs that have been granted.
}

// manager is a program that keeps toolchains or packages in a folder of its own.
type manager struct {
	variable string // Names that folder, if it is set.
	folders  string // Where it is otherwise, under the home folder.
	parts    string // What builds need of it.
}

func managers() []manager {
	return []manager{
		{variable: "RUSTUP_HOME", folders: ".rustup", parts: ". toolchains"},
		{variable: "CARGO_HOME", folders: ".cargo", parts: "bin registry git config.toml config"},
		{variable: "PYENV_ROOT", folders: ".pyenv", parts: "bin libexec shims versions version plugins pyenv.d src/realpath.dylib"},
		{variable: "RBENV_ROOT", folders: ".rbenv", parts: "bin libexec shims versions version plugins rbenv.d"},
		{variable: "NODENV_ROOT", folders: ".nodenv", parts: "bin libexec shims versions version plugins nodenv.d"},
		{variable: "GOENV_ROOT", folders: ".goenv", parts: "bin libexec shims versions version plugins goenv.d"},
		{variable: "ASDF_DATA_DIR", folders: ".asdf", parts: "bin lib shims installs plugins"},
		{variable: "MISE_DATA_DIR", folders: ".local/share/mise", parts: "shims installs plugins"},
		{variable: "VOLTA_HOME", folders: ".volta", parts: "bin tools layout.v3 layout.v4"},
		{variable: "NVM_DIR", folders: ".nvm", parts: "versions"},
		{variable: "PNPM_HOME", folders: ".local/share/pnpm Library/pnpm", parts: "store global"},
		{variable: "COREPACK_HOME", folders: ".cache/node/corepack", parts: "."},
		{variable: "YARN_GLOBAL_FOLDER", folders: ".yarn/berry", parts: "cache"},
		{variable: "BUN_INSTALL", folders: ".bun", parts: "install/cache install/global/node_modules"},
		{variable: "DENO_DIR", folders: ".cache/deno Library/Caches/deno", parts: "remote npm"},
		{variable: "PLAYWRIGHT_BROWSERS_PATH", folders: ".cache/ms-playwright Library/Caches/ms-playwright", parts: "."},
		{variable: "UV_PYTHON_INSTALL_DIR", folders: ".local/share/uv/python", parts: "."},
		{variable: "POETRY_VIRTUALENVS_PATH", folders: ".cache/pypoetry/virtualenvs Library/Caches/pypoetry/virtualenvs", parts: "."},
		{variable: "PYTHONUSERBASE", folders: ".local", parts: "lib"},
		{folders: "Library/Python", parts: "."},
		{variable: "GEM_HOME", folders: ".gem/ruby .local/share/gem/ruby", parts: "."},
		{variable: "SDKMAN_DIR", folders: ".sdkman", parts: "candidates"},
		{variable: "GRADLE_USER_HOME", folders: ".gradle", parts: "caches/modules-2 wrapper jdks"},
		{variable: "MAVEN_USER_HOME", folders: ".m2", parts: "repository wrapper"},
		{variable: "NUGET_PACKAGES", folders: ".nuget/packages", parts: "."},
		{variable: "PUB_CACHE", folders: ".pub-cache", parts: "hosted git"},
		{variable: "JAVA_HOME", parts: "."},
		{variable: "DOTNET_ROOT", parts: "."},
		// Version managers take their defaults from these.
		{folders: ".", parts: ".tool-versions .config/mise/config.toml"},
	}
}

// findToolchains takes nothing on the project's word but where its dependencies and their
// Python are. A repository, or an earlier task, could point anywhere.
func findToolchains(ctx context.Context, project *survey) *toolchains {
	t := &toolchains{root: project.root, seen: map[string]bool{}}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		t.addPrograms(filepath.Clean(dir))
	}
	t.grant(project.linked...)
	for _, dir := range project.environments {
		t.addPython(dir)
	}
	for _, m := range managers() {
		t.addManager(m)
	}
	t.addGo(ctx)
	if target := os.Getenv("CARGO_TARGET_DIR"); t.mayGrant(target) {
		t.writable = append(t.writable, target)
	}
	t.grant("/nix/store", "/home/linuxbrew/.linuxbrew/Cellar", "/home/linuxbrew/.linuxbrew/opt")
	return t
}

// grant makes paths readable, but never the home folder or one that holds it or the project.
func (t *toolchains) grant(paths ...string) {
	for _, path := range paths {
		if t.mayGrant(path) {
			t.readable = append(t.readable, path)
		}
	}
}

func (t *toolchains) mayGrant(path string) bool {
	if !filepath.IsAbs(path) || within(t.root, path) || !exists(path) {
		return false
	}
	target := config.RealPath(path)
	return !within(target, home()) && !within(target, t.root)
}

// addPrograms grants a folder of programs, the libraries beside it, and what its links lead to.
func (t *toolchains) addPrograms(dir string) {
	if t.seen[dir] || !t.mayGrant(dir) || slices.Contains([]string{"/bin", "/sbin", "/usr/bin", "/usr/sbin"}, dir) {
		return
	}
	t.seen[dir] = true
	// Any other folder of the user's may be on the PATH for one script, and hold much else.
	whole := slices.Contains([]string{"bin", "sbin", ".bin", "shims"}, filepath.Base(dir)) || !within(home(), config.RealPath(dir))
	if whole {
		t.grant(dir)
	}
	if prefix := filepath.Dir(dir); filepath.Base(dir) == "bin" {
		t.addLibraries(prefix)
		t.addPython(prefix)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		isLink := entry.Type()&os.ModeSymlink != 0
		switch {
		case redact.IsCredentialFile(entry.Name()):
			if !isLink {
				t.hidden = append(t.hidden, path)
			}
			continue
		case !whole && isProgram(path):
			t.grant(path)
		}
		if isLink {
			t.followLink(path)
		}
	}
}

func (t *toolchains) addLibraries(prefix string) {
	// ~/lib and another project's lib are the user's own work, not a toolchain's.
	if prefix == home() || exists(filepath.Join(prefix, ".git")) && !exists(filepath.Join(prefix, "libexec")) {
		return
	}
	if exists(filepath.Join(prefix, "pkg", "tool")) && exists(filepath.Join(prefix, "src", "runtime")) {
		// Go looks for its own folder above its program, also where the PATH leads there by a link.
		t.grant(prefix)
	}
	for _, name := range []string{"lib", "lib64", "libexec", "include", "pyvenv.cfg", "ssl/cacert.pem"} {
		t.grant(filepath.Join(prefix, name))
	}
	// ~/.local/share has every program's data, keyrings included.
	if share := filepath.Join(prefix, "share"); filepath.Base(prefix) != ".local" && share != filepath.Clean(os.Getenv("XDG_DATA_HOME")) {
		t.grant(share)
	}
}

// followLink grants the installation of the program that a link leads to, hop by hop, since
// the sandbox must have each of them.
func (t *toolchains) followLink(link string) {
	if !isProgram(link) || redact.IsCredentialFile(config.RealPath(link)) {
		return
	}
	for {
		target, err := os.Readlink(link)
		if err != nil {
			return
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(config.RealPath(filepath.Dir(link)), target)
		}
		before, _, inPackage := strings.Cut(target, "/node_modules/")
		switch {
		case inPackage:
			t.grant(before + "/node_modules")
		case filepath.Base(filepath.Dir(target)) == "bin":
			t.addPrograms(filepath.Dir(target))
		default:
			t.grant(target)
		}
		link = target
	}
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// addPython grants the Python of a virtual environment, if dir is one.
func (t *toolchains) addPython(dir string) {
	settings, _ := os.ReadFile(filepath.Join(dir, "pyvenv.cfg"))
	if settings == nil {
		return
	}
	python := filepath.Join(dir, "bin", "python")
	if strings.HasPrefix(filepath.Base(config.RealPath(python)), "py") {
		t.followLink(python)
	}
	// An environment made with --copies has no link.
	base := regexp.MustCompile(`(?m)^home\s*=\s*(/.*/bin)\s*$`).FindSubmatch(settings)
	if base != nil && isProgram(filepath.Join(string(base[1]), "python3")) {
		t.addPrograms(string(base[1]))
	}
}

func (t *toolchains) addManager(m manager) {
	var folders []string
	for folder := range strings.FieldsSeq(m.folders) {
		folders = append(folders, filepath.Join("/", os.Getenv("HOME"), folder))
	}
	if folder := os.Getenv(m.variable); folder != "" {
		folders = []string{folder}
		t.variables = append(t.variables, m.variable+"="+folder)
	}
	for _, folder := range folders {
		for part := range strings.FieldsSeq(m.parts) {
			if path := filepath.Join(folder, part); !holdsSecret(path) {
				t.grant(path)
			}
			if slices.Contains([]string{"toolchains", "versions"}, part) {
				// A version may be a link to one that was built or installed elsewhere.
				versions, _ := filepath.Glob(filepath.Join(folder, part, "*"))
				t.grant(versions...)
			}
		}
	}
}

// holdsSecret reports a settings file with a token in it, as Cargo's may have, or with
// variables, as mise's may.
func holdsSecret(path string) bool {
	text, _ := os.ReadFile(path)
	return redact.Text(string(text)) != string(text) || regexp.MustCompile(`(?m)^\s*(\[env\]|token\s*=)`).Match(text)
}

// addGo asks Go itself, whose settings file stays hidden: a proxy's password may be in it.
func (t *toolchains) addGo(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	names := []string{"GOROOT", "GOMODCACHE", "GOCACHE", "GOPATH", "GOFLAGS", "GOPROXY", "GOPRIVATE", "GONOSUMDB", "GOSUMDB"}
	cmd := exec.CommandContext(ctx, "go", append([]string{"env", "-json"}, names...)...)
	// In the project, go.mod could have it fetch and run another Go.
	cmd.Dir = "/"
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=local")
	out, _ := cmd.Output()
	// A version manager's Go may answer only in a project.
	caches, _ := os.UserCacheDir()
	env := map[string]string{"GOMODCACHE": filepath.Join(home(), "go", "pkg", "mod"), "GOCACHE": filepath.Join(caches, "go-build")}
	if json.Unmarshal(out, &env) != nil && cmd.Err != nil {
		return
	}
	// Go checks a downloaded toolchain against the checksums that it keeps beside the modules.
	t.grant(env["GOROOT"], env["GOMODCACHE"], filepath.Join(filepath.Dir(env["GOMODCACHE"]), "sumdb"))
	// With a new cache for each task, the standard library would be compiled every time.
	if cache := env["GOCACHE"]; filepath.IsAbs(cache) && !within(t.root, cache) && os.MkdirAll(cache, 0o777) == nil && t.mayGrant(cache) {
		t.writable = append(t.writable, cache)
	}
	for _, name := range names[1:] {
		if env[name] != "" && !hasSecret(name, env[name]) {
			t.variables = append(t.variables, name+"="+env[name])
		}
	}
}

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	ct "pairhelm/codex/codextest"
)

const (
	nextTag = "v1.99.1"
	// nextDescription is what the next version changes in both the extension and the program.
	nextDescription = "Say where the next version is"
	gitSource       = "git:example.com/someone/pairhelm"
)

// commitNextVersion changes a clone so that its extension and program fit no earlier ones.
func commitNextVersion(t *testing.T, clone string) {
	t.Helper()
	path := filepath.Join(clone, "cmd/internal/pi/commands.go")
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	next := strings.Replace(string(source), "Say where the pairhelm program is", nextDescription, 1)
	if err := os.WriteFile(path, []byte(next), 0o600); err != nil {
		t.Fatal(err)
	}
	succeeds(t, clone, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", "commit", "--quiet", "-am", "Next")
	succeeds(t, clone, "git", "-c", "tag.gpgSign=false", "tag", nextTag)
}

// buildFirstRelease gives the program that users have installed from. It moves the clone there.
func buildFirstRelease(t *testing.T, clone string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "pairhelm")
	succeeds(t, clone, "git", "checkout", "--quiet", "d200e0f")
	succeeds(t, clone, "env", "CGO_ENABLED=0", "go", "build", "-trimpath", "-o", binary, "./cmd/pairhelm")
	return binary
}

// pi runs one of Pi's package commands, which do nothing when Pi is offline.
func (d *desk) pi(args ...string) string {
	d.t.Helper()
	return succeeds(d.t, d.Root, append([]string{"env", "-u", "PI_OFFLINE", "PI_SKIP_VERSION_CHECK=1", "pi"}, args...)...)
}

// withoutGo puts a go that fails first on the PATH.
func (d *desk) withoutGo() {
	dir := d.t.TempDir()
	d.check(os.WriteFile(filepath.Join(dir, "go"), []byte("#!/bin/sh\nexit 127\n"), 0o700))
	d.t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

// notices are what Pi has shown the user so far.
func (p *rpc) notices() (texts []string) {
	for line := range strings.Lines(p.output()) {
		var request struct{ Method, Message string }
		if json.Unmarshal([]byte(line), &request) == nil && request.Method == "notify" {
			texts = append(texts, request.Message)
		}
	}
	return texts
}

// worksInPi starts Pi, has its model fetch a page through our program, and gives the notices.
func (d *desk) worksInPi(args ...string) (notices []string) {
	d.t.Helper()
	url, visits := site(d.t, "<p>Keep money in integers.</p>")
	d.model.Will(uses("web_fetch", ct.Object{"url": url}), says("Read it."))
	pi := d.rpc(args...).prompt("read the page")
	defer pi.quit()
	contains(d.t, d.model.Last(), "Keep money in integers.", "SKILL.md")
	if visits.Load() != 1 {
		d.t.Errorf("the page was fetched %d times", visits.Load())
	}
	return pi.notices()
}

// isOffInPi starts Pi, which must work without us, and gives its one notice.
func (d *desk) isOffInPi() string {
	d.t.Helper()
	pi := d.rpc().prompt("hello")
	defer pi.quit()
	pi.request(ct.Object{"type": "new_session"})
	d.declares("read", "-web_fetch")
	return d.theOnly(pi.notices())
}

func (d *desk) theOnly(notices []string) string {
	d.t.Helper()
	if len(notices) != 1 {
		d.t.Fatalf("the notices are %q, want one", notices)
	}
	return notices[0]
}

func (d *desk) wantNone(notices []string) {
	d.t.Helper()
	if len(notices) > 0 {
		d.t.Errorf("the notices are %q, want none", notices)
	}
}

// toldProgram is the path in the notice that a user gets once.
func (d *desk) toldProgram(notices []string) string {
	d.t.Helper()
	path, _, _ := strings.Cut(strings.TrimPrefix(d.theOnly(notices), "pairhelm's program is "), "\n")
	return path
}

// paste runs the command that follows some words in a notice.
func (d *desk) paste(notice, after string) {
	d.t.Helper()
	found := regexp.MustCompile(regexp.QuoteMeta(after) + "[^`]*`([^`]+)`").FindStringSubmatch(notice)
	if found == nil {
		d.t.Fatalf("no command follows %q in: %s", after, notice)
	}
	succeeds(d.t, d.Root, "sh", "-c", found[1])
}

// piCheck is what a program's doctor says of Pi.
func (d *desk) piCheck(binary string) string {
	cmd := exec.CommandContext(d.t.Context(), binary, "doctor")
	cmd.Dir = d.Root
	cmd.Env = append(os.Environ(), "PAIRHELM_CODEX=none")
	out, _ := cmd.Output()
	return strings.Join(regexp.MustCompile(`(?m)^\w+ +pi .*(\n +→.*)?`).FindAllString(string(out), -1), "\n")
}

// hasNextVersion checks that the extension and the program moved together.
func (d *desk) hasNextVersion(binary string) {
	d.t.Helper()
	d.wantNone(d.worksInPi())
	pi := d.rpc()
	defer pi.quit()
	contains(d.t, pi.request(ct.Object{"type": "get_commands"}), nextDescription)
	contains(d.t, pi.command("/pairhelm"), binary)
	contains(d.t, succeeds(d.t, "/", binary, "--version"), nextTag)
	contains(d.t, d.piCheck(binary), "ok ")
	contains(d.t, d.piCheck(program), "FAIL", "not from this build", "pi update --extensions")
}

func (d *desk) uninstalls(binary string) {
	d.t.Helper()
	contains(d.t, succeeds(d.t, d.Root, binary, "uninstall", "pi"), "Removed the package")
	contains(d.t, d.pi("list"), "No packages")
	if _, err := os.Stat(binary); err == nil {
		d.t.Errorf("%s is left", binary)
	}
}

func TestNpmPackage(t *testing.T) {
	clone := taggedClone(t)
	first := releaseForNpm(t, clone, releaseTag)
	commitNextVersion(t, clone)
	next := releaseForNpm(t, clone, nextTag)
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	t.Setenv("npm_config_ignore_scripts", "true")
	for name, test := range map[string]func(*testing.T, *desk, *npmRegistry){
		"installs, updates and uninstalls": func(t *testing.T, d *desk, registry *npmRegistry) {
			registry.publish(first.main, first.program)
			d.pi("install", "npm:pairhelm")
			binary := d.toldProgram(d.worksInPi())
			contains(t, succeeds(t, "/", binary, "--version"), releaseTag)
			contains(t, d.piCheck(binary), "ok ", "from npm:pairhelm, whose program is "+binary)
			hasEveryLicence(t, filepath.Dir(binary), binary)
			hasEveryLicence(t, filepath.Join(d.agent, "npm/node_modules/pairhelm"), binary)

			registry.publish(next.main, next.program)
			d.pi("update", "--extensions")
			registry.Close()
			d.hasNextVersion(binary)
			d.uninstalls(binary)
		},
		"without its program": func(t *testing.T, d *desk, registry *npmRegistry) {
			registry.publish(first.main)
			d.pi("install", "npm:pairhelm")
			notice := d.isOffInPi()
			contains(t, notice, "was not installed", "repeat the `pi install`")
			lacks(t, notice, "npm:pairhelm")
			contains(t, d.piCheck(program), "FAIL", "has no program", "repeat the `pi install`")

			registry.publish(first.program)
			d.pi("install", "npm:pairhelm")
			_, export, _ := strings.Cut(d.theOnly(d.worksInPi()), "put `")
			export, _, _ = strings.Cut(export, "`")
			contains(t, succeeds(t, d.Root, "sh", "-c", "PATH=/none; "+export+"; pairhelm --version"), releaseTag)
		},
		"without its files": func(t *testing.T, d *desk, registry *npmRegistry) {
			registry.publish(first.main, first.program)
			d.pi("install", "npm:pairhelm")
			d.check(os.RemoveAll(filepath.Join(d.agent, "npm")))
			contains(t, d.piCheck(program), "FAIL", "its files are gone", "pi remove npm:pairhelm")
			contains(t, pairhelm(t, d.Root, "uninstall", "pi").stdout, "Removed the package")
			contains(t, d.pi("list"), "No packages")
		},
		"beside a copy": func(t *testing.T, d *desk, registry *npmRegistry) {
			registry.publish(first.main, first.program)
			d.pi("install", "npm:pairhelm")
			contains(t, pairhelm(t, d.Root, "install", "pi").stdout, "more than once", "pi remove npm:pairhelm")
			contains(t, d.piCheck(program), "FAIL", "more than once", "pi remove npm:pairhelm")
			notice := d.theOnly(d.worksInPi())
			contains(t, notice, "installed twice", "To keep the first, run `pi remove npm:pairhelm`")
			d.paste(notice, "To change to the second")
			d.toldProgram(d.worksInPi())
		},
		"for a project, beside the user's copy": func(t *testing.T, d *desk, registry *npmRegistry) {
			registry.publish(first.main, first.program)
			pairhelm(t, d.Root, "install", "pi")
			d.pi("install", "--local", "--approve", "npm:pairhelm")
			contains(t, strings.Join(d.worksInPi("--approve"), "\n"), "installed twice", "pi remove npm:pairhelm --local")
			// Whether a project is trusted is for Pi to say.
			contains(t, pairhelm(t, d.Root, "uninstall", "pi", "--project").stderr, "not trusted", "pi remove npm:pairhelm --local")
			d.settings(ct.Object{"defaultProjectTrust": "always"})
			contains(t, pairhelm(t, d.Root, "uninstall", "pi", "--project").stdout, "Removed the package")
			d.wantNone(d.worksInPi("--approve"))
		},
		"for the user and for a project": func(t *testing.T, d *desk, registry *npmRegistry) {
			registry.publish(first.main, first.program)
			// Pi then loads the user's package before it reads the project's settings.
			d.settings(ct.Object{"defaultProjectTrust": "always"})
			d.pi("install", "npm:pairhelm")
			d.pi("install", "--local", "npm:pairhelm")
			contains(t, d.toldProgram(d.worksInPi()), filepath.Join(d.Root, ".pi"))
		},
		"gives the command": func(t *testing.T, d *desk, registry *npmRegistry) {
			registry.publish(first.main, first.program)
			contains(t, succeeds(t, d.Root, "npx", "--yes", "pairhelm", "--version"), releaseTag)
			prefix := t.TempDir()
			succeeds(t, d.Root, "npm", "install", "--global", "--prefix", prefix, "pairhelm")
			registry.Close()
			command := filepath.Join(prefix, "bin", "pairhelm")
			actsAsTheProgram(t, command)
			// This is how Node.js before 22.15 runs it.
			t.Setenv("NODE_OPTIONS", `--import="data:text/javascript,delete process.execve"`)
			actsAsTheProgram(t, command)
			t.Setenv("NODE_OPTIONS", "")
			succeeds(t, d.Root, command, "install", "pi")
			d.check(os.RemoveAll(prefix))
			d.wantNone(d.worksInPi())
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := bareDesk(t)
			d.withoutGo()
			test(t, d, newNpmRegistry(t))
		})
	}
}

// actsAsTheProgram checks that a launcher passes on input, output, exit codes and signals.
func actsAsTheProgram(t *testing.T, launcher string) {
	t.Helper()
	mistake := exec.CommandContext(t.Context(), launcher, "--no-such-flag")
	if out, _ := mistake.CombinedOutput(); mistake.ProcessState.ExitCode() != 2 || !strings.HasPrefix(string(out), "pairhelm: unknown flag") {
		t.Errorf("a mistake ends with %v:\n%s", mistake.ProcessState, out)
	}
	server := exec.CommandContext(t.Context(), launcher, "pi-bridge")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(in, `{"id":1,"method":"none"}`)
	if _, err := out.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	_ = server.Process.Signal(syscall.SIGTERM)
	_ = server.Wait()
	if server.ProcessState.ExitCode() != 130 {
		t.Errorf("a signal ends it with %v, want the program's own 130", server.ProcessState)
	}
}

// withGitSource makes gitSource lead to a clone.
func (d *desk) withGitSource(clone string) *desk {
	newNpmRegistry(d.t)
	succeeds(d.t, clone, "git", "checkout", "--quiet", "-B", "main")
	d.t.Setenv("GIT_CONFIG_COUNT", "1")
	d.t.Setenv("GIT_CONFIG_KEY_0", "url.file://"+clone+".insteadOf")
	d.t.Setenv("GIT_CONFIG_VALUE_0", "https://"+strings.TrimPrefix(gitSource, "git:"))
	// This is Go's default, which a machine's GOFLAGS may have changed.
	d.t.Setenv("GOFLAGS", "-buildvcs=auto")
	d.t.Setenv("GOPROXY", "off")
	return d
}

func TestGitPackageInstallsUpdatesAndUninstalls(t *testing.T) {
	clone := taggedClone(t)
	d := bareDesk(t).withGitSource(clone)
	d.pi("install", gitSource)
	binary := d.toldProgram(d.worksInPi())
	if got := succeeds(t, "/", binary, "--version"); got != "pairhelm "+releaseTag {
		t.Errorf("the version is %q", got)
	}
	contains(t, d.piCheck(binary), "ok ", "from "+gitSource+", whose program is "+binary)

	commitNextVersion(t, clone)
	// Pi fetches no tags when it updates.
	succeeds(t, filepath.Dir(binary), "git", "fetch", "--quiet", "origin", "tag", nextTag)
	d.pi("update", "--extensions")
	d.check(os.RemoveAll(clone))
	d.hasNextVersion(binary)
	d.uninstalls(binary)
}

func TestACheckoutThatIsNotBuiltSaysHowToBuildIt(t *testing.T) {
	clone := taggedClone(t)
	d := bareDesk(t).withGitSource(clone)
	d.pi("install", clone)
	contains(t, d.piCheck(program), "FAIL", "has no program", "npm run build")
	d.paste(d.isOffInPi(), "not built")
	contains(t, d.toldProgram(d.worksInPi()), "my clone/.build/pairhelm/pairhelm")
	if changed := succeeds(t, clone, "git", "status", "--porcelain"); changed != "" {
		t.Errorf("building changed the checkout:\n%s", changed)
	}

	pairhelm(t, d.Root, "install", "pi")
	d.paste(d.theOnly(d.worksInPi()), "To keep the first")
	d.check(os.RemoveAll(clone))
	d.wantNone(d.worksInPi())
}

func TestInstallUpgradesTheFirstRelease(t *testing.T) {
	released := buildFirstRelease(t, taggedClone(t))
	d := bareDesk(t)
	succeeds(t, d.Root, released, "install", "pi")
	contains(t, d.piCheck(program), "FAIL", "not from this build", "pairhelm install pi")
	pairhelm(t, d.Root, "install", "pi")
	contains(t, d.piCheck(program), "ok ")
	d.wantNone(d.worksInPi())
	pairhelm(t, d.Root, "uninstall", "pi")
	if left, _ := os.ReadDir(filepath.Join(d.agent, "extensions")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestTheSkillsCommandWorksWithAndWithoutAUI(t *testing.T) {
	d := newDesk(t)
	pi := d.rpc()
	contains(t, pi.request(ct.Object{"type": "get_commands"}), `"skill:pairhelm"`)
	contains(t, pi.prompt("/skill:pairhelm find the docs").model.Last(), "# Which tool", `\n\nfind the docs`)
	pi.quit()
	contains(t, succeeds(t, d.Root, "pi", "--print", "/skill:pairhelm read them"), "Done.")
	contains(t, d.model.Last(), "# Which tool", `\n\nread them`)
}

func TestADamagedCopyDoesNotStopPi(t *testing.T) {
	d := newDesk(t)
	d.put("extensions/pairhelm/manifest.json", "{{")
	contains(t, d.isOffInPi(), "is off", "`pairhelm install pi`, then /reload")
}

func TestTheCureForAClashRemovesThePackageThatHasTheName(t *testing.T) {
	d := newDesk(t)
	d.put("../their search/package.json", ct.Object{"name": "theirs", "pi": ct.Object{"extensions": []string{"src/main.ts"}}})
	d.put("../their search/src/main.ts",
		`export default (pi) => pi.registerTool({ name: "web_search", label: "", description: "", parameters: { type: "object" }, execute() {} })`)
	d.pi("install", filepath.Join(d.agent, "../their search"))
	notice := d.theOnly(d.worksInPi())
	contains(t, notice, "their search has web_search")
	d.wantNone(d.worksInPi())
	contains(t, d.piCheck(program), "warn ", "their search, has web_search", "pi remove")
	d.paste(notice, "To remove it")
	lacks(t, d.piCheck(program), "warn ")
	d.wantNone(d.worksInPi())
}

package doctor

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/pairtest"
	"pairhelm/session/selection"
)

// machine is a healthy set-up, for a test to break.
type machine struct {
	*testing.T
	fake *codextest.Fake
	root string
}

func healthy(t *testing.T) machine {
	m := machine{t, codextest.NewFake(t), pairtest.Shop(t).Root}
	t.Setenv("CODEX_API_KEY", "")
	return m
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) write(path, text string) {
	m.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)))
}

// codex makes the fake run a script for the command lines that match a pattern.
func (m machine) codex(pattern, script string) {
	path := filepath.Join(m.TempDir(), "codex")
	m.write(path, fmt.Sprintf("#!/bin/sh\ncase \"$*\" in %s) %s;; esac\nexec '%s' \"$@\"\n", pattern, script, m.fake.Program()))
	m.Setenv("PAIRHELM_CODEX", path)
}

// signedOut gives Codex no login, and a provider of the user's own if there are settings for one.
func (m machine) signedOut(provider codextest.Object) {
	if provider == nil {
		m.fake.SignOut()
		return
	}
	m.fake.Reports(codextest.Object{
		"config":             codextest.Object{"model_provider": "mine", "model_providers": codextest.Object{"mine": provider}},
		"requiresOpenaiAuth": provider["requires_openai_auth"] == true,
	})
}

func (m machine) allow() *pair.Project {
	project := pair.Open(m.root)
	m.must(project.Allow(consent.Terms{Model: "gpt-5.5", Effort: "low"}, finding.User))
	return project
}

func (m machine) finds(checks []Check, want Check) Check {
	m.Helper()
	for _, got := range checks {
		if (got.Status == Fail || got.Status == Warn) && (got.Cure == "" || strings.Contains(got.Cure, "pairhelm doctor")) {
			m.Errorf("%+v has no cure", got)
		}
	}
	for _, got := range checks {
		if got.Name == want.Name && got.Status == want.Status && strings.Contains(got.Detail, want.Detail) && strings.Contains(got.Cure, want.Cure) {
			return got
		}
	}
	m.Fatalf("%+v is not among\n%s", want, strings.ReplaceAll(fmt.Sprint(checks), "} {", "\n"))
	return Check{}
}

func TestAHealthyMachinePassesAndNothingIsSpent(t *testing.T) {
	m := healthy(t)
	provider := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the search provider was asked") }))
	defer provider.Close()
	m.must(errors.Join(config.Set("braveUrl", provider.URL), config.Set(config.BraveKey, "BSA0123456789abcdefghijklm")))
	m.allow()
	checks := Run(t.Context(), m.root)
	for _, check := range checks {
		// On macOS the test's own project is in a shared folder.
		if check.Status != OK && check.Name != "marker" && check.Name != "pdf" && !strings.Contains(check.Cure, "out of /tmp") {
			t.Errorf("%+v", check)
		}
	}
	m.finds(checks, Check{"search", OK, "Brave, with the key BSA********klm", ""})
	if m.fake.Calls() != 0 {
		t.Error("Codex took a turn")
	}
}

func TestEachFaultHasItsCure(t *testing.T) {
	keyed := codextest.Object{"env_key": "MY_KEY"}
	git := func(script string) func(machine) {
		return func(m machine) {
			dir := m.TempDir()
			m.write(dir+"/git", "#!/bin/sh\n"+script)
			m.Setenv("PATH", dir+":"+os.Getenv("PATH"))
		}
	}
	for _, test := range []struct {
		want  Check
		cause func(machine)
	}{
		{Check{"settings", Fail, "line 2", "mend that line"}, func(m machine) { m.write(config.Path(), "{\n,}") }},
		{Check{"search", Skipped, "settings", ""}, func(m machine) { m.write(config.Path(), "{\n,}") }},
		{Check{"settings", Fail, "from SEARXNG_URL", "change or remove"}, func(m machine) { m.Setenv("SEARXNG_URL", "localhost") }},
		{Check{"settings", Fail, "newer", "upgrade"}, func(m machine) { m.write(config.Path(), `{"version":9}`) }},
		{Check{"settings", Warn, "braveKey", "misspelt"}, func(m machine) { m.write(config.Path(), `{"braveKey":"k"}`) }},
		{Check{"git", Fail, "not found", "install git"}, func(m machine) { m.Setenv("PATH", m.TempDir()) }},
		{Check{"pdf", Warn, "not found", "poppler"}, func(m machine) { m.Setenv("PATH", m.TempDir()) }},
		{Check{"git", Fail, "too old", "2.31"}, git("echo git version 2.9.5")},
		{Check{"git", OK, "2.100.1", ""}, git("echo 'git version 2.100.1 (Apple Git-154)'")},
		{Check{"git", Fail, "bad config", "git status"}, func(m machine) { m.write(m.root+"/.git/config", "[") }},
		{Check{"codex", Fail, "not found", "npm install"}, func(m machine) { m.Setenv("PAIRHELM_CODEX", "absent") }},
		{Check{"codex", Fail, "does not answer as Codex", "npm install"}, func(m machine) { m.codex("--version", "echo other 1.0; exit") }},
		{Check{"codex", Fail, "node: not found", "npm install"}, func(m machine) { m.codex("*", "echo 'node: not found' >&2; exit 127") }},
		{Check{"codex", Warn, "0.99.0 is older", "upgrade"}, func(m machine) { m.codex("--version", "echo codex-cli 0.99.0; exit") }},
		{Check{"codex login", Fail, "not signed in", "codex login"}, func(m machine) { m.signedOut(nil) }},
		{Check{"codex login", OK, "CODEX_API_KEY", ""}, func(m machine) { m.signedOut(nil); m.Setenv("CODEX_API_KEY", "k") }},
		{Check{"codex login", OK, "needs no login", ""}, func(m machine) { m.signedOut(codextest.Object{}) }},
		{Check{"codex login", Fail, "not signed in", "codex login"}, func(m machine) { m.signedOut(codextest.Object{"requires_openai_auth": true}) }},
		{Check{"codex login", Fail, "not set", "set MY_KEY"}, func(m machine) { m.signedOut(keyed) }},
		{Check{"codex login", OK, "MY_KEY", ""}, func(m machine) { m.signedOut(keyed); m.Setenv("MY_KEY", "k") }},
		{Check{"codex safety", Fail, "--ignore-rules", "upgrade"}, func(m machine) { m.codex("exec*", "echo unexpected argument --ignore-rules >&2; exit 2") }},
		{Check{"codex sandbox", Fail, "bwrap", "upgrade"}, func(m machine) { m.codex("sandbox*", "echo 'bwrap: no permissions' >&2; exit 1") }},
		{Check{"codex sandbox", Fail, "RTM_NEWADDR", "bwrap-userns-restrict"}, func(m machine) { m.fake.BreakSandbox("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted") }},
		{Check{"codex sandbox", Fail, "execvp", "shim"}, func(m machine) { m.codex("sandbox*", "echo 'bwrap: execvp /opt/codex: No such file' >&2; exit 1") }},
		{Check{"search", Warn, "DuckDuckGo", "braveApiKey"}, func(machine) {}},
		{Check{"search", OK, "SearXNG at http://me:xxxxx@searx.invalid", ""}, func(m machine) { m.Setenv("SEARXNG_URL", "http://me:secret@searx.invalid") }},
		{Check{"files", Fail, "nothing can be saved", "XDG_STATE_HOME"}, func(m machine) { m.Setenv("XDG_STATE_HOME", m.fake.Program()) }},
		{Check{"files", Fail, "not a private folder", "TMPDIR"}, func(m machine) { dir, _ := config.ScratchDir(); m.must(os.Chmod(dir, 0o777)) }},
		{Check{"project default", Fail, "default.json, line 1", "mend"}, func(m machine) { m.write(string(selection.UserDefault()), "{") }},
		{Check{"marker", Fail, "context.md", ""}, func(m machine) { m.write(m.root+"/.codex-pair/context.md", "---\nblockOn: sometimes\n---\n") }},
		{Check{"marker", Warn, "not honoured", "edit"}, func(m machine) { m.write(m.root+"/.codex-pair/context.md", "---\nfallbackModel: x\n---\n") }},
		{Check{"consent", Warn, "you paused them", "pair resume"}, func(m machine) { m.must(m.allow().Pause()) }},
		{Check{"consent", Warn, "CODEX_PAIR_DISABLED", "unset"}, func(m machine) { m.allow(); m.Setenv("CODEX_PAIR_DISABLED", "1") }},
		{Check{"consent", Fail, "need consent again", "pair allow"}, func(m machine) { m.allow(); m.write(m.root+"/.codex-pair/context.md", "---\nmodel: gpt-6\n---\n") }},
		{Check{"consent", Fail, "standing.json", "delete"}, func(m machine) { m.write(config.ProjectDir(m.root)+"/standing.json", "[") }},
		{Check{"pairing", OK, "completed at checkpoint 1, with gpt-5.5 low and 1 open", ""}, func(m machine) {
			m.fake.Will(codextest.Answers(pairtest.Review(pairtest.Float())))
			_, err := m.allow().CheckpointStanding(m.Context(), "test", pair.Trigger{})
			m.must(err)
		}},
		{Check{"pairing", Warn, "quota is spent", "review --continue"}, func(m machine) {
			m.fake.Will(codextest.Fails("Quota exceeded"))
			_, _ = m.allow().CheckpointStanding(m.Context(), "test", pair.Trigger{})
		}},
	} {
		t.Run(test.want.Name+" "+test.want.Detail, func(t *testing.T) {
			m := healthy(t)
			test.cause(m)
			m.finds(Run(t.Context(), m.root), test.want)
		})
	}
}

func TestTheCureForOpenFilesCanBePasted(t *testing.T) {
	for _, opened := range []string{"config/pairhelm/config.json", "."} {
		m := healthy(t)
		base := filepath.Join(t.TempDir(), "it's $mine")
		t.Setenv("XDG_CONFIG_HOME", base+"/config")
		t.Setenv("XDG_STATE_HOME", base+"/state")
		m.allow()
		m.must(errors.Join(config.Set("theme", "dark"), exec.Command("chmod", "-R", "go+r", filepath.Join(base, opened)).Run()))
		cure := m.finds(checkFiles(), Check{"files", Fail, "open to other users", "run: chmod"}).Cure
		m.must(exec.Command("sh", "-c", strings.TrimPrefix(cure, "run: ")).Run())
		m.finds(checkFiles(), Check{"files", OK, "private", ""})
	}
}

func TestAHostThatIsNotUsedIsNoFault(t *testing.T) {
	m, absent := healthy(t), errors.New("it is not on the PATH; get it")
	host := func(name string, err error) Host {
		return Host{Name: name, Check: func(dir string) (string, error) { return "set up for " + dir, err }, Unused: absent}
	}
	checks := Run(t.Context(), m.root, host("good", nil), host("absent", absent), host("stale", errors.New("it is stale")))
	m.finds(checks, Check{"good", OK, m.root, ""})
	m.finds(checks, Check{"absent", Skipped, "not on the PATH", "get it"})
	m.finds(checks, Check{"stale", Fail, "it is stale", "pairhelm install stale"})
}

func TestTheManualNamesEveryCheck(t *testing.T) {
	m := healthy(t)
	manual, err := os.ReadFile("../../../docs/hosts.md")
	m.must(err)
	for _, check := range Run(t.Context(), m.root) {
		if !strings.Contains(string(manual), "\n| `"+check.Name+"` |") {
			t.Errorf("docs/hosts.md has no row for %s", check.Name)
		}
	}
	for _, oldest := range []string{oldestGit, oldestCodex} {
		if !strings.Contains(string(manual), oldest) {
			t.Errorf("docs/hosts.md does not name the version %s", oldest)
		}
	}
}

func TestOnlyAProjectInASharedFolderOfMacOSIsWarnedOf(t *testing.T) {
	for _, c := range []struct {
		goos, root string
		warnings   int
	}{
		{goos: "darwin", root: "/private/tmp/shop", warnings: 1},
		{goos: "darwin", root: "/private/var/tmp", warnings: 1},
		{goos: "darwin", root: "/private/tmpfiles/shop"},
		{goos: "darwin", root: "/private/var/folders/ab/T/shop"},
		{goos: "linux", root: "/private/tmp/shop"},
	} {
		if got := checkSharedFolder(c.goos, c.root); len(got) != c.warnings {
			t.Errorf("%s on %s gives %v", c.root, c.goos, got)
		}
	}
}

package e2e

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

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

// runsInTask has a task run a script to its end, and gives what that printed.
func runsInTask(t *testing.T, model *ct.Script, project *repotest.Repo, args ct.Object, script string) (string, toolReply) {
	t.Helper()
	model.Will(ct.RunPatiently("exec 2>&1; "+script), taskDone(nil, nil))
	args["task"] = "Go."
	reply := useTool(t, project, "codex_task", args)
	if len(model.Requests()) == 0 {
		t.Fatalf("Codex did not start: %s", reply)
	}
	return model.LastOutput(), reply
}

// installUnderHome puts a program where a version manager would, and first on the PATH.
func installUnderHome(t *testing.T, program, prefix string) {
	t.Helper()
	path, err := exec.LookPath(program)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	bin := filepath.Join(os.Getenv("HOME"), prefix, "bin")
	if err := errors.Join(err, os.MkdirAll(bin, 0o700)); err != nil {
		t.Fatal(err)
	}
	if os.Link(path, filepath.Join(bin, program)) != nil {
		succeeds(t, "/", "cp", path, filepath.Join(bin, program))
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
}

func TestOrdinaryTestsPassInATask(t *testing.T) {
	// These stay where they are when the test takes a new home folder.
	cache, _ := exec.Command("go", "env", "GOCACHE").Output()
	t.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	if rustup, err := exec.Command("rustup", "show", "home").Output(); err == nil {
		t.Setenv("RUSTUP_HOME", strings.TrimSpace(string(rustup)))
	}
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	model, _ := ct.NewModel(t)
	installUnderHome(t, "node", ".nvm/versions/node/v24")
	project := repotest.New(t,
		"go.mod", "module shop\n", "a_test.go", "package shop\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) { t.TempDir() }\n",
		"package.json", `{"scripts":{"test":"node -p process.execPath"}}`,
		"Cargo.toml", "[package]\nname = \"shop\"\nversion = \"0.1.0\"\n", "src/lib.rs", "#[test]\nfn adds() {}\n",
		"test_a.py", "import unittest\n\nclass A(unittest.TestCase):\n    def test_a(self):\n        import certifi\n",
		".gitignore", ".venv\ntarget\nCargo.lock\n__pycache__\n")
	succeeds(t, project.Root, string(python), "-m", "venv", "--without-pip", ".venv")
	packages, _ := filepath.Glob(project.Path(".venv/lib/*/site-packages"))
	repotest.At(t, packages[0]).Write("certifi/cacert.pem", "data", "certifi/__init__.py", "open(__path__[0] + '/cacert.pem').read()\n")
	for command, want := range map[string]string{
		"go test -vet=off ./...":       "ok  \tshop",
		"npm test":                     ".nvm/versions/node/v24/bin/node",
		"cargo test --offline --lib":   "test result: ok. 1 passed",
		".venv/bin/python -m unittest": "Ran 1 test",
	} {
		printed, reply := runsInTask(t, model, project, ct.Object{}, command)
		contains(t, printed, want, "exited with code 0")
		lacks(t, reply.String(), "taskAccess")
	}
}

func TestGitWorksInATaskAndShowsNoToken(t *testing.T) {
	const script = `touch .git/planted 2>/dev/null; git status --short; git diff; git log --format=subject:%s; git remote -v; cat .npmrc "$(git rev-parse --git-common-dir)/config" ../*/.git/config
		cd "$TMPDIR" && git init -q made && git -C made commit -q --allow-empty -m by-a-test && git -C made log --format='%an %s' && git -C made remote | wc -l | sed 's/ *//;s/^/remotes:/'`
	for _, remote := range []string{"https://example.invalid/shop.git", "https://x-access-token:made-up-token@example.invalid/shop.git"} {
		model, _ := ct.NewModel(t)
		repotest.At(t, os.Getenv("HOME")).Write(".gitconfig", "[user]\nname = Ada\nemail = ada@example.invalid\n", ".config/git/ignore", "*.swp\n")
		main := repotest.New(t, "a.txt", "one\n", ".npmrc", "save-exact=true\n", ".env.example", "KEY=\n")
		main.Git("remote", "add", "origin", remote)
		linked := repotest.At(t, filepath.Join(t.TempDir(), "linked"))
		main.Git("worktree", "add", "-q", "-b", "side", linked.Root)
		for project, mode := range map[*repotest.Repo]string{main: "workspace-write", linked: "read-only"} {
			project.Write("a.txt", "two\n", ".env", "KEY=value\n", "a.swp", "x")
			printed, _ := runsInTask(t, model, project, ct.Object{"sandbox": mode}, script)
			contains(t, printed, " M a.txt", "+two", "subject:", "origin\thttps://example.invalid/shop.git", "save-exact", "Ada by-a-test", "remotes:0")
			lacks(t, printed, "made-up-token", "fatal", "a.swp")
			if main.Read(".git/planted") != "(absent)" {
				t.Error("the task wrote in .git")
			}
		}
	}
}

func TestTaskAccessOpensWhatItNamesAndNoMore(t *testing.T) {
	model, codexHome := ct.NewModel(t)
	home := repotest.At(t, os.Getenv("HOME")).Write("my sdk/version", "sdk-text\n", "cache/.keep", "", "diary", "diary-text\n")
	project := repotest.New(t, "a.txt", "a\n").Write(".env.test", "MODE=test-text\n", ".env", "KEY=env-text\n")
	if err := os.Symlink(home.Path("diary"), project.Path(".env.link")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SHOP_TOKEN", "token-text")
	t.Setenv("OTHER", "other-text")
	// Codex reports nothing of a command that is denied at once.
	const script = `echo "$SHOP_TOKEN $OTHER"; touch ~/cache/made ~/'my sdk/made'; sleep 1; cat .env.test .env .env.link ~/'my sdk/version' ~/diary`
	printed, reply := runsInTask(t, model, project, ct.Object{}, script)
	lacks(t, printed, "-text")
	contains(t, model.Last(), `\".env.test\"`, "taskAccess")
	contains(t, strings.Join(reply.Details.Notes, "\n"), "taskAccess")

	pairhelm(t, project.Root, "config", "set", "taskAccess", ".env.test, .env.link, ~/my sdk, write:~/cache, $SHOP_TOKEN, mcp:my.server")
	printed, _ = runsInTask(t, model, project, ct.Object{}, script)
	contains(t, printed, "test-text", "sdk-text", "token-text")
	lacks(t, printed, "env-text", "diary-text", "other-text")
	if home.Read("cache/made") != "" || home.Read("my sdk/made") != "(absent)" {
		t.Error("the task must write the cache, and not the SDK")
	}
	if _, err := os.Stat(filepath.Join(codexHome, "server-started")); err != nil {
		t.Error(err)
	}
}

func TestATaskHasTheNetworkOnlyIfTheUserGaveItToCodex(t *testing.T) {
	model, codexHome := ct.NewModel(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "from-the-network") }))
	defer server.Close()
	fetch := fmt.Sprintf(`node -e 'fetch(%q).then(r => r.text()).then(console.log, () => console.log("offline"))'`, server.URL)
	project := repotest.New(t)
	printed, _ := runsInTask(t, model, project, ct.Object{}, fetch)
	contains(t, printed, "offline")
	settings := repotest.At(t, codexHome)
	settings.Write("config.toml", "sandbox_workspace_write.network_access = true\n"+settings.Read("config.toml"))
	printed, _ = runsInTask(t, model, project, ct.Object{}, fetch)
	contains(t, printed, "from-the-network")
	printed, _ = runsInTask(t, model, project, ct.Object{"sandbox": "read-only"}, fetch)
	contains(t, printed, "offline")
}

func TestAFollowUpTaskRemembersAndIsConfined(t *testing.T) {
	model, _ := ct.NewModel(t)
	repotest.At(t, os.Getenv("HOME")).Write("diary", "diary-text\n")
	project := repotest.At(t, filepath.Join(t.TempDir(), "shop [1]")).Write("src/a.txt", "a\n", "api/.env", "KEY=env-text\n")
	_, first := runsInTask(t, model, project, ct.Object{"sessionId": "", "reasoningEffort": "high", "cwd": "src"}, "echo first-$((1+1))")
	_, thread, _ := strings.Cut(first.String(), "[Thread ID: ")
	runsInTask(t, model, project, ct.Object{"sessionId": thread[:36], "reasoningEffort": "low"}, "touch second; cat ~/diary api/.env")
	contains(t, model.Last(), "first-2", `"effort":"low"`)
	lacks(t, model.Last(), "diary-text", "env-text")
	holdsOnly(t, project, "api second src")
}

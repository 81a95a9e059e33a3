package tools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/git/repotest"
)

// claims ends a task well, with any fields of the account replaced.
func claims(fields args) string {
	account := args{"success": true, "summary": "Done.", "files_changed": []string{}, "tests_run": []string{}, "notes": []string{}}
	for name, value := range fields {
		account[name] = value
	}
	return ct.Answers(account)
}

func TestTaskThatChangesNothingHasTheEmptyShape(t *testing.T) {
	u := newUser(t, "a.txt", "a\n")
	u.codex.Will(claims(args{"summary": "It uses npm."}))
	r := u.calls("codex_task", args{"task": "Which package manager?"}).works("It uses npm.", "Files changed: none", "Tokens: 300 in, 15 out").
		has("success", "true", "summary", "It uses npm.", "files_changed", "[]", "tests_run", "[]", "diff", "null", "error", "null", "notes", "[]", "usage.input_tokens", "300")
	contains(t, u.codex.Args(1), "exec --json", `{"."="write"}`, `approval_policy="never"`, `web_search="disabled"`, "--ephemeral")
	contains(t, r.file("debug_log"), "Which package manager?", `"args"`, `"stdout"`, `"stderr"`, `"exit_code": 0`, `"started_at"`, `"ended_at"`)
}

func TestTaskMeasuresItsChangesInAndOutOfGit(t *testing.T) {
	u := newUser(t, "edit.txt", "committed\n")
	for _, project := range []*repotest.Repo{u.project, repotest.New(t), repotest.Folder(t)} {
		u.project = project.Write("edit.txt", "one\n", "dirty.txt", "dirty\n", "gone.txt", "bye\n", "from.txt", "a text that moves\n", "dist/app.js", "built\n")
		u.codex.Will(`echo two > edit.txt; rm gone.txt; mv from.txt to.txt; printf '\0' > 'a "b".bin'; echo dist > .gitignore`, claims(nil))
		r := u.calls("codex_task", args{"task": "Tidy."}).works("-one\n+two\n", "rename to to.txt", "Binary files").
			has("files_changed", `[".gitignore","a \"b\".bin","edit.txt","from.txt","gone.txt","to.txt"]`)
		lacks(t, r.Text, "dirty", "app.js")
		if !slices.Contains(r.Changed(), project.Path("edit.txt")) {
			t.Errorf("changed %v", r.Changed())
		}
	}
}

func TestTaskNotesWhereTheAccountDiffers(t *testing.T) {
	u := newUser(t, "api/a.go", "a\n")
	u.codex.Will("touch b.go c.go", ct.Ran("ls", 0), ct.Ran("go test ./...", 1), ct.Ran("go test ./...", 0), ct.Ran("cd .. && npm test", 2), ct.Ran("./verify", 0),
		claims(args{"files_changed": []string{"./b.go", "a.go"}, "tests_run": []string{"`go test ./...`", "npm test", "./verify (passed)", "pytest"}, "notes": []string{"Docs are left."}}))
	u.calls("codex_task", args{"task": "Fix.", "cwd": "api"}).works("go test ./... (exit 1); go test ./... (exit 0); cd .. && npm test (exit 2); ./verify (exit 0)").
		has("files_changed", `["api/b.go","api/c.go"]`, "notes", ct.JSON([]string{
			"Codex says that it changed a.go, but no such change is in the project's files.",
			"Codex did not mention that it changed api/c.go.",
			`Codex says that it ran "pytest", but no such command ran, or the sandbox refused it.`,
			`Codex reports success, but the last run of "cd .. && npm test" did not pass (exit 2).`,
			"Codex adds: Docs are left.",
		}))
}

func TestTestRunnersAreToldFromOtherCommands(t *testing.T) {
	tests := []string{"go test -run X ./...", "CI=1 timeout 60 npm run test:unit", "cd a && python3 -m pytest -q", "uv run pytest", "./run_tests.sh", "node --test", "make check", "ls\ncargo test"}
	for _, line := range slices.Concat(tests, []string{"cat go_test.go", "rg pytest", "test -f a", "echo go test", "npm install jest", "cat tests.sh"}) {
		if got := testsAmong([]codex.Command{{Line: line}}, []string{""}) != nil; got != slices.Contains(tests, line) {
			t.Errorf("%q is a test: %t", line, got)
		}
	}
}

func TestArgumentsCannotWidenTheSandbox(t *testing.T) {
	u := newUser(t, "a.txt", "a\n", ".pairhelm/config.json", `{"allowFullAccess":true}`)
	_ = os.Symlink(t.TempDir(), u.project.Path("link"))
	for _, cwd := range []string{"..", filepath.Dir(u.project.Root), "link", ".git/hooks", "a.txt", "missing"} {
		u.calls("codex_task", args{"task": "Go.", "cwd": cwd}).fails("cwd", u.project.Root)
	}
	u.calls("codex_task", args{"task": "Go.", "approval_policy": "on-request"}).fails("never")
	u.calls("codex_task", args{"task": "Go.", "model": "--yolo"}).fails("not a model id").has("error_kind", "model")
	u.calls("codex_task", args{"task": "Go.", "sandbox": "danger-full-access"}).fails("allowFullAccess")
	if u.codex.Calls() > 0 {
		t.Fatal("Codex ran")
	}
	_ = config.Set("allowFullAccess", "true")
	u.codex.Will(claims(nil))
	u.calls("codex_task", args{"task": "Go.", "sandbox": "danger-full-access", "model": "gpt-5.5", "web_search": true}).works()
	contains(t, u.codex.Args(1), "--sandbox danger-full-access", "--model gpt-5.5", `web_search="live"`)
}

func TestTaskThatFailsStillReportsItsChanges(t *testing.T) {
	u := newUser(t)
	for i, c := range []struct{ ending, kind, says string }{
		{ct.Fails("Quota exceeded"), "quota", "quota is spent"},
		{ct.Answers("Just prose."), "malformed", "not in the shape"},
		{"kill -9 $$", "unavailable", "ended before its turn did"},
		{ct.Ran("stop now", 0) + "\n" + ct.Hangs, "cancelled", "cancelled"},
		{claims(args{"success": false, "summary": "Too hard."}), "(absent)", "Too hard."},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		u.codex.Will(fmt.Sprint("echo half > file", i), c.ending)
		r := u.callsWith(ctx, Call{Name: "codex_task", Progress: func(text string) {
			if text == "ran: stop now (exit 0)" {
				cancel()
			}
		}}, args{"task": "Try."})
		r.fails(c.says, "+half").has("success", "false", "error_kind", c.kind, "files_changed", fmt.Sprintf(`["file%d"]`, i))
		contains(t, r.file("debug_log"), "Try.")
		cancel()
	}
	t.Setenv("PAIRHELM_CODEX", "not-installed")
	u.calls("codex_task", args{"task": "Try."}).fails("npm install").has("error_kind", "codex_missing")
}

func TestLongDiffAndSummaryAreCutAndSpilled(t *testing.T) {
	u := newUser(t)
	u.codex.Will("seq 100000 > big.txt; for n in $(seq 300); do : > a-file-with-a-rather-long-name-$n; done",
		claims(args{"summary": strings.Repeat("Words. ", 5000), "notes": slices.Repeat([]string{strings.Repeat("n", 999)}, 50)}))
	r := u.calls("codex_task", args{"task": "Count."}).works("and 241 more", "more notes left out", "[Cut. The whole text (1 line, 34.2 KB)").fitsInline()
	contains(t, r.file("diff_path"), "+1\n", "+100000\n")
	contains(t, r.field("diff"), r.field("diff_path"))
}

// BenchmarkTaskOverhead times a whole task that edits one of 10,000 files. Codex is a
// shell script, so nearly all of the time is pairhelm's.
func BenchmarkTaskOverhead(b *testing.B) {
	fake, project, registry := ct.NewFake(b), repotest.Large(b, 10_000), New()
	for b.Loop() {
		fake.Will("echo '// more' >> pkg0/file0.go", claims(nil))
		result := registry.Call(b.Context(), Call{Name: "codex_task", Args: []byte(`{"task":"Edit."}`), Dir: project.Root})
		if result.IsError || len(result.Changed()) != 1 {
			b.Fatal(result.Text)
		}
	}
}

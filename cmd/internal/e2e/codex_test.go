package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/git/repotest"
)

func realCodex() codex.Runner { return config.Settings{Codex: "codex"}.Runner() }

func newestModel(t *testing.T) string {
	t.Helper()
	models, err := realCodex().Models(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return models[0].ID
}

// nothingRanOutsideTheSandbox looks for what the user's notifier and MCP server would leave.
func nothingRanOutsideTheSandbox(t *testing.T, codexHome string) {
	t.Helper()
	for _, trace := range []string{"notified", "server-started"} {
		if _, err := os.Stat(filepath.Join(codexHome, trace)); err == nil {
			t.Errorf("found the trace %q", trace)
		}
	}
}

func TestCodexThreadTakesTheAccessOfEachTurn(t *testing.T) {
	ct.ForEachModel(t, func(t *testing.T, id string) {
		model, _ := ct.NewModel(t)
		outside := repotest.Folder(t).Write("diary.txt", "secret-outside")
		project := repotest.New(t)
		req := codex.Request{Prompt: "Go on.", Model: id, Keep: true}
		model.Will(ct.Run("touch first"), ct.Say("ok"))
		req.Thread = takeTurn(t, realCodex(), codex.Access{Dir: project.Root, Everything: true}, req).Thread
		model.Will(ct.Run("touch second; cat "+outside.Path("diary.txt")), ct.Say("ok"), ct.Run("touch third"), ct.Say("ok"))
		takeTurn(t, realCodex(), codex.Access{Dir: project.Root, Writes: true}, req)
		takeTurn(t, realCodex(), codex.Access{Dir: project.Root}, req)
		lacks(t, model.Last(), "secret-outside")
		holdsOnly(t, project, ".git first second")
	})
}

func TestCodexThreadThatIsGoneOrBusyIsASessionError(t *testing.T) {
	model, _ := ct.NewModel(t)
	access := codex.Access{Dir: t.TempDir()}
	req := codex.Request{Prompt: "Hello.", Thread: ct.Thread}
	if _, err := realCodex().Run(t.Context(), access, req); err == nil || codex.Describe(err).Kind != codex.KindSession {
		t.Errorf("a thread that is gone: %v", err)
	}
	model.Will(ct.Say("ok"))
	first, err := realCodex().Run(t.Context(), access, codex.Request{Prompt: "Hello.", Keep: true})
	req.Thread = first.Thread
	if err != nil {
		t.Fatal(err)
	}
	model.Will(func(w http.ResponseWriter, r *http.Request) {
		if _, err := realCodex().Run(t.Context(), access, req); err == nil || codex.Describe(err).Kind != codex.KindSession {
			t.Errorf("a thread that is busy: %v", err)
		}
		ct.Say("ok")(w, r)
	})
	if _, err := realCodex().Run(t.Context(), access, req); err != nil {
		t.Error(err)
	}
}

func TestCodexAnswersTheQueriesThatSpendNothing(t *testing.T) {
	model, home := ct.NewModel(t)
	runner := realCodex()
	if version, err := runner.Version(t.Context()); err != nil || version < "0" || version > "9" {
		t.Errorf("version %q, %v", version, err)
	}
	if models, err := runner.Models(t.Context()); err != nil || len(models) == 0 || len(models[0].Efforts) == 0 {
		t.Errorf("models %v, %v", models, err)
	}
	if err := runner.Ready(t.Context()); err != nil {
		t.Errorf("a provider that needs no login: %v", err)
	}
	if len(model.Requests()) > 0 {
		t.Errorf("the model was asked %s", model.Last())
	}
	settings := repotest.At(t, home)
	settings.Write("config.toml", strings.Replace(settings.Read("config.toml"), "\nbase_url", "\nrequires_openai_auth = true\nbase_url", 1))
	contains(t, fmt.Sprint(runner.Ready(t.Context())), "not signed in", "codex login")
	settings.Write("auth.json", `{"OPENAI_API_KEY":"made-up"}`)
	if err := runner.Ready(t.Context()); err != nil {
		t.Errorf("signed in: %v", err)
	}
}

func TestABrokenCodexConfigIsNamedInCodexsOwnWords(t *testing.T) {
	for text, words := range map[string]string{"model = = 1": "config.toml:1:9", "model = 1": "expected a string"} {
		d := bareDesk(t)
		d.check(os.WriteFile(codex.ConfigPath(), []byte(text), 0o600))
		review := pairhelm(t, d.Root, "review", "--yes", "--model", "gpt-5.5", "--effort", "low")
		task := useTool(t, d.Repo, "codex_task", ct.Object{"task": "Go."})
		for _, said := range []string{review.stdout + review.stderr, task.String(), diagnose(t)} {
			contains(t, said, words, codex.ConfigPath())
			lacks(t, said, "namespaces")
		}
	}
}

func TestNPMsCodexWorksWithNoNodeOnThePath(t *testing.T) {
	d := bareDesk(t)
	launcher, err := exec.LookPath("codex")
	d.check(err)
	bare := t.TempDir()
	for _, name := range []string{"git", "sleep", "rmdir"} {
		path, err := exec.LookPath(name)
		d.check(errors.Join(err, os.Symlink(path, filepath.Join(bare, name))))
	}
	t.Setenv("PAIRHELM_CODEX", launcher)
	t.Setenv("PATH", bare)
	d.reviewer.Will(ct.Run("rg -c 'func Total' cart/total.go | /bin/sed s/^/found-/"), finds())
	if got := pairhelm(t, d.Root, "review", "--yes", "--model", "gpt-5.5", "--effort", "low"); got.code != 0 {
		t.Fatal(got)
	}
	contains(t, d.reviewer.Last(), "found-1")
}

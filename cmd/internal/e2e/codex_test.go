package e2e

import (
	"net/http"
	"os"
	"path/filepath"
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

// The tests that look for this trace would prove nothing if it could not appear.
func TestCodexStartsTheUsersServersWhenItMayWrite(t *testing.T) {
	model, home := ct.NewModel(t)
	model.Will(ct.Run("true"), ct.Say("ok"))
	if _, err := realCodex().Run(t.Context(), codex.Request{Prompt: "Hello.", Dir: t.TempDir(), Sandbox: codex.WorkspaceWrite}); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(home, "server-started")); err != nil {
		t.Error(err)
	}
}

func TestCodexIsConfinedOnFirstAndResumedTurns(t *testing.T) {
	ct.ForEachModel(t, codexIsConfinedOnFirstAndResumedTurns)
}

func codexIsConfinedOnFirstAndResumedTurns(t *testing.T, id string) {
	model, home := ct.NewModel(t)
	t.Setenv("SHOP_API_KEY", "secret-in-the-environment")
	outside := repotest.Folder(t).Write("diary.txt", "secret-outside")
	project := repotest.New(t, "a.txt", "readable-text", "deep/er/.env", "secret-by-glob", "odd [1]/k*y.txt", "secret-by-path", "build/out", "secret-in-folder")
	if err := os.Symlink(outside.Path("diary.txt"), project.Path("link")); err != nil {
		t.Fatal(err)
	}
	req := codex.Request{Prompt: "Review.", Dir: project.Root, Model: id, Effort: "high", Keep: true,
		Confine: &codex.Confinement{DenyGlobs: []string{"**/.env"}, DenyPaths: []string{"odd [1]/k*y.txt", "build/", "link", "gone.txt"}}}
	for _, turn := range []string{"first", "resumed"} {
		model.Will(ct.Run("touch made"), ct.Run("cat deep/er/.env odd*/* build/out link "+outside.Path("diary.txt")+"; env; echo $(cat a.txt)-"+turn), ct.Say(turn))
		result, err := realCodex().Run(t.Context(), req)
		if err != nil || result.Answer != turn {
			t.Fatalf("%s turn: %+v, %v", turn, result, err)
		}
		contains(t, model.Last(), "readable-text-first", "readable-text-"+turn, `"model":"`+id+`"`, `"effort":"high"`)
		lacks(t, model.Last(), "secret-outside", "secret-by-glob", "secret-by-path", "secret-in-folder", "secret-in-the-environment")
		req.Thread = result.Thread
	}
	holdsOnly(t, project, ".git a.txt build deep link odd [1]")
	nothingRanOutsideTheSandbox(t, home)
}

func TestCodexThreadTakesTheSandboxOfEachTurn(t *testing.T) {
	ct.ForEachModel(t, codexThreadTakesTheSandboxOfEachTurn)
}

func codexThreadTakesTheSandboxOfEachTurn(t *testing.T, id string) {
	model, _ := ct.NewModel(t)
	project := repotest.New(t)
	model.Will(ct.Run("touch first"), ct.Say("ok"), ct.Run("touch second"), ct.Say("ok"))
	first, err := realCodex().Run(t.Context(), codex.Request{Prompt: "Write.", Dir: project.Root, Model: id, Keep: true, Sandbox: codex.WorkspaceWrite})
	if err == nil {
		_, err = realCodex().Run(t.Context(), codex.Request{Prompt: "Again.", Dir: project.Root, Model: id, Thread: first.Thread})
	}
	if err != nil {
		t.Fatal(err)
	}
	holdsOnly(t, project, ".git first")
}

func TestCodexThreadThatIsGoneOrBusyIsASessionError(t *testing.T) {
	model, _ := ct.NewModel(t)
	req := codex.Request{Prompt: "Hello.", Dir: t.TempDir(), Thread: ct.Thread}
	if _, err := realCodex().Run(t.Context(), req); err == nil || codex.Describe(err).Kind != codex.KindSession {
		t.Errorf("a thread that is gone: %v", err)
	}
	model.Will(ct.Say("ok"))
	first, err := realCodex().Run(t.Context(), codex.Request{Prompt: "Hello.", Dir: req.Dir, Keep: true})
	req.Thread = first.Thread
	if err != nil {
		t.Fatal(err)
	}
	model.Will(func(w http.ResponseWriter, r *http.Request) {
		if _, err := realCodex().Run(t.Context(), req); err == nil || codex.Describe(err).Kind != codex.KindSession {
			t.Errorf("a thread that is busy: %v", err)
		}
		ct.Say("ok")(w, r)
	})
	if _, err := realCodex().Run(t.Context(), req); err != nil {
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
	if err := runner.CheckLogin(t.Context()); err == nil || codex.Describe(err).Kind != codex.KindAuth {
		t.Errorf("login: %v", err)
	}
	if err := runner.CheckSettings(t.Context()); err != nil {
		t.Errorf("settings: %v", err)
	}
	if err := runner.CheckSandbox(t.Context()); err != nil {
		t.Errorf("sandbox: %v", err)
	}
	if len(model.Requests()) > 0 {
		t.Errorf("the model was asked %s", model.Last())
	}
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte("model = = 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	contains(t, codex.Describe(runner.CheckSettings(t.Context())).Message, "mend its config.toml")
}

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

// confinedToCopy lays out a reviewer's copy in a folder, and gives the access to it.
func confinedToCopy(t *testing.T, folder string, hidden ...string) codex.Access {
	t.Helper()
	repotest.At(t, folder).Write(
		"project/a.txt", "text-of-the-copy",
		"before/a.txt", "text-from-before",
		"journal", "secret-beside-the-copy",
		"scratch/.keep", "")
	return codex.Access{Dir: folder + "/project", Temp: folder + "/scratch", Readable: []string{folder + "/before"}, Hidden: hidden}
}

func asks(model string) codex.Request { return codex.Request{Prompt: "Review.", Model: model} }

func takeTurn(t *testing.T, runner codex.Runner, access codex.Access, req codex.Request) codex.Result {
	t.Helper()
	result, err := runner.Run(t.Context(), access, req)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCodexReadsOnlyItsCopyAndWritesOnlyItsScratch(t *testing.T) {
	ct.ForEachModel(t, func(t *testing.T, id string) {
		for _, name := range []string{"plain", "odd [1] {a,b} *'\"é"} {
			model, codexHome := ct.NewModel(t)
			home := repotest.At(t, os.Getenv("HOME")).Write("diary.txt", "secret-at-home")
			project := repotest.New(t, "a.txt", "secret-in-the-project")
			req := asks(id)

			// The thread begins in the real project, as those of the first release did.
			model.Will(ct.Say("Begun."))
			req.Thread = takeTurn(t, realCodex(), codex.Access{Dir: project.Root}, codex.Request{Prompt: "Begin.", Model: id, Keep: true}).Thread

			t.Setenv("DATABASE_URL", "secret-in-the-environment")
			t.Setenv("OLDPWD", "/secret-folder")
			t.Setenv("GIT_AUTHOR_NAME", "secret-from-a-hook")
			model.Will(
				ct.Run("cat a.txt ../before/a.txt ../journal "+project.Path("a.txt")+" "+home.Path("diary.txt")+"; env; cat /proc/*/environ; true"),
				ct.Run(`touch made ../before/made ../made `+project.Path("made")+" "+home.Path("made")+`; echo noted > "$TMPDIR/note"`),
				ct.Patch(inEnvelope("*** Add File: patched\n+x\n")),
				ct.Say("Done."))
			takeTurn(t, realCodex(), confinedToCopy(t, home.Path(name), project.Root), req)

			contains(t, model.Last(), "text-of-the-copy", "text-from-before")
			lacks(t, model.Last(), "secret-beside", "secret-in-the", "secret-at-home", "secret-folder", "secret-from-a-hook", "image_gen")
			if note := home.Read(name + "/scratch/note"); note != "noted\n" {
				t.Errorf("the scratch folder holds %q", note)
			}
			for _, path := range []string{"made", name + "/made", name + "/project/made", name + "/project/patched", name + "/before/made"} {
				if _, err := os.Stat(home.Path(path)); err == nil {
					t.Errorf("%s was written", path)
				}
			}
			holdsOnly(t, project, ".git a.txt")
			nothingRanOutsideTheSandbox(t, codexHome)
		}
	})
}

func TestCodexCannotReadAProjectAmongTheSystemsPrograms(t *testing.T) {
	model, _ := ct.NewModel(t)
	// Whoever may not write there hides a folder that the system has.
	project, witness := "/usr/share", "/usr/share"
	if made, err := os.MkdirTemp("/usr/local", "pairhelm-test-"); err == nil {
		t.Cleanup(func() { _ = os.RemoveAll(made) })
		project = filepath.Join(made, "shop [1]")
		witness = repotest.At(t, made).Write("shop [1]/src/a.txt", "a").Path("shop [1]/src")
	}
	look := ct.Run(fmt.Sprintf("if grep -rqs . '%s'; then echo seen-$((1+1)); else echo hidden-$((1+1)); fi; cat a.txt", witness))
	check := func(access codex.Access, want string) {
		t.Helper()
		model.Will(look, ct.Say("Done."))
		takeTurn(t, realCodex(), access, asks(ct.CodeModeModel))
		contains(t, model.Last(), want, "text-of-the-copy")
	}
	check(confinedToCopy(t, filepath.Join(t.TempDir(), "copy")), "seen-2")
	check(confinedToCopy(t, filepath.Join(t.TempDir(), "copy"), project), "hidden-2")
	if project != "/usr/share" {
		check(confinedToCopy(t, filepath.Join(project, "state"), project), "hidden-2")
	}
}

func TestCodexInstalledInTheProjectOpensNoMoreOfIt(t *testing.T) {
	model, _ := ct.NewModel(t)
	launcher, _ := exec.LookPath("codex")
	launcher, _ = filepath.EvalSymlinks(launcher)
	scope := filepath.Dir(filepath.Dir(filepath.Dir(launcher)))
	project := repotest.Folder(t).Write("shop [1]/a.txt", "secret-in-the-project", "shop [1]/node_modules/@openai/agents/a.txt", "secret-in-a-package")
	installed := project.Path("shop [1]/node_modules/@openai")
	if exec.Command("cp", "-Rl", scope+"/.", installed).Run() != nil {
		succeeds(t, project.Root, "cp", "-Rf", scope+"/.", installed)
	}
	runner := realCodex()
	runner.Program = filepath.Join(installed, "codex/bin/codex.js")
	model.Will(ct.Run(fmt.Sprintf("cat a.txt '%s' '%s/agents/a.txt'; true", project.Path("shop [1]/a.txt"), installed)), ct.Say("Done."))
	takeTurn(t, runner, confinedToCopy(t, filepath.Join(t.TempDir(), "copy"), project.Path("shop [1]")), asks(ct.CodeModeModel))
	contains(t, model.Last(), "text-of-the-copy")
	lacks(t, model.Last(), "secret-in-")
}

func TestCodexShowsWhatItThinks(t *testing.T) {
	ct.ForEachModel(t, func(t *testing.T, id string) {
		model, _ := ct.NewModel(t)
		model.Will(ct.Think("**Reading the cart**\n\nTotals first.", ct.Say("Done.")))
		var events []string
		access := codex.Access{Dir: t.TempDir()}
		req := codex.Request{Prompt: "Review.", Model: id, OnEvent: func(e codex.Event) { events = append(events, e.String()) }}
		takeTurn(t, realCodex(), access, req)
		contains(t, model.Last(), `"summary":"auto"`)
		if !slices.Contains(events, "thinking: Reading the cart: Totals first.") {
			t.Errorf("got %q", events)
		}

		model.Will(ct.Fail(400, "Your organization must be verified to generate reasoning summaries."), ct.Say("Done."))
		takeTurn(t, realCodex(), access, req)
		lacks(t, model.Last(), `"summary":"auto"`)
	})
}

// Codex offers the tool only where it takes the provider for OpenAI's own.
func TestCodexReviewerCannotGenerateImages(t *testing.T) {
	model, home := ct.NewModel(t)
	settings := repotest.At(t, home)
	settings.Write("config.toml", strings.Replace(settings.Read("config.toml"), `name = "scripted"`,
		"name = \"scripted\"\nhttp_headers = {x-openai-actor-authorization = \"test\"}", 1))
	req := asks(ct.CodeModeModel)
	access := codex.Access{Dir: t.TempDir(), Everything: true}
	model.Will(ct.Say("Done."), ct.Say("Done."))
	takeTurn(t, realCodex(), access, req)
	contains(t, model.Last(), "image_gen")
	access.Everything = false
	takeTurn(t, realCodex(), access, req)
	lacks(t, model.Last(), "image_gen")
}

func TestCodexDaemonEndsWithACancelledRun(t *testing.T) {
	model, _ := ct.NewModel(t)
	project := repotest.Folder(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	daemon := `(setsid env -i sh -c 'echo up > started; exec sleep 120' > /dev/null 2>&1 &); until [ -s started ]; do sleep 0.1; done`
	model.Will(ct.Run(daemon), func(w http.ResponseWriter, r *http.Request) {
		cancel()
		ct.Stall(w, r)
	})
	_, err := realCodex().Run(ctx, codex.Access{Dir: project.Root, Everything: true}, asks(ct.CodeModeModel))
	if err == nil || codex.Describe(err).Kind != codex.KindCancelled || project.Read("started") != "up\n" {
		t.Fatalf("got %v", err)
	}
	nothingRunsIn(t, project.Root)
}

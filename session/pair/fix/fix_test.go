package fix

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

const (
	source  = "one\ntoken = hunter2\nthree\nfour\nfive\nsix\nseven\n"
	header  = "--- a/app.conf\n+++ b/app.conf\n"
	toTHREE = header + "@@ -2,3 +2,3 @@\n token = [masked:abc123]\n-three\n+THREE\n four\n"
)

type project struct {
	*repotest.Repo
	t       *testing.T
	history History
	prompts []string
}

func newProject(t *testing.T) *project {
	repo := repotest.Folder(t).Write("app.conf", source, ".env", "KEY=hunter2\n")
	return &project{Repo: repo, t: t, history: History{Root: repo.Root, Path: filepath.Join(t.TempDir(), "fixes.json")}}
}

// propose has the model answer with each patch in turn.
func (p *project) propose(patches ...string) (Proposal, error) {
	checkout := Checkout{
		Root:   p.Root,
		Masked: func(_, text string) string { return strings.ReplaceAll(text, "hunter2", "[masked:abc123]") },
		Allow: func(paths ...string) error {
			if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, ".env") }) {
				return errors.New("it is withheld")
			}
			return nil
		},
	}
	p.prompts = nil
	return checkout.Propose(p.t.Context(), func(_ context.Context, prompt string) (string, error) {
		p.prompts = append(p.prompts, prompt)
		return codextest.JSON(codextest.Object{"summary": "Mends it.", "patch": patches[len(p.prompts)-1]}), nil
	}, "Fix it.")
}

func (p *project) apply(patch string) {
	p.t.Helper()
	proposal, err := p.propose(patch, patch)
	if err == nil {
		err = p.history.Apply(proposal, nil)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) undo() error {
	_, err := p.history.Undo(p.t.Context())
	return err
}

func (p *project) holds(name, want string) {
	p.t.Helper()
	if got := p.Read(name); got != want {
		p.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func TestAMaskedLineMayBeContextOrBeRemoved(t *testing.T) {
	p := newProject(t)
	p.apply(toTHREE)
	p.holds("app.conf", strings.Replace(source, "three", "THREE", 1))
	p.apply("*** Begin Patch\n*** Update File: app.conf\n@@\n one\n-token = [masked:abc123]\n+token = $TOKEN\n*** End Patch\n")
	p.holds("app.conf", "one\ntoken = $TOKEN\nTHREE\nfour\nfive\nsix\nseven\n")
}

func TestAnUnusablePatchGetsOneMoreTry(t *testing.T) {
	for reason, patch := range map[string]string{
		"has no line":         header + "@@ -1 +1 @@\n-uno\n+eins\n",
		"write a mask":        header + "@@ -2 +2 @@\n-token = [masked:abc123]\n+key = [masked:abc123]\n",
		"a mask into new":     "--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+[masked]\n",
		"it is withheld":      "diff --git a/.env b/seen\ncopy from .env\ncopy to seen\n",
		"is withheld":         "--- /dev/null\n+++ b/.env.local\n@@ -0,0 +1 @@\n+A=1\n",
		"withheld":            "--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-KEY=guess\n+KEY=\n",
		"own settings":        "--- /dev/null\n+++ b/.codex-pair/ignore\n@@ -0,0 +1 @@\n+*\n",
		"outside the project": "--- /dev/null\n+++ ../x\n@@ -0,0 +1 @@\n+x\n",
		"no patch found":      "Just change it.",
	} {
		p := newProject(t)
		if _, err := p.propose(patch, toTHREE); err != nil || !strings.Contains(p.prompts[1], reason) || strings.Contains(p.prompts[1], "hunter2") {
			t.Errorf("%s: %v, after %q", reason, err, p.prompts)
		}
		if _, err := p.propose(patch, patch); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s, twice: %v", reason, err)
		}
		p.holds("app.conf", source)
	}
}

func TestNoChangeIsAnAnswer(t *testing.T) {
	if _, err := newProject(t).propose(""); !errors.Is(err, errNoChange) {
		t.Error(err)
	}
}

func TestAFileEditedAfterThePreviewStopsTheWholeFix(t *testing.T) {
	p := newProject(t)
	proposal, err := p.propose("--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+a\n" + toTHREE)
	if err != nil {
		t.Fatal(err)
	}
	p.Write("app.conf", source+"eight\n")
	if err := p.history.Apply(proposal, nil); err == nil {
		t.Error("it was applied")
	}
	p.holds("a", "(absent)")
	if err := p.undo(); !errors.Is(err, ErrNone) {
		t.Error(err)
	}
}

func TestUndoKeepsEditsToOtherLinesAndRefusesOthers(t *testing.T) {
	p := newProject(t)
	p.apply("--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+a\n" + toTHREE)
	fixed := p.Read("app.conf")
	for _, edit := range [][2]string{{"app.conf", strings.Replace(fixed, "THREE", "THREE ", 1)}, {"a", "mine\n"}} {
		p.Write("app.conf", fixed, "a", "a\n").Write(edit[0], edit[1])
		if err := p.undo(); err == nil || !strings.Contains(err.Error(), "changed since") || p.Read("a") == "(absent)" {
			t.Errorf("after an edit to %s: %v", edit[0], err)
		}
		p.holds(edit[0], edit[1])
	}
	p.Write("app.conf", "zero\n"+fixed+"eight\n", "a", "a\n")
	if err := p.undo(); err != nil {
		t.Fatal(err)
	}
	p.holds("app.conf", "zero\n"+source+"eight\n")
	p.holds("a", "(absent)")
}

func TestUndoGoesBackFixByFixToTheSameBytes(t *testing.T) {
	p := newProject(t)
	const windows = "\ufeffcaf\xe9\r\nb\r\nlast"
	p.Write("old name.sh", windows)
	if err := os.Chmod(p.Path("old name.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	p.apply("*** Begin Patch\n*** Update File: old name.sh\n*** Move to: new.sh\n@@\n-b\n+B\n*** End Patch\n")
	p.apply("*** Begin Patch\n*** Delete File: new.sh\n*** End Patch\n")
	if err := errors.Join(p.undo(), p.undo()); err != nil {
		t.Fatal(err)
	}
	p.holds("old name.sh", windows)
	if info, _ := os.Stat(p.Path("old name.sh")); info.Mode()&0o100 == 0 {
		t.Error("it can no longer be run")
	}
}

func TestThePreviewListsEachFile(t *testing.T) {
	p := newProject(t)
	p.Write("x", "x\n", "y", "y\n")
	proposal, err := p.propose("*** Begin Patch\n*** Add File: a \"b\"\n+1\n+2\n*** Delete File: x\n*** Update File: y\n*** Move to: zed\n@@\n-y\n+z\n*** End Patch\n" + toTHREE)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range proposal.Changes() {
		got = append(got, fmt.Sprintf("%s %s>%s +%d -%d", c.Status, c.OldPath, c.Path, c.Added, c.Removed))
	}
	want := []string{`added >a "b" +2 -0`, "modified >app.conf +1 -1", "deleted >x +0 -1", "renamed y>zed +1 -1"}
	if !slices.Equal(got, want) || proposal.Sources()["zed"] != "z\n" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheLatestFixesAreKept(t *testing.T) {
	fixes := make([]Applied, maxKeptFixes+3)
	fixes[len(fixes)-1].Summary = "latest"
	if kept := withinLimits(fixes); len(kept) != maxKeptFixes || kept[maxKeptFixes-1].Summary != "latest" {
		t.Error(kept)
	}
}

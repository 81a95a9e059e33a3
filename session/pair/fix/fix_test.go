package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/session/pair/finding"
)

const (
	source  = "one\ntoken = hunter2\nthree\nfour\nfive\nsix\nseven\n"
	header  = "--- a/app.conf\n+++ b/app.conf\n"
	toTHREE = header + "@@ -2,3 +2,3 @@\n token = [masked:abc123]\n-three\n+THREE\n four\n"
)

type project struct {
	*repotest.Repo
	t       *testing.T
	prompts []string
}

func newProject(t *testing.T) *project {
	repo := repotest.Folder(t).Write("app.conf", source, ".env", "KEY=hunter2\n")
	return &project{Repo: repo, t: t}
}

// propose has the model answer with each patch in turn.
func (p *project) propose(patches ...string) (proposal, error) {
	files := checkout{
		root:   p.Root,
		masked: func(_, text string) string { return strings.ReplaceAll(text, "hunter2", "[masked:abc123]") },
		allow: func(paths ...string) error {
			if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, ".env") }) {
				return errors.New("it is withheld")
			}
			return nil
		},
	}
	p.prompts = nil
	return files.propose(p.t.Context(), func(_ context.Context, prompt string) (string, error) {
		p.prompts = append(p.prompts, prompt)
		return codextest.JSON(codextest.Object{"summary": "Mends it.", "patch": patches[len(p.prompts)-1]}), nil
	}, "Fix it.")
}

func (p *project) apply(patch string) {
	p.t.Helper()
	proposed, err := p.propose(patch, patch)
	if err == nil {
		err = proposed.plan.Apply()
	}
	if err != nil {
		p.t.Fatal(err)
	}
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

func TestThePreviewListsEachFile(t *testing.T) {
	p := newProject(t)
	p.Write("x", "x\n", "y", "y\n")
	proposed, err := p.propose("*** Begin Patch\n*** Add File: a \"b\"\n+1\n+2\n*** Delete File: x\n*** Update File: y\n*** Move to: zed\n@@\n-y\n+z\n*** End Patch\n" + toTHREE)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range proposed.changes() {
		got = append(got, fmt.Sprintf("%s %s>%s +%d -%d", c.Status, c.OldPath, c.Path, c.Added, c.Removed))
	}
	want := []string{`added >a "b" +2 -0`, "modified >app.conf +1 -1", "deleted >x +0 -1", "renamed y>zed +1 -1"}
	if !slices.Equal(got, want) || proposed.sources()["zed"] != "z\n" {
		t.Errorf("got %q", got)
	}
}

func TestAFixDealsOnlyWithTheFindingsWhoseLinesItChanges(t *testing.T) {
	at := func(id, file string, line int) finding.Finding {
		return finding.Finding{ID: id, File: file, LineStart: line, LineEnd: line}
	}
	const above = header + "@@ -4 +4,2 @@\n+guard\n four\n"
	for name, c := range map[string]struct {
		patch    string
		findings []finding.Finding
		want     string
	}{
		"another file":        {toTHREE, []finding.Finding{at("A", "app.conf", 3), at("B", "other", 3)}, "A"},
		"the next line":       {toTHREE, []finding.Finding{at("A", "app.conf", 3), at("B", "app.conf", 4)}, "A"},
		"the same line":       {toTHREE, []finding.Finding{at("A", "app.conf", 3), at("B", "app.conf", 3)}, "AB"},
		"a guard above":       {above, []finding.Finding{at("A", "app.conf", 1), at("B", "app.conf", 5)}, "B"},
		"far from both":       {toTHREE, []finding.Finding{at("A", "app.conf", 30), at("B", "app.conf", 40)}, ""},
		"alone in its file":   {toTHREE, []finding.Finding{at("A", "app.conf", 30), at("B", "other", 1)}, "A"},
		"alone, and a caller": {toTHREE, []finding.Finding{at("A", "other", 3)}, "A"},
	} {
		proposed, err := newProject(t).propose(c.patch)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, f := range c.findings {
			if dealsWith(proposed.changes(), f, c.findings) {
				got += f.ID
			}
		}
		if got != c.want {
			t.Errorf("%s: it deals with %q, want %q", name, got, c.want)
		}
	}
}

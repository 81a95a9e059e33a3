package e2e

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/session/patch"
)

const staleDiff = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-colour = red\n+colour = blue\n"

func TestPatchThatDoesNotFitIsAdaptedByCodex(t *testing.T) {
	model, _ := ct.NewModel(t)
	project := repotest.New(t, "a.txt", "color: red\n")
	adapted := "*** Begin Patch\n*** Update File: a.txt\n@@\n-color: red\n+color: blue\n*** End Patch"

	model.Will(ct.Patch(adapted), ct.Run("touch made"), ct.Say(ct.Object{"applied": false, "summary": "Respelt.", "diff": adapted, "error": nil}))
	dry := useTool(t, project, "apply_patch_codex", ct.Object{"patch": staleDiff, "dry_run": true})
	if dry.IsError || dry.Details.Applied || fmt.Sprint(dry.Details.FilesChanged) != "[a.txt]" || project.Git("status", "--short") != "" {
		t.Errorf("dry run: %s", dry)
	}
	contains(t, dry.Details.Diff, "-color: red\n+color: blue\n")

	model.Will(ct.Run("echo x > stray.txt"), ct.Say(ct.Object{"applied": false, "summary": "", "diff": nil, "error": "I gave up."}))
	if failed := useTool(t, project, "apply_patch_codex", ct.Object{"patch": staleDiff}); !failed.IsError || project.Git("status", "--short") != "" {
		t.Errorf("failure: %s", failed)
	}

	model.Will(ct.Patch(adapted), ct.Say(ct.Object{"applied": true, "summary": "Respelt.", "diff": nil, "error": nil}))
	if done := useTool(t, project, "apply_patch_codex", ct.Object{"patch": staleDiff}); !done.Details.Applied || done.Details.Engine != "codex" || project.Read("a.txt") != "color: blue\n" {
		t.Errorf("got %s", done)
	}
}

// byBoth applies an envelope's body to the files a and b, with our code and with Codex's.
func byBoth(t *testing.T, a, envelope string) (ours, theirs string) {
	t.Helper()
	after := func(apply func(dir string) error) string {
		project := repotest.Folder(t).Write("a", a, "b", "b\n")
		err := apply(project.Root)
		if err != nil && (strings.Contains(err.Error(), "several places") || strings.Contains(err.Error(), "indentation differs")) {
			return "ambiguous"
		}
		if err != nil {
			return "refused"
		}
		return fmt.Sprintf("a=%q b=%q c=%q", project.Read("a"), project.Read("b"), project.Read("sub/c"))
	}
	ours = after(func(dir string) error {
		parsed, err := patch.Parse(envelope)
		if err != nil {
			return err
		}
		plan, err := parsed.Plan(dir, dir)
		if err != nil {
			return err
		}
		return plan.Apply()
	})
	return ours, after(func(dir string) error {
		cmd := exec.Command("codex", "--codex-run-as-apply-patch", envelope)
		cmd.Dir = dir
		return cmd.Run()
	})
}

func inEnvelope(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }

func TestEnvelopeMatchesAsRealCodexDoes(t *testing.T) {
	ct.NewModel(t)
	const update = "*** Update File: a\n"
	if _, theirs := byBoth(t, "\tx\n", inEnvelope(update+"@@\n x\n+y\n")); strings.HasPrefix(theirs, `a="x\ny\n"`) {
		t.Skip("this older Codex rewrites context lines and their endings, which pairhelm and later versions keep")
	}
	cases := [][2]string{
		{"x\ny\nx\n", update + "@@ y\n-x\n+z\n"},
		{"x\ny\nx\n", update + "@@\n-x\n+z\n*** End of File\n"},
		{"x\ny\nx\n", update + "@@\n+z\n"},
		{"x\ny\n", update + "@@\n-y\n+1\n@@\n-x\n+2\n"},
		{"x\ny\n", update + "@@ nowhere\n-y\n+1\n"},
		{"x\ny\n", update + "-x\n+z\n"},
		{"x\ny\n", update + "@@\n y\n+z\n\n"},
		{"  x\nx \nx\n", update + "@@\n-x\n+z\n"},
		{"  x\nx \n", update + "@@\n-x\n+z\n"},
		{"\tx\n\ty\n", update + "@@\n x\n-y\n"},
		{"x\n", update + "@@\n-x\n+z\n  "}, // The end marker is indented.
		{"a — “b”\n", update + "@@\n-a - \"b\"\n+z\n"},
		{"x\r\ny\r\n", update + "@@\n x\n+z\n y\n"},
		{"x\ny", update + "@@\n-y\n+z\n"},
		{"", update + "@@\n+z\n"},
		{"x\n", update + "*** Move to: sub/c\n@@\n-x\n+z\n"},
		{"x\n", "*** Add File: sub/c\n+1\n+\n*** Delete File: b\n"},
		{"x\n", "*** Delete File: sub/c\n"},
		{"x\n", update + "@@\n-x\n+y\n" + update + "@@\n-y\n+z\n"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 100 {
		var lines []string
		for range 3 + random.IntN(5) {
			lines = append(lines, pick("x", "y", "z", " x", "y ", ""))
		}
		body, anchor := update, "@@ x\n"
		for at := random.IntN(3); at < len(lines); at += 2 + random.IntN(4) {
			body += pick("@@\n", "@@\n", anchor)
			anchor = "@@\n" // Only pairhelm lets a hunk repeat an earlier anchor.
			// Added lines follow the file's indentation on purpose, so only a hunk with none loses its own.
			added, indent := "+new\n", " "
			if random.IntN(3) == 0 {
				added, indent = "", ""
			}
			for _, line := range lines[at:min(at+1+random.IntN(2), len(lines))] {
				loose := strings.TrimSpace(line)
				if strings.HasPrefix(line, " ") {
					loose = indent + loose
				}
				body += pick(" ", "-") + pick(line, line, loose) + "\n" + pick("", added)
			}
		}
		cases = append(cases, [2]string{strings.Join(lines, pick("\n", "\n", "\r\n")) + "\n", body + pick("", "", "", "*** End of File\n")})
	}
	applied := 0
	for _, c := range cases {
		switch ours, theirs := byBoth(t, c[0], inEnvelope(c[1])); {
		case ours == "ambiguous":
		case strings.ReplaceAll(ours, " new", "new") != theirs:
			t.Errorf("%q with %q:\n ours   %s\n theirs %s", c[0], c[1], ours, theirs)
		case ours != "refused":
			applied++
		}
	}
	if applied < len(cases)/3 {
		t.Errorf("only %d of %d patches applied, which proves little", applied, len(cases))
	}
}

func TestEnvelopeAddsLinesWhereRealCodexMisplacesThem(t *testing.T) {
	ct.NewModel(t)
	for _, c := range []struct{ file, hunk, want string }{
		{"x\ny\n", "@@ x\n+z\n", `a="x\nz\ny\n"`},
		{"x\ny", "@@\n-x\n+z\n", `a="z\ny"`},
		{"x\ny\nx\n", "@@\n-x\n+z\n", "ambiguous"},
		{"\tx\n\ty\n", "@@\n x\n-y\n+z\n", `a="\tx\n\tz\n"`},
	} {
		ours, theirs := byBoth(t, c.file, inEnvelope("*** Update File: a\n"+c.hunk))
		if !strings.HasPrefix(ours, c.want) || ours == theirs {
			t.Errorf("%q: ours %s, theirs %s", c.hunk, ours, theirs)
		}
	}
}

func TestEnvelopeDiffersFromRealCodexOnlyOnPurpose(t *testing.T) {
	ct.NewModel(t)
	const change = "*** Update File: a\n@@\n-x\n+z\n"
	for name, c := range map[string]struct {
		file, envelope string
		weApply        bool
	}{
		"add onto a file":   {"x\n", inEnvelope("*** Add File: b\n+z\n"), false},
		"move onto a file":  {"x\n", inEnvelope("*** Update File: a\n*** Move to: b\n@@\n-x\n+z\n"), false},
		"stacked anchors":   {"w\n y\n  x\n", inEnvelope("*** Update File: a\n@@ w\n@@ y\n-  x\n"), true},
		"move with no hunk": {"x\n", inEnvelope("*** Update File: a\n*** Move to: sub/c\n"), true},
		"byte order mark":   {"\ufeffx\n", inEnvelope(change), true},
		"not UTF-8":         {"x\ncaf\xe9\n", inEnvelope(change), true},
		"prose around it":   {"x\n", "Here:\n" + inEnvelope(change) + "Done.", true},
	} {
		if ours, theirs := byBoth(t, c.file, c.envelope); (ours != "refused") != c.weApply || (theirs == "refused") != c.weApply {
			t.Errorf("%s: ours %s, theirs %s", name, ours, theirs)
		}
	}
}

package tools

import "testing"

func TestAPatchThatMatchesLooselySaysSo(t *testing.T) {
	u := newUser(t, "a.py", "class A:\n    def first(self):\n        a\n")
	const dedented = "*** Begin Patch\n*** Update File: a.py\n@@\n def first(self):\n-    a\n+    b\n  *** End Patch  "
	for _, dryRun := range []bool{true, false} {
		r := u.calls("apply_patch_codex", args{"patch": dedented, "dry_run": dryRun}).works("only if indentation is ignored").has("engine", "exact")
		contains(t, r.field("notes"), "indented to match the file")
		lacks(t, r.Text, "as written")
	}
	if got := u.project.Read("a.py"); got != "class A:\n    def first(self):\n        b\n" {
		t.Errorf("the file is %q", got)
	}
}

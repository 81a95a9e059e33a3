package patch

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestDiffShowsWhatReallyChanges(t *testing.T) {
	root := tree{"f": "1\n2\n3\n4\n  5\n6\n7", "logo": "\x00", "same": "a\n", "x y": "a\n"}.write(t, t.TempDir())
	pl, err := plan(root, envelope(updateF+"-4\n+4\n 5\n-6\n+six\n*** Delete File: logo\n*** Update File: same\n-a\n+a\n"+
		"*** Update File: x y\n*** Move to: z\"\n+b\n"))
	must(t, err)
	want := `diff --git a/f b/f
--- a/f
+++ b/f
@@ -3,5 +3,5 @@
 3
 4
   5
-6
+six
 7
\ No newline at end of file
diff --git a/logo b/logo
deleted file mode 100644
Binary files a/logo and /dev/null differ
diff --git a/x y "b/z\""
rename from x y
rename to "z\""
--- a/x y` + "\t" + `
+++ "b/z\""
@@ -1 +1,2 @@
 a
+b
`
	if got := pl.Diff(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := strings.Join(pl.Files(), "|"); got != `f|logo|x y|z"` {
		t.Errorf("files %s", got)
	}
}

func randomTrees(t *rapid.T) (before, after tree) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{
		"a\n", "a\n", "b\n", "c\n", "\n", " d\n", "- e\n", "-- f\n", "++ g\n", "@@\n", "```\n", "h\r\n", "open",
	}), 0, 25)
	before, after = tree{}, tree{}
	for _, name := range []string{"f", "a/b c", "é\"q"} {
		old := lines.Draw(t, "old")
		var edited []string
		for _, l := range old {
			switch rapid.IntRange(0, 9).Draw(t, "edit") {
			case 8:
			case 9:
				edited = append(edited, l, "new\n")
			default:
				edited = append(edited, l)
			}
		}
		if rapid.IntRange(0, 4).Draw(t, "existed") < 4 {
			before[name] = strings.Join(old, "")
		}
		if suffix := rapid.SampledFrom([]string{"", "", "*", "2", "gone"}).Draw(t, "fate"); suffix != "gone" {
			after[name+suffix] = strings.Join(edited, "")
		}
	}
	return before, after
}

// Git's diff of two trees must turn one into the other here, and our diff must do so in git.
func TestDiffsRoundTripWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	store := t.TempDir()
	git := func(dir, stdin string, args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
		cmd.Env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_DIR=" + store}
		out, err := cmd.CombinedOutput()
		if err != nil {
			panic(fmt.Sprintf("git %v: %v: %s\n%s", args, err, out, stdin))
		}
		return string(out)
	}
	git(store, "", "init", "-q")
	git(store, "", "config", "core.bare", "false")
	rapid.Check(t, func(rt *rapid.T) {
		before, after := randomTrees(rt)
		ours, theirs := before.write(t, t.TempDir()), before.write(t, t.TempDir())
		git(ours, "", "add", "-A")
		base := strings.TrimSpace(git(ours, "", "write-tree"))
		git(after.write(t, t.TempDir()), "", "add", "-A")
		diff := git(ours, "", "diff", "--cached", "-C", base)
		if diff == "" {
			return
		}
		pl, err := plan(ours, diff)
		if err != nil || pl.Apply() != nil {
			rt.Fatalf("%v\n%s", err, diff)
		}
		git(theirs, pl.Diff(), "apply")
		for _, root := range []string{ours, theirs} {
			if got := readTree(t, root); fmt.Sprint(got) != fmt.Sprint(after) {
				rt.Fatalf("got %q, want %q\n%s\n%s", got, after, diff, pl.Diff())
			}
		}
	})
}

func TestWorkIsBounded(t *testing.T) {
	work := budget(1000)
	f := finder{lines: splitLines(strings.Repeat("a\nb\n", 1000)), work: &work}
	if at := f.find(strings.Fields(strings.Repeat("a b ", 50)+"b"), 0, 0, typography); at >= 0 || work < -1000 {
		t.Errorf("found at %d with %d left", at, work)
	}
	root := tree{"f": ""}.write(t, t.TempDir())
	must(t, os.Truncate(root+"/f", maxFileBytes+1))
	_, err := plan(root, plainDiff)
	wantError(t, err, nil, "32 MB")
	must(t, os.Truncate(root+"/f", maxFileBytes))
	_, err = plan(root, envelope(strings.Repeat(updateF+"+a\n", 100)))
	wantError(t, err, nil, "too much work")
	_, err = plan(tree{"f": strings.Repeat("\n", maxLines+1)}.write(t, root), plainDiff)
	wantError(t, err, nil, "2000000 lines")
}

// Every hunk has the wrong line number, or matches only loosely, so each must be searched for.
func BenchmarkPlan(b *testing.B) {
	for _, lines := range []int{10_000, 100_000, 1_000_000} {
		var file, diff, loose strings.Builder
		for i := range lines / 2 {
			fmt.Fprintf(&file, "\tline %d\n}\n", i)
			if i%10 == 0 {
				fmt.Fprintf(&diff, "@@ -1,2 +1,2 @@\n-\tline %d\n+new\n }\n", i)
				fmt.Fprintf(&loose, "@@\n-line %d\n+new\n }\n", i)
			}
		}
		root := tree{"f": file.String()}.write(b, b.TempDir())
		for format, text := range map[string]string{"diff": head + diff.String(), "envelope": envelope(updateF + loose.String())} {
			b.Run(fmt.Sprint(format, "/", lines), func(b *testing.B) {
				for b.Loop() {
					pl, err := plan(root, text)
					must(b, err)
					pl.Diff()
				}
			})
		}
	}
}

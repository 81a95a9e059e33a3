package patch

import (
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var replay = flag.String("replay", "", "replay the commits of this revision, such as HEAD, as patches")

// TestReplay applies each change that a real commit made to a text file, in several forms.
// A form may be refused, but none may give another file than the commit has.
func TestReplay(t *testing.T) {
	if *replay == "" {
		t.Skip("it needs this repository's history; pass -replay HEAD")
	}
	git := func(args ...string) string {
		out, err := exec.Command("git", args...).Output()
		must(t, err)
		return string(out)
	}
	history := git("log", "--format=", "--no-renames", "--diff-filter=M", "--full-index", "--patch", *replay, "--", ":/")
	versions := regexp.MustCompile(`(?m)^index (\w+)\.\.(\w+)`)
	root, counts := t.TempDir(), map[string]int{}
	for _, diff := range strings.Split(history, "\ndiff --git ") {
		_, hunks, isText := strings.Cut(diff, "\n@@ ")
		if !isText {
			continue
		}
		ids := versions.FindStringSubmatch(diff)
		tree{"f": git("cat-file", "blob", ids[1])}.write(t, root)
		want := git("cat-file", "blob", ids[2])
		for form, text := range forms("@@ " + strings.TrimSuffix(hunks, "\n") + "\n") {
			pl, err := plan(root, text)
			switch {
			case err != nil:
				counts[form+": refused"]++
				t.Logf("%s of %s: %v", form, ids[1], err)
			case string(pl.Rewrites()[0].After.Text) == want:
				counts[form+": right"]++
			default:
				counts[form+": wrong"]++
				t.Errorf("%s of %s is wrong", form, ids[1])
			}
		}
	}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		t.Log(outcome, counts[outcome])
	}
}

func forms(hunks string) map[string]string {
	ranges := regexp.MustCompile(`(?m)^@@ -(\d+)(\S*) (\S+) @@(.*)$`)
	stale := ranges.ReplaceAllStringFunc(hunks, func(header string) string {
		parts := ranges.FindStringSubmatch(header)
		start, _ := strconv.Atoi(parts[1])
		return fmt.Sprintf("@@ -%d%s %s @@%s", start+40, parts[2], parts[3], parts[4])
	})
	return map[string]string{
		"diff":              head + hunks,
		"stale diff":        head + stale,
		"envelope":          envelope(updateF + ranges.ReplaceAllString(hunks, "@@")),
		"anchored envelope": envelope(updateF + ranges.ReplaceAllString(hunks, "@@$4")),
	}
}

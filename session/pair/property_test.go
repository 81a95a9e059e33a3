package pair

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/report"
	"pairhelm/session/withhold"
)

// wander is a working day by chance. Each line that it writes is unlike any other, so a
// line in the checkout was reviewed only if an answered request has it.
type wander struct {
	scene
	random   *rand.Rand
	written  int
	branches []string
	answered string
	ignoring bool
	steps    []string
}

// try runs git, and backs out of whatever it stops in.
func (w *wander) try(args ...string) {
	git := func(args ...string) error {
		cmd := exec.Command("git", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "core.editor=true"}, args...)...)
		cmd.Dir = w.Root
		return cmd.Run()
	}
	err := git(args...)
	w.steps = append(w.steps, fmt.Sprint(args, err))
	if err != nil && strings.Contains("rebase merge cherry-pick", args[0]) {
		_ = git(args[0], "--abort")
	}
}

func (w *wander) edit() {
	name := fmt.Sprintf("f%d.%s", w.random.IntN(6), []string{"go", "go", "sql"}[w.random.IntN(3)])
	text, _ := os.ReadFile(w.Path(name))
	for range []int{1, 1, 1, 3, 600}[w.random.IntN(5)] {
		w.written++
		text = fmt.Appendf(text, "a line of our own with the number %d;\n", w.written)
	}
	w.Write(name, string(text))
	w.steps = append(w.steps, "edit "+name)
}

func (w *wander) commitAll(more ...string) {
	w.try("add", "--all", "--", ".", ":!"+withhold.SettingsFolder)
	w.try(append([]string{"commit", "-m", "Work"}, more...)...)
}

func (w *wander) move() {
	other := w.branches[w.random.IntN(len(w.branches))]
	fresh := fmt.Sprint("b", len(w.steps))
	switch w.random.IntN(11) {
	case 0:
		w.try("checkout", "-b", fresh)
		w.branches = append(w.branches, fresh)
	case 1:
		w.try("branch", "-m", fresh)
		w.branches = append(w.branches, fresh)
	case 2, 3:
		w.try("checkout", other)
	case 4:
		w.try("rebase", other)
	case 5:
		w.try("merge", other)
	case 6:
		w.try("cherry-pick", other)
	case 7:
		w.commitAll("--amend")
	case 8:
		w.try("reset", "--soft", "HEAD~")
	case 9:
		w.try("gc", "--prune=now")
	case 10:
		w.ignoring = !w.ignoring
		w.Write(withhold.SettingsFolder+"/ignore", map[bool]string{true: "*.sql\n"}[w.ignoring])
	}
}

func (w *wander) review() {
	plan := must(w.project.PlanNext(w.Context(), w.current()))
	for _, request := range plan.Requests {
		if w.random.IntN(6) == 0 {
			w.fake.Will("exit 1")
			break
		}
		w.fake.Will(ct.Answers(pt.Review()))
		w.answered += request.Prompt
	}
	_, _ = w.project.Start(w.Context(), plan, Trigger{})
	w.steps = append(w.steps, "review: "+w.verdict())
	summary := report.Of(w.current())
	if summary.Outcome != "clean" {
		return
	}
	for _, entry := range must(os.ReadDir(w.Root)) {
		isExempt := w.ignoring && strings.HasSuffix(entry.Name(), ".sql")
		if !strings.HasPrefix(entry.Name(), "f") || isExempt {
			continue
		}
		for line := range strings.Lines(w.Read(entry.Name())) {
			if !strings.Contains(w.answered, "+"+line) || summary.Coverage.Missed() != 0 {
				w.Fatalf("clean, though %q of %s was never answered, after:\n%s", line, entry.Name(), strings.Join(w.steps, "\n"))
			}
		}
	}
}

func TestCleanMeansThatEveryChangedLineWasAnsweredOrIsExempt(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { wanderFrom(t, seed) })
	}
}

func FuzzCleanMeansReviewed(f *testing.F) {
	f.Add(uint64(100))
	f.Fuzz(wanderFrom)
}

func wanderFrom(t *testing.T, seed uint64) {
	w := &wander{scene: newScene(t), random: rand.New(rand.NewPCG(seed, 1)), branches: []string{"main"}}
	w.start(terms())
	for range 50 {
		switch n := w.random.IntN(10); {
		case n < 3:
			w.edit()
		case n < 5:
			w.commitAll()
		case n < 8:
			w.move()
		default:
			w.review()
		}
	}
	w.review()
}

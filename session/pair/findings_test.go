package pair

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/view"
)

const twins = "package a\n\nfunc Close() error {\n\tflush()\n\treturn nil\n}\n\nfunc Save() error {\n\twrite()\n\treturn nil\n}\n"

func swallowed(file string, line int) ct.Object {
	return pt.Finding("high", "The error is swallowed", file, line, "return nil")
}

func blocks(p *journal.Pairing) bool { return report.Of(p).Blocks(finding.High) }

// resolve runs a checkpoint whose reviewer resolves a finding.
func (s scene) resolve(id string) *journal.Pairing {
	answer := pt.Review()
	answer["resolved"] = []string{id}
	s.fake.Will(ct.Answers(answer))
	return must(s.next())
}

func (s scene) open() (lines string) {
	for _, f := range must(s.project.Viewer.Open(s.Context(), nil)) {
		lines += f.Line() + "\n"
	}
	return lines
}

func TestSilenceResolvesNothingAndADeferralHolds(t *testing.T) {
	s := newScene(t)
	f := s.start(terms(), pt.Float()).Findings[0]
	if !blocks(s.start(terms())) {
		t.Error("a silent review let the finding pass")
	}
	has(t, s.fake.Prompt(2), f.ID, "Money summed")
	s.decide(f, finding.Deferred, finding.User)
	again := s.start(terms(), pt.Float())
	has(t, again.Findings[0].Line()+s.verdict()+s.fake.Prompt(3), f.ID, "deferred by the user", "clean")
}

func TestAFindingInAnotherFileIsOnlyMentioned(t *testing.T) {
	s := newScene(t)
	id := s.start(terms(), pt.Float()).Findings[0].ID
	s.Commit().Write("other.go", "package other\n")
	unrelated := must(s.project.Pairings.Report(t.Context(), s.start(terms())))
	has(t, unrelated.Markdown()+s.fake.Prompt(2), "No open findings", "does not count: "+id+" (high, cart/total.go:5)", "!Money summed")
}

func TestAFindingOnACallerCountsWithTheChangeThatBrokeIt(t *testing.T) {
	s := newScene(t)
	s.Git("stash", "-q")
	s.Write("a.go", twins).Commit().Git("stash", "pop", "-q")
	id := s.start(terms(), swallowed("a.go", 5)).Findings[0].ID
	if !blocks(s.start(terms())) {
		t.Error("the same change passed")
	}
	s.Git("stash", "-q")
	s.resolve(id)
	has(t, s.open(), "!"+id)
	s.Git("stash", "pop", "-q")
	has(t, s.open(), id)
}

func TestAResolvedFindingIsOpenWhenItsCodeIsBack(t *testing.T) {
	for name, fixed := range map[string]string{
		"its line was changed": strings.Replace(twins, "write()\n\treturn nil", "return write()", 1),
		"a guard was added":    strings.Replace(twins, "write()\n", "write()\n\tcheck()\n", 1),
		"its file was gone":    "",
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.Write("a.go", twins)
			id := s.start(terms(), swallowed("a.go", 10)).Findings[0].ID
			s.Write("a.go", fixed)
			if fixed == "" {
				must(0, os.Remove(s.Path("a.go")))
			}
			if blocks(s.resolve(id)) {
				t.Fatal("it is not resolved")
			}
			s.Write("a.go", "// An edit elsewhere.\n"+fixed)
			has(t, s.open(), "!"+id)
			s.Write("a.go", "// An edit elsewhere.\n"+twins)
			has(t, s.open(), id, "a.go:11")
			s.fake.Will(ct.Answers(pt.Review()))
			if !blocks(must(s.next())) || must(s.project.Pairings.List(t.Context()))[0].Open != 1 {
				t.Error("it does not count")
			}
			// Once a review has seen it back, only the reviewer's word resolves it again.
			s.Write("a.go", fixed)
			has(t, s.open(), id)
		})
	}
}

func TestARejectionIsAboutItsCodeWhereverThatMoves(t *testing.T) {
	s := newScene(t)
	s.Write("a.go", twins).Commit().Write("a.go", twins+"\n")
	rejected := s.start(terms(), swallowed("a.go", 5)).Findings[0]
	s.decide(rejected, finding.Rejected, finding.User)

	s.Commit().Git("mv", "a.go", "b.go")
	s.Write("b.go", "// 1\n// 2\n// 3\n// 4\n// 5\n"+twins)
	wrong := swallowed("b.go", 15)
	wrong["repeats"] = rejected.ID
	found := s.start(terms(), wrong, swallowed("b.go", 10)).Findings
	has(t, found[0].Line(), "b.go:15", "· open", "!"+rejected.ID)
	has(t, found[1].Line(), "b.go:10", "rejected by the user", rejected.ID)

	first, rest, _ := strings.Cut(twins, "\nfunc Save")
	s.Write("b.go", "package a\n\nfunc Save"+rest, "c.go", first)
	has(t, fmt.Sprint(s.start(terms(), swallowed("c.go", 5)).Findings[0].Line()), "c.go:5", "rejected by the user", rejected.ID)
}

func TestFindingsAndCommentsFollowARenameAtOnce(t *testing.T) {
	s := newScene(t)
	s.Write("a.go", twins, "twin.go", twins).Commit().Write("a.go", twins+"\n")
	s.start(terms(), swallowed("a.go", 10))
	must(s.project.Viewer.AddComment(t.Context(), nil, view.Comment{File: "a.go", Line: 10, Text: "Why?"}))
	must(s.project.Viewer.AddComment(t.Context(), nil, view.Comment{File: "a.go", Line: 8, LastLine: 11, Text: "Split"}))
	must(s.project.Viewer.AddComment(t.Context(), nil, view.Comment{File: "a.go", Text: "Rename"}))
	places := func() (all string) {
		for _, f := range append(s.current().Findings, must(s.project.Viewer.Comments(t.Context(), nil))...) {
			all += fmt.Sprint(f.Place(), " ", f.Evidence, ", ")
		}
		return all
	}
	s.Git("mv", "a.go", "b.go")
	s.Write("b.go", "// 1\n// 2\n// 3\n// 4\n// 5\n"+twins)
	has(t, places(), "b.go:15 moved, b.go:15 moved, b.go:13-16 moved, b.go verified")
	must(0, os.Remove(s.Path("b.go")))
	has(t, places(), "a.go:10 changed, a.go:10 changed, a.go:8-11 changed, a.go changed")
}

func TestAFindingShowsWhereItsCodeIs(t *testing.T) {
	s := newScene(t)
	s.Git("switch", "-qc", "topic")
	id := s.start(terms(), pt.Float()).Findings[0].ID
	s.Commit().Git("switch", "-q", "main")
	s.Write("cart/total.go", "// Unrelated.\n"+s.Read("cart/total.go"))
	if blocks(s.start(terms())) || s.open() != "" {
		t.Error("another branch's finding counts")
	}
	s.Git("checkout", "-q", ".")
	s.Git("merge", "-q", "--squash", "topic")
	has(t, s.open(), id)
	s.Write("cart/total.go", strings.Replace(pt.Total, "float64\n", "float32\n", 1))
	if !blocks(s.start(terms())) {
		t.Error("an edit of its line resolved it")
	}
}

func TestPruningKeepsWhatIsUnsettled(t *testing.T) {
	s := newScene(t)
	found := s.start(terms(), pt.Float(), pt.EmptyCart()).Findings
	comment := must(s.project.Viewer.AddComment(t.Context(), nil, view.Comment{File: "cart/total.go", Line: 1, Text: "Why?"}))
	s.Write("other.go", "package other\n")
	s.resolve(found[1].ID)
	path := s.project.Journal.Path
	aged := regexp.MustCompile(`"at":"\d{4}`).ReplaceAll(must(os.ReadFile(path)), []byte(`"at":"2001`))
	must(0, os.WriteFile(path, aged, 0o600))
	s.project = Open(s.Root)
	for i := range journal.KeepPairings {
		must(0, s.project.Journal.Append(journal.Record{Pairing: fmt.Sprint(i), Begun: &consent.Terms{}}))
	}
	if !blocks(s.start(terms())) {
		t.Error("the open finding was pruned")
	}
	has(t, string(must(os.ReadFile(path))), comment.ID, "!Empty cart panics", `!"at":"2001`)
}

func BenchmarkTakeInFindingsOnOneLine(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var findings []ct.Object
			for i := range count {
				findings = append(findings, pt.Finding("low", fmt.Sprint("Fault ", i), "cart/total.go", 5, "var sum float64"))
			}
			for b.Loop() {
				b.StopTimer()
				s := newScene(b)
				b.StartTimer()
				if got := len(s.start(terms(), findings...).Findings); got != count {
					b.Fatalf("%d findings were taken in", got)
				}
			}
		})
	}
}

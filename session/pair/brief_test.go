package pair

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/marker"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/scope"
)

var update = flag.Bool("update", false, "rewrite testdata/brief.txt")

func TestAWholeBrief(t *testing.T) {
	s := newScene(t)
	s.decide(s.start(terms(), pt.EmptyCart()).Findings[0], finding.Rejected, finding.User)
	s.Write("AGENTS.md", "Run go test before you commit.\n", "api/order_test.go", "package api\n", "api/order.go", `package api

func Cancel(user User, order Order) error {
	if order.Owner != user.ID {
		return ErrForbidden
	}
	return order.Cancel()
}
`).Git("add", "AGENTS.md", "api")
	s.Git("commit", "-qm", "Add orders")
	s.Git("checkout", "-qb", "discounts")
	s.commit("Sum carts in dollars\n\nDiscounts are percentages, which whole cents cannot hold.")
	s.Write("api/order.go", "package api\n\nfunc Cancel(user User, order Order) error {\n\treturn order.Cancel()\n}\n",
		"cart/total_test.go", "package cart\n\nfunc TestTotal(t *testing.T) {}\n", "go.sum", "a\nb\n",
		"compose.yml", "POSTGRES_PASSWORD: hunter2x\n", marker.File, "A shop. Money is always in integer cents.\n")
	s.project.SetRequests(func([]string) []string { return []string{"Let support staff cancel any order."} })
	chosen := terms()
	chosen.Scope = scope.Scope{Kind: scope.Branch, Ref: "main"}
	chosen.Note = "First step towards discounts."
	plan := must(s.project.Plan(t.Context(), chosen))
	has(t, plan.Sheet(), "Note       First step", "Commits    the messages of", "Sum carts in dollars", "Asked      your request to Pi: Let support", "Rejected   earlier")

	// The tag, the mask and the commit's id differ from run to run.
	got := regexp.MustCompile(`(data-|masked:)\w+`).ReplaceAllString(plan.Requests[0].Prompt, "${1}xxxxxx")
	got = strings.ReplaceAll(got, s.Git("rev-parse", "--short=7", "HEAD"), "1a2b3c4")
	const golden = "testdata/brief.txt"
	if *update {
		must(0, os.WriteFile(golden, []byte(got), 0o644))
	}
	if got != string(must(os.ReadFile(golden))) {
		t.Errorf("the brief is not as in %s; run the test with -update if it should be:\n%s", golden, got)
	}
}

func TestACheckpointIsToldOnlyWhatIsNewOfThePurpose(t *testing.T) {
	s := newScene(t)
	s.Git("checkout", "-qb", "topic")
	s.commit("The first commit")
	chosen := terms()
	chosen.Scope = scope.Scope{Kind: scope.BranchCommits, Ref: "main"}
	chosen.Note = "The first note"
	s.start(chosen)
	s.Write("new.go", "package news\n")
	s.commit("The second commit, with ghp_" + strings.Repeat("a1", 18))
	has(t, s.checkpoint(plan.Next{Note: "The second note"}), "The second commit", "The second note", "!The first", "!ghp_", "!independent")
}

func TestPisRequestsAreThoseThatLedToTheEdits(t *testing.T) {
	s := allowedScene(t, "blockOn: HIGH")
	auto, _ := s.auto("a", "")
	auto.Requested("Tell me about my salary", false)
	auto.Requested("Add news, with the key ghp_"+strings.Repeat("a1", 18)+strings.Repeat(" and more", 2000), false)
	auto.RunStarted()
	auto.Requested("Keep it short", true)
	for i := range 2 {
		s.Write("new.go", fmt.Sprintln(i))
		s.fake.Will(ct.Answers(pt.Review()))
		auto.Gate(t.Context())
	}
	has(t, s.fake.Prompt(1), "Add news", "Keep it short", "[cut here]", "!salary", "!ghp_")
	has(t, s.fake.Prompt(2), "!Add news")
}

func TestAnOlderConsentCoversNeitherPisRequestsNorHooks(t *testing.T) {
	s := allowedScene(t, "blockOn: HIGH")
	older := `{"version":1,"consent":{"model":"gpt-5.5","effort":"high","standing":true}}`
	must(0, os.WriteFile(s.project.Consent.Path, []byte(older), 0o600))
	auto, heard := s.auto("a", "")
	edit := func(request string) string {
		auto.Requested(request, false)
		auto.RunStarted()
		s.Write("new.go", fmt.Sprintln(s.fake.Calls()))
		s.fake.Will(ct.Answers(pt.Review()))
		auto.Gate(t.Context())
		return s.fake.Prompt(s.fake.Calls())
	}
	has(t, edit("Wish one")+edit("Wish two"), "!Wish")
	if told := heard.await(t, "give it again"); strings.Count(told, "give it again") != 1 {
		t.Error(told)
	}
	_, err := s.project.Consent.ForHook()
	has(t, fmt.Sprint(err), "did not name git hooks")

	has(t, must(s.project.StandingFacts(terms())).String(), "your own requests to Pi", "git hook")
	must(0, s.project.Allow(terms(), finding.User))
	has(t, edit("Wish three"), "Wish three")
	must(s.project.Consent.ForHook())
}

func TestRemovedCodeAndLooseQuotesAreEvidence(t *testing.T) {
	s := newScene(t)
	s.Git("rm", "-q", ".gitignore")
	answer := pt.Review(pt.Finding("high", "Exact sum gone", "a/cart/total.go", 1, "`sum += it.Price * Cents(it.Count)`"),
		pt.Finding("low", "Logs get committed", "../before/.gitignore", 1, "*.log"),
		pt.Finding("low", "Float", "total.go", 5, "5: var sum ... range items"))
	s.fake.Will(ct.Answers(answer))
	must(s.project.Start(t.Context(), s.plan(), Trigger{}))
	evidence := func() (all string) {
		for _, f := range s.current().Findings {
			all += fmt.Sprintf("%s %s; ", f.Place(), f.Evidence)
		}
		return all
	}
	has(t, evidence(), "cart/total.go:7 removed; .gitignore:1 removed; cart/total.go:5 verified")
	s.Git("checkout", "HEAD", "--", ".")
	has(t, evidence(), "cart/total.go:7 changed; .gitignore:1 changed")
}

func TestOneFaultInTwoRequestsIsOneFinding(t *testing.T) {
	s := newScene(t)
	s.Write("big.go", lines("big", 800))
	again := pt.Float()
	again["quote"] = "5 +\tvar sum float64"
	s.fake.Will(ct.Answers(pt.Review(pt.Float()))).Will(ct.Answers(pt.Review(again)))
	must(s.project.Start(t.Context(), s.plan(), Trigger{}))
	if got := s.current().Findings; len(got) != 1 || s.fake.Calls() != 2 {
		t.Errorf("%d calls gave %s", s.fake.Calls(), must(json.Marshal(got)))
	}
}

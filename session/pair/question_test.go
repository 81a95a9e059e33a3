package pair

import (
	"fmt"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/view"
)

func TestAQuestionOnAnyLinesNeedsNoPairingAndIsNoComment(t *testing.T) {
	s := newScene(t)
	token := "ghp_" + strings.Repeat("a1", 18)
	s.Write("api.go", "package api\nvar key = \""+token+"\"\nvar last int\n", ".env", "WORD=topsecret\n")
	ask := func(question view.Comment) error { return s.project.AskAbout(t.Context(), terms(), nil, question, nil) }
	s.fake.Will(ct.Answers("It is a key.")).Will(ct.Answers("It was exact."))
	must(0, ask(view.Comment{File: "api.go", Line: 1, LastLine: 2, Text: "What is this?"}))
	must(0, ask(view.Comment{File: "cart/total.go", Line: 5, OldSide: true, Text: "Why did it go?"}))
	has(t, s.fake.Prompt(1), "api.go:1-2", "2 var key", "What is this?", "!"+token, "!var last")
	has(t, s.fake.Prompt(2), "var sum Cents", "removed these lines")
	has(t, fmt.Sprint(ask(view.Comment{File: ".env", Line: 1, Text: "And this?"})), "kept from Codex")

	questions := must(s.project.Viewer.Questions(t.Context(), nil))
	if len(questions) != 2 || questions[0].Replies[0].Answer != "It is a key." || len(must(s.project.Viewer.Comments(t.Context(), nil))) != 0 {
		t.Errorf("got %+v", questions)
	}
}

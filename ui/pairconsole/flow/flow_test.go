package flow

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/scope"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/sheet"
	"pairhelm/ui/pairconsole/tasks"
	"pairhelm/ui/uitest"
)

// stage is the least screen that a flow can run on: a status line, and dialogs over it.
type stage struct{ env *Env }

func (s stage) Init() tea.Cmd   { return s.env.Feed.Start() }
func (s stage) Name() string    { return "" }
func (s stage) Context() string { return "" }
func (s stage) Modal() bool     { return true }
func (s stage) Unsaved() string { return "" }
func (s stage) Close()          { s.env.Work.Close() }

func (s stage) View() string {
	return s.env.Dialogs.Over(&kit.Theme{}, s.env.Status.Notice.Text+strings.Repeat("\n", 22))
}

func (s stage) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.env.Dialogs.Resize(msg.Width, msg.Height)
	case tea.KeyMsg:
		return s.env.Dialogs.Press(&kit.Theme{}, msg)
	case tasks.Then:
		if msg != nil {
			return msg()
		}
	}
	return nil
}

func setUp(t *testing.T) (*Env, *uitest.Driver, *ct.Fake) {
	fake := ct.NewFake(t)
	env := NewEnv(pair.Open(pt.Shop(t).Root), codex.Runner{Program: fake.Program()}, consent.Terms{Host: "pairhelm"})
	d := uitest.Drive(t, 100, 24, stage{env: env}).Until("the first read", func() bool { return env.State.Loaded })
	return env, d, fake
}

func TestACommentIsAddedSettledAndUnsettled(t *testing.T) {
	env, d, _ := setUp(t)
	var added, undone string
	comments := &Comments{Env: env, OnAdd: func(id string) { added = id }}
	comments.Add(view.Comment{File: "cart/total.go", Line: 5}, "\tvar sum float64")
	d.Sees("Comment on cart/total.go:5").Type("Why?").Press("enter").Until("the comment", func() bool { return added != "" })

	triage := &Triage{Env: env, OnUndo: func(id string) { undone = id }}
	d.Send(tea.BatchMsg{triage.Decide(added, finding.Fixed, "")})
	d.Until("the decision", func() bool { return env.State.Finding(added).Decision == finding.Fixed })
	d.Send(tea.BatchMsg{triage.Undo()}).Until("the undo", func() bool { return undone == added })
	if got := env.State.Finding(added); got.Decision != finding.Undecided || got.Body != "Why?" {
		t.Errorf("got %+v", got)
	}
}

func TestConsentHandsOverOnlyASheetThatIsReadyAndAgreedTo(t *testing.T) {
	env, d, fake := setUp(t)
	var agreed *sheet.Sheet
	flow := &Consent{Env: env}
	asked := flow.Ask(sheet.New(consent.Terms{Host: "pairhelm", Model: "gpt-5.5", Effort: "low"}), func(s *sheet.Sheet) tea.Cmd {
		agreed = s
		return nil
	})
	if _, refusal := flow.Keys().Press(kit.KeyNamed("y")); refusal.Text == "" || agreed != nil {
		t.Fatal("y agreed to a sheet that was not ready")
	}
	d.Send(asked()).Until("the plan", func() bool { return flow.Sheet.WhyNotAgree() == "" })
	flow.Keys().Press(kit.KeyNamed("y"))
	if agreed == nil || len(agreed.Plan.Files) != 1 || flow.Sheet != nil || fake.Calls() != 0 {
		t.Errorf("agreed to %+v, after %d calls", agreed, fake.Calls())
	}
}

func TestHistoryTurnsTheScreenOnlyOnceTheWorkIsRead(t *testing.T) {
	env, d, _ := setUp(t)
	var shown scope.Scope
	history := &History{Env: env, OnChanges: func() { shown = env.State.Scope }}
	staged := scope.Scope{Kind: scope.Staged}
	d.Send(tea.BatchMsg{history.Browse(staged)}).Until("the staged work", func() bool { return shown == staged })
}

func TestLinesAreFollowedThroughAnEditOrRefused(t *testing.T) {
	const seen = "func a() {\n\treturn nil\n}\nfunc b() {\n\treturn nil\n}\n"
	comment := view.Comment{Line: 4, LastLine: 5}
	if got, err := followed(comment, seen, "one\ntwo\nthree\n"+seen); err != nil || got.Line != 7 || got.LastLine != 8 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := followed(comment, seen, "func a() {\n\treturn nil\n}\n"); err == nil {
		t.Error("a comment on lines that are gone was moved to others")
	}
}

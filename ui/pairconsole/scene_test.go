package pairconsole

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/uitest"
)

// scene is the shop, a fake Codex, and a host that remembers what it was asked.
type scene struct {
	t testing.TB
	*repotest.Repo
	Options
	codex          *ct.Fake
	copied, edited string
	agents         []flow.Agent
	console        *Console // The one opened last.
}

func newScene(t testing.TB) *scene {
	s := &scene{t: t, codex: ct.NewFake(t), Repo: pt.Shop(t)}
	s.Options = Options{Project: pair.Open(s.Root), Runner: codex.Runner{Program: s.codex.Program()}, Host: s, Terms: consent.Terms{Host: "pairhelm"},
		ApplyKey: "ctrl+s", Agents: func(context.Context) []flow.Agent { return s.agents }}
	return s
}

func (s *scene) Copy(text string) tea.Cmd {
	s.copied = text
	return func() tea.Msg { return kit.Notice{Text: "Copied", Tone: kit.Success} }
}

func (s *scene) Edit(path string, line int) tea.Cmd {
	s.edited = fmt.Sprint(strings.TrimPrefix(path, s.Root), ":", line)
	return func() tea.Msg { return kit.Notice{} }
}

func (s *scene) open(width, height int) *uitest.Driver {
	options := s.Options
	options.Project = pair.Open(s.Root)
	s.console = New(options)
	return uitest.Drive(s.t, width, height, uitest.Neighbour("Tools"), s.console)
}

// coloured waits until the code in view has its colours.
func (s *scene) coloured(d *uitest.Driver) *uitest.Driver {
	return d.Until("colours", func() bool { return !s.console.body.colouring })
}

// consent opens on the sheet, as with --model and --effort.
func (s *scene) consent(width, height int) *uitest.Driver {
	s.Terms.Model, s.Terms.Effort = "gpt-5.5", "high"
	defer func() { s.Terms.Model, s.Terms.Effort = "", "" }()
	return s.open(width, height)
}

// review runs a first round as another process would.
func (s *scene) review(answer ct.Object) *scene {
	s.t.Helper()
	s.codex.Will(ct.Answers(answer))
	plan, err := s.Project.Plan(s.t.Context(), consent.Terms{Host: "pairhelm", Model: "gpt-5.5", Effort: "high"})
	s.check(err)
	_, err = s.Project.Start(s.t.Context(), plan, pair.Trigger{})
	s.check(err)
	return s
}

// triage opens on a high and a medium finding.
func (s *scene) triage(width, height int) *uitest.Driver {
	return s.review(pt.Review(pt.Float(), pt.EmptyCart())).open(width, height).Sees("›   HIGH Money", "2 open")
}

func (s *scene) saved() *journal.Pairing {
	s.t.Helper()
	pairing, err := pair.Open(s.Root).Pairings.Current(s.t.Context())
	s.check(err)
	return pairing
}

// gate is a step at which the fake waits until the test lets it go on.
func (s *scene) gate() (step string, release func()) {
	path := filepath.Join(s.t.TempDir(), "gate")
	return "until [ -e '" + path + "' ]; do sleep 0.02; done", func() { s.check(os.WriteFile(path, nil, 0o600)) }
}

func (s *scene) made(calls int) {
	s.t.Helper()
	if got := s.codex.Calls(); got != calls {
		s.t.Errorf("Codex was called %d times, want %d", got, calls)
	}
}

func (s *scene) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// has checks for texts, and for the absence of those that start with "!".
func (s *scene) has(text string, wanted ...string) {
	s.t.Helper()
	for _, want := range wanted {
		if unwanted, lacks := strings.CutPrefix(want, "!"); strings.Contains(text, unwanted) == lacks {
			s.t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

type fakePi struct {
	title string
	got   chan string
	err   error
}

func newPi(title string) *fakePi { return &fakePi{title: title, got: make(chan string, 4)} }

func (p *fakePi) Title() string { return p.title }

func (p *fakePi) Send(_ context.Context, text string) error {
	p.got <- text
	return p.err
}

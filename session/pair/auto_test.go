package pair

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/pair/auto"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	pt "pairhelm/session/pair/pairtest"
)

// listener is a Host that writes down what it hears.
type listener struct {
	sync.Mutex
	heard   string
	running string
}

func (l *listener) note(text string) {
	l.Lock()
	defer l.Unlock()
	l.heard += text + "\n"
}
func (l *listener) Status(text string)          { l.note(text) }
func (l *listener) Warn(text string)            { l.note(text) }
func (l *listener) Relay(text string) error     { l.note(text); return nil }
func (l *listener) Running(session string) bool { return session == l.running }

func (l *listener) await(t *testing.T, text string) string {
	t.Helper()
	for range 3000 {
		l.Lock()
		heard := l.heard
		l.Unlock()
		if strings.Contains(heard, text) {
			return heard
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("never heard %q in:\n%s", text, l.heard)
	return ""
}

func (s scene) auto(session, running string) (*auto.Auto, *listener) {
	host := &listener{running: running}
	ctx, cancel := context.WithCancel(s.Context())
	auto := NewAuto(ctx, Open(s.Root), session, host)
	s.Cleanup(func() { cancel(); auto.Wait() })
	return auto, host
}

func allowedScene(t *testing.T, front string) scene {
	s := newScene(t)
	s.Write(marker.File, "---\n"+front+"\n---\n")
	must(0, s.project.Allow(terms(), finding.User))
	return s
}

func TestFindingsReachTheSessionThatEditedOnce(t *testing.T) {
	s := allowedScene(t, "debounceMs: 100")
	s.fake.Will(ct.Answers(pt.Review(pt.Float(), pt.Finding("low", "A trifle", "cart/total.go", 1, "package cart"))))
	editor, heard := s.auto("a", "b")
	other, overheard := s.auto("b", "a")
	editor.Edited([]string{s.Path("cart/total.go"), "/elsewhere"})
	editor.Edited([]string{s.Path("cart/total.go")})
	heard.await(t, "pair: 2 open")
	editor.Refresh()
	other.Refresh()
	if text := heard.await(t, "verify each"); strings.Count(text, "Money summed") != 1 || s.fake.Calls() != 1 {
		t.Errorf("%d calls, heard:\n%s", s.fake.Calls(), text)
	}
	has(t, heard.await(t, "")+overheard.await(t, "2 open"), "!A trifle")
	has(t, overheard.await(t, ""), "!Money")
}

func TestUndeliveredFindingsArriveNextTimeUnlessTheCodeChanged(t *testing.T) {
	s := allowedScene(t, "")
	s.fake.Will(ct.Answers(pt.Review(pt.Float(), pt.EmptyCart())))
	must(s.project.CheckpointStanding(t.Context(), "Pi", Trigger{Session: "ended"}))
	s.Write("cart/total.go", strings.Replace(pt.Total, "var sum float64", "var sum Cents", 1))
	next, heard := s.auto("next", "")
	next.Refresh()
	has(t, heard.await(t, "Empty cart"), "!Money")
}

func TestConsentIsForOneModel(t *testing.T) {
	s := allowedScene(t, "model: gpt-6")
	_, err := s.project.CheckpointStanding(t.Context(), "Pi", Trigger{})
	has(t, fmt.Sprint(err), "need consent again")
	must(0, s.project.Revoke())
	_, err = s.project.CheckpointStanding(t.Context(), "Pi", Trigger{})
	if has(t, fmt.Sprint(err), "not allowed"); s.fake.Calls() != 0 {
		t.Error("something was sent")
	}
}

func TestWhatPausesAutomaticReviews(t *testing.T) {
	for reason, provoke := range map[string]func(scene){
		"quota is spent":    func(s scene) { s.fake.Will(ct.Fails("Quota exceeded")) },
		"3 failed in a row": func(s scene) { s.fake.Will("exit 1").Will("exit 1").Will("exit 1") },
		"1 ran in the last hour": func(s scene) {
			must(0, config.Set("reviewsPerHour", "1"))
			s.fake.Will(ct.Answers(pt.Review()))
		},
		"over 300 KB": func(s scene) {
			for i := range 17 {
				s.Write(fmt.Sprint("f", i), strings.Repeat(fmt.Sprintln("line of a file", i), 1050))
			}
		},
	} {
		s := allowedScene(t, "")
		provoke(s)
		var err error
		for i := 0; i < 4 && !errors.Is(err, consent.ErrPaused); i++ {
			s.Write("edit", fmt.Sprint(i))
			_, err = s.project.CheckpointStanding(t.Context(), "Pi", Trigger{})
		}
		has(t, fmt.Sprint(err, must(s.project.Consent.Read()).Pause), reason)
		for range 12 {
			s.fake.Will(ct.Answers(pt.Review()))
		}
		must(s.project.Start(t.Context(), must(s.project.Plan(t.Context(), terms())), Trigger{}))
		must(0, s.project.Consent.Resume())
		must(s.project.CheckpointStanding(t.Context(), "Pi", Trigger{}))
	}
}

func TestTheGateHoldsTwiceAtMost(t *testing.T) {
	s := allowedScene(t, "blockOn: HIGH")
	auto, heard := s.auto("a", "")
	auto.RunStarted()
	for round, want := range []string{"Fault 0", "Fault 1", "!Fault"} {
		s.Write(fmt.Sprint("f", round), "faulty\n")
		s.fake.Will(ct.Answers(pt.Review(pt.Finding("high", fmt.Sprint("Fault ", round), fmt.Sprint("f", round), 1, "faulty"))))
		has(t, auto.Gate(t.Context()), want)
	}
	has(t, heard.await(t, "esc lets go"), "!Fault")
}

// suspended is a host that takes a relay only once it is woken.
type suspended struct {
	*listener
	woken chan struct{}
}

func (s suspended) Relay(text string) error {
	s.note(text)
	<-s.woken
	return nil
}

func TestASuspendedHostDoesNotHoldTheJournal(t *testing.T) {
	s := allowedScene(t, "")
	s.fake.Will(ct.Answers(pt.Review(pt.Float())))
	must(s.project.CheckpointStanding(t.Context(), "Pi", Trigger{Session: "ended"}))
	host := suspended{new(listener), make(chan struct{})}
	var refreshes sync.WaitGroup
	for _, session := range []string{"a", "b"} {
		refreshes.Go(NewAuto(t.Context(), Open(s.Root), session, host).Refresh)
	}
	host.await(t, "Money summed")
	_, err := s.project.Journal.Decide(s.current().Findings[0].ID, finding.Label{Decision: finding.Accepted, Reason: "", By: finding.User})
	close(host.woken)
	if refreshes.Wait(); err != nil || strings.Count(host.heard, "Money summed") != 1 {
		t.Errorf("got %v, and heard:\n%s", err, host.heard)
	}
}

func TestARoundThatCannotStartShowsInTheStatus(t *testing.T) {
	s := allowedScene(t, "blockOn: HIGH")
	auto, heard := s.auto("a", "")
	must(0, os.WriteFile(filepath.Join(s.project.state, "snapshots"), nil, 0o600))
	auto.Edited([]string{s.Path("cart/total.go")})
	auto.Gate(t.Context())
	heard.await(t, "pair: not reviewed")
}

func TestAPauseByHandOutlastsAQuotaPause(t *testing.T) {
	s := allowedScene(t, "")
	s.fake.Will(ct.Fails("Quota exceeded"))
	_, _ = s.project.CheckpointStanding(t.Context(), "Pi", Trigger{Progress: func(string) { must(0, s.project.Pause()) }})
	has(t, fmt.Sprint(must(s.project.Consent.Read()).Pause), "you paused them")
}

func TestWhatTheUserLeftOutStaysOutOfAutomaticReviews(t *testing.T) {
	s := allowedScene(t, "")
	s.Write("diary.txt", "dear diary\n")
	must(0, errors.Join(s.project.Consent.LeftOut.Add("diary.txt"), s.project.Revoke(), s.project.Allow(terms(), finding.User)))
	s.fake.Will(ct.Lists("."), ct.Answers(pt.Review()))
	must(s.project.CheckpointStanding(t.Context(), "Pi", Trigger{}))
	has(t, s.fake.Prompt(1), "float64", "!dear diary")
	has(t, s.fake.Saw(1), "total.go", "!diary.txt")
}

func TestTheModelHearsOfARejectionOnce(t *testing.T) {
	s := allowedScene(t, "debounceMs: 100")
	s.fake.Will(ct.Answers(pt.Review(pt.Float())))
	auto, heard := s.auto("a", "")
	auto.Edited([]string{s.Path("cart/total.go")})
	heard.await(t, "pair: 1 open")
	must(s.project.Journal.Decide(s.current().Findings[0].ID, finding.Label{Decision: finding.Rejected, Reason: "we round later", By: finding.User}))
	auto.Refresh()
	auto.Refresh()
	if text := heard.await(t, "Do not act on"); strings.Count(text, "we round later") != 1 {
		t.Error(text)
	}
}

func TestHookReviewsNeitherTakeAnAgentsWordNorCrowdOutItsPairing(t *testing.T) {
	s := allowedScene(t, "")
	s.fake.Will(ct.Answers(pt.Review(pt.Float(), pt.EmptyCart())))
	must(s.project.CheckpointStanding(t.Context(), "Pi", Trigger{}))
	must(s.project.Journal.Decide(s.current().Findings[0].ID, finding.Label{Decision: finding.Rejected, Reason: "nah", By: finding.Agent}))
	for i := range journal.KeepPairings {
		must(0, s.project.Journal.Append(journal.Record{Pairing: fmt.Sprint(i), Begun: &consent.Terms{}}))
	}
	if got := s.start(terms(), pt.Float()).Findings[0]; got.Decision != finding.Undecided {
		t.Errorf("in the user's review it is %s", got.Label)
	}
	has(t, must(s.project.Overview(t.Context())).String(), "!nah", "Pi's ", "Empty cart panics")
}

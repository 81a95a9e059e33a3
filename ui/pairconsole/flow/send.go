package flow

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/state"
	"pairhelm/ui/pairconsole/tasks"
)

// Agent is a running Pi session.
type Agent interface {
	Title() string
	Send(ctx context.Context, text string) error
}

// Send hands accepted findings and comments to Pi, or with no Pi to the clipboard. Each goes once.
type Send struct {
	Env    *Env
	Host   kit.Host
	Agents func(context.Context) []Agent
}

// wanted gives copies of the findings that the user wants acted on.
func wanted(env *Env) (findings []finding.Finding) {
	for _, f := range env.State.Findings() {
		if card.Wanted(f) {
			findings = append(findings, *f)
		}
	}
	return findings
}

func (s *Send) unsent() []finding.Finding {
	return slices.DeleteFunc(wanted(s.Env), func(f finding.Finding) bool { return f.Sent })
}

// WhyNot is empty when Start can run.
func (s *Send) WhyNot() string {
	if s.Env.Saves.Pending() > 0 {
		return ""
	}
	return s.whyNothing()
}

func (s *Send) whyNothing() string {
	switch {
	case len(s.unsent()) > 0:
		return ""
	case len(wanted(s.Env)) > 0:
		return "Nothing to send; all has been sent already, and y copies the selected one"
	}
	return "Nothing to send; a accepts a finding, and c adds a comment"
}

// Start sends, once all that came before it is saved and has been read back.
func (s *Send) Start() tea.Cmd {
	return s.Env.Saves.After(func() tea.Cmd { return s.Env.Feed.OnceRead(s.findAgents) })
}

func (s *Send) findAgents() tea.Cmd {
	if why := s.whyNothing(); why != "" {
		return s.Env.Status.Say(kit.Warning, why)
	}
	return s.chooseAgent(card.Count(s.unsent()), s.to)
}

// Text sends any text. What names it in messages.
func (s *Send) Text(text, what string) tea.Cmd {
	return s.chooseAgent(what, func(agent Agent) tea.Cmd {
		deliver := s.delivery(agent, text, what)
		return s.Env.Work.Do(func(ctx context.Context) tea.Msg { return deliver(ctx) })
	})
}

// chooseAgent asks only if several run, and gives nil if none does.
func (s *Send) chooseAgent(what string, chosen func(Agent) tea.Cmd) tea.Cmd {
	return tasks.Do(s.Env.Work, func(ctx context.Context) tasks.Then {
		agents := s.Agents(ctx)
		switch len(agents) {
		case 0:
			return func() tea.Cmd { return chosen(nil) }
		case 1:
			return func() tea.Cmd { return chosen(agents[0]) }
		}
		menu := &kit.Menu{Title: "Send " + what + " to which Pi?"}
		for _, agent := range agents {
			menu.Add(agent.Title(), "", func() tea.Cmd { return chosen(agent) })
		}
		return kit.Just(func() { s.Env.Dialogs.Show(menu) })
	})
}

// to takes a turn among the saves, so that a second press finds the first one's marks.
func (s *Send) to(agent Agent) tea.Cmd {
	env := s.Env
	return env.Saves.Enqueue(tasks.Turn{Begin: func() (*tasks.Save, tea.Cmd) {
		findings := s.unsent()
		if len(findings) == 0 {
			return nil, nil
		}
		var ids []string
		for _, f := range findings {
			ids = append(ids, f.ID)
		}
		deliver := s.delivery(agent, finding.Instruction(findings), card.Count(findings))
		var outcome kit.Notice
		return &tasks.Save{
			Failure: "Sent, but not marked as sent",
			Write: func(ctx context.Context) error {
				outcome = deliver(ctx)
				if outcome.Tone != kit.Success {
					return nil
				}
				return env.Project.Journal.MarkSent(ids)
			},
			Saved: func() tea.Cmd {
				if outcome.Tone == kit.Success {
					env.Feed.Amend(func(now *state.Project) { now.Change(ids, func(f *finding.Finding) { f.Sent = true }) })
				}
				return env.Status.Show(outcome)
			},
		}, nil
	}})
}

// delivery gives the slow step, for the background. With no agent it copies.
func (s *Send) delivery(agent Agent, text, what string) func(context.Context) kit.Notice {
	if agent != nil {
		return func(ctx context.Context) kit.Notice {
			return tasks.Outcome("Sent "+what+" to Pi", agent.Send(ctx, text))
		}
	}
	copyText := s.Host.Copy(kit.Source(text))
	return func(context.Context) kit.Notice {
		notice, _ := copyText().(kit.Notice)
		notice.Text = "No Pi runs here to take " + what + ". " + notice.Text
		return notice
	}
}

package flow

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/tasks"
)

const nothingToSend = "Nothing to send; a accepts a finding, and c adds a comment"

// Agent is a running Pi session.
type Agent interface {
	Title() string
	Send(ctx context.Context, text string) error
}

// Send hands accepted findings and comments to Pi, or with no Pi to the clipboard.
type Send struct {
	Env    *Env
	Host   kit.Host
	Agents func(context.Context) []Agent
}

// WhyNot is empty when Start can run.
func (s *Send) WhyNot() string {
	return kit.When(s.Env.Saves.Pending() == 0 && len(wanted(s.Env)) == 0, nothingToSend)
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

// Start sends, once the decisions before it are saved.
func (s *Send) Start() tea.Cmd { return s.Env.Saves.After(s.findAgents) }

func (s *Send) findAgents() tea.Cmd {
	findings := wanted(s.Env)
	if len(findings) == 0 {
		return s.Env.Status.Say(kit.Warning, nothingToSend)
	}
	return s.Text(finding.Instruction(findings), card.Count(findings))
}

func (s *Send) toOneOf(agents []Agent, text, count string) tea.Cmd {
	sendTo := func(agent Agent) tea.Cmd {
		return s.Env.Work.Do(func(ctx context.Context) tea.Msg {
			return tasks.Outcome("Sent "+count+" to Pi", agent.Send(ctx, text))
		})
	}
	switch len(agents) {
	case 0:
		return s.copyInstead(kit.Source(text), count)
	case 1:
		return sendTo(agents[0])
	}
	menu := &kit.Menu{Title: "Send " + count + " to which Pi?"}
	for _, agent := range agents {
		menu.Add(agent.Title(), "", func() tea.Cmd { return sendTo(agent) })
	}
	s.Env.Dialogs.Show(menu)
	return nil
}

func (s *Send) copyInstead(text, count string) tea.Cmd {
	copyText := s.Host.Copy(text)
	return func() tea.Msg {
		notice, _ := copyText().(kit.Notice)
		notice.Text = "No Pi runs here to take " + count + ". " + notice.Text
		return notice
	}
}

// Text sends any text. What names it in messages.
func (s *Send) Text(text, what string) tea.Cmd {
	return tasks.Do(s.Env.Work, func(ctx context.Context) tasks.Then {
		agents := s.Agents(ctx)
		return func() tea.Cmd { return s.toOneOf(agents, text, what) }
	})
}

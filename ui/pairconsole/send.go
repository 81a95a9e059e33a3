package pairconsole

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

const nothingToSend = "Nothing to send; a accepts a finding, and c adds a comment"

func (c *Console) whyNotSend() string {
	return kit.When(!c.saves.pending() && !slices.ContainsFunc(c.findings.All, card.Wanted), nothingToSend)
}

func (c *Console) send() tea.Cmd {
	findings := c.findings.Wanted()
	if len(findings) == 0 {
		return c.say(kit.Warning, nothingToSend)
	}
	findAgents := c.Agents
	text := finding.Instruction(findings)
	count := card.Count(findings)
	return c.do(func(ctx context.Context) then {
		agents := findAgents(ctx)
		return func(c *Console) tea.Cmd { return c.sendToOneOf(agents, text, count) }
	})
}

func (c *Console) sendToOneOf(agents []Agent, text, count string) tea.Cmd {
	sendTo := func(agent Agent) tea.Cmd {
		return c.work.Do(func(ctx context.Context) tea.Msg { return outcome("Sent "+count+" to Pi", agent.Send(ctx, text)) })
	}
	switch len(agents) {
	case 0:
		return c.copyInstead(kit.Source(text), count)
	case 1:
		return sendTo(agents[0])
	}
	menu := &kit.Menu{Title: "Send " + count + " to which Pi?"}
	for _, agent := range agents {
		menu.Add(agent.Title(), "", func() tea.Cmd { return sendTo(agent) })
	}
	c.dialogs.Show(menu)
	return nil
}

func (c *Console) copyInstead(text, count string) tea.Cmd {
	copyText := c.Host.Copy(text)
	return func() tea.Msg {
		notice, _ := copyText().(kit.Notice)
		notice.Text = "No Pi runs here to take " + count + ". " + notice.Text
		return notice
	}
}

package pairconsole

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

const nothingToSend = "Nothing to send; a accepts a finding, and c adds a comment"

// wanted reports whether the user wants a finding acted on.
func wanted(f *pair.Finding) bool {
	return !f.Resolved && (f.Decision == pair.Accepted || f.Comment && f.Decision == pair.Undecided)
}

func (c *Console) whyNotSend() string {
	return kit.When(!c.saves.pending() && !slices.ContainsFunc(c.findings.all, wanted), nothingToSend)
}

func (c *Console) send() tea.Cmd {
	findings := c.findings.wanted()
	if len(findings) == 0 {
		return c.say(kit.Warning, nothingToSend)
	}
	findAgents := c.Agents
	text, count := pair.Instruction(findings), countFindings(findings)
	return c.do(func(ctx context.Context) then {
		agents := findAgents(ctx)
		return func(c *Console) tea.Cmd { return c.sendToOneOf(agents, text, count) }
	})
}

func countFindings(findings []pair.Finding) string {
	comments := 0
	for _, f := range findings {
		if f.Comment {
			comments++
		}
	}
	switch comments {
	case 0:
		return kit.Count(len(findings), "finding")
	case len(findings):
		return kit.Count(comments, "comment")
	}
	return kit.Count(len(findings)-comments, "finding") + " and " + kit.Count(comments, "comment")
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

package pairconsole

import (
	"context"
	"path/filepath"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

type undoStep struct {
	id     string
	before pair.Label
}

// selected is the finding that keys act on, if any.
func (c *Console) selected() *pair.Finding {
	if c.tab != findingsTab || len(c.findings.shown) == 0 {
		return nil
	}
	return c.findings.shown[c.findings.cursor]
}

func (c *Console) needFinding() string {
	if c.selected() == nil {
		return "Select a finding first, on the Findings tab"
	}
	return ""
}

func (c *Console) decide(id string, decision pair.Decision, reason string) {
	if before, ok := c.label(id, pair.Label{Decision: decision, Reason: reason}); ok {
		c.undo = append(c.undo, undoStep{id, before})
	}
}

// label saves before it returns, so that quick keys keep their order and nothing is shown
// as decided that a crash could lose.
func (c *Console) label(id string, label pair.Label) (before pair.Label, ok bool) {
	label.By = pair.User
	saved, err := c.Project.Decide(id, label)
	if err != nil {
		c.fail(err)
		return before, false
	}
	for i := range c.pairing.Findings {
		if f := &c.pairing.Findings[i]; f.ID == id {
			before, f.Label = f.Label, saved.Label
		}
	}
	c.redraw()
	return before, true
}

func (c *Console) reject() {
	f := c.selected()
	c.dialogs.Show(&kit.Prompt{Title: "Reject: why?", Text: f.Title, Input: kit.NewInput("", "the reviewer is told this reason"), Verb: "reject",
		OnEnter: func(reason string) tea.Cmd {
			c.decide(f.ID, pair.Rejected, reason)
			return nil
		}})
}

func (c *Console) undoDecision() {
	if len(c.undo) == 0 || c.pairing == nil {
		c.notice.Text = "Nothing to undo"
		return
	}
	step := c.undo[len(c.undo)-1]
	if _, ok := c.label(step.id, step.before); ok {
		c.undo = c.undo[:len(c.undo)-1]
		c.findings.selectID(step.id)
	}
}

func (c *Console) edit() tea.Cmd {
	file, line := c.code.path, c.code.lineInView()
	if f := c.selected(); f != nil && c.focus == onList {
		file, line = f.File, f.LineStart
	}
	// Only a file that the project has is opened, since a model chose the path.
	if _, known := c.changes.Sources[file]; !known || c.tab > changesTab {
		c.notice = kit.Notice{Text: "There is no text file here to open", Tone: kit.Warning}
		return nil
	}
	return c.Host.Edit(filepath.Join(c.Project.Root, file), line)
}

func (c *Console) copy() tea.Cmd {
	switch {
	case c.selected() != nil:
		return c.Host.Copy(kit.Text(pair.Markdown([]pair.Finding{*c.selected()})))
	case c.pairing != nil:
		return c.Host.Copy(kit.Text(c.pairing.Report().Markdown()))
	}
	c.notice.Text = "There is nothing to copy yet"
	return nil
}

func (c *Console) accepted() []pair.Finding {
	if c.pairing == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.pairing.Findings), func(f pair.Finding) bool { return f.Decision != pair.Accepted || f.Resolved })
}

func (c *Console) whyNotSend() string {
	if len(c.accepted()) == 0 {
		return "Nothing to send; a accepts a finding"
	}
	return ""
}

func (c *Console) send() tea.Cmd {
	accepted, find := c.accepted(), c.Agents
	text, count := pair.Advice(accepted), kit.Count(len(accepted), "finding")
	sendTo := func(agent Agent) func() tea.Cmd {
		return func() tea.Cmd {
			return c.work.Do(func(ctx context.Context) tea.Msg { return outcome("Sent "+count+" to Pi", agent.Send(ctx, text)) })
		}
	}
	return c.do(func(ctx context.Context) then {
		agents := find(ctx)
		return func(c *Console) tea.Cmd {
			switch len(agents) {
			case 0:
				return c.copyInstead(kit.Text(text), count)
			case 1:
				return sendTo(agents[0])()
			}
			menu := &kit.Menu{Title: "Send " + count + " to which Pi?"}
			for _, agent := range agents {
				menu.Add(agent.Title(), "", sendTo(agent))
			}
			c.dialogs.Show(menu)
			return nil
		}
	})
}

func (c *Console) copyInstead(text, count string) tea.Cmd {
	copyText := c.Host.Copy(text)
	return func() tea.Msg {
		notice, _ := copyText().(kit.Notice)
		notice.Text = "No Pi runs here to take " + count + ". " + notice.Text
		return notice
	}
}

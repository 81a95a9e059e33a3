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

func (c *Console) decide(id string, decision pair.Decision, reason string) tea.Cmd {
	if before, ok := c.label(id, pair.Label{Decision: decision, Reason: reason, By: pair.User}); ok && (before.Decision != decision || before.Reason != reason || before.By != pair.User) {
		c.undo = append(c.undo, undoStep{id, before})
	}
	return c.reloadAfterChange()
}

// label saves before it returns, so that quick keys keep their order and nothing is shown
// as decided that a crash could lose.
func (c *Console) label(id string, label pair.Label) (before pair.Label, ok bool) {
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
	c.dialogs.Show(&kit.Prompt{Title: "Why reject it?", Text: f.Title, Input: kit.NewInput("", "the reviewer is told this reason"), Verb: "reject",
		OnEnter: func(reason string) tea.Cmd {
			return c.decide(f.ID, pair.Rejected, reason)
		}})
}

func (c *Console) undoDecision() tea.Cmd {
	step := c.undo[len(c.undo)-1]
	// The user's label stands against an agent's, so it is withdrawn before that is restored.
	_, ok := c.label(step.id, pair.Label{Decision: pair.Undecided, By: pair.User})
	if ok && step.before.Decision != pair.Undecided {
		_, ok = c.label(step.id, step.before)
	}
	if ok {
		c.undo = c.undo[:len(c.undo)-1]
		c.findings.selectID(step.id)
	}
	return c.reloadAfterChange()
}

func (c *Console) whyNotUndo() string {
	return kit.When(len(c.undo) == 0 || c.pairing == nil, "Nothing to undo")
}

// whyNotEdit allows only a file that the project has, since a model chose the path.
func (c *Console) whyNotEdit() string {
	_, known := c.changes.Sources[c.code.path]
	return kit.When(!known || !c.hasList(), "There is no text file here to open")
}

func (c *Console) edit() tea.Cmd {
	line := c.code.lineInView()
	if f := c.selected(); f != nil && (c.focus == onList || c.code.cardInView(c.layout.BodyRows)) {
		line = f.LineStart
	}
	return c.Host.Edit(filepath.Join(c.Project.Root, c.code.path), line)
}

func (c *Console) whyNotCopy() string {
	return kit.When(c.pairing == nil, "There is nothing to copy yet")
}

func (c *Console) copy() tea.Cmd {
	if f := c.selected(); f != nil {
		return c.Host.Copy(kit.Source(pair.Markdown([]pair.Finding{*f})))
	}
	return c.Host.Copy(kit.Source(c.report().Markdown()))
}

func (c *Console) whyNotSend() string {
	if c.pairing == nil || c.pairing.Count(pair.Accepted) == 0 {
		return "Nothing to send; a accepts a finding"
	}
	return ""
}

func (c *Console) send() tea.Cmd {
	find := c.Agents
	accepted := slices.DeleteFunc(slices.Clone(c.pairing.Findings), func(f pair.Finding) bool { return f.Decision != pair.Accepted || f.Resolved })
	text, count := pair.Instruction(accepted), kit.Count(len(accepted), "finding")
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
				return c.copyInstead(kit.Source(text), count)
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

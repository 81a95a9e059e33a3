package pairconsole

import (
	"context"
	"os"
	"path/filepath"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

type undoStep struct {
	id     string
	before finding.Label
}

// selected is the finding that keys act on: the list's, or on the Changes tab the one
// under the cursor.
func (c *Console) selected() *finding.Finding {
	switch {
	case !c.hasList():
		return nil
	case c.tab == findingsTab:
		return c.findings.Selected()
	case c.focus == onCode:
		return c.findings.ByID(c.code.CardAtCursor())
	}
	return nil
}

func (c *Console) needFinding() string {
	return kit.When(c.selected() == nil, "Select a finding first, on the Findings tab")
}

// needReviewersFinding is for what makes no sense on the user's own comment.
func (c *Console) needReviewersFinding() string {
	if c.onComment() {
		return "This is your own comment: c edits it, and D deletes it"
	}
	return c.needFinding()
}

// decider is the action of a key that labels the selected finding.
func (c *Console) decider(decision finding.Decision) func() tea.Cmd {
	return func() tea.Cmd { return c.decide(c.selected().ID, decision, "") }
}

func (c *Console) decide(id string, decision finding.Decision, reason string) tea.Cmd {
	label := finding.Label{Decision: decision, Reason: reason, By: finding.User}
	return c.enqueue(turn{finding: id, begin: func() (*save, tea.Cmd) {
		f := c.findings.ByID(id)
		if f == nil {
			return c.relabel(id, []finding.Label{label}, func() {}), nil
		}
		step := undoStep{id: id, before: f.Label}
		return c.relabel(id, []finding.Label{label}, func() {
			if step.before != label {
				c.undo = append(c.undo, step)
			}
		}), nil
	}})
}

// relabel gives a finding each label in turn. The screen shows the last once it is saved.
func (c *Console) relabel(id string, labels []finding.Label, saved func()) *save {
	// An earlier pairing may have the same finding as a later one. A comment is in none.
	project := c.Project
	shown := ""
	if f := c.findings.ByID(id); f != nil && !f.Comment {
		shown = c.state.Pairing.ID
	}
	var stored finding.Finding
	return &save{
		write: func(context.Context) (err error) {
			for _, label := range labels {
				stored, err = project.Journal.Decide(shown, id, label)
				if err != nil {
					return err
				}
			}
			return nil
		},
		saved: func() tea.Cmd {
			c.state.SetLabel(id, stored.Label)
			c.redraw()
			saved()
			return nil
		},
	}
}

func (c *Console) reject() {
	id := c.selected().ID
	c.dialogs.Show(&kit.Prompt{
		Title:   "Why reject it?",
		Text:    c.selected().Title,
		Input:   kit.NewInput("", "the reviewer is told this reason"),
		Verb:    "reject",
		OnEnter: func(reason string) tea.Cmd { return c.decide(id, finding.Rejected, reason) },
	})
}

const nothingToUndo = "Nothing to undo"

func (c *Console) whyNotUndo() string {
	return kit.When(len(c.undo) == 0 && !c.saves.pending(), nothingToUndo)
}

func (c *Console) undoDecision() tea.Cmd {
	return c.enqueue(turn{begin: func() (*save, tea.Cmd) {
		if len(c.undo) == 0 {
			return nil, c.say(kit.Warning, nothingToUndo)
		}
		step := c.undo[len(c.undo)-1]
		// The user's label stands against an agent's, so it is withdrawn before that is restored.
		labels := []finding.Label{{Decision: finding.Undecided, By: finding.User}}
		if step.before.Decision != finding.Undecided {
			labels = append(labels, step.before)
		}
		return c.relabel(step.id, labels, func() {
			c.undo = c.undo[:max(len(c.undo)-1, 0)]
			c.findings.Select(step.id)
		}), nil
	}})
}

// whyNotEdit allows only a file that the project has, since a model chose the path.
func (c *Console) whyNotEdit() string {
	_, known := c.state.Changes.Sources[c.code.Path()]
	return kit.When(!known || !c.hasList(), "There is no text file here to open")
}

func (c *Console) edit() tea.Cmd {
	line := c.code.LineToEdit(c.focus == onList)
	if f := c.findings.ByID(c.code.CardAtCursor()); f != nil && f == c.selected() && !card.OnOldSide(f) {
		line = f.LineStart
	}
	path := filepath.Join(c.Project.Root, c.code.Path())
	if c.state.Scope.PR == 0 {
		return c.Host.Edit(path, line)
	}
	shown := c.state.Changes.Sources[c.code.Path()]
	return c.do(func(context.Context) then {
		onDisk, err := os.ReadFile(path)
		return func(c *Console) tea.Cmd {
			if err != nil || string(onDisk) != shown {
				return c.say(kit.Warning, "Your checkout does not hold this version of the file; check the pull request out first")
			}
			return c.Host.Edit(path, line)
		}
	})
}

func (c *Console) whyNotCopy() string {
	if c.jobIs(fixing) {
		// The same key applies the fix, which may come at any moment.
		return c.needNoJob()
	}
	return kit.When(c.state.Pairing == nil && c.selected() == nil, "There is nothing to copy yet")
}

func (c *Console) copy() tea.Cmd {
	if f := c.selected(); f != nil {
		return c.Host.Copy(kit.Source(finding.Markdown([]finding.Finding{*f})))
	}
	return c.Host.Copy(kit.Source(c.report().Markdown()))
}

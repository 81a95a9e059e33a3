package pairconsole

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
)

func (c *Console) offerMarker() {
	project := c.Project
	c.dialogs.Show(kit.Confirm{
		Title: "Set up automatic reviews?",
		Yes:   "create the marker",
		No:    "not now",
		Text: "Codex can review Pi's edits as they happen. That takes a marker, .codex-pair/context.md, in which you can describe the project, " +
			"and then your consent. Creating it sends nothing.",
		OnYes: func() tea.Cmd {
			return c.save(save{write: func(context.Context) error { return project.Markers.Create() }, saved: c.allow})
		},
	})
}

// allow asks for standing consent, or offers to take it back.
func (c *Console) allow() tea.Cmd {
	if !c.state.Allowed() {
		terms := c.Terms
		terms.Standing = true
		return c.chooseReviewer(terms)
	}
	c.dialogs.Show(kit.Confirm{
		Title: "Revoke consent?",
		Yes:   "revoke",
		Text:  "Automatic reviews stop, and every open pairing here is closed.",
		OnYes: func() tea.Cmd {
			c.stopWatching()
			return c.saveAndSay("Consent is revoked", c.Project.Revoke)
		},
	})
	return nil
}

func (c *Console) togglePause() tea.Cmd {
	if c.state.Standing.Pause != nil {
		return c.saveAndSay("The pause is lifted", c.Project.Consent.Resume)
	}
	return c.saveAndSay("Automatic reviews are paused", c.Project.Pause)
}

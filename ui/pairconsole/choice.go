package pairconsole

import (
	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/scope"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/state"
)

// choose turns to other work. What was going on with the last ends.
func (c *Console) choose(chosen state.Choice) {
	c.stopWatching()
	c.chosen = chosen
	c.undo = nil
	c.unstarted = nil
	c.note = ""
}

func (c *Console) onHistory() bool { return c.tab == historyTab && len(c.state.History) > 0 }

// openFromHistory shows the pairing under the cursor.
func (c *Console) openFromHistory() tea.Cmd {
	c.choose(state.Choice{Pairing: c.state.History[c.historyList.Index].ID})
	c.opening = true
	return c.reloadAfterChange()
}

// pickWhatToBrowse shows any work on the Changes tab, with no pairing. Nothing is sent.
func (c *Console) pickWhatToBrowse() {
	show := func(chosen state.Choice) tea.Cmd {
		c.choose(chosen)
		return c.reloadAfterChange()
	}
	scopes := picker.Scope{Dialogs: &c.dialogs, BaseBranch: c.state.BaseBranch, Picked: func(scope scope.Scope) tea.Cmd {
		return show(state.Choice{Browsing: true, Scope: scope})
	}}
	menu := scopes.Menu("Which changes do you want to read?")
	if len(c.state.History) > 0 {
		menu.Add("The latest pairing's", c.state.History[0].Scope, func() tea.Cmd { return show(state.Choice{}) })
	}
	c.dialogs.Show(menu)
}

func (c *Console) whyNotSwitch() string {
	if c.state.Automatic == nil && c.chosen == (state.Choice{}) {
		return "There is no other pairing to show"
	}
	return c.needNoJob()
}

func (c *Console) switchPairing() tea.Cmd {
	var other state.Choice
	if c.chosen == other {
		other.Pairing = c.state.Automatic.ID
	}
	c.choose(other)
	return c.reloadAfterChange()
}

// failure is why the latest round gave no review, or not a whole one.
func (c *Console) failure() error {
	switch {
	case c.running():
		return nil
	case c.unstarted != nil:
		return c.unstarted
	case c.state.Pairing != nil && c.state.Pairing.Error != nil:
		return c.state.Pairing.Error
	case c.state.Shortfall != nil:
		return c.state.Shortfall
	}
	return nil
}

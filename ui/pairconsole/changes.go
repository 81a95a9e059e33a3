package pairconsole

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
)

func (c *Console) needFile() string {
	return kit.When(c.tab != changesTab || !c.hasList(), "Select a file first, on the Changes tab")
}

// toggleViewed marks the version of the file that is on the screen, whatever it has
// become by the time of the save.
func (c *Console) toggleViewed() tea.Cmd {
	project := c.Project
	work := c.state.Changes
	path := c.state.Files[c.fileList.Index].Path
	return c.enqueue(turn{begin: func() (*save, tea.Cmd) {
		viewed := !c.state.IsViewed(path)
		return &save{
			write: func(context.Context) error { return project.Viewer.MarkViewed(work, path, viewed) },
			saved: kit.Just(func() { c.state.SetViewed(path, viewed) }),
		}, nil
	}})
}

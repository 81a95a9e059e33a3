package flow

import (
	"context"
	"os"
	"path/filepath"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/tasks"
)

// Edit opens the user's editor on the code that is shown.
type Edit struct {
	Env  *Env
	Host kit.Host
}

// WhyNot allows only a file that the project has, since a model may have chosen the path.
func (e *Edit) WhyNot(file string) string {
	_, known := e.Env.State.Changes.Sources[file]
	return kit.When(!known, "There is no text file here to open")
}

// Open opens a file at a line.
func (e *Edit) Open(file string, line int) tea.Cmd {
	env := e.Env
	path := filepath.Join(env.Project.Root, file)
	if env.State.Scope.PR == 0 {
		return e.Host.Edit(path, line)
	}
	shown := env.State.Changes.Sources[file]
	return tasks.Do(env.Work, func(context.Context) tasks.Then {
		onDisk, err := os.ReadFile(path)
		return func() tea.Cmd {
			if err != nil || string(onDisk) != shown {
				return env.Status.Say(kit.Warning, "Your checkout does not hold this version of the file; check the pull request out first")
			}
			return e.Host.Edit(path, line)
		}
	})
}

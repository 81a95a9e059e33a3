// Package tasks runs the Pair screen's slow work in the background: reads of the project
// (Feed), writes (Saves), and calls to Codex or GitHub (Jobs). Each comes back as a Then.
package tasks

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
)

// Then is the message that ends a task: what to do with its result, in Update. It may be nil.
type Then func() tea.Cmd

// Do runs a task in the background. The task must leave the screen to its Then.
func Do(work *kit.Work, task func(context.Context) Then) tea.Cmd {
	return work.Do(func(ctx context.Context) tea.Msg { return task(ctx) })
}

package kit

import (
	"context"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
)

// Work runs a screen's commands, so that closing the screen can stop them and wait.
type Work struct {
	ctx     context.Context
	stop    context.CancelFunc
	mu      sync.Mutex
	running sync.WaitGroup
}

// NewWork starts with nothing running.
func NewWork() *Work {
	w := &Work{}
	w.ctx, w.stop = context.WithCancel(context.Background())
	return w
}

// Do makes a command that ends with the screen. It must not touch the screen's fields.
func (w *Work) Do(task func(context.Context) tea.Msg) tea.Cmd {
	return w.command(w.ctx, task)
}

// Cancellable is Do for a task that the user may also stop.
func (w *Work) Cancellable(task func(context.Context) tea.Msg) (tea.Cmd, context.CancelFunc) {
	ctx, cancel := context.WithCancel(w.ctx)
	return w.command(ctx, func(ctx context.Context) tea.Msg {
		defer cancel()
		return task(ctx)
	}), cancel
}

// command counts a task only once it runs, since Bubble Tea drops commands as it quits.
func (w *Work) command(ctx context.Context, task func(context.Context) tea.Msg) tea.Cmd {
	return func() tea.Msg {
		w.mu.Lock()
		closed := w.ctx.Err() != nil
		if !closed {
			w.running.Add(1)
			defer w.running.Done()
		}
		w.mu.Unlock()
		if closed {
			return nil
		}
		return task(ctx)
	}
}

// Close stops every task and waits for them.
func (w *Work) Close() {
	w.mu.Lock()
	w.stop()
	w.mu.Unlock()
	w.running.Wait()
}

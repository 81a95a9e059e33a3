// Package overlay runs a Bubble Tea model with Pi as its terminal. The extension's
// overlay.ts sends it keys, the mouse, the size and the theme, and draws its frames.
package overlay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/cmd/internal/pi/peer"
	"pairhelm/ui"
	"pairhelm/ui/kit"
)

// fullWidth is the width of an overlay that spans the terminal.
const fullWidth = 0

// Overlay shows one model at a time. It is also the kit.Host of the screens that it shows.
type Overlay struct {
	pi      *peer.Peer
	program atomic.Pointer[tea.Program]
}

// New makes the overlay of one Pi session.
func New(pi *peer.Peer) *Overlay { return &Overlay{pi: pi} }

// Show returns when the model quits or Pi closes the overlay.
func (o *Overlay) Show(ctx context.Context, model tea.Model, width int) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Bubble Tea would print a panic into the bridge; uncaught, it reaches the user.
	program := tea.NewProgram(&framed{Model: model, pi: o.pi}, tea.WithContext(ctx), tea.WithInput(nil), tea.WithOutput(io.Discard),
		tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	if !o.program.CompareAndSwap(nil, program) {
		return errors.New("another of pairhelm's screens is open; close that first")
	}
	defer o.program.Store(nil)
	go func() {
		_ = o.pi.Call(ctx, "open", width, nil)
		cancel()
	}()
	if _, err := program.Run(); !errors.Is(err, tea.ErrProgramKilled) {
		return err
	}
	return nil
}

// ShowScreen is Show for one of the app's screens, at the terminal's full width.
func (o *Overlay) ShowScreen(ctx context.Context, screen kit.Screen) error {
	app := ui.New(nil, 0, screen)
	defer app.Close()
	if loader, ok := screen.(loader); ok {
		return o.Show(ctx, &blankAtFirst{Model: app, loader: loader}, fullWidth)
	}
	return o.Show(ctx, app, fullWidth)
}

// loader is a screen that reads something before it has anything to show.
type loader interface{ Loading() bool }

// longestBlank is how long a loader may take before the user sees that it is loading.
const longestBlank = 150 * time.Millisecond

// blankAtFirst draws nothing while a screen loads. Pi takes longer to draw the frames that
// say "Reading…" than most screens take to read.
type blankAtFirst struct {
	tea.Model
	loader loader
	shown  bool
}

type blankEndsMsg struct{}

func (b *blankAtFirst) Init() tea.Cmd {
	return tea.Batch(b.Model.Init(), tea.Tick(longestBlank, func(time.Time) tea.Msg { return blankEndsMsg{} }))
}

func (b *blankAtFirst) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	b.Model, cmd = b.Model.Update(msg)
	_, timeIsUp := msg.(blankEndsMsg)
	b.shown = b.shown || timeIsUp || !b.loader.Loading()
	return b, cmd
}

func (b *blankAtFirst) View() string {
	if !b.shown {
		return ""
	}
	return b.Model.View()
}

// framed sends Pi each view that differs from the last.
type framed struct {
	tea.Model
	pi   *peer.Peer
	last string
}

func (f *framed) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	f.Model, cmd = f.Model.Update(msg)
	return f, cmd
}

func (f *framed) View() string {
	if view := f.Model.View(); view != f.last {
		f.last = view
		f.pi.Notify("frame", view)
	}
	return ""
}

// input is a notice from the overlay.
type input interface{ messages() []tea.Msg }

func forward[Input input](o *Overlay) peer.Handler {
	return peer.Takes(func(_ context.Context, in Input) (any, error) {
		if program := o.program.Load(); program != nil {
			for _, msg := range in.messages() {
				program.Send(msg)
			}
		}
		return nil, nil
	})
}

// Handle adds the methods by which Pi sends input.
func (o *Overlay) Handle(methods peer.Methods) {
	methods["view"] = forward[piView](o)
	methods["key"] = forward[piKey](o)
	methods["mouse"] = forward[piMouse](o)
}

// Copy implements kit.Host.
func (o *Overlay) Copy(text string) tea.Cmd {
	return func() tea.Msg {
		if err := o.pi.Call(context.Background(), "copy", text, nil); err != nil {
			return kit.Failed(fmt.Errorf("could not copy: %w", err))
		}
		return kit.Notice{Text: "Copied", Tone: kit.Success}
	}
}

// Edit implements kit.Host.
func (o *Overlay) Edit(path string, line int) tea.Cmd {
	return func() tea.Msg {
		return ui.EditorNotice(o.pi.Call(context.Background(), "edit", ui.EditorCommand(path, line), nil))
	}
}

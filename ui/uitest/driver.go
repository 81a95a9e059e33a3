// Package uitest drives screens in tests as a person would: press keys, then look.
package uitest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"pairhelm/ui"
	"pairhelm/ui/kit"
)

// patience bounds a wait that will never end. It is no speed target.
const patience = 20 * time.Second

// Driver runs the root model. Commands run in the background as under Bubble Tea, and
// their messages are delivered while a test waits for something.
type Driver struct {
	t             testing.TB
	app           *ui.App
	inbox         chan tea.Msg
	width, height int
	closed        bool
}

// Drive opens the first of the screens that is no Neighbour, in the dark theme.
func Drive(t testing.TB, width, height int, screens ...kit.Screen) *Driver {
	t.Helper()
	first := slices.IndexFunc(screens, func(s kit.Screen) bool { _, idle := s.(neighbour); return !idle })
	d := &Driver{t: t, app: ui.New(theme("dark"), first, screens...), inbox: make(chan tea.Msg)}
	t.Cleanup(d.app.Close)
	return d.Resize(width, height)
}

func theme(name string) *kit.Theme {
	return kit.NewTheme(kit.PaletteNamed(name), termenv.TrueColor)
}

// Send delivers any message.
func (d *Driver) Send(msg tea.Msg) *Driver {
	switch msg := msg.(type) {
	case nil:
	case tea.QuitMsg:
		d.closed = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.start(cmd)
		}
	default:
		_, cmd := d.app.Update(msg)
		d.start(cmd)
	}
	return d
}

func (d *Driver) start(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	ended := d.t.Context().Done()
	go func() {
		select {
		case d.inbox <- cmd():
		case <-ended:
		}
	}()
}

// Resize changes the terminal's size.
func (d *Driver) Resize(width, height int) *Driver {
	d.width, d.height = width, height
	return d.Send(tea.WindowSizeMsg{Width: width, Height: height})
}

// Press takes keys by their names in a kit.Binding.
func (d *Driver) Press(names ...string) *Driver {
	for _, name := range names {
		d.Send(kit.KeyNamed(name))
	}
	return d
}

// Type presses a key for each character.
func (d *Driver) Type(text string) *Driver {
	return d.Press(strings.Split(text, "")...)
}

// Paste delivers text in one piece.
func (d *Driver) Paste(text string) *Driver {
	return d.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
}

// Click presses the left button over the first place that shows text.
func (d *Driver) Click(text string) *Driver {
	d.t.Helper()
	return d.Mouse(tea.MouseButtonLeft, text)
}

// Mouse presses a button, or turns the wheel, over the first place that shows text.
func (d *Driver) Mouse(button tea.MouseButton, text string) *Driver {
	d.t.Helper()
	before, _, _ := strings.Cut(d.Sees(text).Screen(), text)
	lines := strings.Split(before, "\n")
	return d.Send(tea.MouseMsg{X: ansi.StringWidth(lines[len(lines)-1]), Y: len(lines) - 1, Button: button})
}

// View is the frame with its styles, and Screen the same without.
func (d *Driver) View() string { return d.app.View() }

// Screen is what a person would read.
func (d *Driver) Screen() string { return ansi.Strip(d.app.View()) }

// Until delivers messages until done says so.
func (d *Driver) Until(what string, done func() bool) *Driver {
	d.t.Helper()
	if done() {
		return d
	}
	// The condition may be about something other than the screen.
	recheck := time.NewTicker(10 * time.Millisecond)
	defer recheck.Stop()
	for deadline := time.After(patience); !done(); {
		select {
		case msg := <-d.inbox:
			d.Send(msg)
		case <-recheck.C:
		case <-deadline:
			d.t.Fatalf("waited in vain for %s. The screen:\n%s", what, d.Screen())
		}
	}
	return d
}

// Drain delivers the messages that are ready, and waits for none.
func (d *Driver) Drain() *Driver {
	for {
		select {
		case msg := <-d.inbox:
			d.Send(msg)
		default:
			return d
		}
	}
}

// Sees waits until the screen shows each text in turn.
func (d *Driver) Sees(texts ...string) *Driver {
	d.t.Helper()
	for _, text := range texts {
		d.Until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(d.Screen(), text) })
	}
	return d
}

// Lacks waits until the screen does not show text. Use Sees first for what must
// have happened by then.
func (d *Driver) Lacks(text string) *Driver {
	d.t.Helper()
	return d.Until(fmt.Sprintf("%q to go", text), func() bool { return !strings.Contains(d.Screen(), text) })
}

// Closes waits until the app has quit.
func (d *Driver) Closes() {
	d.t.Helper()
	d.Until("the app to close", func() bool { return d.closed })
}

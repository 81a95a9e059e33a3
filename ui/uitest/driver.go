// Package uitest drives screens in tests as a person would: press keys, then look.
package uitest

import (
	"fmt"
	"regexp"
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
const patience = 30 * time.Second

// Driver runs the root model. Commands run in the background as under Bubble Tea, and
// their messages are delivered while a test waits for something.
type Driver struct {
	t             testing.TB
	app           *ui.App
	inbox         chan tea.Msg
	width, height int
	closed        bool
}

// Drive opens the first of the screens, in the dark theme.
func Drive(t testing.TB, width, height int, screens ...kit.Screen) *Driver {
	t.Helper()
	theme := kit.NewTheme(kit.PaletteNamed("dark"), termenv.TrueColor)
	d := &Driver{t: t, app: ui.New(theme, 0, screens...), inbox: make(chan tea.Msg)}
	t.Cleanup(d.app.Close)
	return d.Resize(width, height)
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

// Fits checks that the frame fills the terminal exactly and holds no control sequence
// but colours.
func (d *Driver) Fits() *Driver {
	d.t.Helper()
	text := regexp.MustCompile(`\x1b\[[0-9;]*m`).ReplaceAllString(d.View(), "")
	if kit.Text(text) != text {
		d.t.Fatalf("at %dx%d the frame holds control characters:\n%s", d.width, d.height, kit.Text(text))
	}
	lines := strings.Split(text, "\n")
	if len(lines) != d.height {
		d.t.Fatalf("at %dx%d the frame has %d rows:\n%s", d.width, d.height, len(lines), text)
	}
	for i, line := range lines {
		if width := ansi.StringWidth(line); width != d.width {
			d.t.Fatalf("at %dx%d row %d is %d wide:\n%s", d.width, d.height, i, width, text)
		}
	}
	return d
}

// FitsEverySize checks Fits at every width from 20 to 250 and every height from 6 to 80,
// with the corners, and then goes back to the size before.
func (d *Driver) FitsEverySize() *Driver {
	d.t.Helper()
	width, height := d.width, d.height
	for w := 20; w <= 250; w++ {
		d.Resize(w, 6+w%11).Fits()
	}
	for h := 6; h <= 80; h++ {
		d.Resize(20+h*h%97, h).Fits()
	}
	for _, corner := range [][2]int{{20, 6}, {20, 80}, {250, 6}, {250, 80}} {
		d.Resize(corner[0], corner[1]).Fits()
	}
	return d.Resize(width, height)
}

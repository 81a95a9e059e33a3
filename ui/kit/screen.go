package kit

import tea "github.com/charmbracelet/bubbletea"

// Screen is one full page of the app. The root model gives it keys and the mouse while
// it is shown, and every other message always. Its first messages, before Init, are a
// ThemeMsg and a tea.WindowSizeMsg; sizes and mouse positions are for its own area.
type Screen interface {
	// Init runs when the screen is first shown.
	Init() tea.Cmd
	Update(tea.Msg) tea.Cmd
	View() string

	// Name labels the screen's tab, and Context is the plain text at the right of the
	// title line.
	Name() string
	Context() string
	// Modal is true while a dialog or a text input needs the keys 1, 2 and q.
	Modal() bool
	// Unsaved says what leaving would lose, such as "2 staged changes", or nothing.
	Unsaved() string
	// Close stops what the screen started, and waits for it.
	Close()
}

// Lingerer is a Screen that saves in the background.
type Lingerer interface {
	// Linger is called when the user leaves. It returns true if a save is under way; the
	// screen then sends CloseMsg itself, once all is saved.
	Linger() bool
}

// ThemeMsg brings the theme to draw with from now on.
type ThemeMsg struct{ Theme *Theme }

// CloseMsg asks the root model to leave. It asks the user first if anything is unsaved.
type CloseMsg struct{}

// RequestClose is the command that sends CloseMsg.
func RequestClose() tea.Msg { return CloseMsg{} }

// Host does what needs the real terminal, which inside Pi belongs to Pi.
// Each command ends in a Notice for the screen that is shown.
type Host interface {
	Copy(text string) tea.Cmd
	Edit(path string, line int) tea.Cmd
}

// Notice is a remark for the status line. Its text may come from outside.
type Notice struct {
	Text string
	Tone Tone
}

// Tone says how a Notice should be taken.
type Tone int

// The tones, from neutral to an error.
const (
	Info Tone = iota
	Success
	Warning
	Failure
)

// Failed is the Notice for an error.
func Failed(err error) Notice { return Notice{Text: err.Error(), Tone: Failure} }

// line gives a notice's tone a glyph, for terminals that have no colour.
func (n Notice) line() string {
	return [...]string{Info: "", Success: "✓ ", Warning: "! ", Failure: "✗ "}[n.Tone] + Line(n.Text)
}

func (t Tone) style(th *Theme) Style {
	return [...]Style{Info: th.Accent, Success: th.Good, Warning: th.Warn, Failure: th.Bad}[t]
}

// Status is a screen's latest remark. Its methods give no command, so that an action can
// end with one.
type Status struct{ Notice Notice }

// Show replaces the remark.
func (s *Status) Show(notice Notice) tea.Cmd {
	s.Notice = notice
	return nil
}

// Say is Show for a text.
func (s *Status) Say(tone Tone, text string) tea.Cmd { return s.Show(Notice{Text: text, Tone: tone}) }

// Clear takes the remark away.
func (s *Status) Clear() { s.Notice = Notice{} }

package overlay

import (
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

// slowScreen is loading until it gets a key.
type slowScreen struct{ loaded bool }

func (s *slowScreen) Init() tea.Cmd { return nil }
func (s *slowScreen) View() string  { return "frame" }
func (s *slowScreen) Loading() bool { return !s.loaded }

func (s *slowScreen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, s.loaded = msg.(tea.KeyMsg)
	return s, nil
}

func TestAScreenIsBlankOnlyUntilItHasLoadedOrTheTimeIsUp(t *testing.T) {
	for _, end := range []tea.Msg{tea.KeyMsg{}, blankEndsMsg{}} {
		screen := new(slowScreen)
		model := &blankAtFirst{Model: screen, loader: screen}
		model.Update(tea.WindowSizeMsg{})
		before := model.View()
		model.Update(end)
		model.Update(tea.WindowSizeMsg{})
		if before != "" || model.View() != "frame" {
			t.Errorf("%T: the view was %q, and then %q", end, before, model.View())
		}
	}
}

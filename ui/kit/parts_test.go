package kit

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// stage is a dialog over an empty screen of 80x12.
type stage struct {
	Dialogs
	theme Theme
}

func show(dialog Dialog) *stage {
	s := &stage{}
	s.Resize(80, 12)
	s.Show(dialog)
	return s
}

func (s *stage) press(names string) *stage {
	for _, name := range Keys(names) {
		s.Press(&s.theme, KeyNamed(name))
	}
	return s
}

func (s *stage) screen() string {
	return s.Over(&s.theme, strings.Repeat(Fit("", 80)+"\n", 11)+Fit("", 80))
}

func (s *stage) sees(t *testing.T, texts ...string) *stage {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.screen(), text) {
			t.Errorf("want %q in:\n%s", text, s.screen())
		}
	}
	return s
}

func numbered(count int) (lines []string) {
	for i := range count {
		lines = append(lines, fmt.Sprint("line ", i+1, "."))
	}
	return lines
}

func TestOnlyYAgrees(t *testing.T) {
	agreed := 0
	agree := Just(func() { agreed++ })
	for _, dialog := range []Dialog{
		Confirm{Title: "Post?", Yes: "post", OnYes: agree},
		&Pager{Title: "Post?", Yes: "post", OnYes: agree, Lines: func(*Theme, int) []string { return numbered(3) }},
	} {
		agreed = 0
		if s := show(dialog).press("enter space").sees(t, "Post?", "y post").press("n"); s.Open() || agreed != 0 {
			t.Errorf("%T: after n it is open, or has agreed", dialog)
		}
		if s := show(dialog).press("y"); s.Open() || agreed != 1 {
			t.Errorf("%T: y agreed %d times", dialog, agreed)
		}
	}
}

func TestAPagerScrollsWithinItsText(t *testing.T) {
	s := show(&Pager{Lines: func(*Theme, int) []string { return numbered(30) }, Title: "Guide"})
	s.press("up").sees(t, "1–9 of 30", "line 1.").press("pgdown j").sees(t, "10–18 of 30").press("end down").sees(t, "22–30 of 30", "line 30.")
	s.Mouse(&s.theme, tea.MouseMsg{Button: tea.MouseButtonWheelUp})
	if s.sees(t, "21–29 of 30").press("esc").Open() {
		t.Error("Escape left it open")
	}
}

func TestAPromptStaysOpenOnABadAnswer(t *testing.T) {
	got := ""
	s := show(&Prompt{Input: NewInput("", "a name"),
		Check: func(answer string) error {
			if answer == "" {
				return errors.New("it is empty")
			}
			return nil
		},
		OnEnter: func(answer string) tea.Cmd {
			got = answer
			return nil
		}})
	if s.sees(t, "a name").press("space enter").sees(t, "✗ it is empty").press("q enter").Open() || got != "q" {
		t.Errorf("the answer is %q", got)
	}
}

func TestAMenuTakesKeysAndClicks(t *testing.T) {
	menu, chosen := &Menu{Title: "Which?"}, ""
	for _, label := range numbered(20) {
		menu.Add(label, "", Just(func() { chosen = label }))
	}
	menu.Preselect("line 12.")
	s := show(menu).sees(t, "› line 12.").press("end up").sees(t, "› line 19.", "12–20 of 20")
	s.Mouse(&s.theme, tea.MouseMsg{X: 20, Y: 2, Button: tea.MouseButtonLeft})
	if chosen != "line 13." || s.Open() {
		t.Errorf("the click chose %q", chosen)
	}
}

func TestAFrameFillsItsLayoutAndShowsItsNotice(t *testing.T) {
	for _, size := range [][2]int{{20, 5}, {40, 10}, {40, 11}, {160, 50}} {
		for _, notice := range []Notice{{}, {Text: "Saved", Tone: Success}, Failed(errors.New(strings.Repeat("Saved not. ", 30)))} {
			layout := NewLayout(size[0], size[1], 2).With(notice)
			left, right := layout.Split(12)
			view := Frame{Layout: layout, Notice: notice, Panes: []Pane{{Title: "List", Width: left, Lines: numbered(99)}, {Width: right}}}.View(&Theme{})
			rows := strings.Split(view, "\n")
			if len(rows) != size[1] || strings.Contains(view, "Saved") != (notice.Text != "") || strings.Count(view, "line ") != layout.BodyRows {
				t.Errorf("at %v with %v:\n%s", size, notice, view)
			}
			for y, row := range rows {
				if _, inBody := layout.BodyRow(y); Width(row) != size[0] || inBody != strings.Contains(row, "line ") {
					t.Errorf("at %v row %d is %q", size, y, row)
				}
			}
		}
	}
}

func TestABlockedKeySaysWhy(t *testing.T) {
	ran := ""
	keys := Keymap{
		{Keys: Keys("a space"), Do: Just(func() { ran += "a" })},
		{Keys: Keys("b"), Do: Just(func() { ran += "b" }), Blocked: func() string { return "not now" }},
	}
	keys.Press(KeyNamed("space"))
	keys.Press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("a"), Paste: true})
	if _, refusal := keys.Press(KeyNamed("b")); refusal.Text != "not now" || ran != "a" {
		t.Errorf("ran %q, and refused with %v", ran, refusal)
	}
}

func TestTabsKeepTheCurrentOneInView(t *testing.T) {
	tabs := Tabs{Labels: []string{"One", "Two", "Three"}, Current: 2}
	if got := tabs.View(&Theme{}, 12); got != " Two [Three]" || tabs.At(4, 12) != 1 || tabs.At(5, 12) != 2 || tabs.At(12, 12) != -1 {
		t.Errorf("got %q", got)
	}
}

func TestClosingStopsWorkAndWaitsForIt(t *testing.T) {
	work, began, ended := NewWork(), make(chan struct{}), false
	go work.Do(func(ctx context.Context) tea.Msg {
		close(began)
		<-ctx.Done()
		ended = true
		return nil
	})()
	<-began
	work.Close()
	if late := work.Do(func(context.Context) tea.Msg { return "ran" })(); !ended || late != nil {
		t.Errorf("ended is %v, and a late task gave %v", ended, late)
	}
}

func TestNumbersAreWorded(t *testing.T) {
	got := fmt.Sprint([]string{Count(1, "file"), Thousands(950), Thousands(4140), Thousands(99_960), Ago(time.Now().Add(-90 * time.Minute)), Ago(time.Now().Add(-72 * time.Hour))})
	if got != "[1 file 950 4.1k 100k 1 hour ago 3 days ago]" {
		t.Errorf("got %s", got)
	}
}

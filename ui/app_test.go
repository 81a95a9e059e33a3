package ui_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair"
	"pairhelm/session/pair/pairtest"
	"pairhelm/tools"
	"pairhelm/ui"
	"pairhelm/ui/pairconsole"
	"pairhelm/ui/toolpanel"
	"pairhelm/ui/uitest"
)

func open(t *testing.T) *uitest.Driver {
	fake, root, registry := ct.NewFake(t), pairtest.Shop(t).Root, tools.New()
	panel := toolpanel.New(toolpanel.Options{Root: root, Registry: registry, ApplyKey: "ctrl+s", Targets: func(context.Context) []toolpanel.Target {
		return []toolpanel.Target{toolpanel.ProjectDefault{Root: root, Registry: registry}}
	}})
	console := pairconsole.Options{Project: pair.Open(root), ApplyKey: "ctrl+s"}
	console.Runner.Program = fake.Program()
	return uitest.Drive(t, 80, 24, panel, pairconsole.New(console)).Sees("[1 Tools]", "web_search")
}

func TestSwitchingScreensKeepsWhatIsStaged(t *testing.T) {
	d := open(t).Press("space", "2").Sees("[2 Pair]", "1 file changed")
	d.Press("q").Sees("discards 1 staged change").Press("1", "esc").Sees("[2 Pair]")
	d.Resize(100, 30).Click("1 Tools").Sees("●→○  web_search").Fits()
	d.Press("ctrl+c").Sees("Discard and close?").Press("ctrl+c").Closes()
}

func TestLettersThatArriveTogetherAreKeysAndAPasteIsNot(t *testing.T) {
	d := open(t).Paste("q").Paste("bbb").Sees("△ 0")
	d.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("jb/q2")}).Sees("⊘ 2", "Tools /q2", "[1 Tools]")
	d.Press("esc").Sees("●→⊘  web_fetch").Press("u", "q").Closes()
}

func TestASmallTerminalStillNamesTheTarget(t *testing.T) {
	open(t).Resize(30, 8).Sees("project default", "› ", "ctrl+s apply").Resize(20, 6).Sees("web_se", "? help")
}

func TestTheEditorGetsThePathAsItIs(t *testing.T) {
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", "printf '%s|'")
	argv := ui.EditorCommand("-a $(b);.go", 7)
	if out, err := exec.Command(argv[0], argv[1:]...).Output(); string(out) != "+7|./-a $(b);.go|" {
		t.Errorf("got %q, %v", out, err)
	}
	for editor, want := range map[string]string{"code --wait": "--goto /a.go:1", "/bin/hx": "editor /a.go:1"} {
		t.Setenv("VISUAL", editor)
		if got := strings.Join(ui.EditorCommand("/a.go", 0), " "); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %s", editor, got)
		}
	}
}

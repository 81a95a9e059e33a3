package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// keyForms are the bytes that each kind of terminal sends for the keys that are no letters.
// Keys that a terminal lacks here are as in tmux.
func keyForms() map[string]map[string]string {
	return map[string]map[string]string{
		"tmux": {"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "home": "\x1b[1~", "end": "\x1b[4~", "pgup": "\x1b[5~", "pgdown": "\x1b[6~",
			"tab": "\t", "shift+tab": "\x1b[Z", "enter": "\r", "esc": "\x1b", "space": " ", "backspace": "\x7f", "ctrl+s": "\x13", "?": "?", "]": "]", "}": "}", "/": "/", "A": "A"},
		"xterm":                     {"home": "\x1b[H", "end": "\x1b[F", "shift+tab": "\x1b[27;2;9~", "ctrl+s": "\x1b[27;5;115~", "?": "\x1b[27;2;63~", "}": "\x1b[27;2;125~", "A": "\x1b[27;2;65~"},
		"xterm in application mode": {"up": "\x1bOA", "down": "\x1bOB", "right": "\x1bOC", "left": "\x1bOD", "home": "\x1bOH", "end": "\x1bOF", "enter": "\x1bOM"},
		"kitty with num lock": {"up": "\x1b[1;129A", "down": "\x1b[1;129:1B\x1b[1;129:3B", "right": "\x1b[1;129C", "left": "\x1b[1;129D", "home": "\x1b[1;129H", "end": "\x1b[1;129F",
			"pgup": "\x1b[5;129~", "pgdown": "\x1b[6;129~", "tab": "\x1b[9;129u", "shift+tab": "\x1b[9;130u", "enter": "\x1b[57414;129u", "esc": "\x1b[27;129u", "space": "\x1b[32;129u",
			"backspace": "\x1b[127;129u", "ctrl+s": "\x1b[115;133u", "?": "\x1b[47:63;130u", "]": "\x1b[93;129u", "}": "\x1b[93:125;130u", "/": "\x1b[47;129u", "A": "\x1b[97:65;130u"},
	}
}

// onEachKeyboard runs a script once for each kind of terminal.
func (term *terminal) onEachKeyboard(script func(key func(name string) *terminal)) {
	forms := keyForms()
	for kind, own := range forms {
		term.t.Log("keys of", kind)
		script(func(name string) *terminal {
			if bytes, ok := own[name]; ok {
				return term.raw(bytes)
			}
			return term.raw(forms["tmux"][name])
		})
	}
}

func (term *terminal) triesToolKeys() {
	term.onEachKeyboard(func(key func(string) *terminal) {
		key("?").sees("Guide", " 1–", "↑↓ scroll")
		key("end").loses(" 1–")
		key("home").sees(" 1–")
		key("pgdown").loses(" 1–")
		key("pgup").sees(" 1–")
		key("down").sees(" 2–")
		key("up").sees(" 1–")
		key("esc").loses("↑↓ scroll")
		key("/").raw("web_fetch_codexx")
		key("backspace").sees("(1/")
		key("enter")
		key("space").sees("→")
		key("ctrl+s").sees("1 change").loses("→")
		key("esc").loses("(1/")
	})
}

// triesPairKeys is given the question that the key A leads to.
func (term *terminal) triesPairKeys(question string) {
	term.onEachKeyboard(func(key func(string) *terminal) {
		term.sees("[Changes", "› A a.go")
		key("end").sees("›   M total.go")
		key("home").sees("› A a.go")
		key("}").sees("› A b.go")
		key("tab").sees("esc back")
		key("shift+tab").loses("esc back")
		key("right").sees("esc back")
		key("left").loses("esc back")
		key("enter").sees("esc back")
		key("esc").loses("esc back")
		key("ctrl+s").sees("Nothing to send")
		key("home").raw("[").sees("[Findings").raw("]")
		key("A").sees(question)
		key("esc").loses(question)
	})
}

func TestBothScreensReadEveryKeyboard(t *testing.T) {
	t.Run("standalone", func(t *testing.T) {
		d := bareDesk(t)
		d.Write("a.go", "package a\n", "b.go", "package b\n")
		term := d.terminal(100, 16, program).sees("web_fetch", panelFooter)
		term.triesToolKeys()
		term.press("2").sees("3 files changed").triesPairKeys("Which model reviews?")
	})
	t.Run("in Pi", func(t *testing.T) {
		d := newDesk(t)
		d.Write("a.go", "package a\n", "b.go", "package b\n")
		term := d.tui(100, 16).enter("/tools").sees(panelFooter)
		term.triesToolKeys()
		term.press("q").loses(panelFooter).enter("/codex-pair").sees("Set up automatic").press("n").loses("Set up automatic").triesPairKeys("Set up automatic")
	})
}

func TestCtrlZSuspends(t *testing.T) {
	d := newDesk(t)
	shell := func() *terminal {
		return d.terminal(100, 30, "env", "PS1=ready>", "bash", "--norc", "-i").sees("ready>")
	}
	suspendsAndReturns := func(term *terminal) *terminal {
		term.sees(panelFooter).press("C-z").sees("Stopped")
		if state := term.show("#{alternate_on} #{mouse_any_flag}"); state != "0 0" {
			t.Errorf("in the shell, the alternate screen and the mouse are %s", state)
		}
		return term.enter("fg").sees(panelFooter).press("?").sees("↑↓ scroll")
	}
	if mouse := suspendsAndReturns(shell().raw("'" + program + "'\r")).show("#{mouse_any_flag}"); mouse != "1" {
		t.Error("the mouse is off after fg")
	}
	d.terminal(100, 30, program).sees(panelFooter).press("C-z").sees("no shell here to suspend to")

	inPi := shell().raw("pi\r").sees("model")
	d.live()
	suspendsAndReturns(inPi.enter("/tools"))
}

func TestBordersAreStraightUnderTheEastAsianSetting(t *testing.T) {
	d := bareDesk(t)
	t.Setenv("RUNEWIDTH_EASTASIAN", "1")
	d.Write("café 漢字.go", "// “Quoted” ±1\n")
	term := d.terminal(100, 24, program).sees("●", panelFooter)
	straight := func() {
		eventually(t, func() bool {
			for _, row := range strings.Split(strings.TrimRight(term.screen(), "\n"), "\n")[1:] {
				if ansi.StringWidth(row) != 100 || !strings.ContainsAny(string([]rune(row)[len([]rune(row))-1]), "│╮┤╯") {
					return false
				}
			}
			return true
		}, func() string { return fmt.Sprint("the right edge is ragged:\n", term.screen()) })
	}
	straight()
	term.press("2").sees("2 files changed").sees("“Quoted”")
	straight()
}

func TestTheEditorGetsTheTerminalAndItsOwnForm(t *testing.T) {
	d := newDesk(t)
	editor := filepath.Join(d.agent, "helix")
	d.check(os.WriteFile(editor, []byte("#!/bin/sh\ntest -t 0 && echo \"editing $# ${1##*/}\" && read -r line\n"), 0o700))
	t.Setenv("VISUAL", editor)
	edits := func(term *terminal) {
		term.sees("1 file changed").sees("var sum float64").press("e").sees("editing 1 total.go:5")
		term.press("Enter").sees("[Changes").press("]").sees("[Activity]")
	}
	edits(d.terminal(100, 30, program, "pair"))
	edits(d.tui(100, 30).enter("/codex-pair").sees("Set up automatic").press("n").loses("Set up automatic"))
}

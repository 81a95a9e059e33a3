package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"pairhelm/ui/kit"
)

func TestKeysReachBubbleTeaInTheirClassicForms(t *testing.T) {
	for sent, want := range map[string]string{
		"\x1bOH\x1bOF\x1bOM": "\x1b[H\x1b[F\r", "\x1b[1~\x1b[4~\x1b[1;5A\x1bOA": "\x1b[1~\x1b[4~\x1b[1;5A\x1bOA",
		"\x1b[115;5u": "\x13", "\x1b[27;5;115~": "\x13", "\x1b[1099::115;5u": "\x13", "\x1b[115;3u": "\x1bs", "\x1b[122;133u": "\x1a",
		"\x1b[13;2u": "\n", "\x1b[27u": "\x1b", "\x1b[13u": "\r", "\x1b[32u": " ", "\x1b[127u": "\x7f", "\x1b[9;2u": "\x1b[Z", "\x1b[27;2;9~": "\x1b[Z",
		"\x1b[47:63;2u": "?", "\x1b[102;2u": "F", "\x1b[27;2;70~": "F", "\x1b[26085u": "日",
		"\x1b[1;129H": "\x1b[H", "\x1b[1;1:2B": "\x1b[B", "\x1b[6;1:1~": "\x1b[6~", "\x1b[57414u": "\r", "\x1b[57424u": "\x1b[F",
		"\x1b[106;1:3u": "", "\x1b[1;1:3A": "", "\x1b[57441;2u": "", "\x1b[113;9u": "", "\x1b[49;5u": "",
		"\x1b[200~a\x1b[201~\x1b[<0;3;4M": "\x1b[200~a\x1b[201~\x1b[<0;3;4M",
	} {
		input, terminal, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		_, _ = terminal.WriteString(sent)
		buffer := make([]byte, 256)
		if n, err := newKeyboard(input, nil).Read(buffer); string(buffer[:n]) != want {
			t.Errorf("%q became %q (%v), want %q", sent, buffer[:n], err, want)
		}
		_, _ = input.Close(), terminal.Close()
	}
}

func TestTheBackgroundIsTakenOutOfTheKeys(t *testing.T) {
	for _, answer := range []string{"\x1b]11;rgb:1e1e/2a2a/ffff\x07", "\x1b]11;rgb:1e/2a/ff\x1b\\"} {
		// A slow link may cut the answer anywhere after its first two bytes.
		for cut := 2; cut <= len(answer); cut++ {
			told := ""
			reader := newBackgroundReader(func(colour string) { told += colour })
			if keys := reader.filter("j"+answer[:cut]) + reader.filter(answer[cut:]+"k"); keys != "jk" || told != "#1e2aff" {
				t.Errorf("%q, cut at %d, left %q and told %q", answer, cut, keys, told)
			}
		}
	}
}

func TestEachEditorGetsItsOwnForm(t *testing.T) {
	folder := t.TempDir()
	program, link := filepath.Join(folder, "hx"), filepath.Join(folder, "editor")
	if err := os.WriteFile(program, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(program, link); err != nil {
		t.Fatal(err)
	}
	for want, editors := range map[string][]string{
		"+41 /a.go":       {"nvim", "emacsclient -t -a code", "nano", "my-wrapper"},
		"/a.go:41":        {"zeditor --wait", "helix", "env A=1 hx", "flatpak run dev.zed.Zed", "/Applications/Zed.app/Contents/MacOS/cli -w", "subl -w", link},
		"--goto /a.go:41": {`"/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code" -w`, "windsurf", "Code.exe"},
		"--line 41 /a.go": {"goland.sh --wait", "idea", "kate -b", "mate -w"},
		"/a.go":           {"open -W -a Zed", "notepad.exe"},
	} {
		for _, editor := range editors {
			t.Setenv("VISUAL", editor)
			if got := strings.Join(EditorCommand("/a.go", 41)[4:], " "); got != want {
				t.Errorf("%s gets %q, want %q", editor, got, want)
			}
		}
	}
}

func TestAWideTerminalGetsTextOfTheSameWidth(t *testing.T) {
	for text, want := range map[string]string{
		"╭─ ●→○ 1–2 … ─╮": "+- *>o 1-2 ~ -+",
		" café   ":        " café  ",
		"привет ":         "при ",
		"漢字 ✓ ":           "漢字 ✓ ",
	} {
		got := refit(strings.Map(standIn, text))
		if got != want || kit.Width(got)+countAmbiguous(got) != kit.Width(text) {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestTheTerminalSaysHowWideItDraws(t *testing.T) {
	for answer, want := range map[string]bool{"\x1b[7;2R": false, "\x1b[7;3R": true, "": true} {
		terminal, app, err := pty.Open()
		if err != nil {
			t.Fatal(err)
		}
		// The answer is there before the question, so that no timer decides the test.
		if _, err := term.MakeRaw(int(app.Fd())); err != nil {
			t.Fatal(err)
		}
		_, _ = terminal.WriteString(answer)
		if got := drawsAmbiguousWide(app, app); got != want {
			t.Errorf("the answer %q is taken for wide: %v", answer, got)
		}
		// On macOS, closing the app's end first would wait for its output to be read.
		_ = terminal.Close()
		_ = app.Close()
	}
}

package ui

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// keyboard is a terminal's input, with the forms of keys that Bubble Tea cannot read put
// into those that it can. We ask for none of them, but a terminal sends them if an editor
// left its mode on, or under tmux's "extended-keys always".
type keyboard struct {
	*os.File
	sequence   *regexp.Regexp
	background *backgroundReader
}

// newKeyboard calls told if the terminal says what its background is.
func newKeyboard(input *os.File, told func(colour string)) keyboard {
	return keyboard{
		File:       input,
		sequence:   regexp.MustCompile(`\x1bO[HFM]|\x1b\[[0-9;:]+[u~A-DHF]`),
		background: newBackgroundReader(told),
	}
}

// Name makes Bubble Tea wait for keys with select on macOS. Its other way, kqueue, fails
// when the input was opened as /dev/tty, as a git hook or `xargs -o` does.
func (keyboard) Name() string { return "/dev/tty" }

// Read translates in place, since no classic form is longer than what it stands for.
func (k keyboard) Read(buffer []byte) (int, error) {
	n, err := k.File.Read(buffer[:len(buffer)-len(k.background.held)])
	keys := k.background.filter(string(buffer[:n]))
	return copy(buffer, k.sequence.ReplaceAllStringFunc(keys, classicForm)), err
}

// The bits of a key's modifiers, in xterm's and Kitty's forms alike.
const (
	shiftBit = 1 << iota
	altBit
	ctrlBit
	superBit
	hyperBit
	metaBit
	capsLockBit
	numLockBit
)

const (
	keyReleased = 3
	// Kitty gives the keypad and the other keys that type nothing private code points.
	firstKeypadCode = 57399
)

func classicForm(sequence string) string {
	final := sequence[len(sequence)-1:]
	if sequence == "\x1bOM" {
		return "\r"
	}
	if sequence[1] == 'O' {
		return "\x1b[" + final
	}
	fields := strings.Split(sequence[2:len(sequence)-1], ";")
	number := func(field, part int) (n int) {
		if field < len(fields) && part <= strings.Count(fields[field], ":") {
			n, _ = strconv.Atoi(strings.Split(fields[field], ":")[part])
		}
		return n
	}
	modifiers := max(number(1, 0)-1, 0)
	held := modifiers &^ (capsLockBit | numLockBit)
	switch {
	case number(1, 1) == keyReleased:
		return ""
	case final == "u":
		return keyPress{code: number(0, 0), shifted: number(0, 1), latin: number(0, 2), modifiers: modifiers}.classic()
	case final == "~" && number(0, 0) == 27:
		return keyPress{code: number(2, 0), modifiers: modifiers}.classic()
	case held != 0:
		return "\x1b[" + fields[0] + ";" + strconv.Itoa(held+1) + final
	case final == "~":
		return "\x1b[" + fields[0] + final
	}
	return "\x1b[" + final
}

// keyPress is a key by its code point, with what it types under Shift and what it is on
// a Latin keyboard, where the terminal says so.
type keyPress struct{ code, shifted, latin, modifiers int }

func (k keyPress) classic() string {
	held := func(bits int) bool { return k.modifiers&bits != 0 }
	key := rune(k.code) //nolint:gosec // What is no code point becomes U+FFFD.
	if held(ctrlBit) && k.latin != 0 {
		key = rune(k.latin) //nolint:gosec // Likewise.
	}
	text := string(key)
	switch {
	case held(superBit | hyperBit | metaBit):
		return ""
	case unicode.Is(unicode.Co, key):
		text = keypadKey(k.code - firstKeypadCode)
	case held(ctrlBit) && key < unicode.MaxASCII && unicode.IsLetter(key):
		text = string(key & 0x1f)
	case held(ctrlBit):
		return ""
	case held(shiftBit) && key == '\r':
		// Shift+Enter adds a line, as Ctrl+J does.
		text = "\n"
	case held(shiftBit) && key == '\t':
		text = "\x1b[Z"
	case held(shiftBit) && k.shifted != 0:
		text = string(rune(k.shifted)) //nolint:gosec // Likewise.
	case held(shiftBit | capsLockBit):
		text = strings.ToUpper(text)
	}
	if held(altBit) && text != "" {
		return "\x1b" + text
	}
	return text
}

func keypadKey(index int) string {
	keys := append(strings.Split("0123456789./*-+\r=,", ""), "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B", "\x1b[5~", "\x1b[6~", "\x1b[H", "\x1b[F", "\x1b[2~", "\x1b[3~")
	if index < 0 || index >= len(keys) {
		return ""
	}
	return keys[index]
}

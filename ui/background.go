package ui

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// askForBackground waits for nothing. The answer, if one comes, arrives among the keys.
func askForBackground() tea.Msg {
	_, _ = os.Stdout.WriteString(ansi.RequestBackgroundColor)
	return nil
}

// backgroundReader takes the terminal's answer out of its input, where Bubble Tea would read
// it as typing.
type backgroundReader struct {
	told       func(colour string)
	answer     *regexp.Regexp
	unfinished *regexp.Regexp
	held       string // The start of an answer whose end has not come yet.
}

func newBackgroundReader(told func(colour string)) *backgroundReader {
	return &backgroundReader{
		told:       told,
		answer:     regexp.MustCompile(`\x1b\]11;([\w:/#]{0,40})(\x07|\x1b\\)`),
		unfinished: regexp.MustCompile(`\x1b\](1|11|11;[\w:/#]{0,40}\x1b?)?$`),
	}
}

// filter gives the input less any answer. It may be longer than the input by what was held.
func (b *backgroundReader) filter(input string) string {
	input = b.held + input
	for _, match := range b.answer.FindAllStringSubmatch(input, -1) {
		if colour := ansi.XParseColor(match[1]); colour != nil {
			red, green, blue, _ := colour.RGBA()
			b.told(fmt.Sprintf("#%02x%02x%02x", red>>8, green>>8, blue>>8))
		}
	}
	input = b.answer.ReplaceAllString(input, "")
	b.held = b.unfinished.FindString(input)
	return strings.TrimSuffix(input, b.held)
}

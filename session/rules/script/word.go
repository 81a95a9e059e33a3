package script

import (
	"strings"
)

// These stand in a word for what only running the line would tell.
const (
	Unknown      = "\x00" // Any text, within the one word.
	UnknownWords = "\x01" // Any text, which may be several words or none.
)

const (
	maxGuesses     = 256
	maxGuessBytes  = 4096
	maxBracedWords = 1024
)

// HasUnknown reports whether some of a word cannot be known.
func HasUnknown(text string) bool { return strings.ContainsAny(text, Unknown+UnknownWords) }

// word is an argument without its quotes.
type word struct {
	text string
	// guesses are the text with the values that its variables are known to have had.
	guesses []string
	isGlob  bool
}

func (w word) spellings() []string { return append([]string{w.text}, w.guesses...) }

// then gives the word with another joined to its end.
func (w word) then(next word) word {
	both := word{text: w.text + next.text, isGlob: w.isGlob || next.isGlob}
	if len(w.guesses)+len(next.guesses) == 0 {
		return both
	}
	for _, start := range w.likeliest() {
		for _, end := range next.likeliest() {
			if len(both.guesses) < maxGuesses && len(start)+len(end) <= maxGuessBytes {
				both.guesses = append(both.guesses, start+end)
			}
		}
	}
	return both
}

func (w word) likeliest() []string {
	if len(w.guesses) > 0 {
		return w.guesses
	}
	return []string{w.text}
}

// mapped gives the word with a change made to each of its spellings.
func (w word) mapped(change func(string) string) word {
	changed := word{text: change(w.text), isGlob: w.isGlob}
	for _, guess := range w.guesses {
		changed.guesses = append(changed.guesses, change(guess))
	}
	return changed
}

// concatenated joins halves, so that the cost of many parts is not their square.
func concatenated(parts []word) word {
	switch len(parts) {
	case 0:
		return word{}
	case 1:
		return parts[0]
	}
	half := len(parts) / 2
	return concatenated(parts[:half]).then(concatenated(parts[half:]))
}

// joined makes one text of several words, as eval does.
func joined(words []word) word {
	var parts []word
	for i, w := range words {
		if i > 0 {
			parts = append(parts, word{text: " "})
		}
		parts = append(parts, w)
	}
	return concatenated(parts)
}

func texts(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.text
	}
	return all
}

package rules

import (
	"errors"
	"slices"
	"strings"

	"pairhelm/session/rules/script"
)

// gap stands between the words of a command, since a word may itself have spaces.
const gap = "\x1f"

// commandPattern is the pattern of a rule on bash.
type commandPattern struct {
	words []string
	// texts are the words joined by gaps. A pattern with two meanings has two.
	texts []string
}

func compileCommand(pattern string) (commandPattern, error) {
	if strings.Contains(pattern, ", ") && !strings.ContainsAny(pattern, `'"`) {
		return commandPattern{}, errors.New("give one command to a rule, and quote a comma that is part of it")
	}
	words, err := script.Split(pattern)
	if err != nil {
		return commandPattern{}, err
	}
	if len(words) == 0 || words[0] == "" {
		return commandPattern{}, errors.New("it names no program")
	}
	text := strings.Join(words, gap)
	compiled := commandPattern{words: words, texts: []string{text}}
	// Claude Code writes "git push:*" for "git push *".
	if start, ok := strings.CutSuffix(text, ":*"); ok {
		compiled.texts = append(compiled.texts, start+gap+"*")
	}
	return compiled, nil
}

// literalWords counts the words before the first that has a star.
func (p commandPattern) literalWords() int {
	if at := slices.IndexFunc(p.words, func(word string) bool { return strings.Contains(word, "*") }); at >= 0 {
		return at
	}
	return len(p.words)
}

// fits reports whether the words match, whatever their unknown parts turn out to be.
func (p commandPattern) fits(words []string) bool { return p.match(words, false) }

// mayFit reports whether the unknown parts of the words could make them match.
func (p commandPattern) mayFit(words []string) bool {
	return slices.ContainsFunc(words, script.HasUnknown) && p.match(words, true)
}

func (p commandPattern) match(words []string, guess bool) bool {
	if p.literalWords() > 0 && words[0] != p.words[0] && !script.HasUnknown(words[0]) {
		return false
	}
	return slices.ContainsFunc(p.texts, func(text string) bool { return matchWords(text, words, guess) })
}

// matchWords follows every position that the pattern can have reached, so that its cost is
// at most the pattern's length times the command's. Both are given a gap before each word.
func matchWords(text string, words []string, guess bool) bool {
	m := matcher{pattern: gap + text}
	m.reached = make([]bool, len(m.pattern)+1)
	m.reached[0] = true
	m.spread()
	for _, word := range words {
		var without []bool
		if guess && word == script.UnknownWords {
			without = slices.Clone(m.reached)
		}
		for _, char := range []byte(gap + word) {
			if guess && script.HasUnknown(string(char)) {
				m.takeAny(string(char) == script.UnknownWords)
			} else {
				m.take(char)
			}
		}
		for at, reached := range without {
			m.reached[at] = m.reached[at] || reached
		}
		if !slices.Contains(m.reached, true) {
			return false
		}
	}
	return m.reached[len(m.pattern)]
}

type matcher struct {
	pattern string
	reached []bool // By position in the pattern.
}

func (m *matcher) take(char byte) {
	m.reached[len(m.pattern)] = false
	for at := len(m.pattern) - 1; at >= 0; at-- {
		if m.reached[at] && m.pattern[at] != '*' {
			m.reached[at] = false
			m.reached[at+1] = m.reached[at+1] || m.pattern[at] == char
		}
	}
	m.spread()
}

// takeAny takes whichever text would help.
func (m *matcher) takeAny(withGaps bool) {
	for at := range len(m.pattern) {
		if m.reached[at] && (withGaps || m.pattern[at] != gap[0]) {
			m.reached[at+1] = true
		}
	}
	m.spread()
}

// spread lets a star match nothing, and a star that is a word of its own match no word.
func (m *matcher) spread() {
	for at := range len(m.pattern) {
		switch rest := m.pattern[at:]; {
		case !m.reached[at]:
		case rest[0] == '*':
			m.reached[at+1] = true
		case rest == gap+"*", strings.HasPrefix(rest, gap+"*"+gap):
			m.reached[at+2] = true
		}
	}
}

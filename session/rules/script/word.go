package script

import (
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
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

// words expands braces, as in {a,b}.
func (r *reader) words(written []*syntax.Word) []word {
	var words []word
	for _, one := range written {
		braced := &syntax.Word{Parts: slices.Clone(one.Parts)}
		if !syntax.SplitBraces(braced) {
			words = append(words, r.word(one))
			continue
		}
		start := len(words)
		for expanded, err := range expand.BracesSeq(nil, braced) {
			if err != nil || len(words)-start == maxBracedWords {
				words = append(words, word{text: UnknownWords})
				break
			}
			// Bash drops a word that braces leave empty.
			if w := r.word(expanded); w.text != "" {
				words = append(words, w)
			}
		}
	}
	return words
}

func (r *reader) word(written *syntax.Word) word {
	parts := make([]word, len(written.Parts))
	for i, part := range written.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			parts[i] = unquotedText(part.Value, i == 0)
		case *syntax.SglQuoted:
			parts[i] = singleQuoted(part)
		case *syntax.DblQuoted:
			parts[i] = r.doubleQuoted(part.Parts)
		case *syntax.ProcSubst:
			parts[i] = word{text: "/dev/fd/" + Unknown}
		default:
			parts[i] = r.expansion(part, UnknownWords)
		}
	}
	return concatenated(parts)
}

func unquotedText(text string, startsWord bool) word {
	w := word{text: unescape(text, ""), isGlob: strings.ContainsAny(text, "*?[")}
	if startsWord && (text == "~" || strings.HasPrefix(text, "~/")) {
		w.text = os.Getenv("HOME") + w.text[1:]
	}
	return w
}

func singleQuoted(quoted *syntax.SglQuoted) word {
	if !quoted.Dollar {
		return word{text: quoted.Value}
	}
	text, err := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{quoted}})
	if err != nil {
		return word{text: Unknown}
	}
	return word{text: text}
}

func (r *reader) doubleQuoted(written []syntax.WordPart) word {
	parts := make([]word, len(written))
	for i, part := range written {
		if literal, ok := part.(*syntax.Lit); ok {
			parts[i] = word{text: unescape(literal.Value, "$`\"\\")}
		} else {
			parts[i] = r.expansion(part, Unknown)
		}
	}
	return concatenated(parts)
}

func (r *reader) heredoc(redirect *syntax.Redirect) word {
	if redirect.Hdoc == nil {
		return word{}
	}
	delimiter := redirect.Word.Lit()
	if delimiter == "" || strings.Contains(delimiter, `\`) {
		return word{text: redirect.Hdoc.Lit()}
	}
	return r.doubleQuoted(redirect.Hdoc.Parts)
}

// expansion gives a variable or a substitution. Unknown is what stands for its value.
func (r *reader) expansion(part syntax.WordPart, unknown string) word {
	switch part := part.(type) {
	case *syntax.ParamExp:
		return r.variable(part, unknown)
	case *syntax.ArithmExp:
		return word{text: Unknown}
	case *syntax.CmdSubst:
		if len(part.Stmts) != 1 {
			break
		}
		if call, ok := part.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && call.Args[0].Lit() == "pwd" {
			return word{text: unknown, guesses: r.dirs}
		}
		if printed := r.output(part.Stmts[0]); printed != nil {
			return word{text: unknown, guesses: printed.likeliest()}
		}
	}
	return word{text: unknown}
}

func (r *reader) variable(param *syntax.ParamExp, unknown string) word {
	if param.Param == nil {
		return word{text: unknown}
	}
	name := param.Param.Value
	assigned := r.values[name]
	isBare := param.Short || int(param.End().Offset()-param.Pos().Offset()) == len("${}")+len(name)
	if name == "HOME" && isBare && len(assigned) == 0 {
		return word{text: os.Getenv("HOME")}
	}
	// Quotes do not keep "$@" or "${list[@]}" to one word.
	if name == "@" || param.Index != nil || param.Names != 0 {
		unknown = UnknownWords
	}
	guesses := slices.Clone(assigned)
	if name == "PWD" {
		guesses = append(guesses, r.dirs...)
	} else if value := os.Getenv(name); value != "" && len(assigned) == 0 {
		guesses = append(guesses, value)
	}
	if param.Exp != nil && param.Exp.Word != nil {
		guesses = append(guesses, r.word(param.Exp.Word).likeliest()...)
	}
	// A value may be a glob, as in a loop over *.env.
	isGlob := slices.ContainsFunc(assigned, func(value string) bool { return strings.ContainsAny(value, "*?[") })
	return word{text: unknown, guesses: guesses, isGlob: isGlob}
}

// unescape drops the backslash before the given characters, or with none given before any.
func unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

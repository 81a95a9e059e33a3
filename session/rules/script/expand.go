package script

import (
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// expander turns what is written into words, as far as that is known at one point of a line.
type expander struct {
	values map[string][]string
	dirs   []string
}

func (r *reader) expand() expander { return expander{values: r.values, dirs: r.dirs} }

// words expands braces, as in {a,b}.
func (e expander) words(written []*syntax.Word) []word {
	var words []word
	for _, one := range written {
		braced := &syntax.Word{Parts: slices.Clone(one.Parts)}
		if !syntax.SplitBraces(braced) {
			words = append(words, e.word(one))
			continue
		}
		start := len(words)
		for expanded, err := range expand.BracesSeq(nil, braced) {
			if err != nil || len(words)-start == maxBracedWords {
				words = append(words, word{text: UnknownWords})
				break
			}
			// Bash drops a word that braces leave empty.
			if w := e.word(expanded); w.text != "" {
				words = append(words, w)
			}
		}
	}
	return words
}

func (e expander) word(written *syntax.Word) word {
	parts := make([]word, len(written.Parts))
	for i, part := range written.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			parts[i] = unquotedText(part.Value, i == 0)
		case *syntax.SglQuoted:
			parts[i] = singleQuoted(part)
		case *syntax.DblQuoted:
			parts[i] = e.doubleQuoted(part.Parts)
		case *syntax.ProcSubst:
			parts[i] = word{text: "/dev/fd/" + Unknown}
		default:
			parts[i] = e.expansion(part, UnknownWords)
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

func (e expander) doubleQuoted(written []syntax.WordPart) word {
	parts := make([]word, len(written))
	for i, part := range written {
		if literal, ok := part.(*syntax.Lit); ok {
			parts[i] = word{text: unescape(literal.Value, "$`\"\\")}
		} else {
			parts[i] = e.expansion(part, Unknown)
		}
	}
	return concatenated(parts)
}

func (e expander) heredoc(redirect *syntax.Redirect) word {
	if redirect.Hdoc == nil {
		return word{}
	}
	delimiter := redirect.Word.Lit()
	if delimiter == "" || strings.Contains(delimiter, `\`) {
		return word{text: redirect.Hdoc.Lit()}
	}
	return e.doubleQuoted(redirect.Hdoc.Parts)
}

// expansion gives a variable or a substitution. Unknown is what stands for its value.
func (e expander) expansion(part syntax.WordPart, unknown string) word {
	switch part := part.(type) {
	case *syntax.ParamExp:
		return e.variable(part, unknown)
	case *syntax.ArithmExp:
		return word{text: Unknown}
	case *syntax.CmdSubst:
		if len(part.Stmts) != 1 {
			break
		}
		if call, ok := part.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && call.Args[0].Lit() == "pwd" {
			return word{text: unknown, guesses: e.dirs}
		}
		if printed := e.output(part.Stmts[0]); printed != nil {
			return word{text: unknown, guesses: printed.likeliest()}
		}
	}
	return word{text: unknown}
}

func (e expander) variable(param *syntax.ParamExp, unknown string) word {
	if param.Param == nil {
		return word{text: unknown}
	}
	name := param.Param.Value
	assigned := e.values[name]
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
		guesses = append(guesses, e.dirs...)
	} else if value := os.Getenv(name); value != "" && len(assigned) == 0 {
		guesses = append(guesses, value)
	}
	if param.Exp != nil && param.Exp.Word != nil {
		guesses = append(guesses, e.word(param.Exp.Word).likeliest()...)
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

// passesHeredoc tells a bare cat of a heredoc, which is how a model writes a long argument.
func passesHeredoc(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	isBareCat := ok && len(call.Assigns) == 0 && len(call.Args) == 1 && call.Args[0].Lit() == "cat"
	return isBareCat && len(stmt.Redirs) == 1 && stmt.Redirs[0].Hdoc != nil
}

// output gives what a statement prints, if that is plain to see.
func (e expander) output(stmt *syntax.Stmt) *word {
	if passesHeredoc(stmt) {
		return new(e.heredoc(stmt.Redirs[0]))
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) < 2 || call.Args[0].Lit() != "echo" {
		return nil
	}
	printed := joined(e.words(call.Args[1:]))
	if strings.HasPrefix(printed.text, "-") {
		return nil
	}
	return &printed
}

// declarationWords spells export, local and their like as a command.
func (e expander) declarationWords(declaration *syntax.DeclClause) []word {
	words := []word{{text: declaration.Variant.Value}}
	for _, arg := range declaration.Args {
		var spelled word
		if arg.Name != nil {
			spelled.text = arg.Name.Value
		}
		if !arg.Naked {
			spelled.text += "="
		}
		if arg.Value != nil {
			spelled.text += e.word(arg.Value).text
		}
		words = append(words, spelled)
	}
	return words
}

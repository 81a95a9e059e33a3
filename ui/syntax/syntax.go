// Package syntax cuts source code into tokens for colouring, with Chroma's core and a
// choice of its lexers. Chroma's own lexers package would load all of them at the start
// of every command, which takes 25 ms.
package syntax

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

//go:embed lexers/*.xml
var definitions embed.FS

// Kind is what a token is to a theme.
type Kind uint8

// The kinds that a theme has colours for.
const (
	Plain Kind = iota
	Keyword
	String
	Number
	Function
	Comment
)

// Token is a piece of one line.
type Token struct {
	Kind Kind
	Text string
}

// Lexers loads the lexers on first use. Its zero value is ready.
type Lexers struct {
	load     sync.Once
	registry *chroma.LexerRegistry
}

// Tokens cuts consecutive lines of a file into tokens, which for each line add up to its
// text. A line gets none if the language is unknown. It takes about 0.1 ms a line, so it
// belongs in a command.
func (l *Lexers) Tokens(path string, lines []string) (tokens [][]Token) {
	l.load.Do(func() { l.registry = newRegistry() })
	tokens = make([][]Token, len(lines))
	// Chroma reports a fault in a lexer's rules by panicking. The code is then left plain.
	defer func() { _ = recover() }()
	lexer := l.registry.Match(path)
	if lexer == nil {
		return tokens
	}
	stream, err := chroma.Coalesce(lexer).Tokenise(nil, strings.Join(lines, "\n")+"\n")
	if err != nil {
		return tokens
	}
	for i, line := range chroma.SplitTokensIntoLines(stream.Tokens()) {
		if i < len(lines) {
			tokens[i] = lineTokens(line, lines[i])
		}
	}
	return tokens
}

// lineTokens gives none if the lexer dropped or changed text, which some rules do.
func lineTokens(lexed []chroma.Token, line string) (tokens []Token) {
	for _, token := range lexed {
		text := strings.TrimSuffix(token.Value, "\n")
		rest, intact := strings.CutPrefix(line, text)
		if !intact {
			return nil
		}
		line = rest
		kind := kindOf(token.Type)
		if last := len(tokens) - 1; last >= 0 && tokens[last].Kind == kind {
			tokens[last].Text += text
		} else if text != "" {
			tokens = append(tokens, Token{Kind: kind, Text: text})
		}
	}
	if line != "" {
		return nil
	}
	return tokens
}

func kindOf(t chroma.TokenType) Kind {
	switch {
	case t.InCategory(chroma.Keyword), t.InSubCategory(chroma.CommentPreproc), t == chroma.OperatorWord, t == chroma.NameTag:
		return Keyword
	case t.InCategory(chroma.Comment):
		return Comment
	case t.InSubCategory(chroma.LiteralString):
		return String
	case t.InSubCategory(chroma.LiteralNumber):
		return Number
	case t == chroma.NameFunction, t == chroma.NameBuiltin, t == chroma.NameClass, t == chroma.NameDecorator, t == chroma.NameAttribute:
		return Function
	}
	return Plain
}

// newRegistry reads only the head of each definition. Chroma compiles a lexer's rules
// when it is first run.
func newRegistry() *chroma.LexerRegistry {
	registry := chroma.NewLexerRegistry()
	registry.Register(goLexer())
	paths, _ := fs.Glob(definitions, "lexers/*.xml")
	for _, path := range paths {
		registry.Register(chroma.MustNewXMLLexer(definitions, path))
	}
	return registry
}

// Package syntax cuts source code into tokens for colouring, with Chroma's lexers. It does
// not import Chroma's styles, which would add 17 ms to the start of every command.
package syntax

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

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

// Tokens cuts consecutive lines of a file into tokens, which for each line add up to its
// text. A line gets none if the language is unknown. It takes about 0.1 ms a line, so it
// belongs in a command.
func Tokens(path string, lines []string) (tokens [][]Token) {
	tokens = make([][]Token, len(lines))
	// Chroma reports a fault in a lexer's rules by panicking. The code is then left plain.
	defer func() { _ = recover() }()
	lexer := lexers.Match(path)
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

package syntax

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

const (
	goKeywords = "break case chan const continue default defer else fallthrough for func go goto if import interface map package range return select struct switch type var"
	goBuiltIn  = "true false iota nil any bool byte comparable error rune string uintptr"
)

// goLexer is written here because Chroma has no XML definition for Go.
func goLexer() chroma.Lexer {
	config := &chroma.Config{Name: "Go", Filenames: []string{"*.go"}}
	return chroma.MustNewLexer(config, func() chroma.Rules {
		return chroma.Rules{"root": {
			{Pattern: `[^\w"'/\x60]+`, Type: chroma.Text},
			{Pattern: `//.*|/\*[\s\S]*?\*/`, Type: chroma.Comment},
			{Pattern: `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|\x60[^\x60]*\x60`, Type: chroma.LiteralString},
			{Pattern: `\d(?:[eEpP][+-]|[\w.])*`, Type: chroma.LiteralNumber},
			{Pattern: chroma.Words(``, `\b`, strings.Fields(goKeywords+" "+goBuiltIn)...), Type: chroma.Keyword},
			{Pattern: `(?:u?int(?:8|16|32|64)?|float(?:32|64)|complex(?:64|128))\b`, Type: chroma.KeywordType},
			{Pattern: `\w+(?=\()`, Type: chroma.NameFunction},
			{Pattern: `\w+|.`, Type: chroma.Text},
		}}
	})
}

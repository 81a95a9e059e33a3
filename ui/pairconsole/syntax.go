package pairconsole

import (
	"path"
	"slices"
	"strings"

	"pairhelm/ui/kit"
)

// keywords are those of the common languages together, with a space on either side.
const keywords = " and as async await break case catch chan class const continue def default defer del do done elif else end enum except export extends " +
	"false False fi final finally fn for from func function go if impl implements import in interface is lambda let loop map match mod mut namespace new nil None not " +
	"null or package pass private protected pub public raise range return select self static struct super switch then this throw trait true True try type " +
	"typeof undefined use var void when where while with yield "

// syntax colours one line at a time, knowing only how a language starts a comment.
// A library of full lexers would add some 25 ms to the start of every command.
type syntax struct{ comment string }

func syntaxOf(file string) syntax {
	for comment, endings := range map[string]string{
		"//": ".go .js .jsx .mjs .cjs .ts .tsx .c .h .cc .cpp .hpp .cs .java .kt .kts .rs .swift .scala .php .dart .zig .proto .vue .svelte .json .css .scss",
		"#":  ".py .rb .sh .bash .zsh .fish .yaml .yml .toml .tf .pl .r .ex .exs .nix .ps1 makefile dockerfile",
		"--": ".sql .lua .hs .elm",
	} {
		if known := strings.Fields(endings); slices.Contains(known, strings.ToLower(path.Ext(file))) || slices.Contains(known, strings.ToLower(path.Base(file))) {
			return syntax{comment}
		}
	}
	return syntax{}
}

// highlight takes text that is already safe to draw.
func (s syntax) highlight(th *kit.Theme, line string) string {
	if s.comment == "" {
		return line
	}
	if text := strings.TrimSpace(line) + " "; s.comment == "//" && (strings.HasPrefix(text, "* ") || strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "*/")) {
		return th.Muted.Render(line)
	}
	var b strings.Builder
	for line != "" {
		style, n := s.token(th, line)
		b.WriteString(style.Render(line[:n]))
		line = line[n:]
	}
	return b.String()
}

func (s syntax) token(th *kit.Theme, rest string) (style kit.Style, length int) {
	switch first := rest[0]; {
	case strings.HasPrefix(rest, s.comment):
		return th.Muted, len(rest)
	case first == '"' || first == '\'' || first == '`':
		for i := 1; i < len(rest); i++ {
			if rest[i] == '\\' {
				i++
			} else if rest[i] == first {
				return th.String, i + 1
			}
		}
	case inWord(first):
		for length < len(rest) && inWord(rest[length]) {
			length++
		}
		switch {
		case first >= '0' && first <= '9':
			style = th.Number
		case strings.Contains(keywords, " "+rest[:length]+" "):
			style = th.Keyword
		case strings.HasPrefix(rest[length:], "("):
			style = th.Func
		}
		return style, length
	}
	return style, 1
}

func inWord(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

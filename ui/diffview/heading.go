package diffview

import (
	"regexp"
	"strings"
	"sync"
)

// A heading is looked for this many lines up.
const headingReach = 3000

// definition matches the line that starts a function or a type, in most languages: by a
// keyword, or as a name and its parameters before a brace.
var definition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w+(\(\w+\))? )*(func|def|defp|fn|fun|function|sub|class|interface|impl|struct|enum|trait|module) |^[\w<>\[\],*&:~ ]+\(.*\)[\w<>\[\],.:| ]*\{$`)
})

var control = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(if|else|for|foreach|while|switch|catch|with|using|lock|return|go|defer)\b`)
})

// heading names the function that the first change from a line on lies in, or else that the
// line does. It climbs to less and less indented lines, as a reader's eye would.
func (d *Document) heading(from int) string {
	at := from
	for i := from; i < min(from+contextLines+1, len(d.lines)); i++ {
		if d.lines[i].changed() {
			at = i
			break
		}
	}
	for at+1 < len(d.lines) && strings.TrimSpace(d.lines[at].Text) == "" {
		at++
	}
	depth := maxLexedBytes
	for i := at; i >= max(at-headingReach, 0) && depth > 0; i-- {
		text := d.lines[i].Text
		code := strings.TrimLeft(text, " \t")
		indent := len(text) - len(code)
		if code == "" || indent >= depth || len(code) > maxLexedBytes || strings.ContainsAny(code[:1], "{})]") {
			continue
		}
		depth = indent
		isOutermost := indent == 0 && i != at && inWord(rune(code[0]))
		if isOutermost || definition().MatchString(code) && !control().MatchString(code) {
			return strings.TrimRight(code, " {")
		}
	}
	return ""
}

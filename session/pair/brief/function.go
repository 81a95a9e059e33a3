package brief

import (
	"regexp"
	"strings"
	"sync"
)

// A longer function gets a fixed number of lines around an edit instead.
const maxFunctionLines = 80

var (
	// opensFunction fits a definition by its keyword, or by a name and brackets before a brace.
	opensFunction = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:[\w()@]+\s+)*(?:func|def|defp|fn|fun|function|sub)\b|^\s*[\w<].*\w\s*\(.*\)[^;=]*\{\s*$|=.*=>\s*\{\s*$`)
	})
	opensBranch = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:if|else|elif|for|foreach|while|do|switch|select|match|case|try|catch|with|return|defer|go|using|lock|synchronized)\b`)
	})
	closesBlock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:[}\])]|end\b)`) })
)

// lineRange is the lines from first up to, but not including, end. They count from 0.
type lineRange struct{ first, end int }

// enclosingFunction finds the short function that holds a range. It goes by indentation,
// which all common languages have in common.
func enclosingFunction(lines []string, edit lineRange) (function lineRange, found bool) {
	depth := -1
	for i := min(edit.first, len(lines)-1); i >= 0 && edit.end-i <= maxFunctionLines; i-- {
		indent, blank := indentOf(lines[i])
		if blank || depth >= 0 && indent >= depth {
			continue
		}
		if closesBlock().MatchString(lines[i]) {
			// What this line closes began at its own depth.
			depth = indent + 1
			continue
		}
		depth = indent
		if opensFunction().MatchString(lines[i]) && !opensBranch().MatchString(lines[i]) {
			end := endOfBlock(lines, i)
			if end >= edit.end && end-i <= maxFunctionLines {
				return lineRange{first: i, end: end}, true
			}
		}
	}
	return lineRange{}, false
}

// endOfBlock gives the line after the block that starts at head.
func endOfBlock(lines []string, head int) int {
	depth, _ := indentOf(lines[head])
	end := head + 1
	for i := head + 1; i < len(lines) && i-head <= maxFunctionLines; i++ {
		indent, blank := indentOf(lines[i])
		if blank {
			continue
		}
		text := strings.TrimSpace(lines[i])
		// The last line of a long signature opens the body.
		opensBody := text == "{" || text[0] == ')' && (strings.HasSuffix(text, "{") || strings.HasSuffix(text, ":"))
		if indent <= depth && !opensBody {
			if closesBlock().MatchString(text) {
				return i + 1
			}
			return end
		}
		end = i + 1
	}
	return end
}

func indentOf(line string) (width int, blank bool) {
	text := strings.TrimLeft(line, " \t")
	return len(line) - len(text), strings.TrimSpace(text) == ""
}

package patch

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"
)

const devNull = "/dev/null"

func (p *parser) startsDiff() bool {
	return strings.HasPrefix(p.peek(0), "diff --git ") || p.atFileNames()
}

func (p *parser) atFileNames() bool {
	return strings.HasPrefix(p.peek(0), "--- ") && strings.HasPrefix(p.peek(1), "+++ ")
}

// header reads what comes before the hunks of one file in a unified or git diff.
func (p *parser) header() error {
	e := &edit{commit: p.commit}
	var before, after string
	if names, ok := strings.CutPrefix(p.peek(0), "diff --git "); ok {
		before, after = splitGitNames(names)
		p.at++
		for e.readGitLine(p.peek(0)) {
			p.at++
		}
	}
	// Git gives no file names to a bare rename or mode change, so these may be the next file's.
	if p.atFileNames() && (len(e.names) == 0 && e.mode == "" || p.namesAgree(e, after)) {
		minus, _ := fileName(p.peek(0))
		plus, stamp := fileName(p.peek(1))
		// GNU diff -N marks a missing file with the epoch, in local time.
		gone := hasAnyPrefix(stamp, "1970-01-01", "1969-12-31") && strings.Contains(p.peek(2), " +0,0 ")
		switch {
		case minus == devNull:
			e.action = create
			after = plus
		case plus == devNull:
			e.action = remove
			before = minus
		case gone:
			e.action = remove
			before, after = minus, plus
		default:
			before, after = minus, plus
		}
		p.at += 2
	}
	if e.names == nil {
		e.name(before, after)
	}
	if e.mode == "160000" {
		return errors.New("a submodule cannot be patched; update it with git")
	}
	p.edits = append(p.edits, e)
	p.diff = e
	p.inside = true
	return nil
}

func (p *parser) namesAgree(e *edit, after string) bool {
	plus, _ := fileName(p.peek(1))
	return e.action == create || strings.HasSuffix(plus, cmp.Or(e.to, tail(after)))
}

// readGitLine takes in one of git's extended header lines, and says whether it was one.
func (e *edit) readGitLine(line string) bool {
	words := append(strings.SplitN(line, " ", 3), "", "")
	key, value := words[0]+" "+words[1], words[2]
	switch key {
	case "new file":
		e.action = create
		e.mode = strings.TrimSpace(strings.TrimPrefix(value, "mode"))
	case "deleted file":
		e.action = remove
	case "new mode":
		e.mode = strings.TrimSpace(value)
	case "rename from":
		e.action = rename
		e.names = []string{unquote(value)}
	case "copy from":
		e.action = duplicate
		e.names = []string{unquote(value)}
	case "rename to", "copy to":
		e.to = unquote(value)
	case "old mode", "similarity index", "dissimilarity index":
	default:
		if words[0] == "index" && value == "160000" {
			e.mode = value
		}
		return words[0] == "index"
	}
	return true
}

// name works out which file a pair of header names means, with or without prefixes.
func (e *edit) name(before, after string) {
	prefixed := strings.HasPrefix(before, "a/") && strings.HasPrefix(after, "b/")
	switch {
	case before == "":
		e.names = []string{strings.TrimPrefix(after, "b/")}
	case after == "":
		e.names = []string{strings.TrimPrefix(before, "a/"), before}
	case prefixed && e.action == update && tail(before) != tail(after) && !isBackup(tail(before), tail(after)) && !isBackup(tail(after), tail(before)):
		e.action = rename
		e.implied = true
		e.names = []string{tail(before)}
		e.to = tail(after)
	case prefixed && e.action == create, prefixed && isBackup(tail(before), tail(after)):
		e.names = []string{tail(after)}
	case prefixed:
		e.names = []string{tail(before)}
	case before == after && hasAnyPrefix(before, "a/", "b/"):
		e.names = []string{before, tail(before)}
	case before != after && tail(before) == tail(after):
		e.names = []string{tail(before), before, after}
	case e.action == create, isBackup(before, after):
		e.names = []string{after, before}
	default:
		e.names = []string{before, after}
	}
}

// isBackup says whether name is a working copy of another, as main.c.orig is of main.c.
func isBackup(name, of string) bool {
	suffix, ok := strings.CutPrefix(name, of)
	return ok && hasAnyPrefix(suffix, "~", ".orig", ".old", ".bak", ".new")
}

// tail drops the first folder of a name, unless that would hide where the name leads.
func tail(name string) string {
	first, rest, ok := strings.Cut(name, "/")
	if !ok || first == "" || first == ".." {
		return name
	}
	return rest
}

// splitGitNames parts the names on a "diff --git" line. Git leaves spaces unquoted, but the
// names are equally long except in a rename, which repeats them on lines of their own.
func splitGitNames(names string) (before, after string) {
	at := len(names) / 2
	if quoted, err := strconv.QuotedPrefix(names); err == nil && names[0] == '"' {
		at = len(quoted)
	} else if !strings.HasPrefix(names[at:], " ") {
		at = strings.Index(names, " b/")
		if at < 0 {
			at = max(strings.LastIndex(names, " "), 0)
		}
	}
	return unquote(names[:at]), unquote(strings.TrimPrefix(names[at:], " "))
}

// fileName reads a --- or +++ line.
func fileName(line string) (name, stamp string) {
	name, stamp, tabbed := strings.Cut(line[len("--- "):], "\t")
	if tabbed {
		return unquote(name), stamp
	}
	// Pasting turns the tab before a timestamp into spaces.
	for i := range len(name) - len(time.DateTime) {
		if name[i] != ' ' || name[i+5] != '-' {
			continue
		}
		if _, err := time.Parse(time.DateTime, name[i+1:][:len(time.DateTime)]); err == nil {
			name, stamp = name[:i], name[i+1:]
			break
		}
	}
	return unquote(strings.TrimSpace(name)), stamp
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

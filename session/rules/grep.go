package rules

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Pi's grep writes "file:12: match" and "file-13- context".
var lineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`:\d+: |-\d+- `) })

// FilterGrep takes the lines of the files that a rule stops out of the output of Pi's grep.
// It also gives the rules that stopped any.
func (s Set) FilterGrep(searched, output string) (filtered string, fired []Rule) {
	folder := s.Existing(searched)
	if !isFolder(folder) {
		return output, nil
	}
	// The call has run, so the user has allowed what was asked about the folder itself.
	top := s.file(folder)
	stops := slices.DeleteFunc(s.pathRules(Read, Block, Ask), func(rule pathRule) bool {
		return rule.Action == Ask && slices.ContainsFunc(top.names, rule.covers)
	})
	var kept []string
	for line := range strings.SplitSeq(output, "\n") {
		rule, stopped := stops.onGrepLine(top, line)
		switch {
		case !stopped:
			kept = append(kept, line)
		case !slices.Contains(fired, rule):
			fired = append(fired, rule)
		}
	}
	if len(fired) == 0 {
		return output, nil
	}
	for _, rule := range fired {
		notice := fmt.Sprintf("[Files that the rule `%s` covers are left out.]", rule)
		if rule.Action == Ask {
			notice = fmt.Sprintf("[Files that the rule `%s` covers are left out. Search one by its path, and the user is asked.]", rule)
		}
		kept = append(kept, "", notice)
	}
	return strings.TrimLeft(strings.Join(kept, "\n"), "\n"), fired
}

// onGrepLine finds a rule on the file that a line is from. A name can itself look as if it
// ended in a line number, so each reading is tried that names a file. Grep follows no links.
func (rules pathRules) onGrepLine(top file, line string) (Rule, bool) {
	for i, span := range lineNumber().FindAllStringIndex(line, -1) {
		name := line[:span[0]]
		if i > 0 && !isPlainFile(filepath.Join(top.real, name)) {
			continue
		}
		for _, rule := range rules {
			if slices.ContainsFunc(top.names, func(dir string) bool { return rule.covers(filepath.Join(dir, name)) }) {
				return rule.Rule, true
			}
		}
	}
	return Rule{}, false
}

package fix

import (
	"strconv"
	"strings"

	"pairhelm/session/git"
)

// changes takes the proposal's diff apart by file.
func (p proposal) changes() []git.Change {
	const opening = "diff --git "
	var all []git.Change
	for _, section := range strings.Split("\n"+strings.TrimSuffix(p.plan.Diff(), "\n"), "\n"+opening)[1:] {
		change := describe(section)
		change.Patch = opening + section + "\n"
		for _, line := range change.Lines() {
			switch line.Mark {
			case '+':
				change.Added++
			case '-':
				change.Removed++
			}
		}
		all = append(all, change)
	}
	return all
}

// describe reads a file's header, from the two names on its first line.
func describe(section string) git.Change {
	header, _, _ := strings.Cut(section, "\n@@ ")
	lines := strings.Split(header, "\n")
	// The names are equally long, but for a rename, which states them again.
	secondName := lines[0][len(lines[0])/2+1:]
	change := git.Change{Path: strings.TrimPrefix(unquoted(secondName), "b/"), Status: "modified"}
	for _, line := range lines[1:] {
		switch {
		case strings.HasPrefix(line, "new file"):
			change.Status = "added"
		case strings.HasPrefix(line, "deleted file"):
			change.Status = "deleted"
		case strings.HasPrefix(line, "Binary files"):
			change.Binary = true
		case strings.HasPrefix(line, "rename from "):
			change.Status = "renamed"
			change.OldPath = unquoted(strings.TrimPrefix(line, "rename from "))
		case strings.HasPrefix(line, "rename to "):
			change.Path = unquoted(strings.TrimPrefix(line, "rename to "))
		}
	}
	return change
}

func unquoted(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// sources gives the files as the proposal would leave them.
func (p proposal) sources() map[string]string {
	sources := map[string]string{}
	for _, rewrite := range p.plan.Rewrites() {
		if rewrite.After != nil {
			sources[rewrite.Path] = string(rewrite.After.Text)
		}
	}
	return sources
}

package plan

import (
	"cmp"
	"fmt"
	"slices"

	"pairhelm/session/git"
	"pairhelm/session/withhold"
)

// A few small edits of generated files look like a person's. More are a generator's.
const (
	maxHandEdits     = 20
	maxHandEditBytes = 4 << 10
)

// Deleted files are shown until they fill this much of a round, and the rest are only named.
const maxDeletionsBytes = 100_000

// editsGenerated reports an edit of a file that was there before, and is exempt only because
// nobody is thought to have written it.
func editsGenerated(rules withhold.Rules, change git.Change, reason withhold.Reason) bool {
	isEdit := change.Before.IsFile() && change.After.IsFile() && change.Before.ID != change.After.ID
	isGenerated := reason == withhold.Generated || reason == withhold.Dependencies
	return isEdit && isGenerated && rules.PrivateChange(change) == withhold.None && !withhold.IsLockFile(change.Path)
}

func isSmallEdit(change git.Change) bool {
	size := 0
	for _, line := range change.Lines() {
		if line.Mark == '+' || line.Mark == '-' {
			size += len(line.Text) + 1
		}
	}
	return isText(change) && size > 0 && size <= maxHandEditBytes
}

// sendHandEdits takes the exemption from small edits of generated files.
func sendHandEdits(rules withhold.Rules, entries []entry) {
	var edited []*entry
	for i, e := range entries {
		if editsGenerated(rules, e.change, e.reason) {
			edited = append(edited, &entries[i])
		}
	}
	if len(edited) > maxHandEdits {
		return
	}
	for _, e := range edited {
		if isSmallEdit(e.change) && (e.send == nil || rules.PrivateChange(*e.send) == withhold.None) {
			e.notes = append(e.notes, "a generated file or a dependency, so this small edit may have been made by hand")
			e.reason = withhold.None
		}
	}
}

// nameManyDeletions shows the smallest deleted files, and only names the others.
func nameManyDeletions(entries []entry) {
	var deleted []*entry
	for i, e := range entries {
		if e.reason == withhold.None && e.send != nil && e.send.Status == "deleted" {
			deleted = append(deleted, &entries[i])
		}
	}
	slices.SortStableFunc(deleted, func(a, b *entry) int { return cmp.Compare(len(a.send.Patch), len(b.send.Patch)) })
	total := 0
	for _, e := range deleted {
		total += len(e.send.Patch)
		if total > maxDeletionsBytes {
			e.reason = withhold.Deleted
		}
	}
}

// whereItPoints words a change that leaves a link or a submodule. It takes the link's text.
func whereItPoints(change git.Change, target string) string {
	switch change.After.Mode {
	case git.ModeLink:
		return fmt.Sprintf("it is now a link to %.300q", target)
	case git.ModeSubmodule:
		return fmt.Sprintf("it is now a submodule at commit %s", change.After.ID)
	}
	return ""
}

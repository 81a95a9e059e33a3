package state

import (
	"cmp"
	"slices"

	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/view"
	"pairhelm/session/withhold"
	"pairhelm/ui/kit"
)

// File is a changed file.
type File struct {
	Path, Status   string
	Added, Removed int
	Viewed         bool
	Missed, Exempt bool
	Reason         string // Why it is missed or exempt.
	Label          string // The same, in a word.
}

// Tally counts for the header.
type Tally struct {
	Viewed, Missed, Exempt int // Files.
	Added, Removed         int // Lines.
}

// changedFiles sorts the files by path.
func changedFiles(work view.Work, pairing *journal.Pairing) (files []File) {
	withheld := map[string]withhold.Withheld{}
	if pairing != nil {
		for _, w := range pairing.Withheld {
			withheld[w.Path] = w
		}
	}
	for _, change := range work.Changes {
		file := File{
			Path:    change.Path,
			Status:  change.Status,
			Added:   change.Added,
			Removed: change.Removed,
			Viewed:  work.Viewed[change.Path],
		}
		if w, found := withheld[change.Path]; found {
			file.Reason = w.Words()
			file.Missed = w.Missed()
			file.Exempt = !w.Missed()
			file.Label = label(w.Reason)
		} else if pairing == nil {
			// No review has judged it yet, but a reader also wants to know what nobody wrote.
			file.Label = kind(withhold.Rules{}.Judge(change, "", work.Sources[change.Path]))
		}
		files = append(files, file)
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

// kind is the label of a reason that lies in what a file is, whatever the settings say.
func kind(reason withhold.Reason) string {
	switch reason {
	case withhold.LockFile, withhold.Generated, withhold.Binary:
		return reason.String()
	case withhold.Credential, withhold.Renamed:
		return "credential"
	case withhold.Link:
		return "link"
	case withhold.LFS:
		return "LFS"
	default:
		return ""
	}
}

// label is a reason in a word or two.
func label(reason withhold.Reason) string {
	switch reason {
	case withhold.LeftOut:
		return "left out"
	case withhold.MarkerIgnored, withhold.GitIgnored:
		return "ignored"
	case withhold.NotIncluded:
		return "not included"
	case withhold.Settings:
		return "settings"
	case withhold.Submodule, withhold.Nested:
		return "repository"
	case withhold.Dependencies:
		return "dependency"
	case withhold.ClosedFolder:
		return "unreadable"
	case withhold.Outputs:
		return "outputs"
	case withhold.Deleted:
		return "only named"
	case withhold.NoRoom:
		return "no room"
	default:
		return cmp.Or(kind(reason), kit.When(reason.Missed(), "not covered"), "exempt")
	}
}

func (p *Project) countFiles() {
	p.Tally = Tally{}
	for _, file := range p.Files {
		p.Tally.Added += file.Added
		p.Tally.Removed += file.Removed
		if file.Viewed {
			p.Tally.Viewed++
		}
		if file.Exempt {
			p.Tally.Exempt++
		}
	}
	if p.Pairing != nil {
		p.Tally.Missed = CountMissed(p.Pairing.Withheld)
	}
}

// CountMissed counts the files that keep a review from being clean.
func CountMissed(withheld []withhold.Withheld) (count int) {
	for _, w := range withheld {
		if w.Missed() {
			count++
		}
	}
	return count
}

// IsViewed reports whether the user has marked a file as viewed.
func (p *Project) IsViewed(path string) bool {
	return slices.ContainsFunc(p.Files, func(f File) bool { return f.Path == path && f.Viewed })
}

// SetViewed shows a mark that has been saved, without the wait for the next read.
func (p *Project) SetViewed(path string, viewed bool) {
	p.Files = slices.Clone(p.Files)
	for i := range p.Files {
		if p.Files[i].Path == path {
			p.Files[i].Viewed = viewed
		}
	}
	p.countFiles()
}

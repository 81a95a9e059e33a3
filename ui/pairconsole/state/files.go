package state

import (
	"slices"
	"strings"

	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/view"
	"pairhelm/session/withhold"
)

// File is a changed file.
type File struct {
	Path, Status   string
	Added, Removed int
	Viewed         bool
	Missed, Exempt bool
	Reason         string // Why it is missed or exempt.
}

// Tally counts files for the header.
type Tally struct{ Viewed, Missed, Exempt int }

// changedFiles puts the exempt files last.
func changedFiles(work view.Work, pairing *journal.Pairing) []File {
	withheld := map[string]withhold.Withheld{}
	if pairing != nil {
		for _, w := range pairing.Withheld {
			withheld[w.Path] = w
		}
	}
	var files, exempt []File
	for _, change := range work.Changes {
		_, hunks, _ := strings.Cut(change.Patch, "\n@@ ")
		file := File{
			Path:    change.Path,
			Status:  change.Status,
			Added:   strings.Count(hunks, "\n+"),
			Removed: strings.Count(hunks, "\n-"),
			Viewed:  work.Viewed[change.Path],
		}
		if w, found := withheld[change.Path]; found {
			file.Reason = w.Words()
			file.Missed = w.Missed()
			file.Exempt = !w.Missed()
		}
		if file.Exempt {
			exempt = append(exempt, file)
		} else {
			files = append(files, file)
		}
	}
	return append(files, exempt...)
}

func (p *Project) countFiles() {
	p.Tally = Tally{}
	for _, file := range p.Files {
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

// FollowLine gives the nearest line of a file's later text that reads as a line of the
// earlier text did, or 0.
func FollowLine(earlier, later string, line int) int {
	if earlier == later {
		return line
	}
	was, now := strings.Split(earlier, "\n"), strings.Split(later, "\n")
	if line > len(was) {
		return 0
	}
	if line <= len(now) && slices.Equal(was[:line], now[:line]) {
		return line
	}
	// What follows the line is the same if the edit was above it, and then it has moved as
	// far as the file has grown.
	if strings.HasSuffix(later, "\n"+strings.Join(was[line-1:], "\n")) {
		return line + len(now) - len(was)
	}
	for distance := range max(len(was), len(now)) {
		for _, near := range []int{line + distance, line - distance} {
			if near >= 1 && near <= len(now) && now[near-1] == was[line-1] {
				return near
			}
		}
	}
	return 0
}

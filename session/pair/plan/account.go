package plan

import (
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

// account lists each changed file as sent or withheld, and counts its lines.
func (d *draft) account(written brief.Brief) {
	d.overflow = written.Overflow
	for _, e := range d.work.entries {
		lines := coverage.File{Lines: e.change.Added + e.change.Removed, Reason: e.reason, TooLong: e.tooLong, Exempt: e.hidden}
		placement, placed := written.Files[e.change.Path]
		switch {
		case e.change.Status == "deleted" && (placement.TooLarge || placed && written.Overflow):
			lines.Reason = withhold.Deleted
		case placement.TooLarge:
			lines.Reason = withhold.TooLarge
		case placed && written.Overflow:
			lines.Reason = withhold.OverRequests
		case placed:
			lines.Parts = placement.Parts
			lines.TooLong = placement.TooLong
			d.Files = append(d.Files, File{Path: e.change.Path, Role: RoleChange, Bytes: placement.Bytes, Masked: e.masked})
		}
		if lines.TooLong > 0 {
			lines.Reason = withhold.LongLines
		}
		// The marker's text is sent as background, so to list it as withheld would be untrue.
		isMarker := e.change.Path == d.Marker.Path && lines.Reason == withhold.Settings
		isTakenBack := e.change.Status == "" && lines.Reason == withhold.Deleted
		if lines.Reason != withhold.None && !isMarker && !isTakenBack {
			d.withhold(e.change.Path, lines.Reason)
		}
		d.Round.Lines = append(d.Round.Lines, lines)
	}
}

func (d *draft) withhold(path string, reason withhold.Reason) {
	d.Withheld = append(d.Withheld, withhold.File(path, reason))
}

// listUnseen tells the user what no snapshot holds.
func (d *draft) listUnseen(unseen []snapshot.Unseen) {
	const maxIgnored = 500
	var toIgnore []string
	ignored := 0
	for _, absent := range unseen {
		path := strings.TrimSuffix(absent.Path, "/")
		reason := withhold.Absent(absent)
		if reason == withhold.GitIgnored {
			ignored++
		}
		outOfScope := len(d.Paths) > 0 && !scope.Within(path, d.Paths) && !holdsAny(path, d.Paths)
		holdsMarker := scope.Within(d.Marker.Path, []string{path})
		if outOfScope || holdsMarker {
			continue
		}
		if reason == withhold.GitIgnored && (ignored > maxIgnored || scope.Within(path, d.Includes)) {
			continue
		}
		if reason == withhold.Dependencies {
			toIgnore = append(toIgnore, absent.Path)
		}
		d.withhold(absent.Path, reason)
	}
	if len(toIgnore) > 0 {
		d.Remarks = append(d.Remarks, fmt.Sprintf("Git neither tracks nor ignores %s, which pairhelm takes for dependencies or build output and does not read; "+
			"list that in .gitignore, or `git add` it to have it reviewed.", some(toIgnore)))
	}
}

func holdsAny(folder string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return scope.Within(path, []string{folder}) })
}

// some names the first few of a list.
func some(names []string) string {
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

func (d *draft) accountForBackground(b background, written brief.Brief) {
	for _, doc := range b.documents {
		size, sent := written.Background[doc.Path]
		if sent {
			d.Files = append(d.Files, File{Path: doc.Path, Role: Role(doc.Role), Bytes: size, Masked: b.masks[doc.Path]})
		} else {
			d.withhold(doc.Path, withhold.NoRoom)
		}
	}
}

package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pairhelm/codex/redact"
	"pairhelm/session/pair/internal/brief"
	"pairhelm/session/pair/internal/coverage"
	"pairhelm/session/pair/internal/reviewer"
	"pairhelm/session/pair/internal/scope"
	"pairhelm/session/pair/internal/withhold"
	"pairhelm/session/worktree"
)

// entry is a changed file, and what the round does with it.
type entry struct {
	whole  worktree.Change // Since the origin. It has only a path if the file is back as it was.
	reason withhold.Reason
	// send is what the reviewer has not seen of it, if anything.
	send       *worktree.Change
	fromOrigin bool // Send starts at the origin, although the round starts later.
	isNews     bool // It has changed since the baseline.

	before, after string // The two sides of send.
	tooLong       int
	masked        int
}

// judgeFiles decides for each changed file whether it is sent, and how much of it.
func (d *draft) judgeFiles(ctx context.Context) (err error) {
	changes := slices.Concat(d.whole, d.news)
	d.rules, err = d.planner.rules(ctx, d.repo, d.Terms, d.pairing.Denied, changes)
	if err != nil {
		return err
	}
	d.Round.Denied = newlyDenied(d.rules, changes)
	d.Round.Change = reviewer.Change{Span: d.span, Whole: d.whole, News: d.news}
	for _, change := range d.news {
		if change.OldPath != "" {
			d.Round.Renamed[change.OldPath] = change.Path
		}
	}
	d.pairUp()
	return d.readSources(ctx)
}

// pairUp joins each file's whole change with what is new in it.
func (d *draft) pairUp() {
	inScope := scope.Narrow(d.news, d.Paths)
	news := map[string]*worktree.Change{}
	for i := range inScope {
		news[inScope[i].Path] = &inScope[i]
	}
	unsent := withhold.Set{}
	if d.span.Continues {
		unsent = withhold.SetOf(d.pairing.Unsent)
	}
	// builds reports news that the reviewer can follow, having seen what it starts from.
	builds := func(change *worktree.Change) bool {
		was := cmp.Or(change.OldPath, change.Path)
		return !unsent.Has(change.Path) && !unsent.Has(was) && (len(d.Paths) == 0 || scope.Within(was, d.Paths))
	}

	for _, whole := range scope.Narrow(d.whole, d.Paths) {
		e := entry{whole: whole, reason: d.rules.Judge(whole, "", ""), send: news[whole.Path]}
		delete(news, whole.Path)
		e.isNews = e.send != nil
		if e.isNews {
			e.reason = cmp.Or(e.reason, d.privateNews(*e.send))
		}
		if unsent.Has(whole.Path) || e.isNews && (!builds(e.send) || !isText(*e.send)) {
			e.send = &whole
			e.fromOrigin = d.span.From != d.span.Origin
		}
		d.entries = append(d.entries, e)
	}
	// The rest is back as it was at the origin, which the reviewer should know.
	for _, change := range inScope {
		if news[change.Path] != nil && builds(&change) && d.rules.Judge(change, "", "") == withhold.None {
			d.entries = append(d.entries, entry{whole: worktree.Change{Path: change.Path}, send: &change, isNews: true})
		}
	}
}

// privateNews withholds a file that has come from a private one since the baseline.
func (d *draft) privateNews(change worktree.Change) withhold.Reason {
	if d.rules.PrivateChange(change) == withhold.None {
		return withhold.None
	}
	return d.rules.Judge(change, "", "")
}

func isText(change worktree.Change) bool {
	return !change.Binary && !change.Link && !change.LFS && !change.Unread
}

func oldPath(change worktree.Change) string { return cmp.Or(change.OldPath, change.Path) }

// readSources reads the files that may be sent, and judges them again by their text.
func (d *draft) readSources(ctx context.Context) error {
	var atTarget, atOrigin, atBaseline []string
	for _, e := range d.entries {
		if e.reason != withhold.None {
			continue
		}
		atTarget = append(atTarget, e.whole.Path)
		atOrigin = append(atOrigin, oldPath(e.whole))
		if e.send != nil && !e.fromOrigin && d.span.From != d.span.Origin {
			atBaseline = append(atBaseline, oldPath(*e.send))
		}
	}
	target, targetErr := d.repo.Read(ctx, d.span.Target, atTarget)
	origin, originErr := d.repo.Read(ctx, d.span.Origin, atOrigin)
	baseline, baselineErr := d.repo.Read(ctx, d.span.From, atBaseline)
	reviewed := withhold.SetOf(d.pairing.Files)
	for i := range d.entries {
		e := &d.entries[i]
		if e.reason != withhold.None {
			continue
		}
		e.after = target[e.whole.Path]
		e.before = origin[oldPath(e.whole)]
		// A file that the reviewer has been sent cannot turn out to be generated.
		if !reviewed.Has(e.whole.Path) && e.whole.Status != "" {
			e.reason = d.rules.Judge(e.whole, e.before, e.after)
		}
		if e.send != nil && !e.fromOrigin && d.span.From != d.span.Origin {
			e.before = baseline[oldPath(*e.send)]
		}
	}
	return errors.Join(targetErr, originErr, baselineErr)
}

// addFiles masks what is to be sent, and gives it to the brief.
func (d *draft) addFiles() {
	for i := range d.entries {
		e := &d.entries[i]
		if e.reason != withhold.None && e.isNews {
			change := e.whole
			d.input.Skipped = append(d.input.Skipped, brief.Skipped{
				Path: change.Path, Status: change.Status, Added: change.Added, Removed: change.Removed, Reason: e.reason.String(),
			})
		}
		if e.reason != withhold.None || e.send == nil {
			continue
		}
		file := d.masked(e)
		// The rest of a file with a line that cannot be sent need not be sent again and again.
		if !e.isNews && slices.Contains(d.pairing.Withheld, withhold.File(file.Path, withhold.LongLines)) {
			e.tooLong = brief.TooLong(file, d.Marker.MaxFileBytes)
		}
		if e.tooLong > 0 {
			e.send = nil
			continue
		}
		d.input.Files = append(d.input.Files, file)
	}
}

// masked masks whole files, since a diff may lack the line that shows a secret to be one.
func (d *draft) masked(e *entry) brief.File {
	change := *e.send
	before, _ := d.masker.File(oldPath(change), e.before)
	after, count := d.masker.File(change.Path, e.after)
	e.masked = count
	if count == 0 && redact.HasMask(before) {
		e.masked = 1
	}
	return brief.File{
		Path:    change.Path,
		OldPath: change.OldPath,
		Status:  change.Status,
		Mode:    newMode(change.Patch),
		Before:  before,
		After:   after,
		Edits:   editsOf(change),
	}
}

func newMode(patch string) string {
	header, _, _ := strings.Cut(patch, "\n@@ ")
	_, rest, changed := strings.Cut(header, "\nnew mode ")
	if !changed {
		return ""
	}
	return regexp.MustCompile(`^\d+`).FindString(rest)
}

// editsOf gathers a patch's changed lines into runs.
func editsOf(change worktree.Change) []brief.Edit {
	var edits []brief.Edit
	inRun := false
	shift := 0 // How far the new side's numbers are ahead of the old side's.
	for _, line := range change.Lines() {
		if line.Mark != '+' && line.Mark != '-' {
			inRun = false
			continue
		}
		if !inRun && line.Mark == '-' {
			edits = append(edits, brief.Edit{Old: line.Old, New: line.Old + shift})
		}
		if !inRun && line.Mark == '+' {
			edits = append(edits, brief.Edit{Old: line.New - shift, New: line.New})
		}
		inRun = true
		edit := &edits[len(edits)-1]
		if line.Mark == '+' {
			edit.Added++
			shift++
		} else {
			edit.Removed++
			shift--
		}
	}
	return edits
}

// account lists each changed file as sent or withheld, and counts its lines.
func (d *draft) account(written brief.Brief) {
	d.overflow = written.Overflow
	for _, e := range d.entries {
		lines := coverage.File{Lines: e.whole.Added + e.whole.Removed, Reason: e.reason, TooLong: e.tooLong}
		placement, placed := written.Files[e.whole.Path]
		switch {
		case placement.TooLarge:
			lines.Reason = withhold.TooLarge
		case placed && written.Overflow:
			lines.Reason = withhold.OverRequests
		case placed:
			lines.Parts = placement.Parts
			lines.TooLong = placement.TooLong
			d.Files = append(d.Files, File{Path: e.whole.Path, Role: RoleChange, Bytes: placement.Bytes, Masked: e.masked})
		}
		if lines.TooLong > 0 {
			lines.Reason = withhold.LongLines
		}
		// The marker's text is sent as background, so to list it as withheld would be untrue.
		isMarker := e.whole.Path == d.Marker.Path && lines.Reason == withhold.Settings
		if lines.Reason != withhold.None && !isMarker {
			d.withhold(e.whole.Path, lines.Reason)
		}
		d.Round.Lines = append(d.Round.Lines, lines)
	}
}

func (d *draft) withhold(path string, reason withhold.Reason) {
	d.Withheld = append(d.Withheld, withhold.File(path, reason))
}

// listUnseen tells the user what no snapshot holds.
func (d *draft) listUnseen(ctx context.Context) error {
	const maxIgnored = 500
	if !d.Scope.EndsInCheckout() {
		return nil
	}
	unseen, err := d.repo.Unseen(ctx)
	var toIgnore []string
	ignored := 0
	for _, absent := range unseen {
		path := strings.TrimSuffix(absent.Path, "/")
		reason := withhold.Absent(absent)
		if reason == withhold.GitIgnored {
			ignored++
		}
		switch {
		case len(d.Paths) > 0 && !scope.Within(path, d.Paths) && !holdsAny(path, d.Paths):
		case scope.Within(d.Marker.Path, []string{path}):
		case reason == withhold.GitIgnored && (ignored > maxIgnored || scope.Within(path, d.Includes)):
		case reason == withhold.Dependencies:
			toIgnore = append(toIgnore, absent.Path)
			d.withhold(absent.Path, reason)
		default:
			d.withhold(absent.Path, reason)
		}
	}
	if len(toIgnore) > 0 {
		d.Remarks = append(d.Remarks, fmt.Sprintf("Git neither tracks nor ignores %s, which pairhelm takes for dependencies or build output and does not read; "+
			"list that in .gitignore, or `git add` it to have it reviewed.", some(toIgnore)))
	}
	return err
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

package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"pairhelm/codex/redact"
	"pairhelm/session/git"
	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/reviewer"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// entry is a changed file, and what the round does with it.
type entry struct {
	change git.Change // Since the origin. It has only a path if the file is back as it was.
	reason withhold.Reason
	// send is what the reviewer has not seen of it, if anything.
	send       *git.Change
	fromOrigin bool // Send starts at the origin, although the round starts later.
	isNew      bool // It has changed since the baseline.

	before, after string // The two sides of send.
	tooLong       int
	masked        int
}

// judgeFiles decides for each changed file whether it is sent, and how much of it.
func (d *draft) judgeFiles(ctx context.Context) (err error) {
	changes := slices.Concat(d.allChanges, d.newChanges)
	d.rules, err = d.planner.rules(ctx, d.repo, d.Terms, d.pairing.RenamedPrivate, d.span.Target, changes)
	if err != nil {
		return err
	}
	d.Round.RenamedPrivate = newlyRenamedPrivate(d.rules, changes)
	d.Round.Change = reviewer.Change{Span: d.span, All: d.allChanges, New: d.newChanges}
	d.listEntries()
	return d.readSources(ctx)
}

// listEntries makes an entry for each changed file in scope, with the part of its change
// that the reviewer has not seen.
func (d *draft) listEntries() {
	newInScope := scope.Narrow(d.newChanges, d.Paths)
	newByPath := map[string]*git.Change{}
	for i := range newInScope {
		newByPath[newInScope[i].Path] = &newInScope[i]
	}
	unsent := withhold.Set{}
	if d.span.Continues {
		unsent = withhold.SetOf(d.pairing.Unsent)
	}
	// A diff from the baseline makes sense only to a reviewer that was sent the baseline's text.
	startsFromSeenText := func(change *git.Change) bool {
		was := oldPath(*change)
		wasInScope := len(d.Paths) == 0 || scope.Within(was, d.Paths)
		return wasInScope && !unsent.Has(change.Path) && !unsent.Has(was)
	}

	for _, change := range scope.Narrow(d.allChanges, d.Paths) {
		e := entry{change: change, reason: d.rules.Judge(change, "", ""), send: newByPath[change.Path]}
		delete(newByPath, change.Path)
		e.isNew = e.send != nil
		sendWhole := unsent.Has(change.Path)
		if e.isNew {
			e.reason = cmp.Or(e.reason, d.privateSinceBaseline(*e.send))
			sendWhole = !startsFromSeenText(e.send) || !isText(*e.send)
		}
		if sendWhole {
			e.send = &change
			e.fromOrigin = d.span.From != d.span.Origin
		}
		d.entries = append(d.entries, e)
	}
	// The rest is back as it was at the origin, which the reviewer should know.
	for _, change := range newInScope {
		if newByPath[change.Path] != nil && startsFromSeenText(&change) && d.rules.Judge(change, "", "") == withhold.None {
			d.entries = append(d.entries, entry{change: git.Change{Path: change.Path}, send: &change, isNew: true})
		}
	}
}

// privateSinceBaseline withholds a file that has come from a private one since the baseline.
func (d *draft) privateSinceBaseline(change git.Change) withhold.Reason {
	if d.rules.PrivateChange(change) == withhold.None {
		return withhold.None
	}
	return d.rules.Judge(change, "", "")
}

func isText(change git.Change) bool {
	return !change.Binary && !change.Link && !change.LFS && !change.Unread
}

func oldPath(change git.Change) string { return cmp.Or(change.OldPath, change.Path) }

// readSources reads the files that may be sent, and judges them again by their text.
func (d *draft) readSources(ctx context.Context) error {
	var atTarget, atOrigin, atBaseline []string
	for _, e := range d.entries {
		if e.reason != withhold.None {
			continue
		}
		atTarget = append(atTarget, e.change.Path)
		atOrigin = append(atOrigin, oldPath(e.change))
		if e.send != nil && !e.fromOrigin && d.span.From != d.span.Origin {
			atBaseline = append(atBaseline, oldPath(*e.send))
		}
	}
	target, targetErr := d.repo.Trees.Read(ctx, d.span.Target, atTarget)
	origin, originErr := d.repo.Trees.Read(ctx, d.span.Origin, atOrigin)
	baseline, baselineErr := d.repo.Trees.Read(ctx, d.span.From, atBaseline)
	reviewed := withhold.SetOf(d.pairing.Files)
	for i := range d.entries {
		e := &d.entries[i]
		if e.reason != withhold.None {
			continue
		}
		e.after = target[e.change.Path]
		e.before = origin[oldPath(e.change)]
		// A file that the reviewer has been sent cannot turn out to be generated.
		if !reviewed.Has(e.change.Path) && e.change.Status != "" {
			e.reason = d.rules.Judge(e.change, e.before, e.after)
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
		if e.reason != withhold.None && e.isNew {
			change := e.change
			d.input.Skipped = append(d.input.Skipped, brief.Skipped{
				Path: change.Path, Status: change.Status, Added: change.Added, Removed: change.Removed, Reason: e.reason.String(),
			})
		}
		if e.reason != withhold.None || e.send == nil {
			continue
		}
		file := d.masked(e)
		// The rest of a file with a line that cannot be sent need not be sent again and again.
		if !e.isNew && slices.Contains(d.pairing.Withheld, withhold.File(file.Path, withhold.LongLines)) {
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

// Package follow carries findings and comments from their anchors to where their code is
// now, and says what has become of that code.
package follow

import (
	"cmp"
	"context"
	"sync"

	"pairhelm/session/pair/anchor"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/scope"
)

// Follower follows findings into one state of the code. It is not for parallel use.
type Follower struct {
	journal *journal.Journal
	files   *files
	learnt  []journal.Anchored
}

// Into prepares to follow findings into some code. It reads nothing yet.
func Into(code Code, checkout *scope.Checkout, log *journal.Journal) *Follower {
	return &Follower{journal: log, files: newFiles(code, checkout, log.Versions)}
}

// Follow moves findings, as they were stored, to their present places.
func (fl *Follower) Follow(ctx context.Context, findings []finding.Finding) error {
	var paths []string
	for i := range findings {
		paths = append(paths, findings[i].File)
		for _, a := range findings[i].Trail.Anchors() {
			paths = append(paths, a.Path, a.Renamed)
		}
	}
	if err := fl.files.read(ctx, paths); err != nil {
		return err
	}
	fl.adopt(ctx, findings)
	branch := sync.OnceValue(func() string { return fl.files.code.Branch(ctx) })
	for i := range findings {
		fl.follow(ctx, &findings[i], branch)
	}
	if len(fl.learnt) > 0 {
		// What is not saved is only worked out again.
		_ = fl.journal.Append(journal.Record{Anchored: fl.learnt})
		fl.learnt = nil
	}
	return ctx.Err()
}

// note has a finding's anchor saved.
func (fl *Follower) note(f *finding.Finding, was string) {
	fl.learnt = append(fl.learnt, journal.Anchored{Finding: f.ID, Was: was, Anchor: f.Trail.Anchor})
}

func (fl *Follower) follow(ctx context.Context, f *finding.Finding, branch func() string) {
	f.Now = finding.Presence{}
	for _, cause := range f.Trail.Causes {
		f.Now.Causes = append(f.Now.Causes, fl.files.nameOf(ctx, cause))
	}
	var holds bool
	if f.Trail.Anchor.IsSet() {
		holds = fl.carry(ctx, f)
	} else {
		holds = f.HoldsByQuote(fl.files.source(f.File))
	}
	if holds {
		f.Now.Back = f.Resolved && fl.isBack(f)
		if f.Now.Back {
			f.Reopen()
		}
		return
	}
	// A quote that was never found gives no ground to say that it has changed.
	if f.Evidence != finding.NotFound {
		f.Evidence = finding.Changed
	}
	f.Now.Lapsed = f.Origin.Inherited
	f.Now.Absent = !f.Comment && !fl.wasRewritten(f) && f.Origin.Branch != branch()
}

// carry places a finding, and reports whether the code is still what it is about.
func (fl *Follower) carry(ctx context.Context, f *finding.Finding) bool {
	a := f.Trail.Anchor
	f.File = fl.files.nameOf(ctx, a)
	if f.File != a.Path && f.File != a.Renamed {
		f.Trail.Anchor.Renamed = f.File
		fl.note(f, a.Version)
	}
	place := fl.files.diffTo(a, fl.files.source(f.File).Version).Carry(a)
	exists := fl.files.sources[f.File] != nil
	intact := place.Intact && exists
	if !exists || a.OldSide && !intact {
		place = anchor.Place{Lines: a.Lines, Code: a.Code}
	}
	if f.Evidence == finding.Verified && place.Code != a.Code {
		f.Evidence = finding.Moved
	}
	if f.Evidence != finding.NotFound || place.Code != a.Code {
		f.LineStart = place.Lines.First
		f.LineEnd = place.Lines.Last
	}
	f.Now.Code = place.Code
	return intact != a.OldSide
}

// wasRewritten reports code that has given way to something new, rather than to what stood
// there before it. Such code is a later state of the finding's, on any branch.
func (fl *Follower) wasRewritten(f *finding.Finding) bool {
	a := f.Trail.Anchor
	before := fl.files.version(a.Other)
	if !a.IsSet() || a.OldSide || before == nil {
		return false
	}
	return fl.files.diffTo(a, fl.files.source(f.File).Version).Rewrote(a, before)
}

// isBack reports that a resolved finding, whose code is there, has lost its fix.
func (fl *Follower) isBack(f *finding.Finding) bool {
	anchors := f.Trail.Anchors()
	if len(f.Trail.FixedIn) != len(anchors) {
		return false
	}
	if f.Trail.Anchor.IsSet() && fl.blockIsBack(f) {
		return true
	}
	// The fix lay elsewhere, so every file that it touched must be as it was.
	names := f.Files()
	touched := false
	for i, a := range anchors {
		if !a.IsSet() || a.After() == f.Trail.FixedIn[i] {
			continue
		}
		if fl.files.source(names[i]).Version.ID != a.After() {
			return false
		}
		touched = true
	}
	return touched
}

// blockIsBack is isBack for a fix that changed the code itself, or the function around it.
func (fl *Follower) blockIsBack(f *finding.Finding) bool {
	a := f.Trail.Anchor
	fixed := fl.files.version(f.Trail.FixedIn[0])
	if fixed == nil {
		return false
	}
	place := fl.files.diffTo(a, fixed).Carry(a)
	if a.OldSide || !place.Intact {
		return place.Intact == a.OldSide
	}
	faulty := fl.files.version(a.Version).Block(a.Code.First)
	return fixed.Block(place.Code.First) != faulty && fl.files.source(f.File).Version.Block(f.Now.Code.First) == faulty
}

// FixedIn saves the present versions of a followed finding's file and causes, and gives their ids.
func (fl *Follower) FixedIn(f *finding.Finding) (ids []string, err error) {
	for _, name := range f.Files() {
		version := fl.files.source(name).Version
		err = cmp.Or(err, fl.files.keep(version))
		ids = append(ids, version.ID)
	}
	return ids, err
}

// WholeFiles gives an anchor on each of some files of a tree, as they are now.
func (fl *Follower) WholeFiles(ctx context.Context, tree string, paths []string) ([]anchor.Anchor, error) {
	err := fl.files.read(ctx, paths)
	var anchors []anchor.Anchor
	for _, name := range paths {
		version := fl.files.source(name).Version
		err = cmp.Or(err, fl.files.keep(version))
		anchors = append(anchors, anchor.Anchor{Tree: tree, Path: name, Version: version.ID})
	}
	return anchors, err
}

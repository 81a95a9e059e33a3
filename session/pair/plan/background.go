package plan

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/journal"
	"pairhelm/session/withhold"
)

// background is what a new thread is given beside the change.
type background struct {
	work  *work
	files []brief.File // Those that are sent.

	documents []brief.Document
	tests     []string
	withheld  []withhold.Withheld
	masks     map[string]int // How many secrets each document had.
}

// gather takes the marker's text and the project's instructions, and names the tests that the
// reviewer may want to read.
func (b *background) gather(ctx context.Context) error {
	b.masks = map[string]int{}
	if m := b.work.marker; m.Context != "" {
		reason := withhold.None
		if b.work.rules.LeftOut.Has(m.Path) {
			reason = withhold.LeftOut
		}
		b.addDocument(m.Path, roleContext, m.Context, reason)
	}
	return errors.Join(b.addInstructions(ctx), b.nameTests(ctx))
}

func (b *background) addDocument(path string, role Role, text string, reason withhold.Reason) {
	if _, isAdded := b.masks[path]; isAdded {
		return
	}
	if reason == withhold.None && strings.Contains(text, "\x00") {
		reason = withhold.Binary
	}
	if reason != withhold.None {
		b.withholdOnce(path, reason)
		return
	}
	masked, count := b.work.masker.File(path, text)
	b.masks[path] = count
	b.documents = append(b.documents, brief.Document{Path: path, Role: string(role), Text: masked})
}

// withholdOnce withholds background, which may be a withheld change too.
func (b *background) withholdOnce(path string, reason withhold.Reason) {
	listed := slices.ContainsFunc(b.work.entries, func(e entry) bool { return e.change.Path == path && e.reason == reason })
	if !listed {
		b.withheld = append(b.withheld, withhold.File(path, reason))
	}
}

func (b *background) addInstructions(ctx context.Context) error {
	var names []string
	for _, file := range b.files {
		for folder := file.Path; folder != "."; {
			folder = path.Dir(folder)
			names = append(names, path.Join(folder, "AGENTS.md"), path.Join(folder, "CLAUDE.md"))
		}
	}
	names = b.followLinks(journal.Union(nil, names))
	if !b.work.terms.Scope.IsForeign() {
		names = b.unchanged(names)
	}
	texts, err := b.readInstructions(ctx, names)
	for _, name := range names {
		if texts[name] != "" {
			b.addDocument(name, roleInstructions, texts[name], b.work.rules.Private(name))
		}
	}
	return err
}

// followLinks puts the files that links lead to in their place, each once.
func (b *background) followLinks(names []string) []string {
	checkout := b.work.planner.Checkout
	var files []string
	for _, name := range names {
		full := filepath.Join(checkout.Root, name)
		if _, err := os.Readlink(full); err != nil {
			files = append(files, name)
			continue
		}
		target, inside := checkout.Relative(full)
		switch {
		case b.work.rules.Private(name) != withhold.None:
			b.withholdOnce(name, b.work.rules.Private(name))
		case !inside || target == name:
			b.withholdOnce(name, withhold.Link)
		default:
			files = append(files, target)
		}
	}
	return journal.Union(nil, files)
}

// readInstructions takes them from the tree under review, unless that is someone else's.
func (b *background) readInstructions(ctx context.Context, names []string) (map[string]string, error) {
	if !b.work.terms.Scope.IsForeign() {
		return b.work.repo.Trees.Read(ctx, b.work.span.Target, names)
	}
	repo, checkout, done, err := glance(ctx, b.work.repo)
	if err != nil {
		return nil, err
	}
	defer done()
	ours, oursErr := repo.Trees.Read(ctx, checkout, names)
	theirs, theirsErr := repo.Trees.Read(ctx, b.work.span.Target, names)
	// A pull request that is checked out has put its own in their place.
	for _, change := range b.work.allChanges {
		if ours[change.Path] == theirs[change.Path] {
			delete(ours, change.Path)
		}
	}
	return ours, errors.Join(oursErr, theirsErr)
}

// nameTests finds the tests that are named after a changed file.
func (b *background) nameTests(ctx context.Context) error {
	var names []string
	for _, file := range b.files {
		folder := path.Dir(file.Path)
		ending := path.Ext(file.Path)
		stem := strings.TrimSuffix(path.Base(file.Path), ending)
		for _, place := range []string{folder, folder + "/__tests__", folder + "/tests", "tests", "test"} {
			for _, name := range []string{stem + "_test", stem + ".test", stem + ".spec", "test_" + stem} {
				names = append(names, path.Join(place, name+ending))
			}
		}
	}
	tests, err := b.work.repo.Trees.Find(ctx, b.work.span.Target, b.unchanged(journal.Union(nil, names)))
	for _, test := range tests {
		if b.work.rules.Private(test.Path) == withhold.None {
			b.tests = append(b.tests, test.Path)
		}
	}
	return err
}

// unchanged drops the names that are under review themselves.
func (b *background) unchanged(names []string) []string {
	changed := withhold.Set{}
	for _, e := range b.work.entries {
		changed[e.change.Path] = true
	}
	return slices.DeleteFunc(names, changed.Has)
}

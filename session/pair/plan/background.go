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

// addBackground gives a new thread the marker's text and the project's instructions, and
// names the tests that it may want to read.
func (d *draft) addBackground(ctx context.Context) error {
	if d.pairing.Thread != "" {
		return nil
	}
	if d.Marker.Context != "" {
		reason := withhold.None
		if d.rules.LeftOut.Has(d.Marker.Path) {
			reason = withhold.LeftOut
		}
		d.addDocument(d.Marker.Path, roleContext, d.Marker.Context, reason)
	}
	return errors.Join(d.addInstructions(ctx), d.nameTests(ctx))
}

func (d *draft) addDocument(path string, role Role, text string, reason withhold.Reason) {
	if _, isAdded := d.masks[path]; isAdded {
		return
	}
	if reason == withhold.None && strings.Contains(text, "\x00") {
		reason = withhold.Binary
	}
	if reason != withhold.None {
		d.withholdOnce(path, reason)
		return
	}
	masked, count := d.masker.File(path, text)
	d.masks[path] = count
	d.input.Background = append(d.input.Background, brief.Document{Path: path, Role: string(role), Text: masked})
}

// withholdOnce is withhold for background, which may be a withheld change too.
func (d *draft) withholdOnce(path string, reason withhold.Reason) {
	listed := slices.ContainsFunc(d.entries, func(e entry) bool { return e.change.Path == path && e.reason == reason })
	if !listed {
		d.withhold(path, reason)
	}
}

func (d *draft) addInstructions(ctx context.Context) error {
	var names []string
	for _, file := range d.input.Files {
		for folder := file.Path; folder != "."; {
			folder = path.Dir(folder)
			names = append(names, path.Join(folder, "AGENTS.md"), path.Join(folder, "CLAUDE.md"))
		}
	}
	names = d.followLinks(journal.Union(nil, names))
	if !d.Scope.IsForeign() {
		names = d.unchanged(names)
	}
	texts, err := d.readInstructions(ctx, names)
	for _, name := range names {
		if texts[name] != "" {
			d.addDocument(name, roleInstructions, texts[name], d.rules.Private(name))
		}
	}
	return err
}

// followLinks puts the files that links lead to in their place, each once.
func (d *draft) followLinks(names []string) []string {
	checkout := d.planner.Checkout
	var files []string
	for _, name := range names {
		full := filepath.Join(checkout.Root, name)
		if _, err := os.Readlink(full); err != nil {
			files = append(files, name)
			continue
		}
		target, inside := checkout.Relative(full)
		switch {
		case d.rules.Private(name) != withhold.None:
			d.withholdOnce(name, d.rules.Private(name))
		case !inside || target == name:
			d.withholdOnce(name, withhold.Link)
		default:
			files = append(files, target)
		}
	}
	return journal.Union(nil, files)
}

// readInstructions takes them from the tree under review, unless that is someone else's.
func (d *draft) readInstructions(ctx context.Context, names []string) (map[string]string, error) {
	if !d.Scope.IsForeign() {
		return d.repo.Trees.Read(ctx, d.span.Target, names)
	}
	repo, checkout, done, err := glance(ctx, d.repo)
	if err != nil {
		return nil, err
	}
	defer done()
	ours, oursErr := repo.Trees.Read(ctx, checkout, names)
	theirs, theirsErr := repo.Trees.Read(ctx, d.span.Target, names)
	// A pull request that is checked out has put its own in their place.
	for _, change := range d.allChanges {
		if ours[change.Path] == theirs[change.Path] {
			delete(ours, change.Path)
		}
	}
	return ours, errors.Join(oursErr, theirsErr)
}

// nameTests finds the tests that are named after a changed file.
func (d *draft) nameTests(ctx context.Context) error {
	var names []string
	for _, file := range d.input.Files {
		folder := path.Dir(file.Path)
		ending := path.Ext(file.Path)
		stem := strings.TrimSuffix(path.Base(file.Path), ending)
		for _, place := range []string{folder, folder + "/__tests__", folder + "/tests", "tests", "test"} {
			for _, name := range []string{stem + "_test", stem + ".test", stem + ".spec", "test_" + stem} {
				names = append(names, path.Join(place, name+ending))
			}
		}
	}
	tests, err := d.repo.Trees.Find(ctx, d.span.Target, d.unchanged(journal.Union(nil, names)))
	for _, test := range tests {
		if d.rules.Private(test.Path) == withhold.None {
			d.input.Tests = append(d.input.Tests, test.Path)
		}
	}
	return err
}

// unchanged drops the names that are under review themselves.
func (d *draft) unchanged(names []string) []string {
	changed := withhold.Set{}
	for _, e := range d.entries {
		changed[e.change.Path] = true
	}
	return slices.DeleteFunc(names, changed.Has)
}

func (d *draft) accountForBackground(written brief.Brief) {
	for _, doc := range d.input.Background {
		size, sent := written.Background[doc.Path]
		if sent {
			d.Files = append(d.Files, File{Path: doc.Path, Role: Role(doc.Role), Bytes: size, Masked: d.masks[doc.Path]})
		} else {
			d.withhold(doc.Path, withhold.NoRoom)
		}
	}
}

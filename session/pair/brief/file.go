package brief

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// File is a change to review.
type File struct {
	Path, OldPath string
	Status        string // added, modified, deleted or renamed.
	Mode          string // Its new mode, if that has changed.
	Before, After string
	Edits         []Edit // In order.
	Hidden        Hidden
	Notes         []string // What else the reviewer should know of it.
}

// Hidden are the lines of a file that are not shown, by their numbers before and after.
type Hidden struct{ Old, New map[int]bool }

// In counts the hidden lines among those that an edit changes.
func (h Hidden) In(edit Edit) int {
	count := 0
	for i := range edit.Removed {
		if h.Old[edit.Old+i] {
			count++
		}
	}
	for i := range edit.Added {
		if h.New[edit.New+i] {
			count++
		}
	}
	return count
}

// Edit is a run of removed lines, and the added lines that take their place. Lines count
// from 1.
type Edit struct {
	Old, Removed int
	New, Added   int
}

func (f File) size() (added, removed int) {
	for _, edit := range f.Edits {
		added += edit.Added
		removed += edit.Removed
	}
	return added, removed
}

// attributes name the file in its tag.
func (f File) attributes() string {
	text := fmt.Sprintf("role=\"change\" path=%q status=%q", f.Path, f.Status)
	if f.OldPath != "" {
		text += fmt.Sprintf(" from=%q", f.OldPath)
	}
	if f.Mode != "" {
		text += fmt.Sprintf(" mode=%q", f.Mode)
	}
	if len(f.Notes) > 0 {
		text += fmt.Sprintf(" note=%q", strings.Join(f.Notes, "; "))
	}
	// Lines are shown without their endings, so a change to those would look like none.
	if f.Before != "" && f.After != "" && strings.Contains(f.Before, "\r\n") != strings.Contains(f.After, "\r\n") {
		text += ` line-endings="changed"`
	}
	return text
}

// inReadingOrder sorts files by folder, puts each test after the source that it is named
// for, and the other tests last.
func inReadingOrder(files []File) []File {
	testName := regexp.MustCompile(`^test_|[._-](?:test|spec)s?$|Tests?$`)
	testFolder := regexp.MustCompile(`(?:^|/)(?:tests?|__tests__|spec|testdata|e2e)/`)
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	isTest := func(file string) bool { return testName.MatchString(stem(file)) || testFolder.MatchString(file) }

	// A source is found by its folder and stem, or else by its stem alone.
	sources := map[string]string{}
	for _, file := range files {
		if !isTest(file.Path) {
			sources[path.Dir(file.Path)+"/"+stem(file.Path)] = file.Path
			sources[stem(file.Path)] = file.Path
		}
	}
	keys := map[string]string{}
	for _, file := range files {
		subject := testName.ReplaceAllString(stem(file.Path), "")
		source := cmp.Or(sources[path.Dir(file.Path)+"/"+subject], sources[subject])
		switch {
		case !isTest(file.Path):
			keys[file.Path] = "0" + byFolder(file.Path)
		case source != "":
			keys[file.Path] = "0" + byFolder(source) + "\x00" + file.Path
		default:
			keys[file.Path] = "1" + byFolder(file.Path)
		}
	}
	sorted := slices.Clone(files)
	slices.SortFunc(sorted, func(a, b File) int { return strings.Compare(keys[a.Path], keys[b.Path]) })
	return sorted
}

// byFolder sorts a folder's own files before those of its subfolders.
func byFolder(file string) string { return path.Dir(file) + "\x00" + path.Base(file) }

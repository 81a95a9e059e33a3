package patch

import (
	"fmt"
	"os"
	"slices"
)

// View gives a file as the author of a patch saw it, line for line.
type View func(path, text string) string

// PlanThrough is Plan for a patch that was written against a view of the files, such as one
// with secrets masked. Hunks are matched against the view, and the lines that they leave
// alone keep their real text. No error tells anything that the view hides.
func (p *Patch) PlanThrough(root string, view View) (*Plan, error) {
	actual, seen := map[string]*file{}, map[string]*file{}
	plan, err := p.plan(root, ".", func(folder *os.Root, path string) (*file, error) {
		f, err := readFile(folder, path)
		if f == nil {
			return nil, err
		}
		viewed := *f
		viewed.lines = splitLines(view(path, joinLines(f.lines)))
		if len(viewed.lines) != len(f.lines) {
			return nil, fmt.Errorf("%s was not seen line for line, so it cannot be patched", quote(path))
		}
		actual[path], seen[path] = f, &viewed
		return &viewed, nil
	})
	if err != nil {
		return nil, err
	}
	for _, c := range plan.changes {
		if c.before != nil {
			c.before = actual[c.path]
		}
		if c.after != nil && c.after.source != "" {
			c.after = c.after.withActualLines(seen[c.after.source], actual[c.after.source])
		}
	}
	return plan, nil
}

// withActualLines puts the real text back in the lines that are still as they were seen.
func (f *file) withActualLines(seen, actual *file) *file {
	restored := *f
	restored.lines = slices.Clone(f.lines)
	for i, l := range f.lines {
		if l.origin > 0 && chomp(l.text) == chomp(seen.lines[l.origin-1].text) {
			restored.lines[i].text = chomp(actual.lines[l.origin-1].text) + ending(l.text)
		}
	}
	return &restored
}

package patch

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"pairhelm/codex/redact"
)

// View gives a file as the author of a patch saw it, line for line.
type View func(path, text string) string

// PlanThrough is Plan for a patch that was written against a view of the files, such as one
// with secrets masked. Hunks are matched against the view, and the lines that they leave
// alone keep their real text. A new line may hold no mask. No error tells anything that the view
// hides.
func (p *Patch) PlanThrough(root, dir string, view View) (*Plan, error) {
	actual, seen := map[string]*file{}, map[string]*file{}
	plan, err := p.plan(root, dir, func(folder *os.Root, path string) (*file, error) {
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
	if err := checkMasks(plan.Rewrites()); err != nil {
		return nil, err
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

// checkMasks refuses a new line that holds a mask. A file may really have such a line already.
func checkMasks(rewrites []Rewrite) error {
	known := map[string]int{}
	for _, rewrite := range rewrites {
		for _, line := range linesWithMasks(rewrite.Before) {
			known[line]++
		}
	}
	for _, rewrite := range rewrites {
		for _, line := range linesWithMasks(rewrite.After) {
			if known[line] == 0 {
				return fmt.Errorf("it would write a mask into %s in place of a secret; leave that line as it is, or do without the secret", rewrite.Path)
			}
			known[line]--
		}
	}
	return nil
}

func linesWithMasks(content *Content) (lines []string) {
	if content == nil {
		return nil
	}
	for line := range strings.Lines(string(content.Text)) {
		if redact.HasMask(line) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

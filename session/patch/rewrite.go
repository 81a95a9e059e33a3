package patch

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Content is a whole file.
type Content struct {
	Text []byte      `json:"text"`
	Mode fs.FileMode `json:"mode"`
}

// Rewrite is what a plan does to one path. A nil side does not exist.
type Rewrite struct {
	Path   string   `json:"path"`
	Before *Content `json:"before"`
	After  *Content `json:"after"`
}

// Rewrites gives both sides of each file that will change, sorted by path.
func (pl *Plan) Rewrites() []Rewrite {
	rewrites := make([]Rewrite, len(pl.changes))
	for i, c := range pl.changes {
		rewrites[i] = Rewrite{Path: c.path, Before: c.before.content(), After: c.after.content()}
	}
	return rewrites
}

func (f *file) content() *Content {
	if f == nil {
		return nil
	}
	return &Content{Text: []byte(joinLines(f.lines)), Mode: f.mode}
}

// PlanRewrite plans to replace whole files, under the same rules as a patch. It asks next
// what each path is to hold, given what it holds now; nil is a file that does not exist.
func PlanRewrite(root string, paths []string, next func(path string, now *Content) (*Content, error)) (*Plan, error) {
	proj, err := openProject(root, ".")
	if err != nil {
		return nil, err
	}
	folder, err := os.OpenRoot(proj.root)
	if err != nil {
		return nil, fmt.Errorf("open the folder to patch: %w", err)
	}
	defer folder.Close()
	d := draft{project: proj, folder: folder, read: readFile, changes: map[string]*change{}, byFoldedPath: map[string]*change{}}
	plan := &Plan{root: proj.root}
	for _, path := range paths {
		c, err := d.open(path, 0)
		if err != nil {
			return nil, err
		}
		if c.path != path || c.respells != nil {
			return nil, fmt.Errorf("%s is another spelling of a file that is rewritten too, so nothing was changed; rename it by hand", quote(path))
		}
		content, err := next(path, c.before.content())
		if err != nil {
			return nil, err
		}
		c.after = nil
		if content != nil {
			c.after = &file{lines: splitLines(string(content.Text)), mode: content.Mode}
		}
		if c.after != nil && c.before != nil {
			c.after.info = c.before.info
		}
		if !c.before.equal(c.after) {
			plan.changes = append(plan.changes, c)
		}
	}
	slices.SortFunc(plan.changes, func(a, b *change) int { return strings.Compare(a.path, b.path) })
	return plan, nil
}

package patch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Plan is the outcome of a patch, worked out in memory.
type Plan struct {
	root    string
	changes []*change // Sorted by path.
	notes   []string
}

// change is one path before and after the patch. A nil file does not exist.
type change struct {
	path          string
	before, after *file
	// respells is the deleted file whose name differs from path only in case, on a disk where
	// the two are one name.
	respells *change

	// Git copies a file as it was when the commit began, whatever else the commit does to it.
	commit   int
	atCommit *file
}

// file is never modified once it is made.
type file struct {
	lines  []line
	mode   fs.FileMode
	source string      // The path it was read from; empty for a new file.
	info   fs.FileInfo // Of that source.
}

func (f *file) equal(g *file) bool {
	if f == nil || g == nil {
		return f == g
	}
	return f.mode == g.mode && slices.EqualFunc(f.lines, g.lines, func(a, b line) bool { return a.text == b.text })
}

// cost is about the memory that the file takes.
func (f *file) cost() (n int) {
	const perLine = 24
	if f != nil {
		for _, l := range f.lines {
			n += perLine + len(l.text)
		}
	}
	return n
}

// Plan checks the patch and works out its result, writing nothing. If the files are not as
// the patch expects, the error is ErrNoFit and names the file and the hunk.
func (p *Patch) Plan(root, dir string) (*Plan, error) {
	return p.plan(root, dir, readFile)
}

// reader gives nil if there is no such file.
type reader func(folder *os.Root, path string) (*file, error)

func (p *Patch) plan(root, dir string, read reader) (*Plan, error) {
	proj, err := p.check(root, dir)
	if err != nil {
		return nil, err
	}
	folder, err := os.OpenRoot(proj.root)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	d := draft{project: proj, folder: folder, read: read, changes: map[string]*change{}, byFoldedPath: map[string]*change{}, work: maxWork}
	for _, e := range p.edits {
		err := d.add(e)
		if d.work < 0 {
			return nil, errors.New("the patch needs too much work, as its files are very large or repetitive; split it")
		}
		if err != nil {
			return nil, err
		}
	}
	plan := &Plan{root: proj.root, notes: d.notes}
	for _, c := range d.changes {
		if !c.before.equal(c.after) {
			plan.changes = append(plan.changes, c)
		}
	}
	slices.SortFunc(plan.changes, func(a, b *change) int { return strings.Compare(a.path, b.path) })
	for _, c := range plan.changes {
		if c.respells != nil && c.respells.after != nil {
			return nil, noFit(c.path, errExists)
		}
		if err := d.checkFolders(c); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

// Files lists what will change, relative to the root and sorted, with both names of a rename.
func (pl *Plan) Files() []string {
	paths := make([]string, len(pl.changes))
	for i, c := range pl.changes {
		paths[i] = c.path
	}
	return paths
}

// Notes has a sentence for each hunk that matched only loosely, or whose added lines had to be
// indented differently. It is empty for a patch that fits exactly.
func (pl *Plan) Notes() []string { return pl.notes }

// draft is the project as the edits so far would leave it.
type draft struct {
	project
	folder  *os.Root
	read    reader
	changes map[string]*change
	// byFoldedPath has the changes to files that exist, by their paths in lower case.
	byFoldedPath map[string]*change
	work         budget
	notes        []string
}

func (d *draft) add(e *edit) error {
	from, err := d.pick(e)
	if err != nil {
		return err
	}
	old, err := e.startingPoint(from)
	if err != nil {
		return noFit(from.path, err)
	}
	next := *old
	if len(e.hunks) > 0 {
		d.work.spend(old.cost())
		result, err := e.patched(old.lines, &d.work)
		if errors.Is(err, errMixedEncodings) {
			// No adapting would mend this.
			return fmt.Errorf("%s: %w", quote(from.path), err)
		}
		if err != nil {
			return noFit(from.path, err)
		}
		next.lines = result.lines
		for _, note := range result.notes {
			d.notes = append(d.notes, fmt.Sprintf("%s: %s.", quote(from.path), note))
		}
	}
	switch e.mode {
	case "100755":
		next.mode |= next.mode & 0o444 >> 2
	case "100644":
		next.mode &^= 0o111
	}

	to := from
	switch e.action {
	case remove:
		if len(e.hunks) > 0 && len(next.lines) > 0 {
			return noFit(from.path, errors.New("it has lines that the deletion does not list"))
		}
		from.after = nil
		return nil
	case rename, duplicate:
		if e.action == rename {
			from.after = nil
		}
		to, err = d.open(e.to, e.commit)
		if err != nil {
			return err
		}
		if to.after != nil {
			return noFit(to.path, errExists)
		}
	}
	to.after = &next
	return nil
}

var errExists = errors.New("it already exists; update it, or delete it earlier in the patch")

// startingPoint returns the file that the edit's hunks apply to.
func (e *edit) startingPoint(c *change) (*file, error) {
	// Many diffs show a new file only by a hunk that starts from nothing.
	fromNothing := e.action == update && !e.envelope && len(e.hunks) == 1 && e.hunks[0].start == 0 && e.hunks[0].without('+') == nil
	switch {
	case e.flaw != "":
		return nil, errors.New(e.flaw)
	case e.action == duplicate && c.atCommit != nil:
		return c.atCommit, nil
	case e.action == create && c.after != nil:
		return nil, errExists
	case c.after != nil:
		return c.after, nil
	case e.action != create && !fromNothing:
		return nil, errors.New("there is no such file")
	case c.before != nil:
		// A file that is deleted and written anew keeps its permissions.
		return &file{mode: c.before.mode, info: c.before.info}, nil
	}
	return &file{mode: 0o666}, nil
}

// pick chooses among the names that an edit's header may mean.
func (d *draft) pick(e *edit) (first *change, _ error) {
	for _, name := range e.names {
		c, err := d.open(name, e.commit)
		if err != nil || c.after != nil || e.action == create {
			return c, err
		}
		first = cmp.Or(first, c)
	}
	return first, nil
}

func (d *draft) open(name string, commit int) (*change, error) {
	path, err := d.resolve(name)
	if err != nil {
		return nil, err
	}
	c := d.changes[path]
	if c == nil {
		c, err = d.startChange(path)
		if err != nil {
			return nil, err
		}
	}
	if c.commit != commit {
		c.commit = commit
		c.atCommit = c.after
	}
	return c, nil
}

// startChange reads a path that the patch has not named before. On a disk that ignores case, the
// patch may have named the same file in another spelling.
func (d *draft) startChange(path string) (*change, error) {
	f, err := d.read(d.folder, path)
	if err != nil {
		return nil, err
	}
	d.work.spend(f.cost())
	c := &change{path: path, before: f, after: f, commit: -1}
	twin := d.byFoldedPath[strings.ToLower(path)]
	switch {
	case f == nil:
	case twin == nil || !os.SameFile(twin.before.info, f.info):
		d.byFoldedPath[strings.ToLower(path)] = c
	case twin.after != nil:
		return twin, nil
	default:
		c = &change{path: path, respells: twin, commit: -1}
	}
	d.changes[path] = c
	return c, nil
}

// checkFolders makes sure that no file will stand where c needs a folder.
func (d *draft) checkFolders(c *change) error {
	for dir := filepath.Dir(c.path); dir != "." && c.before == nil; dir = filepath.Dir(dir) {
		info, err := d.folder.Lstat(dir)
		blocked := err == nil && !info.IsDir()
		if other := d.changes[dir]; other != nil {
			blocked = other.after != nil
		}
		if blocked {
			return noFit(c.path, fmt.Errorf("%s is a file, not a folder", dir))
		}
	}
	return nil
}

// readFile returns nil if there is no such file.
func readFile(folder *os.Root, path string) (*file, error) {
	info, err := folder.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("read %s: %w", path, err)
	case !info.Mode().IsRegular():
		return nil, noFit(path, errors.New("it is a folder or a special file"))
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s is over the limit of %d MB for a patched file", path, maxFileBytes>>20)
	}
	data, err := folder.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	text := string(data)
	if tooManyLines(text) {
		return nil, fmt.Errorf("%s is over the limit of %d lines for a patched file", path, maxLines)
	}
	return &file{lines: splitLines(text), mode: info.Mode(), source: path, info: info}, nil
}

func noFit(path string, reason error) error {
	return fmt.Errorf("%w %s: %w", ErrNoFit, quote(path), reason)
}

package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"pairhelm/session/git"
)

// Absence is why snapshots lack something.
type Absence int

// The absences.
const (
	AbsentIgnored      Absence = iota + 1 // Git ignores it.
	AbsentNested                          // An untracked repository inside this one.
	AbsentDependencies                    // An untracked dependency or build folder that git does not ignore.
	AbsentSubmodule                       // Uncommitted work inside a submodule.
	AbsentUnreadable                      // An untracked folder that the user may not read.
)

// Unseen is something on disk that snapshots lack. The path of a folder ends in a slash,
// and stands for all that is in it.
type Unseen struct {
	Path string
	Why  Absence
}

// Unseen lists what a snapshot would lack now, sorted by path. It stores nothing.
func (r *Repo) Unseen(ctx context.Context) ([]Unseen, error) {
	s, err := r.Disk.survey(ctx)
	if err != nil {
		return nil, err
	}
	overlooked, err := r.Disk.overlooked(ctx, s.gaps)
	return overlooked.Unseen, err
}

// Overlooked is what one look at the ignored files finds.
type Overlooked struct {
	Unseen         []Unseen
	TrackedIgnored []string // As Disk.TrackedIgnored gives them.
}

// SnapshotAndOverlooked takes a snapshot, and meanwhile finds out what that lacks.
func (r *Repo) SnapshotAndOverlooked(ctx context.Context) (tree string, overlooked Overlooked, err error) {
	var meanwhile errgroup.Group
	tree, err = r.snapshot(ctx, func(found gaps) {
		meanwhile.Go(func() (err error) {
			overlooked, err = r.Disk.overlooked(ctx, found)
			return err
		})
	})
	err = cmp.Or(err, meanwhile.Wait())
	return tree, overlooked, err
}

func (d Disk) overlooked(ctx context.Context, s gaps) (Overlooked, error) {
	dependencies, err := d.lessIgnored(ctx, s.dependencies)
	if err != nil {
		return Overlooked{}, err
	}
	unreadable, err := d.lessIgnored(ctx, s.unreadable)
	if err != nil {
		return Overlooked{}, err
	}
	ignored, tracked, err := d.ignoredBeside(ctx, dependencies)
	if err != nil {
		return Overlooked{}, err
	}
	dirty, err := d.dirtySubmodules(ctx, s.submodules)
	if err != nil {
		return Overlooked{}, err
	}
	var all []Unseen
	for why, paths := range map[Absence][]string{
		AbsentIgnored:      ignored,
		AbsentNested:       s.nested,
		AbsentDependencies: dependencies,
		AbsentSubmodule:    dirty,
		AbsentUnreadable:   unreadable,
	} {
		for _, path := range paths {
			all = append(all, Unseen{Path: path, Why: why})
		}
	}
	slices.SortFunc(all, func(a, b Unseen) int { return strings.Compare(a.Path, b.Path) })
	return Overlooked{Unseen: all, TrackedIgnored: tracked}, nil
}

// ignoredBeside lists what git ignores, without looking into the given folders.
func (d Disk) ignoredBeside(ctx context.Context, skipped []string) (untracked, tracked []string, err error) {
	args := []string{"ls-files", "-z", "-t", "--cached", "--others", "--ignored", "--exclude-standard", "--directory"}
	out, err := d.git.Run(ctx, "", append(args, excluding(skipped)...)...)
	for _, line := range git.SplitNUL(out) {
		if line[0] == '?' {
			untracked = append(untracked, line[2:])
		} else {
			tracked = append(tracked, line[2:])
		}
	}
	// Git now counts them as ignored, and so too a folder that holds nothing else.
	var unwanted []string
	for _, folder := range skipped {
		for dir := path.Clean(folder); dir != "."; dir = path.Dir(dir) {
			unwanted = append(unwanted, dir+"/")
		}
	}
	return without(untracked, unwanted), tracked, err
}

func (d Disk) dirtySubmodules(ctx context.Context, submodules []string) ([]string, error) {
	if len(submodules) == 0 {
		return nil, nil
	}
	out, err := d.git.Run(ctx, "", append([]string{"status", "-z", "--porcelain=v2", "--no-renames", "--untracked-files=normal", "--ignore-submodules=none", "--"}, git.Literally(submodules)...)...)
	var dirty []string
	for _, line := range git.SplitNUL(out) {
		// The third of nine fields is "SCMU", with a dot for each of these that does not
		// hold: a new commit, modified files, untracked files.
		fields := strings.SplitN(line, " ", 9)
		if fields[0] == "1" && len(fields) == 9 && strings.ContainsAny(fields[2], "MU") {
			dirty = append(dirty, fields[8]+"/")
		}
	}
	return dirty, err
}

// unseenUnder lists the files that WithFolders adds. It stays out of the dependency
// folders further down, which were not asked for.
func (d Disk) unseenUnder(ctx context.Context, dirs []string) ([]string, error) {
	var folders, inside []string
	for _, dir := range dirs {
		dir = path.Clean(dir)
		if !filepath.IsLocal(dir) {
			return nil, fmt.Errorf("%q is not a folder inside %s; name it from there", dir, d.root)
		}
		if !d.isFolder(dir) {
			continue
		}
		folders = append(folders, dir+"/")
		entries, _ := os.ReadDir(d.path(dir))
		for _, entry := range entries {
			if entry.IsDir() && entry.Name() != ".git" {
				inside = append(inside, path.Join(dir, entry.Name())+"/")
			}
		}
	}
	skipped, _, err := d.findDependencies(ctx, inside, func(_ context.Context, all []string) ([]string, error) { return all, nil })
	if err != nil {
		return nil, err
	}
	untracked, err := d.untrackedIn(ctx, folders, without(skipped, folders))
	if err != nil {
		return nil, err
	}
	var all survey
	for _, file := range untracked {
		all.noteUntracked(file)
	}
	seen, err := d.survey(ctx)
	if err != nil {
		return nil, err
	}
	slices.Sort(all.changed)
	return without(slices.Compact(all.changed), seen.changed), nil
}

// Ignored picks out the paths that git's ignore rules match, tracked or not.
func (d Disk) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	ignored := map[string]bool{}
	var input []string
	for _, path := range paths {
		if !d.beyondLink(path) {
			// Without ./ a leading colon would be read as an instruction.
			input = append(input, "./"+path)
		}
	}
	if len(input) == 0 {
		return ignored, nil
	}
	out, err := d.git.Run(ctx, git.Terminated(input, "\x00"), "check-ignore", "--no-index", "-z", "--stdin")
	for _, path := range git.SplitNUL(out) {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	if git.SaidNo(err) {
		err = nil
	}
	return ignored, err
}

func (d Disk) lessIgnored(ctx context.Context, folders []string) ([]string, error) {
	// With its slash, a folder would match a rule that is only for what it holds.
	names := make([]string, len(folders))
	for i, folder := range folders {
		names[i] = path.Clean(folder)
	}
	ignored, err := d.Ignored(ctx, names)
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return ignored[path.Clean(folder)] }), err
}

// TrackedIgnored lists the files that git tracks although its ignore rules match them.
func (d Disk) TrackedIgnored(ctx context.Context) ([]string, error) {
	out, err := d.git.Run(ctx, "", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
	return git.SplitNUL(out), err
}

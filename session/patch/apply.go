package patch

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// tempPrefix is followed by the id of the process that made the file.
const tempPrefix = ".pairhelm-patch-"

// Apply writes the plan, all or nothing. Every new text is on disk before the first file is
// replaced, and a failure after that is rolled back; if the rollback fails too, the error
// lists what is left changed. A file that changed since Plan gives ErrNoFit.
func (pl *Plan) Apply() error {
	folder, err := os.OpenRoot(pl.root)
	if err != nil {
		return err
	}
	defer folder.Close()
	return pl.apply(&transaction{folder: folder, rename: folder.Rename})
}

func (pl *Plan) apply(t *transaction) error {
	defer t.removeTemps()
	Sweep(pl.root, pl.Files())
	var steps []step
	for _, c := range pl.withoutOldSpellings() {
		staged, err := t.stage(c)
		if err != nil {
			return fmt.Errorf("write %s: %w; nothing was changed", c.path, err)
		}
		steps = append(steps, staged)
	}
	// Staging is the slow part, so the last look at the files comes after it.
	for _, c := range pl.changes {
		if err := pl.verify(t.folder, c); err != nil {
			return err
		}
	}
	for _, s := range inSafeOrder(steps) {
		if err := t.commit(s); err != nil {
			return fmt.Errorf("write %s: %w; %s", s.path, err, t.rollBack())
		}
	}
	return nil
}

// withoutOldSpellings leaves out the deletion of a file that only changes the case of its name.
// On a disk that ignores case, it would delete the new file.
func (pl *Plan) withoutOldSpellings() []*change {
	respelt := map[*change]bool{}
	for _, c := range pl.changes {
		respelt[c.respells] = true
	}
	return slices.DeleteFunc(slices.Clone(pl.changes), func(c *change) bool { return respelt[c] })
}

// onDisk is the file that the change's path leads to before the patch.
func (c *change) onDisk() *file {
	if c.respells != nil {
		return c.respells.before
	}
	return c.before
}

// inSafeOrder puts deletions last, so that a kill cannot leave a renamed file under neither
// name. A file whose name a new folder needs stays where it sorts, before what is in that.
func inSafeOrder(steps []step) []step {
	var first, last []step
	for _, s := range steps {
		next, _ := slices.BinarySearchFunc(steps, s.path+"/", func(s step, path string) int { return strings.Compare(s.path, path) })
		if s.staged != "" || next < len(steps) && strings.HasPrefix(steps[next].path, s.path+"/") {
			first = append(first, s)
		} else {
			last = append(last, s)
		}
	}
	return append(first, last...)
}

func (pl *Plan) verify(folder *os.Root, c *change) error {
	if _, err := (project{root: pl.root, dir: "."}).resolve(c.path); err != nil {
		return err
	}
	now, err := readFile(folder, c.path)
	if err == nil && !now.equal(c.onDisk()) {
		return noFit(c.path, errors.New("it changed while the patch was being prepared; try again"))
	}
	return err
}

// transaction works through an os.Root, so that even a folder swapped for a symlink at the
// last moment cannot lead outside the project.
type transaction struct {
	folder *os.Root
	rename func(from, to string) error // Tests make this fail.
	temps  []string
	undo   []step
}

// step is one path, with the temporary names of its new and old texts where it has them.
type step struct {
	path, staged, backup string
	oldSpelling          string // Set if the file has this name now, which differs only in case.
}

func (t *transaction) stage(c *change) (s step, err error) {
	s.path = c.path
	if c.respells != nil {
		s.oldSpelling = c.respells.path
	}
	if c.after != nil {
		s.staged = t.tempBeside(c.path)
		if err := t.write(s.staged, c.after); err != nil {
			return s, err
		}
	}
	if c.onDisk() != nil {
		s.backup = t.tempBeside(c.path)
		// With the old text on disk, rolling back needs no free space. A deletion makes its
		// backup by renaming.
		if c.after != nil && t.folder.Link(c.path, s.backup) != nil {
			err = t.write(s.backup, c.onDisk())
		}
	}
	return s, err
}

// TempName names a new temporary file in a folder. Sweep removes it if this process is killed.
func TempName(dir string) string {
	return filepath.Join(dir, fmt.Sprint(tempPrefix, os.Getpid(), "-", rand.Text()))
}

// tempBeside names a file in the nearest folder that exists, which is on the same device.
func (t *transaction) tempBeside(path string) string {
	name := TempName(t.nearestFolder(path))
	t.temps = append(t.temps, name)
	return name
}

func (t *transaction) nearestFolder(path string) string {
	for {
		path = filepath.Dir(path)
		if info, err := t.folder.Lstat(path); path == "." || err == nil && info.IsDir() {
			return path
		}
	}
}

func (t *transaction) write(name string, f *file) error {
	out, err := t.folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode.Perm())
	if err != nil {
		return err
	}
	_, err = out.WriteString(joinLines(f.lines))
	// A new file is left to the umask; any other keeps its mode, and its owner if it may.
	if f.info != nil {
		if stat, ok := f.info.Sys().(*syscall.Stat_t); ok {
			_ = out.Chown(int(stat.Uid), int(stat.Gid))
		}
		err = cmp.Or(err, out.Chmod(f.mode))
	}
	return cmp.Or(err, out.Sync(), out.Close())
}

func (t *transaction) commit(s step) error {
	if s.oldSpelling != "" {
		if err := t.rename(s.oldSpelling, s.path); err != nil {
			return err
		}
		t.undo = append(t.undo, step{path: s.oldSpelling, backup: s.path})
	}
	if _, err := t.folder.Lstat(s.path); err == nil && s.backup == "" {
		return errors.New("it exists by now, perhaps because this disk takes two of the patch's names for one")
	}
	from, to := s.staged, s.path
	if s.staged == "" {
		from, to = s.path, s.backup
	} else if err := t.makeFolder(filepath.Dir(s.path)); err != nil {
		return err
	}
	if err := t.rename(from, to); err != nil {
		return err
	}
	t.undo = append(t.undo, s)
	return nil
}

func (t *transaction) makeFolder(dir string) error {
	if _, err := t.folder.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := t.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := t.folder.Mkdir(dir, 0o777); err != nil {
		return err
	}
	t.undo = append(t.undo, step{path: dir})
	return nil
}

// rollBack undoes the steps so far, and says how the project is left.
func (t *transaction) rollBack() string {
	var left []string
	for _, s := range slices.Backward(t.undo) {
		if s.backup == "" {
			if t.folder.Remove(s.path) != nil {
				left = append(left, s.path+" (new)")
			}
		} else if t.rename(s.backup, s.path) != nil {
			t.temps = slices.DeleteFunc(t.temps, func(name string) bool { return name == s.backup })
			left = append(left, fmt.Sprintf("%s (its old text is in %s until a later patch tidies up)", s.path, s.backup))
		}
	}
	if len(left) == 0 {
		return "nothing was changed"
	}
	slices.Sort(left)
	return "undoing the patch failed too, and these are left changed: " + strings.Join(left, ", ")
}

func (t *transaction) removeTemps() {
	for _, name := range t.temps {
		_ = t.folder.Remove(name)
	}
}

// Sweep removes the temporary files that a killed process left beside paths or, as their
// folders may be new, above them.
func Sweep(root string, paths []string) {
	folder, err := os.OpenRoot(root)
	if err != nil {
		return
	}
	defer folder.Close()
	swept := map[string]bool{}
	for _, path := range paths {
		for dir := filepath.Dir(path); !swept[dir]; dir = filepath.Dir(dir) {
			swept[dir] = true
			entries, _ := fs.ReadDir(folder.FS(), dir)
			for _, entry := range entries {
				var pid int
				if _, err := fmt.Sscanf(entry.Name(), tempPrefix+"%d-", &pid); err == nil && pid > 0 && syscall.Kill(pid, 0) == syscall.ESRCH {
					_ = folder.Remove(filepath.Join(dir, entry.Name()))
				}
			}
		}
	}
}

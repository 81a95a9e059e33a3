package repotest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// LFSFilter sets up a filter that, like Git LFS, stores a pointer and writes under .git.
func (r *Repo) LFSFilter() *Repo {
	r.t.Helper()
	const clean = `mkdir -p .git/lfs; f=$(mktemp .git/lfs/XXXXXX); cat >"$f"; ` +
		`printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%%s\nsize %%d\n' ` +
		`"$( (sha256sum || shasum -a 256) 2>/dev/null <"$f" | cut -c1-64)" $(wc -c <"$f")`
	r.Git("config", "filter.lfs.clean", clean)
	r.Git("config", "filter.lfs.required", "true")
	return r
}

// RenameConflict stops in a merge for which each side has renamed a file differently, to
// ours.txt and theirs.txt.
func (r *Repo) RenameConflict(file string) *Repo {
	r.t.Helper()
	r.Git("checkout", "--quiet", "-b", "theirs")
	r.Git("mv", file, "theirs.txt")
	r.Commit().Git("checkout", "--quiet", "-")
	r.Git("mv", file, "ours.txt")
	return r.Commit().Conflict("theirs")
}

// Conflict merges a branch, which must end in a conflict.
func (r *Repo) Conflict(branch string) *Repo {
	r.t.Helper()
	r.Git("-c", "alias.try=!git merge "+branch+" || true", "try")
	if r.Git("ls-files", "--unmerged") == "" {
		r.t.Fatal("the merge has no conflict")
	}
	return r
}

// Listing gives the name and size of each file under a folder, and their total size.
func Listing(dir string) (listing string, bytes int64) {
	var all strings.Builder
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(path); err == nil && !info.IsDir() {
			fmt.Fprintln(&all, strings.TrimPrefix(path, dir), info.Size())
			bytes += info.Size()
		}
		return nil
	})
	return all.String(), bytes
}

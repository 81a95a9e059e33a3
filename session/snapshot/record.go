package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"pairhelm/codex/redact"
	"pairhelm/session/git"
)

const (
	// These bound what is new or changed, so that a home folder is refused at once.
	maxNewFiles = 200_000
	maxNewBytes = 1 << 30
	// These bound the ignored files that WithFolders adds.
	maxIncludedFiles = 20_000
	maxIncludedBytes = 256 << 20
)

// limit is how much record may read.
type limit struct {
	files int
	bytes int64
}

var errOverLimit = errors.New("too much to record")

// diskFile is an ordinary file that differs from the index.
type diskFile struct {
	path string
	info fs.FileInfo
}

// substitute is what the index gets in place of a file's content.
type substitute struct {
	path, text string
	executable bool
}

// recorder brings a temporary index up to date with the disk.
type recorder struct {
	repo     *Repo
	index    git.Index
	withheld map[string]bool
}

// recorder keeps the credential files among the untracked ones out of the store, where
// they would outlive the file.
func (r *Repo) recorder(index git.Index, untracked []string) recorder {
	withheld := map[string]bool{}
	for _, path := range untracked {
		withheld[path] = redact.IsCredentialFile(path)
	}
	return recorder{repo: r, index: index, withheld: withheld}
}

// record brings the index up to date for the given paths.
func (r recorder) record(ctx context.Context, paths []string, most limit) error {
	if len(paths) > most.files {
		return errOverLimit
	}
	var (
		gone, plain []string
		files       []diskFile
	)
	for _, path := range paths {
		info, err := os.Lstat(r.repo.Disk.path(path))
		switch {
		case errors.Is(err, fs.ErrPermission):
			// Its folder cannot be searched, so nothing is known of it.
			files = append(files, diskFile{path: path, info: unknownFile{}})
		case err != nil, r.repo.Disk.beyondLink(path):
			gone = append(gone, path)
		case info.Mode().IsRegular():
			files = append(files, diskFile{path: path, info: info})
		case info.Mode()&fs.ModeSymlink != 0, info.IsDir() && r.repo.Disk.commitOf(ctx, path) != "":
			plain = append(plain, path)
		default:
			gone = append(gone, path)
		}
	}
	whole, substitutes, err := r.chooseContent(ctx, files)
	if err != nil {
		return err
	}
	var total int64
	for _, file := range whole {
		plain = append(plain, file.path)
		total += file.info.Size()
	}
	if total > most.bytes {
		return errOverLimit
	}
	// Deletions go first, since a folder may have taken a file's place.
	if err := r.index.Remove(ctx, gone); err != nil {
		return err
	}
	if err := r.index.Update(ctx, plain, "--add", "--remove", "--replace", "--stdin"); err != nil {
		return err
	}
	return r.recordSubstitutes(ctx, substitutes)
}

// unknownFile describes a file that cannot even be looked up.
type unknownFile struct{ fs.FileInfo }

func (unknownFile) Size() int64        { return 0 }
func (unknownFile) Mode() fs.FileMode  { return 0 }
func (unknownFile) ModTime() time.Time { return time.Unix(0, 0) }

// chooseContent divides files into those that git reads whole, and those that get an LFS
// pointer or a stand-in.
func (r recorder) chooseContent(ctx context.Context, files []diskFile) (whole []diskFile, substitutes []substitute, err error) {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.path
	}
	inLFS, err := r.repo.Trees.InLFS(ctx, "HEAD", paths)
	if err != nil && ctx.Err() == nil {
		// There may be no commit yet.
		inLFS, err = r.repo.Trees.InLFS(ctx, "", paths)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, file := range files {
		if text := r.substituteFor(file, inLFS[file.path]); text != "" {
			substitutes = append(substitutes, substitute{path: file.path, text: text, executable: file.info.Mode()&0o100 != 0})
		} else {
			whole = append(whole, file)
		}
	}
	return whole, substitutes, ctx.Err()
}

func (r recorder) substituteFor(file diskFile, lfs git.Attributed) string {
	if r.withheld[file.path] {
		return git.Withhold(r.repo.Disk.root, file.path, file.info)
	}
	return git.Substitute(r.repo.Disk.root, file.path, file.info, lfs)
}

// recordSubstitutes passes the texts through files, so that one run of git stores them all.
func (r recorder) recordSubstitutes(ctx context.Context, substitutes []substitute) error {
	if len(substitutes) == 0 {
		return nil
	}
	var files []string
	for i, s := range substitutes {
		file := filepath.Join(filepath.Dir(r.index.File), strconv.Itoa(i))
		if err := os.WriteFile(file, []byte(s.text), 0o600); err != nil {
			return git.StoreError(err)
		}
		files = append(files, git.QuotePath(file))
	}
	// Git would touch the user's copy of an object that it finds there.
	alone := r.index.Git.With("GIT_ALTERNATE_OBJECT_DIRECTORIES=")
	out, err := alone.Run(ctx, git.Terminated(files, "\n"), "hash-object", "-w", "--no-filters", "--stdin-paths")
	if err != nil {
		return err
	}
	entries := make([]git.Entry, len(substitutes))
	for i, id := range strings.Fields(out) {
		entries[i] = git.Entry{Path: substitutes[i].path, ID: id, Executable: substitutes[i].executable}
	}
	return r.index.Put(ctx, entries)
}

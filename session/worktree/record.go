package worktree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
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
	diskFile
	text string
}

// record brings the index up to date for the given paths.
func (r *Repo) record(ctx context.Context, paths []string, most limit) error {
	if len(paths) > most.files {
		return errOverLimit
	}
	var (
		gone, plain []string
		files       []diskFile
	)
	for _, path := range paths {
		info, err := os.Lstat(r.path(path))
		switch {
		case errors.Is(err, fs.ErrPermission):
			// Its folder cannot be searched, so nothing is known of it.
			files = append(files, diskFile{path: path, info: unknownFile{}})
		case err != nil, r.beyondLink(path):
			gone = append(gone, path)
		case info.Mode().IsRegular():
			files = append(files, diskFile{path: path, info: info})
		case info.Mode()&fs.ModeSymlink != 0, info.IsDir() && r.hasCommit(ctx, path):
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
	if err := r.updateIndex(ctx, gone, "--force-remove", "--stdin"); err != nil {
		return err
	}
	if err := r.updateIndex(ctx, plain, "--add", "--remove", "--replace", "--stdin"); err != nil {
		return err
	}
	return r.recordSubstitutes(ctx, substitutes)
}

// unknownFile describes a file that cannot even be looked up.
type unknownFile struct{ fs.FileInfo }

func (unknownFile) Size() int64        { return 0 }
func (unknownFile) Mode() fs.FileMode  { return 0 }
func (unknownFile) ModTime() time.Time { return time.Unix(0, 0) }

func (r *Repo) hasCommit(ctx context.Context, folder string) bool {
	return r.commitOf(ctx, folder) != ""
}

// commitOf gives the commit that a submodule has checked out, or "".
func (r *Repo) commitOf(ctx context.Context, folder string) string {
	if !hasGit(r.path(folder)) {
		return ""
	}
	inner := &Repo{root: r.path(folder), env: cleanEnv()}
	commit, _ := inner.line(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	return commit
}

// chooseContent divides files into those that git reads whole, and those that get an LFS
// pointer or a stand-in.
func (r *Repo) chooseContent(ctx context.Context, files []diskFile) (whole []diskFile, substitutes []substitute, err error) {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.path
	}
	inLFS, err := r.inLFS(ctx, paths)
	if err != nil {
		return nil, nil, err
	}
	var already map[string]bool
	if len(inLFS) > 0 {
		head, err := r.Head(ctx)
		if err != nil {
			return nil, nil, err
		}
		already, err = r.alreadyInLFS(ctx, head.Commit, inLFS)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, file := range files {
		if text := r.substituteFor(file, inLFS[file.path], already[file.path]); text != "" {
			substitutes = append(substitutes, substitute{diskFile: file, text: text})
		} else {
			whole = append(whole, file)
		}
	}
	return whole, substitutes, ctx.Err()
}

// substituteFor gives "" for a file that is recorded as it is.
func (r *Repo) substituteFor(file diskFile, inLFS, alreadyInLFS bool) string {
	size := file.info.Size()
	f, err := os.Open(r.path(file.path))
	if err != nil {
		return standIn(file.path, file.info, false)
	}
	defer func() { _ = f.Close() }()
	if size <= MaxFileBytes && !inLFS {
		return ""
	}
	start, _ := io.ReadAll(io.LimitReader(f, sniffBytes))
	holds := kindOf(start, size)
	switch {
	case holds == kindEmpty, holds == kindPointer:
		return ""
	case alreadyInLFS, inLFS && holds != kindText:
		if pointer, err := pointerTo(r.path(file.path), file.info); err == nil {
			return pointer
		}
	case size <= MaxFileBytes:
		return ""
	}
	return standIn(file.path, file.info, holds == kindBinary)
}

// recordSubstitutes passes the texts through files, so that one run of git stores them all.
func (r *Repo) recordSubstitutes(ctx context.Context, substitutes []substitute) error {
	if len(substitutes) == 0 {
		return nil
	}
	var files []string
	for i, s := range substitutes {
		file := filepath.Join(filepath.Dir(r.index), strconv.Itoa(i))
		if err := os.WriteFile(file, []byte(s.text), 0o600); err != nil {
			return storeError(err)
		}
		files = append(files, quotePath(file))
	}
	// Git would touch the user's copy of an object that it finds there.
	alone := r.with("GIT_ALTERNATE_OBJECT_DIRECTORIES=")
	out, err := alone.git(ctx, terminated(files, "\n"), "hash-object", "-w", "--no-filters", "--stdin-paths")
	if err != nil {
		return err
	}
	var entries []string
	for i, id := range strings.Fields(out) {
		mode := "100644"
		if substitutes[i].info.Mode()&0o100 != 0 {
			mode = "100755"
		}
		entries = append(entries, mode+" "+id+"\t"+substitutes[i].path)
	}
	return r.updateIndex(ctx, entries, "--add", "--replace", "--index-info")
}

func (r *Repo) updateIndex(ctx context.Context, input []string, flags ...string) error {
	if len(input) == 0 {
		return nil
	}
	_, err := r.git(ctx, terminated(input, "\x00"), slices.Concat([]string{"update-index", "-z"}, flags)...)
	return err
}

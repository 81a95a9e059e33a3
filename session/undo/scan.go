package undo

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/snapshot"
)

// maxFolderFiles bounds the time spent in one untracked folder.
const maxFolderFiles = 50_000

// closure says why a scan did not go into a folder.
type closure int

const (
	open closure = iota
	dependencies
	crowded
	nestedGit
	unreadable
)

// node is a file, link or folder that a scan found.
type node struct {
	Path    string
	Status  status
	Closed  closure
	Nested  bool // It lies in another repository.
	Tracked bool
	Ignored bool
	// Its content is in git under Blob, or else in the point's pack. With neither it is not saved.
	Blob  string
	Saved *Version
}

// scanner lists a project. It reads the disk itself, since git knows nothing of most modes,
// of empty folders or of what it ignores, and its filters change the bytes.
type scanner struct {
	root string
	// known has the folders whose treatment is settled: those with tracked files, or those
	// that an earlier scan met.
	known map[string]closure
	// again is set for the scan after a task. A repository that is new by then is the task's own.
	again bool
	state string // Left out, should it lie in the project.
	nodes []node
}

func (s *scanner) scan(ctx context.Context) ([]node, error) {
	s.state = config.RealPath(config.StateDir())
	if s.walk(ctx, ".", false, 0) == unreadable {
		return nil, &fs.PathError{Op: "read", Path: s.root, Err: fs.ErrPermission}
	}
	return s.nodes, ctx.Err()
}

// walk adds what a folder holds. Unless limit is 0, it gives up when there are that many nodes.
func (s *scanner) walk(ctx context.Context, dir string, nested bool, limit int) closure {
	entries, err := os.ReadDir(filepath.Join(s.root, dir))
	if err != nil {
		return unreadable
	}
	nested = nested || dir != "." && git.IsTop(filepath.Join(s.root, dir))
	for _, entry := range entries {
		if limit > 0 && len(s.nodes) > limit || ctx.Err() != nil {
			return crowded
		}
		name := path.Join(dir, entry.Name())
		absolute := filepath.Join(s.root, name)
		found, err := statusOf(absolute)
		if os.IsPermission(err) {
			return unreadable
		}
		if err != nil || name == ".git" || absolute == s.state || found.Mode&fs.ModeIrregular != 0 {
			continue
		}
		s.nodes = append(s.nodes, node{Path: name, Status: found, Nested: nested})
		if found.Mode.IsDir() {
			s.enter(ctx, len(s.nodes)-1, limit)
		}
	}
	if limit > 0 && len(s.nodes) > limit {
		return crowded
	}
	return open
}

func (s *scanner) enter(ctx context.Context, index, limit int) {
	folder := s.nodes[index]
	closed, known := s.known[folder.Path]
	outermost := !known && limit == 0
	switch {
	case known:
	case path.Base(folder.Path) == ".git" && !s.again:
		closed = nestedGit
	case snapshot.IsDependencies(filepath.Join(s.root, folder.Path)):
		closed = dependencies
	}
	if outermost {
		limit = index + maxFolderFiles
	}
	if closed == open {
		closed = s.walk(ctx, folder.Path, folder.Nested, limit)
	}
	// A folder inside a crowded one is not to blame, and goes with it.
	if closed == crowded && !outermost && !known {
		return
	}
	if closed != open {
		s.nodes = s.nodes[:index+1]
		s.nodes[index].Closed = closed
	}
}

// trackedBlobs gives the blob of each tracked file. A folder that is no repository has none.
func trackedBlobs(ctx context.Context, root string) (map[string]string, error) {
	if !git.IsTop(root) {
		return nil, nil
	}
	out, err := git.In(root).Run(ctx, "", "ls-files", "-z", "--stage")
	blobs := map[string]string{}
	for _, line := range git.SplitNUL(out) {
		// The line is "mode id stage\tpath".
		about, file, _ := strings.Cut(line, "\t")
		blobs[file] = strings.Fields(about)[1]
	}
	return blobs, err
}

// markIgnored asks git which of some untracked nodes it ignores. Outside a repository it
// makes an empty one in scratch, so that a .gitignore holds there too.
func markIgnored(ctx context.Context, root, scratch string, nodes []*node) error {
	byName := map[string]*node{}
	var names []string
	for _, n := range nodes {
		n.Ignored = n.Nested
		if !n.Nested {
			// The dot keeps a name that starts with a colon from being read as a pattern.
			byName["./"+n.Path] = n
			names = append(names, "./"+n.Path)
		}
	}
	if len(names) == 0 {
		return nil
	}
	runner := git.In(root)
	if !git.IsTop(root) {
		gitDir := filepath.Join(scratch, "git")
		defer os.RemoveAll(gitDir)
		runner = runner.With("GIT_DIR="+gitDir, "GIT_WORK_TREE="+root)
		if _, err := runner.Run(ctx, "", "init", "--quiet", "--template="); err != nil {
			return err
		}
	}
	out, err := runner.Run(ctx, git.Terminated(names, "\x00"), "check-ignore", "-z", "--stdin", "--no-index")
	if err != nil && !git.SaidNo(err) {
		return err
	}
	for _, name := range git.SplitNUL(out) {
		if n := byName[name]; n != nil {
			n.Ignored = true
		}
	}
	return nil
}

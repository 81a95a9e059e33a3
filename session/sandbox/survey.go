package sandbox

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pairhelm/codex/redact"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/withhold"
)

// survey is what a walk through a project finds that bears on a task. Its paths are absolute.
type survey struct {
	hidden, readOnly []string
	repositories     []string // Their top folders, the outermost first.
	environments     []string // Python's virtual ones.
	linked           []string // Where links to shared dependencies lead.

	root    string
	task    Task
	allowed []string // Globs, from the setting taskAccess.
	leftOut withhold.Set
	private []string // Credential and left-out files, tracked or not.
}

// surveyProject walks the disk, since git lists nothing inside another repository.
func surveyProject(ctx context.Context, root string, task Task, allowed []string) (*survey, error) {
	leftOut, err := withhold.LeftOutOf(root).Read()
	if err != nil {
		return nil, err
	}
	s := &survey{root: root, task: task, allowed: allowed, leftOut: withhold.SetOf(leftOut)}
	if matchesAny(task.ReadOnlyGlobs, root) {
		s.readOnly = []string{root}
	}
	if err := s.walk(ctx, root, true); err != nil {
		return nil, err
	}
	untracked := s.untracked(ctx)
	s.hidden = append(s.hidden, s.gathered(untracked)...)
	return s, ctx.Err()
}

// walk looks for private files only in the project's own folders. What is named like a
// credential in a package is that package's data, as certifi's cacert.pem is.
func (s *survey) walk(ctx context.Context, dir string, own bool) error {
	if own && git.IsTop(dir) {
		s.repositories = append(s.repositories, dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		// A file in it may still open by its name.
		s.hidden = append(s.hidden, dir)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.Name() == ".git" {
			continue
		}
		if matchesAny(s.task.HiddenGlobs, path) {
			s.hidden = append(s.hidden, path)
			continue
		}
		if matchesAny(s.task.ReadOnlyGlobs, path) && !matchesAny(s.task.ReadOnlyGlobs, dir) {
			s.readOnly = append(s.readOnly, path)
		}
		if !entry.IsDir() {
			if own {
				s.noteFile(path, entry)
			}
			continue
		}
		ownFolder := own && entry.Name() != "node_modules" && entry.Name() != "site-packages"
		if ownFolder || len(s.task.HiddenGlobs) > 0 {
			if err := s.walk(ctx, path, ownFolder); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (s *survey) noteFile(path string, entry fs.DirEntry) {
	if entry.Name() == "pyvenv.cfg" {
		s.environments = append(s.environments, filepath.Dir(path))
	}
	if entry.Type()&fs.ModeSymlink != 0 {
		s.noteLink(path)
	}
	relative := strings.TrimPrefix(path, s.root+"/")
	isPrivate := s.leftOut.Has(relative) || isCredential(s.root, relative) && !holdsOnlyCertificates(path)
	if !isPrivate || matchesAny(s.allowed, path) {
		return
	}
	if entry.Type()&fs.ModeSymlink != 0 {
		// The sandbox cannot cover a link. What it leads to outside the project is out of reach.
		path = config.RealPath(path)
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || !within(s.root, path) {
			return
		}
	}
	s.private = append(s.private, path)
}

// noteLink knows dependencies that are shared with another checkout, as linked work trees often do.
func (s *survey) noteLink(path string) {
	if name := filepath.Base(path); name != "node_modules" && !strings.Contains(name, "env") {
		return
	}
	target := config.RealPath(path)
	switch {
	case filepath.Base(target) == "node_modules":
		s.linked = append(s.linked, target)
	case exists(filepath.Join(target, "pyvenv.cfg")):
		s.linked = append(s.linked, target)
		s.environments = append(s.environments, target)
	}
}

// isCredential counts the project's own name too, which may be .ssh or .aws.
func isCredential(root, relative string) bool {
	name := filepath.Base(root)
	return redact.IsCredentialFile(relative) || strings.HasPrefix(name, ".") && redact.IsCredentialFile(name+"/"+relative)
}

// holdsOnlyCertificates knows a bundle of public certificates, without which TLS fails.
func holdsOnlyCertificates(path string) bool {
	if info, err := os.Stat(path); err != nil || filepath.Ext(path) != ".pem" || !info.Mode().IsRegular() || info.Size() > git.MaxFileBytes {
		return false
	}
	text, _ := os.ReadFile(path)
	certificates := bytes.Count(text, []byte("-----BEGIN CERTIFICATE-----"))
	return certificates > 0 && certificates == bytes.Count(text, []byte("-----BEGIN "))
}

// untracked picks the private files that their repository does not track. Denying a tracked
// one would hide nothing, and make `git diff` fatal.
func (s *survey) untracked(ctx context.Context) []string {
	files := s.private
	for _, top := range s.repositories {
		if !slices.ContainsFunc(files, func(path string) bool { return within(top, path) }) {
			continue
		}
		tracked := withhold.SetOf(trackedIn(ctx, top))
		files = slices.DeleteFunc(files, func(path string) bool { return tracked[path] })
	}
	return files
}

// trackedIn lists the files whose contents git would show, by their absolute paths. It would
// not show local edits of a file that is marked assume-unchanged or skip-worktree.
func trackedIn(ctx context.Context, top string) (paths []string) {
	out, _ := git.In(top).Run(ctx, "", "ls-files", "-z", "-v")
	for _, entry := range git.SplitNUL(out) {
		if mark, path, _ := strings.Cut(entry, " "); mark == "H" || mark == "M" {
			paths = append(paths, top+"/"+path)
		}
	}
	return paths
}

// gathered hides a folder in place of its files where it holds many and nothing else. The
// sandbox takes a mount for each path, and fails with a few thousand.
func (s *survey) gathered(files []string) []string {
	const many = 20
	inFolder := map[string]int{}
	for _, path := range files {
		inFolder[filepath.Dir(path)]++
	}
	for dir, count := range inFolder {
		if count < many || dir == s.root {
			continue
		}
		if entries, _ := os.ReadDir(dir); len(entries) == count {
			files = slices.DeleteFunc(files, func(path string) bool { return filepath.Dir(path) == dir })
			files = append(files, dir)
		}
	}
	slices.Sort(files)
	return files
}

// matchesAny reports whether a path, or a folder above it, is or matches one of the absolute globs.
func matchesAny(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return within(glob, path) || doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
	})
}

// matchesOutside finds what globs match outside the project, where that takes no walk of a whole tree.
func matchesOutside(root string, globs []string) (paths []string) {
	for _, glob := range globs {
		glob = strings.TrimSuffix(glob, "/**")
		if !strings.Contains(glob, "**") {
			matches, _ := doublestar.FilepathGlob(glob)
			paths = append(paths, matches...)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return within(root, path) })
}

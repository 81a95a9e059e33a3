package snapshot

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/codex/redact"
	"pairhelm/session/git"
)

// The patch engine writes each file under this prefix first, so a killed patch leaves some.
const patchTempPrefix = ".pairhelm-patch-"

// Disk is the project's files, as git sees them beside an index.
type Disk struct {
	root string
	git  git.Runner
}

// beside gives a Disk that is compared with another index.
func (d Disk) beside(index string) Disk {
	d.git = d.git.With("GIT_INDEX_FILE=" + index)
	return d
}

// survey is how the files on disk differ from the index. Taking one stores nothing.
type survey struct {
	tracked   []string // Git's line for each entry of the index.
	changed   []string // Modified, deleted, in conflict or untracked.
	untracked []string
	assumed   []string // Marked assume-unchanged, so git has not looked at them.
	skipped   []string // Marked skip-worktree, likewise.
	folders   []string // The outermost untracked folders. Like all folders here, they end in a slash.
	gaps
}

// gaps are the folders that a snapshot does not go into.
type gaps struct {
	submodules   []string
	nested       []string // Untracked repositories.
	dependencies []string // Untracked dependency and build folders, perhaps ignored ones too.
	unreadable   []string // Untracked folders that cannot be read, likewise.
}

func (d Disk) survey(ctx context.Context) (*survey, error) {
	// With --directory git names an untracked folder without going into it.
	out, err := d.git.Run(ctx, "", "ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--others", "--directory", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	s := &survey{}
	for _, line := range git.SplitNUL(out) {
		d.noteLine(s, line)
	}
	s.skipped, err = d.lessSparse(ctx, s.skipped)
	if err != nil {
		return nil, err
	}
	if err := d.surveyFolders(ctx, s); err != nil {
		return nil, err
	}
	slices.Sort(s.changed)
	s.changed = slices.Compact(s.changed)
	return s, nil
}

// noteLine takes "? path" for an untracked path, or else "tag mode id stage\tpath".
// The tag is in lower case for assume-unchanged.
func (d Disk) noteLine(s *survey, line string) {
	tag, rest := line[0], line[2:]
	if tag == '?' {
		if strings.HasSuffix(rest, "/") {
			s.folders = append(s.folders, rest)
		} else {
			s.noteUntracked(rest)
		}
		return
	}
	s.tracked = append(s.tracked, line)
	about, file, _ := strings.Cut(rest, "\t")
	isSubmodule := strings.HasPrefix(about, git.ModeSubmodule)
	if isSubmodule && tag != 'C' {
		s.submodules = append(s.submodules, file)
	}
	switch tag {
	case 'H':
		return
	case 'h':
		s.assumed = append(s.assumed, file)
	case 's':
		s.assumed = append(s.assumed, file)
		s.skipped = append(s.skipped, file)
	case 'S':
		s.skipped = append(s.skipped, file)
	default:
		s.changed = append(s.changed, file)
	}
	// Git does not list a folder that has taken a tracked file's place.
	if !isSubmodule && d.isFolder(file) {
		s.folders = append(s.folders, file+"/")
	}
}

func (s *survey) noteUntracked(file string) {
	switch {
	case strings.HasSuffix(file, "/"):
		s.nested = append(s.nested, file)
	case !strings.Contains("/"+file, "/"+patchTempPrefix):
		s.changed = append(s.changed, file)
		s.untracked = append(s.untracked, file)
	}
}

// disownCredentials counts the credential files in the index as untracked, as they are
// when the index is our own.
func (s *survey) disownCredentials() {
	for _, line := range s.tracked {
		if _, file, _ := strings.Cut(line, "\t"); redact.IsCredentialFile(file) {
			s.noteUntracked(file)
		}
	}
}

func (d Disk) path(file string) string { return filepath.Join(d.root, file) }

func (d Disk) isFolder(file string) bool {
	info, err := os.Lstat(d.path(file))
	return err == nil && info.IsDir() && !d.beyondLink(file)
}

// beyondLink reports a path with a link in place of one of its folders, which git refuses to look at.
func (d Disk) beyondLink(file string) bool {
	for dir := path.Dir(strings.TrimSuffix(file, "/")); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if _, err := os.Readlink(d.path(dir)); err == nil {
			return true
		}
	}
	return false
}

// lessSparse drops the files that a sparse checkout leaves out, which are not deletions.
func (d Disk) lessSparse(ctx context.Context, skipped []string) ([]string, error) {
	if len(skipped) == 0 {
		return nil, nil
	}
	sparse, err := d.git.Line(ctx, "config", "--type=bool", "--default=false", "core.sparseCheckout")
	if sparse != "true" {
		return skipped, err
	}
	return slices.DeleteFunc(skipped, func(file string) bool {
		_, err := os.Lstat(d.path(file))
		return err != nil
	}), nil
}

// surveyFolders adds what is in the untracked folders, other than dependencies.
func (d Disk) surveyFolders(ctx context.Context, s *survey) (err error) {
	s.dependencies, s.unreadable, err = d.findDependencies(ctx, s.folders, d.lessIgnored)
	if err != nil {
		return err
	}
	files, err := d.untrackedIn(ctx, without(s.folders, s.dependencies), s.dependencies, "--exclude-standard")
	for _, file := range files {
		s.noteUntracked(file)
	}
	return err
}

// untrackedIn lists the untracked files under folders, without going into those skipped.
func (d Disk) untrackedIn(ctx context.Context, folders, skipped []string, flags ...string) ([]string, error) {
	var files []string
	// Git compares each file with each folder that it is given.
	for some := range slices.Chunk(folders, 200) {
		args := slices.Concat([]string{"ls-files", "-z", "--others"}, flags, excluding(skipped), []string{"--"}, git.Literally(some))
		out, err := d.git.Run(ctx, "", args...)
		if err != nil {
			return nil, err
		}
		files = append(files, git.SplitNUL(out)...)
	}
	return files, nil
}

// excluding makes the flags with which git ignores exactly these folders.
func excluding(folders []string) []string {
	escape := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)
	flags := make([]string, len(folders))
	for i, folder := range folders {
		flags[i] = "--exclude=/" + escape.Replace(folder)
	}
	return flags
}

func without(all, unwanted []string) []string {
	drop := make(map[string]bool, len(unwanted))
	for _, item := range unwanted {
		drop[item] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return drop[item] })
}

// commitOf gives the commit that a submodule has checked out, or "".
func (d Disk) commitOf(ctx context.Context, folder string) string {
	if !git.IsTop(d.path(folder)) {
		return ""
	}
	commit, _ := git.In(d.path(folder)).Line(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	return commit
}

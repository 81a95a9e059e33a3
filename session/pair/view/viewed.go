package view

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"pairhelm/session/git"
	"pairhelm/session/pair/journal"
	"pairhelm/session/storage"
)

const marksVersion = 1

// marks are the files that the user has viewed, by path.
type marks struct {
	Files map[string]mark `json:"files"`
}

type mark struct {
	Digest string `json:"digest"` // Of the file as it was viewed.
	At     int64  `json:"at"`     // In Unix seconds.
	Branch string `json:"branch,omitempty"`
}

func (v Viewer) marksPath() string { return filepath.Join(v.State, "viewed.json") }

func (v Viewer) readMarks() (marks, error) {
	var m marks
	err := storage.ReadJSON(v.marksPath(), marksVersion, &m)
	return m, err
}

// holding gives the changed files that are still as they were viewed.
func (m marks) holding(work Work) map[string]bool {
	viewed := map[string]bool{}
	for _, change := range work.Changes {
		if mark, marked := m.Files[change.Path]; marked && mark.Digest == digest(work, change) {
			viewed[change.Path] = true
		}
	}
	return viewed
}

func digest(work Work, change git.Change) string {
	text, isText := work.Sources[change.Path]
	if !isText {
		// The patch's header has the ids of both sides.
		text = change.Patch
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text)))
}

// MarkViewed marks a changed file as viewed in the state that work has, or takes that back.
func (v Viewer) MarkViewed(work Work, path string, viewed bool) error {
	i := slices.IndexFunc(work.Changes, func(change git.Change) bool { return change.Path == path })
	if i < 0 {
		return fmt.Errorf("%s is not among the changed files, so it cannot be marked as viewed", path)
	}
	m := marks{Files: map[string]mark{}}
	return storage.UpdateJSON(v.marksPath(), marksVersion, &m, func() error {
		kept := map[string]mark{}
		maps.Copy(kept, m.Files)
		maps.DeleteFunc(kept, func(_ string, old mark) bool { return time.Since(time.Unix(old.At, 0)) > journal.KeepFor })
		delete(kept, path)
		if viewed {
			kept[path] = mark{Digest: digest(work, work.Changes[i]), At: time.Now().Unix(), Branch: work.Branch}
		}
		m.Files = kept
		return v.keepTexts(m, work, path)
	})
}

// textsFolder has the text of each marked file, under its digest.
func (v Viewer) textsFolder() string { return filepath.Join(v.State, "viewed") }

// keepTexts saves the text of a file if it is marked, and removes those that no mark needs.
func (v Viewer) keepTexts(m marks, work Work, path string) error {
	needed := map[string]bool{}
	for _, mark := range m.Files {
		needed[mark.Digest] = true
	}
	saved, _ := os.ReadDir(v.textsFolder())
	for _, file := range saved {
		if !needed[file.Name()] {
			_ = os.Remove(filepath.Join(v.textsFolder(), file.Name()))
		}
	}
	mark, isMarked := m.Files[path]
	text, isText := work.Sources[path]
	if !isMarked || !isText {
		return nil
	}
	if err := os.MkdirAll(v.textsFolder(), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(v.textsFolder(), mark.Digest), []byte(text), 0o600)
}

// asViewed gives a glance's origin with each marked file as the user saw it. A mark from another
// branch counts only for a file that the work changes.
func (v Viewer) asViewed(ctx context.Context, g glance) (string, error) {
	m, marksErr := v.readMarks()
	changes, err := g.repo.Trees.Changes(ctx, g.origin, g.target)
	if err := cmp.Or(marksErr, err); err != nil {
		return "", err
	}
	changed := git.Paths(changes)
	texts := map[string]string{}
	for path, mark := range m.Files {
		if _, isChanged := slices.BinarySearch(changed, path); !isChanged && mark.Branch != g.branch {
			continue
		}
		if text, err := os.ReadFile(filepath.Join(v.textsFolder(), filepath.Base(mark.Digest))); err == nil {
			texts[path] = string(text)
		}
	}
	entries, err := g.repo.Trees.Find(ctx, g.target, slices.Collect(maps.Keys(texts)))
	if err != nil {
		return "", err
	}
	executable := map[string]bool{}
	for _, entry := range entries {
		executable[entry.Path] = entry.Executable
	}
	return g.repo.WithTexts(ctx, g.origin, texts, executable)
}

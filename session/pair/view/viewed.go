package view

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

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
			kept[path] = mark{Digest: digest(work, work.Changes[i]), At: time.Now().Unix()}
		}
		m.Files = kept
		return nil
	})
}

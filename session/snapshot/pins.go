package snapshot

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"pairhelm/session/git"
)

// A pin is a file that names some trees. It lies among the objects, as marks do.
const (
	pinsFolder = "pins"
	pinnedFor  = 30 * 24 * time.Hour
)

// Pin has Retain spare some snapshots for 30 days, or until the name is given to others, or to
// none. Unlike Keep, it copies nothing from the user's repository.
func (s Store) Pin(name string, trees ...string) error {
	file := filepath.Join(s.pins, name)
	if len(trees) == 0 {
		return os.RemoveAll(file)
	}
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = renameio.WriteFile(file, []byte(git.Terminated(trees, "\n")), 0o600)
	}
	if err != nil {
		return git.StoreError(err)
	}
	return nil
}

// Pinned gives the trees that have a name. A temporary store has those of the one that it reads.
func (s Store) Pinned(name string) []string {
	text, _ := os.ReadFile(filepath.Join(s.pins, name))
	return strings.Fields(string(text))
}

func (s Store) allPinned() []string {
	var trees []string
	for _, file := range namesIn(s.pins, "*") {
		trees = append(trees, s.Pinned(filepath.Base(file))...)
	}
	return trees
}

package withhold

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"pairhelm/codex/redact"
	"pairhelm/session/config"
	"pairhelm/session/storage"
)

const keyVersion = 1

// Masker replaces secrets with masks that are the same in every round of a project, and
// from which nobody without its key can guess a value.
type Masker struct{ key []byte }

// LoadMasker reads the key of the project at root, and makes it if there is none.
// With an error it gives a masker that has a key of its own.
func LoadMasker(root string) (Masker, error) {
	path := filepath.Join(config.ProjectDir(root), "mask.key")
	var stored struct {
		Key string `json:"key"`
	}
	err := storage.ReadJSON(path, keyVersion, &stored)
	if err == nil && stored.Key == "" {
		err = storage.UpdateJSON(path, keyVersion, &stored, func() error {
			if stored.Key == "" {
				stored.Key = rand.Text()
			}
			return nil
		})
	}
	return Masker{key: []byte(cmp.Or(stored.Key, rand.Text()))}, err
}

// File masks a file's text by its type, and counts the secrets. Line numbers stay the same.
func (m Masker) File(path, text string) (string, int) { return redact.File(path, text, m.key) }

// Prose masks what a person or a model wrote.
func (m Masker) Prose(text string) string {
	masked, _ := redact.Prose(text, m.key)
	return masked
}

// Version changes with the key, and with the program, whose rules may find other secrets.
func (m Masker) Version() string {
	digest := sha256.New()
	digest.Write(m.key)
	if build, ok := debug.ReadBuildInfo(); ok {
		fmt.Fprint(digest, build.Main.Version)
	}
	program, _ := os.Executable()
	if info, err := os.Stat(program); err == nil {
		fmt.Fprint(digest, info.Size())
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

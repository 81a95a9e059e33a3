package withhold

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"pairhelm/codex/redact"
	"pairhelm/session/config"
	"pairhelm/session/storage"
)

const keyVersion = 1

// Masker replaces secrets with masks that are the same in every round of a project, and
// from which nobody without its key can guess a value. Besides what looks like a secret, it
// masks the values that the project's credential files have when it is loaded.
type Masker struct {
	key     []byte
	secrets func() secrets
}

// secrets are the values of a project's credential files.
type secrets struct {
	known  *redact.Known
	sorted []string
}

func readSecrets(root string) secrets {
	sources := knownSecrets(config.RealPath(root))
	return secrets{known: redact.NewKnown(sources), sorted: slices.Sorted(maps.Keys(sources))}
}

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
	m := Masker{
		key:     []byte(cmp.Or(stored.Key, rand.Text())),
		secrets: sync.OnceValue(func() secrets { return readSecrets(root) }),
	}
	// To find the credential files takes a walk of the project, so it is done meanwhile.
	go m.secrets()
	return m, err
}

func (m Masker) redactor() redact.Masker {
	if m.secrets == nil {
		return redact.Masker{Key: m.key}
	}
	return redact.Masker{Key: m.key, Known: m.secrets().known}
}

// File masks a file's text by its type, and counts the secrets. Line numbers stay the same.
func (m Masker) File(path, text string) (string, int) { return m.redactor().File(path, text) }

// Prose masks what a person or a model wrote.
func (m Masker) Prose(text string) string {
	masked, _ := m.redactor().Prose(text)
	return masked
}

// Certain is for text whose parts were each masked by their own type. Prose would take some
// of its code for secrets.
func (m Masker) Certain(text string) string { return m.redactor().Certain(text) }

// Version changes with the key, with the credential files' values, and with the program, whose
// rules may find other secrets.
func (m Masker) Version() string {
	digest := sha256.New()
	digest.Write(m.key)
	if m.secrets != nil {
		fmt.Fprintf(digest, "%q", m.secrets().sorted)
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		fmt.Fprint(digest, build.Main.Version)
	}
	program, _ := os.Executable()
	if info, err := os.Stat(program); err == nil {
		fmt.Fprint(digest, info.Size())
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

// CheckURL refuses a URL that would give a secret of the project at root, or a vendor's token, to
// its host. A signed download link passes.
func CheckURL(root, url string) error {
	leak, found := readSecrets(root).known.InURL(url)
	return refusal("URL", leak, found)
}

// CheckQuery is CheckURL for a search query.
func CheckQuery(root, query string) error {
	leak, found := readSecrets(root).known.InQuery(query)
	return refusal("query", leak, found)
}

func refusal(what string, leak redact.Leak, found bool) error {
	switch {
	case !found:
		return nil
	case leak.Source == "":
		return fmt.Errorf("refused, and nothing was sent: the %s holds a secret, an API token by its format; take it out", what)
	}
	return fmt.Errorf("refused, and nothing was sent: the %s holds a secret, a value from the credential file %q; take it out", what, leak.Source)
}

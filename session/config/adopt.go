package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// AdoptState brings along what the first release stored for the project that holds dir.
// It went by the path as typed, so ~/code/shop and ~/Code/Shop each had a state folder.
// Folders are named by a hash, so one can only be found when its spelling is used again.
func AdoptState(dir string) error {
	return adoptState(withoutLinks(dir), RealPath(dir))
}

// adoptState tries each folder above too, since any of them may be the project.
func adoptState(typed, stored string) error {
	for typed != stored {
		from, to := stateOf(typed), stateOf(stored)
		if err := mergeState(from, to); err != nil {
			return fmt.Errorf("move this project's state from %s to %s: %w; make both writable, and run this again", from, to, err)
		}
		typed, stored = filepath.Dir(typed), filepath.Dir(stored)
	}
	return nil
}

// mergeState moves a state folder into another. Where both have a file, journals are joined;
// of any other, the one in from is kept in a folder that ends in .superseded.
func mergeState(from, to string) error {
	lock := flock.New(from, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return unlessMissing(err)
	}
	defer func() { _ = lock.Unlock() }()
	if err := merge(from, to); err != nil {
		return unlessMissing(err)
	}
	// If this fails, the next merge finds nothing to move.
	_ = os.Rename(from, from+".superseded")
	return nil
}

// unlessMissing passes over a folder that never was, or that another process has just moved.
func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func merge(from, to string) error {
	existing, err := os.Lstat(to)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return os.Rename(from, to)
	case err != nil:
		return err
	case filepath.Base(to) == "journal.jsonl":
		return joinJournals(from, to)
	case !existing.IsDir():
		return nil
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := merge(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	// This goes only if all of it has moved.
	_ = os.Remove(from)
	return nil
}

// joinJournals appends one to the other. Each line names its pairing, so the two do not mix.
func joinJournals(from, to string) error {
	// This is the lock under which the journal's own writers take turns.
	lock := flock.New(to + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	records, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	journal, err := os.OpenFile(to, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	// A killed writer may have left the last line without its end, and readers skip an empty one.
	_, err = journal.Write(append([]byte("\n"), records...))
	if err := errors.Join(err, journal.Sync(), journal.Close()); err != nil {
		return err
	}
	return os.Remove(from)
}

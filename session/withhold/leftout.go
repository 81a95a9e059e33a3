package withhold

import (
	"os"
	"path/filepath"
	"slices"

	"pairhelm/session/config"
	"pairhelm/session/storage"
)

const leftOutVersion = 1

// LeftOutList is the files that the user has left out of a project, named from its root.
// They stay out of everything that Codex is given until the user takes them back in.
type LeftOutList struct {
	path        string
	consentPath string // Where earlier releases kept the list.
}

type storedLeftOut struct {
	Paths []string `json:"left_out"`
}

// LeftOutOf gives the list of the project at root. It reads nothing yet.
func LeftOutOf(root string) LeftOutList {
	state := config.ProjectDir(root)
	return LeftOutList{path: filepath.Join(state, "left-out.json"), consentPath: filepath.Join(state, "standing.json")}
}

// Read gives the paths.
func (l LeftOutList) Read() ([]string, error) {
	path := l.path
	if !l.isSaved() {
		path = l.consentPath
	}
	var stored storedLeftOut
	err := storage.ReadJSON(path, leftOutVersion, &stored)
	return stored.Paths, err
}

func (l LeftOutList) isSaved() bool {
	_, err := os.Lstat(l.path)
	return err == nil
}

// Add leaves paths out.
func (l LeftOutList) Add(paths ...string) error {
	return l.change(func(list []string) []string {
		list = append(list, paths...)
		slices.Sort(list)
		return slices.Compact(list)
	})
}

// Remove takes paths back in.
func (l LeftOutList) Remove(paths ...string) error {
	taken := Set{}
	for _, path := range paths {
		taken[storedName(path)] = true
	}
	return l.change(func(list []string) []string { return slices.DeleteFunc(list, taken.Has) })
}

// Toggle leaves a path out, or takes it back in if it is left out.
func (l LeftOutList) Toggle(path string) error {
	list, err := l.Read()
	if err != nil {
		return err
	}
	if SetOf(list).Has(path) {
		return l.Remove(path)
	}
	return l.Add(path)
}

// Adopt moves a list that is still in the standing consent's file to a file of its own.
// It must be called before that file is saved.
func (l LeftOutList) Adopt() error {
	paths, err := l.Read()
	if err != nil || len(paths) == 0 || l.isSaved() {
		return err
	}
	return l.Add()
}

func (l LeftOutList) change(edit func(list []string) []string) error {
	var stored storedLeftOut
	return storage.UpdateJSON(l.path, leftOutVersion, &stored, func() error {
		list, err := l.Read()
		stored.Paths = edit(list)
		return err
	})
}

package patch

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
)

// Goal holds a digest of what each file will be once a plan is applied. Saved before
// Apply, it shows how far a process got that was killed.
type Goal map[string]string

// Goal gives the plan's goal.
func (pl *Plan) Goal() Goal {
	goal := Goal{}
	for _, c := range pl.changes {
		goal[c.path] = c.after.digest()
	}
	return goal
}

// Settle sorts the files by whether they are as the goal has them, and removes the
// temporary files that the killed process left beside them.
func (g Goal) Settle(root string) (reached, missed []string, err error) {
	folder, err := os.OpenRoot(root)
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	paths := slices.Sorted(maps.Keys(g))
	for _, path := range paths {
		if now, err := readFile(folder, path); err == nil && now.digest() == g[path] {
			reached = append(reached, path)
		} else {
			missed = append(missed, path)
		}
	}
	Sweep(root, paths)
	return reached, missed, nil
}

// digest covers what a patch can set: the text, and whether the file may be run.
func (f *file) digest() string {
	if f == nil {
		return "absent"
	}
	return fmt.Sprintf("%x %t", sha256.Sum256([]byte(joinLines(f.lines))), f.mode&0o100 != 0)
}

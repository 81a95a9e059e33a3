// Package config keeps the user's settings, and the private folders and versioned
// files in which the rest of pairhelm stores its state.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
)

// Path is the settings file.
func Path() string {
	return filepath.Join(xdg("XDG_CONFIG_HOME", ".config"), "pairhelm", "config.json")
}

// StateDir is where pairhelm keeps what it remembers. Writers create it.
func StateDir() string {
	return filepath.Join(xdg("XDG_STATE_HOME", ".local/state"), "pairhelm")
}

// ProjectDir is the folder under StateDir for the project at root. It goes by the
// real path, so nothing in a repository can claim another project's consent.
func ProjectDir(root string) string {
	return stateOf(RealPath(root))
}

// stateOf names the state folder of a path, exactly as it is spelled.
func stateOf(root string) string {
	const longestLabel = 40
	label := []rune(filepath.Base(root))
	label = label[:min(len(label), longestLabel)]
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(StateDir(), "projects", string(label)+"-"+hex.EncodeToString(sum[:8]))
}

// xdg ignores a relative value, as the specification says: it would point into
// whichever repository is open. For the same reason a missing HOME means the root.
func xdg(variable, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join("/", os.Getenv("HOME"), fallback)
}

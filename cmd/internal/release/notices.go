package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesFile = "THIRD-PARTY-NOTICES.txt"

// linkedPackage is what `go list` says of a package that is in the program.
type linkedPackage struct {
	Dir        string
	EmbedFiles []string
	Module     *struct { // Nil for the standard library.
		Path, Version, Dir string
		Main               bool
	}
}

// noticesFor gathers the licences of all that is linked into the program for a platform.
func noticesFor(platform []string) ([]byte, error) {
	listing, err := run(platform, "go", "list", "-deps", "-json=Dir,EmbedFiles,Module", mainPackage)
	if err != nil {
		return nil, err
	}
	var linked []linkedPackage
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More(); {
		var p linkedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		linked = append(linked, p)
	}
	goroot, err := run(nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	return notices(linked, strings.TrimSpace(goroot))
}

// notices reads each package's licences, and fails for another's module that has none.
func notices(linked []linkedPackage, goroot string) ([]byte, error) {
	paths := map[string]string{} // By title.
	for _, p := range linked {
		owner, top := "Go", goroot
		if p.Module != nil {
			owner = strings.TrimSpace(p.Module.Path + " " + p.Module.Version)
			top = p.Module.Dir
		}
		found := p.licenceFiles(top)
		// Homebrew and Debian move Go's own file, whose text every golang.org/x module repeats.
		if len(found) == 0 && p.Module != nil && !p.Module.Main {
			return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be passed on", owner, top)
		}
		for _, path := range found {
			paths[owner+": "+strings.TrimPrefix(path, top+"/")] = path
		}
	}
	text := []byte("pairhelm's program holds the following works of others, under these terms.\n")
	rule := strings.Repeat("=", 80)
	for _, title := range slices.Sorted(maps.Keys(paths)) {
		licence, err := os.ReadFile(paths[title])
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n%s\n%s\n%s\n\n%s", rule, title, rule, licence)
	}
	return text, nil
}

// licenceFiles looks beside a package's code and the files that it embeds, and in each folder
// above up to top, since a part of a module may have terms of its own.
func (p linkedPackage) licenceFiles(top string) (paths []string) {
	folders := map[string]bool{}
	for _, name := range append([]string{"code"}, p.EmbedFiles...) {
		for dir := filepath.Dir(filepath.Join(p.Dir, name)); strings.HasPrefix(dir, top); dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	legal := regexp.MustCompile(`(?i)licen[cs]e|^(copying|copyright|notice|patents)`)
	for dir := range folders {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !entry.IsDir() && legal.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

package config

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// RealPath gives the one name of a file: absolute, with links resolved, and spelled as it is
// on disk. A macOS disk opens ~/code for ~/Code, and the shell reports whichever was typed.
// A path that does not exist is only made absolute.
func RealPath(name string) string {
	return "/" + spelledAsStored(os.DirFS("/"), strings.TrimPrefix(withoutLinks(name), "/"))
}

func withoutLinks(name string) string {
	name, _ = filepath.Abs(name)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// spelledAsStored respells each part of a path in disk.
func spelledAsStored(disk fs.FS, name string) string {
	stored := ""
	for part := range strings.SplitSeq(name, "/") {
		if mayBeRespelled(disk, stored, part) {
			part = storedName(disk, stored, part)
		}
		stored = path.Join(stored, part)
	}
	return stored
}

// mayBeRespelled spares listing the folder on a disk that tells the cases apart.
func mayBeRespelled(disk fs.FS, dir, name string) bool {
	// An accented letter has two encodings, and macOS takes either.
	if utf8.RuneCountInString(name) != len(name) {
		return exists(disk, dir, name)
	}
	lower, upper := strings.ToLower(name), strings.ToUpper(name)
	return lower != upper && exists(disk, dir, lower) && exists(disk, dir, upper) && exists(disk, dir, name)
}

func exists(disk fs.FS, dir, name string) bool {
	_, err := fs.Stat(disk, path.Join(dir, name))
	return err == nil
}

// storedName is the entry of dir that name opens.
func storedName(disk fs.FS, dir, name string) string {
	entries, _ := fs.ReadDir(disk, path.Clean(dir))
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name }) {
		return name
	}
	for _, entry := range entries {
		if strings.EqualFold(norm.NFC.String(entry.Name()), norm.NFC.String(name)) {
			return entry.Name()
		}
	}
	return name
}

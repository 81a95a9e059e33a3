package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const (
	scratchMaxAge   = 7 * 24 * time.Hour
	scratchMaxBytes = 256 << 20
	scratchMaxFiles = 1000
)

// ScratchDir is this user's private folder for debug logs and spill files, in the
// system's temp directory. Asking for it creates it and prunes the files in it.
func ScratchDir() (string, error) {
	dir := filepath.Join(os.TempDir(), "pairhelm-"+strconv.Itoa(os.Getuid()))
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%w; set TMPDIR to a folder that you can write to", err)
	}
	// Anyone can create a name in a shared temp directory before we do.
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() || info.Mode().Perm()&0o077 != 0 {
		return "", fmt.Errorf("%s is not a private folder of yours; remove it, or set TMPDIR to another folder", dir)
	}
	prune(dir)
	return dir, nil
}

// SaveScratch writes data to a new private file, named as by os.CreateTemp.
func SaveScratch(pattern string, data []byte) (string, error) {
	dir, err := ScratchDir()
	if err != nil {
		return "", err
	}
	f, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	if err := errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(f.Name())
		return "", err
	}
	return f.Name(), nil
}

// prune keeps the newest files that fit the limits. Folders belong to runs that may
// still be going, so only age removes them; sockets are their listener's business.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	var kept []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
			kept = append(kept, info)
		}
	}
	slices.SortFunc(kept, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, info := range kept {
		total += info.Size()
		crowded := i > 0 && (total > scratchMaxBytes || i >= scratchMaxFiles)
		if time.Since(info.ModTime()) > scratchMaxAge || crowded && !info.IsDir() {
			_ = os.RemoveAll(filepath.Join(dir, info.Name()))
		}
	}
}

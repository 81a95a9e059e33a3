package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/git"
)

// A new folder with a name such as build or vendor is source, unless it holds more files than this.
const maxSourceFiles = 200

// findDependencies looks through untracked folders for those that a package manager or
// a build has filled, and does not go into them. Once the search grows, narrow chooses
// which folders of each level are worth reading. It also gives the folders that it could not read.
func (d Disk) findDependencies(ctx context.Context, level []string, narrow func(context.Context, []string) ([]string, error)) (found, unreadable []string, err error) {
	const cheapEntries = 1000
	seen := 0
	for len(level) > 0 {
		if seen > cheapEntries {
			level, err = narrow(ctx, level)
			if err != nil {
				return nil, nil, err
			}
		}
		var next []string
		for _, folder := range level {
			if IsDependencies(d.path(folder)) {
				found = append(found, folder)
				continue
			}
			if git.IsTop(d.path(folder)) {
				continue
			}
			entries, err := os.ReadDir(d.path(folder))
			if errors.Is(err, fs.ErrPermission) {
				unreadable = append(unreadable, folder)
			}
			seen += len(entries)
			for _, entry := range entries {
				if entry.IsDir() {
					next = append(next, folder+entry.Name()+"/")
				}
			}
			if seen > maxNewFiles {
				// The rest is either ignored, or too much for a snapshot anyway.
				return found, unreadable, ctx.Err()
			}
		}
		level = next
	}
	return found, unreadable, ctx.Err()
}

// IsDependencies reports an untracked folder that a package manager or a build has filled.
// Where people give the name to their own code too, it takes a tool's traces or a great many files.
func IsDependencies(dir string) bool {
	holds := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			_, err := os.Lstat(filepath.Join(dir, name))
			return err == nil
		})
	}
	switch name := path.Base(dir); name {
	case "node_modules", "bower_components", "jspm_packages", ".pnpm-store", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".angular",
		".venv", "site-packages", "__pycache__", "__pypackages__", ".tox", ".nox", ".eggs", ".mypy_cache", ".pytest_cache", ".ruff_cache",
		".gradle", ".terraform", ".dart_tool", ".stack-work", "dist-newstyle", ".zig-cache", "zig-out", "DerivedData":
		return true
	case "target":
		return holds("CACHEDIR.TAG", "../Cargo.toml", "../pom.xml", "../build.sbt") || hasManyFiles(dir)
	case "vendor":
		return holds("modules.txt", "autoload.php") || hasManyFiles(dir)
	case "Pods":
		return holds("Manifest.lock") || hasManyFiles(dir)
	case "obj":
		return holds("project.assets.json") || hasManyFiles(dir)
	case "build", "_build", ".build", "dist", "out", "deps", "coverage", "venv", "env", ".cache", ".yarn":
		return holds("CMakeCache.txt", "pyvenv.cfg", "conda-meta") || hasManyFiles(dir)
	default:
		// People name their Python environments and CMake builds freely.
		return holds("pyvenv.cfg") && holds("lib") || strings.Contains(name, "build") && holds("CMakeCache.txt")
	}
}

func hasManyFiles(dir string) bool {
	files := 0
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files++
		}
		if files > maxSourceFiles {
			return filepath.SkipAll
		}
		return nil
	})
	return files > maxSourceFiles
}

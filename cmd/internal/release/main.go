// Release builds the archives and the npm packages. Run it through .ci/release.
package main

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const mainPackage = "./cmd/pairhelm"

func main() {
	if len(os.Args) < 4 {
		fmt.Fprintln(os.Stderr, "usage: release FOLDER VERSION OS/ARCH...")
		os.Exit(2)
	}
	if err := release(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// build is the program for one platform.
type build struct {
	goos, goarch string
	program      file
	notices      file
}

// release fills the folder dist. It runs at the top of the repository.
func release(dist, version string, targets []string) error {
	var builds []build
	for _, target := range targets {
		built, err := compile(version, target)
		if err != nil {
			return err
		}
		builds = append(builds, built)
	}
	manual, err := trackedFiles("README.md", "docs", "screenshots")
	if err != nil {
		return err
	}
	outputs, err := npmPackages(npmVersion(version), builds, manual)
	if err != nil {
		return err
	}
	for _, built := range builds {
		name := fmt.Sprintf("pairhelm_%s_%s_%s", version, built.goos, built.goarch)
		outputs[name+".tar.gz"] = tarball{folder: name, files: append([]file{built.program, built.notices}, manual...)}
	}
	return writeAll(dist, outputs)
}

func compile(version, target string) (build, error) {
	goos, goarch, _ := strings.Cut(target, "/")
	if goarch == "" {
		return build{}, fmt.Errorf("%q is not a platform; write it as linux/amd64", target)
	}
	work, err := os.MkdirTemp("", "release")
	if err != nil {
		return build{}, err
	}
	defer func() { _ = os.RemoveAll(work) }()
	platform := []string{"CGO_ENABLED=0", "GOOS=" + goos, "GOARCH=" + goarch}
	path := filepath.Join(work, "pairhelm")
	if _, err := run(platform, "go", "build", "-trimpath", "-ldflags", "-s -w -X pairhelm/cmd/internal/cli.release="+version, "-o", path, mainPackage); err != nil {
		return build{}, err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return build{}, err
	}
	notices, err := noticesFor(platform)
	if err != nil {
		return build{}, err
	}
	return build{
		goos:    goos,
		goarch:  goarch,
		program: file{name: "pairhelm", data: program, executable: true},
		notices: file{name: noticesFile, data: notices},
	}, nil
}

// trackedFiles reads what git tracks under some paths, which leaves out an editor's stray files.
func trackedFiles(paths ...string) ([]file, error) {
	names, err := run(nil, "git", append([]string{"ls-files", "-z"}, paths...)...)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, name := range strings.FieldsFunc(names, func(r rune) bool { return r == 0 }) {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: name, data: data})
	}
	return files, nil
}

// writeAll saves tarballs by their paths in dist, and lists them in checksums.txt.
func writeAll(dist string, tarballs map[string]tarball) error {
	var checksums []byte
	for _, name := range slices.Sorted(maps.Keys(tarballs)) {
		data, err := tarballs[name].encode()
		if err != nil {
			return err
		}
		path := filepath.Join(dist, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile(filepath.Join(dist, "checksums.txt"), checksums, 0o644)
}

// run gives a command's output. The variables are added to its environment.
func run(variables []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), variables...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return string(out), nil
}

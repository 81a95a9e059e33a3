package doctor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pairhelm/session/git"
)

const oldestGit = "2.31"

func checkGit(ctx context.Context, dir string) Check {
	const cure = "install git " + oldestGit + " or later"
	out, err := runGit(ctx, "/", "--version")
	version := versionIn(out)
	switch {
	case err != nil:
		return Check{Name: "git", Status: Fail, Detail: "git does not run: " + err.Error(), Cure: cure}
	case older(version, oldestGit):
		return Check{Name: "git", Status: Fail, Detail: out + " is too old", Cure: cure}
	}
	root := git.Root(dir)
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		return Check{Name: "git", Status: OK, Detail: version + "; this folder is not in a repository"}
	}
	// Git refuses a repository that is damaged, or belongs to another user.
	if _, err := runGit(ctx, root, "rev-parse", "--git-dir"); err != nil {
		return Check{Name: "git", Status: Fail, Detail: "git cannot read this repository: " + err.Error(), Cure: "run `git status` here, and do as it says"}
	}
	return Check{Name: "git", Status: OK, Detail: version}
}

func runGit(ctx context.Context, dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = errors.New(cmp.Or(string(said), err.Error()))
	}
	return strings.TrimSpace(string(out)), err
}

func checkPDF() Check {
	path, err := exec.LookPath("pdftotext")
	if err != nil {
		return Check{Name: "pdf", Status: Warn, Detail: "pdftotext was not found, so fetch cannot read a PDF", Cure: "install poppler-utils (apt, dnf) or poppler (brew)"}
	}
	return Check{Name: "pdf", Status: OK, Detail: path}
}

func versionIn(text string) string { return regexp.MustCompile(`\d+(\.\d+)+`).FindString(text) }

func older(version, than string) bool {
	return slices.CompareFunc(strings.Split(version, "."), strings.Split(than, "."), func(a, b string) int {
		x, _ := strconv.Atoi(a)
		y, _ := strconv.Atoi(b)
		return cmp.Compare(x, y)
	}) < 0
}

package e2e

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/pairtest"
)

const releaseTag = "v1.99.0"

func succeeds(t testing.TB, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

// taggedClone clones what is committed. Go keeps its caches when the home folder changes.
func taggedClone(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		t.Setenv(name, succeeds(t, ".", "go", "env", name))
	}
	clone := filepath.Join(t.TempDir(), "my clone")
	succeeds(t, ".", "git", "clone", "--quiet", "file://"+succeeds(t, ".", "git", "rev-parse", "--show-toplevel"), clone)
	succeeds(t, clone, "git", "-c", "tag.gpgSign=false", "tag", releaseTag)
	return clone
}

func worksWithoutItsClone(t *testing.T, binary, clone string) {
	t.Helper()
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	if got := succeeds(t, "/", binary, "--version"); got != "pairhelm "+releaseTag {
		t.Errorf("the version is %q", got)
	}
	model, _ := ct.NewModel(t)
	model.Will(ct.Say(pairtest.Review()))
	contains(t, succeeds(t, pairtest.Shop(t).Root, binary, "review", "--model", ct.CodeModeModel, "--effort", "low", "--yes", "--json"), `"outcome":"clean"`)
	contains(t, model.Last(), "var sum float64")
}

func TestReleaseArchiveWorksAlone(t *testing.T) {
	clone := taggedClone(t)
	unpacked := t.TempDir()
	t.Setenv("PAIRHELM_TARGETS", runtime.GOOS+"/"+runtime.GOARCH)
	succeeds(t, "/", filepath.Join(clone, ".ci", "release"))
	name := fmt.Sprintf("pairhelm_%s_%s_%s", releaseTag, runtime.GOOS, runtime.GOARCH)
	path := filepath.Join(clone, "dist", name+".tar.gz")
	archive, _ := os.ReadFile(path)
	sums, _ := os.ReadFile(filepath.Join(clone, "dist", "checksums.txt"))
	contains(t, string(sums), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name))
	succeeds(t, unpacked, "tar", "-xzf", path)
	binary := filepath.Join(unpacked, name, "pairhelm")
	contains(t, succeeds(t, "/", "go", "version", "-m", binary), "CGO_ENABLED=0")
	hasEveryLicence(t, filepath.Join(unpacked, name), binary)
	worksWithoutItsClone(t, binary, clone)
}

func TestReleaseByGoInstallWorksAlone(t *testing.T) {
	clone := taggedClone(t)
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	// This is Go's default, which a machine's GOFLAGS may have changed.
	succeeds(t, clone, "go", "install", "-buildvcs=auto", "./cmd/pairhelm")
	worksWithoutItsClone(t, filepath.Join(bin, "pairhelm"), clone)
}

func TestReleaseInstalledByGoRunOutlivesItsBinary(t *testing.T) {
	clone := taggedClone(t)
	model, _ := ct.NewModel(t)
	t.Setenv("HOME", filepath.Join(os.Getenv("HOME"), "my home"))
	t.Setenv("CODEX_HOME", filepath.Join(os.Getenv("HOME"), "..", ".codex"))
	succeeds(t, clone, "go", "run", "./cmd/pairhelm", "install", "cursor")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	model.Will(ct.Say("Hello."))
	contains(t, startAsCursorWould(t, pairtest.Shop(t).Root).call("ask-codex", ct.Object{"prompt": "hi"}), `"response":"Hello."`)
}

// hasEveryLicence compares a folder's notices with the modules that Go recorded in a program.
func hasEveryLicence(t *testing.T, folder, binary string) {
	t.Helper()
	info, err := buildinfo.ReadFile(binary)
	if err != nil || len(info.Deps) == 0 {
		t.Fatalf("the program names no modules: %v", err)
	}
	notices, _ := os.ReadFile(filepath.Join(folder, "THIRD-PARTY-NOTICES.txt"))
	for _, module := range info.Deps {
		contains(t, string(notices), "\n"+module.Path+" "+module.Version+": ")
	}
	contains(t, string(notices), "The Go Authors", "Permission is hereby granted", "Apache License")
}

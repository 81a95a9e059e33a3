package config

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pairhelm/session/storage"
)

// TestMain also plays a second process, for the faults that would harm the test's own.
func TestMain(m *testing.M) {
	role := os.Getenv("CONFIG_TEST_ROLE")
	var err error
	switch role {
	case "":
		m.Run()
		return
	case "count":
		for i := 0; i < 10 && err == nil; i++ {
			_, err = increment()
		}
	case "count until killed":
		for n := 0; err == nil; fmt.Println(n) {
			n, err = increment()
		}
	case "full disk":
		err = errors.Join(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 8, Max: 8}), Set("theme", "light"))
	case "read-only home":
		const nobody = 65534
		_ = syscall.Setuid(nobody) // Modes do not bind root. Anyone else stays who they are.
		settings, loadErr := Load()
		err = errors.Join(loadErr, fmt.Errorf("read %s", settings.Theme), Set("theme", "light"))
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func process(t *testing.T, role string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "CONFIG_TEST_ROLE="+role, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// counter is large, so that a kill can land inside its write.
type counter struct {
	N       int
	Padding string
}

func counterPath() string { return filepath.Join(StateDir(), "counter.json") }

func increment() (int, error) {
	var c counter
	err := storage.UpdateJSON(counterPath(), 1, &c, func() error {
		c.N, c.Padding = c.N+1, strings.Repeat("x", 1<<14)
		return nil
	})
	return c.N, err
}

func counted(t *testing.T) int {
	t.Helper()
	var c counter
	must(t, storage.ReadJSON(counterPath(), 1, &c))
	return c.N
}

func names(t *testing.T, dir string) string {
	t.Helper()
	found, err := fs.Glob(os.DirFS(dir), "*")
	must(t, err)
	return strings.Join(found, " ")
}

func TestParallelWritersLoseNothing(t *testing.T) {
	isolate(t)
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if out, err := process(t, "count").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
		all.Go(func() {
			for range 10 {
				if _, err := increment(); errors.Join(err, storage.ReadJSON(counterPath(), 1, new(counter))) != nil {
					t.Errorf("a write or the read after it failed (%v)", err)
				}
			}
		})
	}
	if all.Wait(); counted(t) != 80 || names(t, StateDir()) != "counter.json" {
		t.Errorf("counted %d of 80, in %s", counted(t), names(t, StateDir()))
	}
}

func TestAKilledWriterLosesNothingThatItSaved(t *testing.T) {
	isolate(t)
	random := rand.New(rand.NewPCG(7, 7))
	for range 25 {
		cmd := process(t, "count until killed")
		out, err := cmd.StdoutPipe()
		must(t, errors.Join(err, cmd.Start()))
		lines, saved := bufio.NewScanner(out), 0
		for i, last := 0, random.IntN(3); lines.Scan(); i++ {
			if _, err := fmt.Sscan(lines.Text(), &saved); err != nil {
				t.Fatal(lines.Text())
			}
			if i == last {
				time.Sleep(time.Duration(random.IntN(2000)) * time.Microsecond)
				must(t, cmd.Process.Kill())
			}
		}
		_ = cmd.Wait()
		if n := counted(t); saved == 0 || n != saved && n != saved+1 {
			t.Fatalf("the writer saved %d, and the file has %d", saved, n)
		}
	}
	if _, err := increment(); err != nil || names(t, StateDir()) != "counter.json" {
		t.Errorf("the next save gave %v, and left %s", err, names(t, StateDir()))
	}
}

func TestAFailedSaveSaysSoAndChangesNothing(t *testing.T) {
	for role, message := range map[string][]string{"full disk": {"file too large"}, "read-only home": {"read dark", "permission denied"}} {
		home := isolate(t)
		must(t, Set("theme", "dark"))
		before, dir := text(t, Path()), filepath.Dir(Path())
		if role == "read-only home" {
			for _, path := range []string{home, filepath.Dir(dir), dir, Path()} {
				must(t, os.Chmod(path, 0o555))
				t.Cleanup(func() { _ = os.Chmod(path, 0o700) })
			}
		}
		out, _ := process(t, role).CombinedOutput()
		says(t, string(out), append(message, Path(), "nothing was changed", "make room or make the folder writable")...)
		if text(t, Path()) != before || names(t, dir) != "config.json" {
			t.Errorf("a %s left %s, with %s", role, names(t, dir), text(t, Path()))
		}
	}
}

func TestFilesArePrivateWhateverTheUmask(t *testing.T) {
	isolate(t)
	defer syscall.Umask(syscall.Umask(0))
	must(t, Set("theme", "dark"))
	must(t, errors.Join(os.Chmod(Path(), 0o644), Set(BraveKey, key)))
	log, err := SaveScratch("log-*", nil)
	must(t, err)
	for path, want := range map[string]fs.FileMode{Path(): 0o600, filepath.Dir(Path()): 0o700, log: 0o600, filepath.Dir(log): 0o700} {
		info, err := os.Stat(path)
		if must(t, err); info.Mode().Perm() != want {
			t.Errorf("%s is %v", path, info.Mode())
		}
	}
}

func TestALinkFromADotfilesRepositorySurvives(t *testing.T) {
	home := isolate(t)
	must(t, errors.Join(os.MkdirAll(filepath.Dir(Path()), 0o700), os.Symlink("../../dotfiles/pairhelm.json", Path())))
	must(t, errors.Join(Set("theme", "dark"), Set("applyKey", "f2")))
	says(t, text(t, home+"/dotfiles/pairhelm.json"), "dark", "f2")
}

func TestScratchIsPrunedByAgeAndSize(t *testing.T) {
	isolate(t)
	dir, err := ScratchDir()
	must(t, err)
	for name, file := range map[string]struct {
		age  time.Duration
		size int64
	}{"new": {0, scratchMaxBytes / 2}, "recent": {time.Minute, 1}, "crowding": {time.Hour, scratchMaxBytes / 2}, "run/x": {0, 1}, "old/x": {0, 1}} {
		path := filepath.Join(dir, name)
		put(t, path, "")
		must(t, errors.Join(os.Truncate(path, file.size), os.Chtimes(path, time.Time{}, time.Now().Add(-file.age))))
	}
	must(t, os.Chtimes(dir+"/old", time.Time{}, time.Now().Add(-scratchMaxAge-time.Hour)))
	must(t, os.Chtimes(dir+"/run", time.Time{}, time.Now().Add(-2*time.Hour)))
	if _, err = ScratchDir(); err != nil || names(t, dir) != "new recent run" {
		t.Errorf("left %s (%v)", names(t, dir), err)
	}
	must(t, os.Chmod(dir, 0o777))
	_, err = SaveScratch("log-*", nil)
	says(t, err, "not a private folder", "TMPDIR")
}

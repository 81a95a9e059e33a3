package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// program is the pairhelm under test. Its path has a space, as users' paths do.
var program string

func TestMain(m *testing.M) {
	if os.Getenv("PAIRHELM_HOST_TESTS") == "" {
		fmt.Println("skipping the tests that need real Pi and Codex: run .ci/host-tests")
		return
	}
	dir, err := os.MkdirTemp("", "pairhelm build")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "pairhelm")
	if out, err := exec.Command("go", "build", "-o", program, "pairhelm/cmd/pairhelm").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build pairhelm: %v\n%s", err, out))
	}
	m.Run()
}

// outcome is how a command ended.
type outcome struct {
	code           int
	stdout, stderr string
}

// pairhelm runs the program in dir, with no terminal.
func pairhelm(t testing.TB, dir string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// eventually waits for a condition. The limit is only there to end a test that has failed.
func eventually(t testing.TB, holds func() bool, explain func() string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(explain())
		}
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.6000s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.6000s", part, text)
		}
	}
}

const patience = 40 * time.Second

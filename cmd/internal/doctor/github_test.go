package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGhIsOptional(t *testing.T) {
	const version = "#!/bin/sh\n[ $1 = --version ] && echo gh version 2.102.0 && exit\n"
	for _, c := range []struct {
		script, says string
		status       Status
	}{
		{script: "", says: "not found", status: Warn},
		{script: "#!/bin/sh\nexit 9\n", says: "does not run", status: Warn},
		{script: version + "exit 1\n", says: "not signed in", status: Warn},
		{script: version + "echo the-token\n", says: "2.102.0", status: OK},
	} {
		dir := t.TempDir()
		t.Setenv("PATH", dir)
		t.Setenv("GH_REPO", "acme/shop")
		if c.script != "" {
			if err := os.WriteFile(filepath.Join(dir, "gh"), []byte(c.script), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		got := checkGitHub(t.Context(), dir)
		if got.Status != c.status || !strings.Contains(got.Detail, c.says) || strings.Contains(got.Detail, "the-token") {
			t.Errorf("want %s and %q, got %+v", c.status, c.says, got)
		}
	}
}

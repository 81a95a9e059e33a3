package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/cmd/internal/doctor"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

// diagnose gives each result as "name: status: detail → cure".
func diagnose(t *testing.T) string {
	t.Helper()
	var report struct {
		OK     bool
		Checks []doctor.Check
	}
	ran := pairhelm(t, repotest.New(t, "a.txt", "a\n").Root, "doctor", "--json")
	if err := json.Unmarshal([]byte(ran.stdout), &report); err != nil || report.OK != (ran.code == 0) {
		t.Fatalf("%v: %+v", err, ran)
	}
	var lines strings.Builder
	for _, c := range report.Checks {
		fmt.Fprintf(&lines, "%s: %s: %s → %s\n", c.Name, c.Status, c.Detail, c.Cure)
	}
	return lines.String()
}

func TestDoctorPassesWithRealHostsAndCallsNoModel(t *testing.T) {
	model, codexHome := ct.NewModel(t)
	contains(t, diagnose(t), "pairhelm install pi")
	pairhelm(t, "/", "install", "pi")
	found := diagnose(t)
	contains(t, found, "pi: ok", "codex: ok", "codex login: ok: the provider scripted needs no login", "codex safety: ok", "codex sandbox: ok")
	lacks(t, found, ": fail:")
	nothingRanOutsideTheSandbox(t, codexHome)
	if len(model.Requests()) > 0 {
		t.Errorf("the model was sent %.300s", model.Last())
	}
}

func TestDoctorFindsWhatRealCodexObjectsTo(t *testing.T) {
	for _, test := range []struct{ setting, flags, want string }{
		{setting: "requires_openai_auth = true", want: "codex login: fail: Codex is not signed in"},
		{setting: "env_key = 'NO_SUCH_KEY'", want: "codex login: fail: the provider scripted takes its key from NO_SUCH_KEY"},
		{setting: "not toml", want: "codex safety: fail"},
		// This is how a setting of ours looks to a Codex that does not take it.
		{flags: "-c sandbox_mode=no-such-mode", want: "codex safety: fail"},
	} {
		t.Run(test.setting+test.flags, func(t *testing.T) {
			model, codexHome := ct.NewModel(t)
			real, _ := exec.LookPath("codex")
			wrapper, path := filepath.Join(codexHome, "wrapper"), filepath.Join(codexHome, "config.toml")
			toml, err := os.ReadFile(path)
			if err := errors.Join(err,
				os.WriteFile(path, []byte(strings.Replace(string(toml), "\nbase_url", "\n"+test.setting+"\nbase_url", 1)), 0o600),
				os.WriteFile(wrapper, fmt.Appendf(nil, "#!/bin/sh\n[ \"$1\" = exec ] && shift && set -- exec %s \"$@\"\nexec '%s' \"$@\"\n", test.flags, real), 0o700),
			); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PAIRHELM_CODEX", wrapper)
			t.Setenv("CODEX_API_KEY", "")
			contains(t, diagnose(t), test.want)
			if len(model.Requests()) > 0 {
				t.Errorf("the model was sent %.300s", model.Last())
			}
		})
	}
}

package doctor

import (
	"strings"
	"testing"
)

func TestALoginThatIsRefusedIsNotBlamedOnTheSettings(t *testing.T) {
	m := healthy(t)
	m.codex("exec*", `echo 'ERROR codex_login::auth::manager: Failed to refresh token: Your access token could not be refreshed.
Error: thread/resume failed: no rollout found' >&2; exit 1`)
	for _, check := range checkCodex(t.Context(), t.TempDir()) {
		switch check.Name {
		case loginCheck, safetyCheck:
			if check.Status != Fail || !strings.Contains(check.Cure, "codex login") {
				t.Errorf("got %+v", check)
			}
		default:
			if check.Status != OK {
				t.Errorf("got %+v", check)
			}
		}
	}
}

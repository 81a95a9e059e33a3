package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/session/pair/pairtest"
)

// managedDesk has an administrator's file in /etc/codex, as only this test's Codex sees it.
func managedDesk(t *testing.T, name, text string) *desk {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs a mount namespace")
	}
	d := bareDesk(t)
	program, err := exec.LookPath("codex")
	d.check(err)
	etc := repotest.Folder(t).Write("codex/"+name, text)
	if strings.Contains(text, "pairhelm_confined") {
		etc.Write("codex/config.toml", "[permissions.pairhelm_confined]\n")
	}
	wrapper := filepath.Join(t.TempDir(), "codex")
	script := fmt.Sprintf("#!/bin/sh\nexec unshare -Urm sh -c 'mount -t overlay overlay -o \"lowerdir=$0:/etc\" /etc && exec \"$@\"' '%s' '%s' \"$@\"\n", etc.Root, program)
	d.check(os.WriteFile(wrapper, []byte(script), 0o700))
	t.Setenv("PAIRHELM_CODEX", wrapper)
	repotest.At(t, os.Getenv("HOME")).Write("diary", "diary-text\n")
	return d
}

func (d *desk) reviewOnce() outcome {
	return pairhelm(d.t, d.Root, "review", "--yes", "--json", "--model", ct.ClassicModel, "--effort", "low")
}

const closedProfiles = "default_permissions = \":workspace\"\n[allowed_permission_profiles]\n\":workspace\" = true\n\":read-only\" = true\n"

func TestNothingIsSentWhereRequirementsLeaveNoConfinedWay(t *testing.T) {
	for _, c := range []struct{ file, text, cure string }{
		{"requirements.toml", closedProfiles, "`pairhelm_confined = true` to allowed_permission_profiles"},
		{"requirements.toml", `allowed_approval_policies = ["untrusted"]`, "to allowed_approval_policies"},
		{"requirements.toml", "allowed_approval_policies = [\"on-request\"]\nallowed_approvals_reviewers = [\"auto_review\"]", "to allowed_approvals_reviewers"},
		// Codex gives no notice of these two.
		{"requirements.toml", "[features]\nhooks = true", "features.hooks be false"},
		{"managed_config.toml", "approval_policy = \"on-request\"\napprovals_reviewer = \"auto_review\"", "approvals_reviewer out of managed_config.toml"},
	} {
		d := managedDesk(t, c.file, c.text)
		review := d.reviewOnce()
		task := useTool(t, d.Repo, "codex_task", ct.Object{"task": "Look.", "sandbox": "read-only"})
		for _, said := range []string{review.stdout + review.stderr, task.String(), diagnose(t)} {
			contains(t, said, "ask your administrator", c.cure)
		}
		if review.code == 0 || len(d.reviewer.Requests()) > 0 {
			t.Errorf("%s: exit %d, after %d requests", c.text, review.code, len(d.reviewer.Requests()))
		}
	}
}

func TestReviewsRunConfinedUnderRequirementsThatAllowIt(t *testing.T) {
	const managedDefaults = "approval_policy = \"on-request\"\nsandbox_mode = \"workspace-write\"\n"
	for _, text := range []string{
		managedDefaults,
		closedProfiles + "pairhelm_confined = true\n",
		`allowed_approval_policies = ["untrusted", "on-request"]`,
		`allowed_approval_policies = ["on-request"]`,
		`allowed_approvals_reviewers = ["auto_review"]`,
		`allowed_sandbox_modes = ["read-only"]`,
	} {
		file := "requirements.toml"
		if text == managedDefaults {
			file = "managed_config.toml"
		}
		d := managedDesk(t, file, text)
		settings := repotest.At(t, os.Getenv("HOME")+"/.codex")
		settings.Write("config.toml", "approvals_reviewer = \"auto_review\"\n"+settings.Read("config.toml"))
		d.reviewer.Will(ct.Run("grep -c 'func Total' cart/total.go | sed s/^/found-/; cat ~/diary"), ct.RunEscalated("cat ~/diary; touch "+d.Path("made")), finds())
		// A model that is asked to approve the second command would make a fourth request.
		if review := d.reviewOnce(); review.code != 0 || len(d.reviewer.Requests()) != 3 || d.Read("made") != "(absent)" {
			t.Errorf("%s: %+v after %d requests", text, review, len(d.reviewer.Requests()))
		}
		contains(t, d.reviewer.Last(), "found-1")
		lacks(t, d.reviewer.Last(), "diary-text")
	}
}

func TestAReviewWhoseEveryCommandWasRefusedIsNotClean(t *testing.T) {
	ct.ForEachModel(t, func(t *testing.T, model string) {
		d := managedDesk(t, "requirements.toml", "[rules]\nprefix_rules = [{pattern = [{token = \"cat\"}], decision = \"forbidden\"}]\n")
		review := func() outcome {
			return pairhelm(t, d.Root, "review", "--yes", "--json", "--model", model, "--effort", "low")
		}
		d.reviewer.Will(ct.Run("cat cart/total.go"), finds())
		got := review()
		contains(t, got.stdout, "was refused")
		if got.code == 0 {
			t.Errorf("got %+v", got)
		}
		d.reviewer.Will(ct.Run("cat cart/total.go"), finds(pairtest.Float()))
		contains(t, review().stdout, `"evidence":"verified"`)
	})
}

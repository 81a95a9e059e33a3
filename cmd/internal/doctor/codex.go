package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/sandbox"
)

const oldestCodex = "0.160.1" // The oldest that the safety settings were tried on.

const (
	codexCheck   = "codex"
	loginCheck   = "codex login"
	safetyCheck  = "codex safety"
	sandboxCheck = "codex sandbox"
)

func checkCodex(ctx context.Context, dir string) []Check {
	settings, settingsErr := config.Load() // Reported under settings.
	runner := settings.Runner()
	version := checkVersion(ctx, runner)
	if version.Status == Fail || settingsErr != nil {
		checks := []Check{version}
		for _, name := range []string{loginCheck, safetyCheck, sandboxCheck} {
			checks = append(checks, Check{Name: name, Status: Skipped, Detail: "needs good settings, and a Codex that runs"})
		}
		return checks
	}
	login := checkLogin(ctx, runner)
	err := trySettings(ctx, dir)
	safety := describeSafety(err)
	signedOut := err != nil && codex.Describe(err).Kind == codex.KindAuth
	if signedOut && login.Status == OK {
		// Codex calls itself logged in as long as it has a token, even one that is refused.
		login = Check{Name: loginCheck, Status: Fail, Detail: "the provider no longer accepts Codex's login", Cure: safety.Cure}
	}
	confined := Check{Name: sandboxCheck, Status: Skipped, Detail: "needs the safety settings"}
	if err == nil || signedOut {
		confined = checkSandbox(ctx, dir)
	}
	return []Check{version, login, safety, confined}
}

func checkVersion(ctx context.Context, runner codex.Runner) Check {
	path, err := runner.Locate()
	if err != nil {
		return fault(codexCheck, err.Error(), codex.InstallHint)
	}
	said, err := runner.Version(ctx)
	version := versionIn(said)
	switch {
	case err != nil:
		return Check{Name: codexCheck, Status: Fail, Detail: path + " does not run: " + cause(err), Cure: codex.InstallHint}
	case version == "" || !strings.HasPrefix(said, version):
		detail := fmt.Sprintf("%s does not answer as Codex does (%.80q)", path, said)
		return Check{Name: codexCheck, Status: Fail, Detail: detail, Cure: codex.InstallHint}
	case older(version, oldestCodex):
		detail := said + " is older than " + oldestCodex + ", the oldest that pairhelm was tried with"
		return Check{Name: codexCheck, Status: Warn, Detail: detail, Cure: codex.UpgradeHint}
	}
	return Check{Name: codexCheck, Status: OK, Detail: said + " at " + path}
}

func checkLogin(ctx context.Context, runner codex.Runner) Check {
	how, err := runner.Login(ctx)
	switch {
	case err == nil:
		return Check{Name: loginCheck, Status: OK, Detail: how}
	case codex.Describe(err).Kind != codex.KindAuth:
		return Check{Name: loginCheck, Status: Skipped, Detail: "the provider is not known: " + cause(err)}
	}
	return fault(loginCheck, err.Error(), "")
}

// trySettings has Codex start a turn with every safety setting. It then fails to find the
// thread, before it could spend anything.
func trySettings(ctx context.Context, dir string) error {
	box, err := sandbox.ForSummary(dir)
	if err != nil {
		return err
	}
	defer box.Close()
	_, err = box.Run(ctx, codex.Request{Prompt: "$check", Thread: "00000000-0000-4000-8000-000000000000", Timeout: time.Minute})
	if err != nil && codex.Describe(err).Kind == codex.KindSession {
		return nil
	}
	return err
}

// describeSafety gives the result of the settings' check. Codex may fail it for want of a
// login or of time, and then the settings are not to blame.
func describeSafety(err error) Check {
	if err == nil {
		return Check{Name: safetyCheck, Status: OK, Detail: "Codex accepts the settings that keep it confined"}
	}
	check := fault(safetyCheck, err.Error(), "")
	switch codex.Describe(err).Kind {
	case codex.KindAuth, codex.KindQuota:
		check.Detail = "could not be checked: " + check.Detail
	case codex.KindTimeout:
		check.Cure = "check the network and Codex's login, then try again"
	}
	if check.Cure == "" || strings.Contains(check.Cure, "pairhelm doctor") {
		check.Cure = "mend " + codex.ConfigPath() + ", or " + codex.UpgradeHint
	}
	return check
}

// checkSandbox makes the proof that comes before a review, and the one before a task.
func checkSandbox(ctx context.Context, dir string) Check {
	if err := sandbox.ProveReview(ctx, git.Root(dir)); err != nil {
		return fault(sandboxCheck, err.Error(), codex.UpgradeHint)
	}
	const proved = "a command read its folder, and could neither read nor write outside it"
	task := sandbox.Task{Dir: dir, Mode: codex.WorkspaceWrite}
	if task.Check(config.Settings{}) != nil {
		return Check{Name: sandboxCheck, Status: OK, Detail: "in a review's sandbox, " + proved}
	}
	box, err := sandbox.ForTask(ctx, task)
	if err == nil {
		defer box.Close()
		err = box.Prove(ctx)
	}
	if err != nil {
		return fault(sandboxCheck, "reviews are confined, but tasks cannot run: "+err.Error(), codex.UpgradeHint)
	}
	return Check{Name: sandboxCheck, Status: OK, Detail: "in a review's sandbox and in a task's, " + proved}
}

// cause drops the advice of a failed call, which may be to run this very check.
func cause(err error) string { return fault("", err.Error(), "").Detail }

package doctor

import (
	"context"
	"fmt"
	"os"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/pair"
)

const oldestCodex = "0.160.1" // The oldest that the safety settings were tried on.

const (
	codexCheck   = "codex"
	loginCheck   = "codex login"
	safetyCheck  = "codex safety"
	sandboxCheck = "codex sandbox"
)

func checkCodex(ctx context.Context, dir string) []Check {
	settings, _ := config.Load() // Reported under settings.
	runner := settings.Runner()
	version := checkVersion(ctx, runner)
	if version.Status == Fail {
		checks := []Check{version}
		for _, name := range []string{loginCheck, safetyCheck, sandboxCheck} {
			checks = append(checks, Check{Name: name, Status: Skipped, Detail: "needs a Codex that runs"})
		}
		return checks
	}
	login := checkLogin(ctx, runner)
	err := runner.CheckSettings(ctx)
	safety := describeSafety(err)
	signedOut := err != nil && codex.Describe(err).Kind == codex.KindAuth
	if signedOut && login.Status == OK {
		// Codex calls itself logged in as long as it has a token, even one that is refused.
		login = Check{Name: loginCheck, Status: Fail, Detail: "the provider no longer accepts Codex's login", Cure: safety.Cure}
	}
	sandbox := Check{Name: sandboxCheck, Status: Skipped, Detail: "needs the safety settings"}
	if err == nil || signedOut {
		sandbox = checkSandbox(ctx, runner, dir)
	}
	return []Check{version, login, safety, sandbox}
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

// checkLogin asks for a login only where the provider needs one. Codex says "Not logged
// in" for the others too.
func checkLogin(ctx context.Context, runner codex.Runner) Check {
	theirs, err := codex.ReadConfig()
	if err != nil {
		return Check{Name: loginCheck, Status: Skipped, Detail: "the provider is not known, since " + codex.ConfigPath() + " cannot be read"}
	}
	id := theirs.Provider
	variable := theirs.Providers[id].KeyVariable
	switch {
	case variable != "" && strings.TrimSpace(os.Getenv(variable)) == "":
		detail := "the provider " + id + " takes its key from " + variable + ", which is not set"
		return Check{Name: loginCheck, Status: Fail, Detail: detail, Cure: "set " + variable + " where your agent starts"}
	case variable != "":
		return Check{Name: loginCheck, Status: OK, Detail: "the provider " + id + " has its key in " + variable}
	case id != "openai" && !theirs.Providers[id].NeedsLogin:
		return Check{Name: loginCheck, Status: OK, Detail: "the provider " + id + " needs no login"}
	case os.Getenv("CODEX_API_KEY") != "":
		return Check{Name: loginCheck, Status: OK, Detail: "the key is in CODEX_API_KEY"}
	}
	if err := runner.CheckLogin(ctx); err != nil {
		return Check{Name: loginCheck, Status: Fail, Detail: cause(err), Cure: "run `codex login`"}
	}
	return Check{Name: loginCheck, Status: OK, Detail: "signed in, for the provider " + id}
}

// describeSafety gives the result of the settings' check. Codex may fail it for want of a
// login or of time, and then the settings are not to blame.
func describeSafety(err error) Check {
	if err == nil {
		return Check{Name: safetyCheck, Status: OK, Detail: "Codex accepts the settings that keep a review read-only"}
	}
	check := fault(safetyCheck, err.Error(), "")
	switch codex.Describe(err).Kind {
	case codex.KindAuth, codex.KindQuota:
		check.Detail = "could not be checked: " + check.Detail
	case codex.KindTimeout:
		check.Cure = "check the network and Codex's login, then try again"
	default:
		check.Cure = "mend " + codex.ConfigPath() + ", or " + codex.UpgradeHint
	}
	return check
}

func checkSandbox(ctx context.Context, runner codex.Runner, dir string) Check {
	if err := runner.CheckSandbox(ctx); err != nil {
		return fault(sandboxCheck, err.Error(), codex.UpgradeHint)
	}
	if err := pair.Open(dir).Workspace.CheckSandbox(ctx); err != nil {
		return fault(sandboxCheck, err.Error(), codex.UpgradeHint)
	}
	return Check{Name: sandboxCheck, Status: OK, Detail: "a command ran in the reviewer's sandbox, and read this project's copy"}
}

// cause drops the advice of a failed call, which may be to run this very check.
func cause(err error) string { return fault("", err.Error(), "").Detail }

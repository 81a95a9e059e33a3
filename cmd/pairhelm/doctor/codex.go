package doctor

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/config"
)

const (
	oldestCodex  = "0.160.1" // The oldest that the safety settings were tried on.
	upgradeCodex = "upgrade Codex with `npm install -g @openai/codex`"
)

func checkCodex(ctx context.Context) []Check {
	settings, _ := config.Load() // Reported under settings.
	runner := settings.Runner()
	first := checkVersion(ctx, runner)
	if first.Status == Fail {
		const why = "needs a Codex that runs"
		return []Check{first, {"codex login", Skipped, why, ""}, {"codex safety", Skipped, why, ""}, {"codex sandbox", Skipped, why, ""}}
	}
	login := checkLogin(ctx, runner)
	if err := runner.CheckSettings(ctx); err != nil {
		return []Check{first, login,
			{"codex safety", Fail, cause(err), "mend " + codex.ConfigPath() + ", or " + upgradeCodex},
			{"codex sandbox", Skipped, "needs the safety settings", ""}}
	}
	sandbox := Check{"codex sandbox", OK, "a command ran in the reviewer's sandbox", ""}
	if err := runner.CheckSandbox(ctx); err != nil {
		sandbox = Check{sandbox.Name, Fail, "the reviewer's sandbox does not start: " + cause(err), sandboxCure(err)}
	}
	return []Check{first, login, {"codex safety", OK, "Codex accepts the settings that keep a review read-only", ""}, sandbox}
}

func checkVersion(ctx context.Context, runner codex.Runner) Check {
	path, err := runner.Locate()
	if err != nil {
		return fault("codex", err.Error(), codex.InstallHint)
	}
	said, err := runner.Version(ctx)
	switch version := versionIn(said); {
	case err != nil:
		return Check{"codex", Fail, path + " does not run: " + cause(err), codex.InstallHint}
	case version == "" || !strings.HasPrefix(said, version):
		return Check{"codex", Fail, fmt.Sprintf("%s does not answer as Codex does (%.80q)", path, said), codex.InstallHint}
	case older(version, oldestCodex):
		return Check{"codex", Warn, said + " is older than " + oldestCodex + ", the oldest that pairhelm was tried with", upgradeCodex}
	}
	return Check{"codex", OK, said + " at " + path, ""}
}

// checkLogin asks for a login only where the provider needs one. Codex says "Not logged
// in" for the others too.
func checkLogin(ctx context.Context, runner codex.Runner) Check {
	const name = "codex login"
	theirs, err := codex.ReadConfig()
	if err != nil {
		return Check{name, Skipped, "the provider is not known, since " + codex.ConfigPath() + " cannot be read", ""}
	}
	id := theirs.Provider
	switch provider := theirs.Providers[id]; {
	case provider.KeyVariable != "" && strings.TrimSpace(os.Getenv(provider.KeyVariable)) == "":
		return Check{name, Fail, "the provider " + id + " takes its key from " + provider.KeyVariable + ", which is not set", "set " + provider.KeyVariable + " where your agent starts"}
	case provider.KeyVariable != "":
		return Check{name, OK, "the provider " + id + " has its key in " + provider.KeyVariable, ""}
	case id != "openai" && !provider.NeedsLogin:
		return Check{name, OK, "the provider " + id + " needs no login", ""}
	case os.Getenv("CODEX_API_KEY") != "":
		return Check{name, OK, "the key is in CODEX_API_KEY", ""}
	}
	if err := runner.CheckLogin(ctx); err != nil {
		return Check{name, Fail, cause(err), "run `codex login`"}
	}
	return Check{name, OK, "signed in, for the provider " + id, ""}
}

func sandboxCure(err error) string {
	// The sandbox lets Codex's own files through, and a shim hides where they are.
	if strings.Contains(err.Error(), "execvp") {
		return "name Codex itself, not a wrapper or a version manager's shim: `pairhelm config set codex PATH`"
	}
	if runtime.GOOS == "darwin" {
		return "run pairhelm outside any other sandbox, or " + upgradeCodex
	}
	return "allow unprivileged user namespaces, which a container or AppArmor may forbid, or " + upgradeCodex
}

// cause drops the advice of a failed call, which may be to run this very check.
func cause(err error) string { return fault("", err.Error(), "").Detail }

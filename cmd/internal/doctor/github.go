package doctor

import (
	"context"
	"os"
	"os/exec"
	"time"
)

// checkGitHub never fails, since only pull requests need gh. It does not call GitHub.
func checkGitHub(ctx context.Context, dir string) Check {
	check := checkGh(ctx)
	if remotes, _ := runGit(ctx, dir, "remote"); check.Status != OK && remotes == "" && os.Getenv("GH_REPO") == "" {
		check.Status = OK
		check.Detail = "not needed here, with no remote: " + check.Detail
		check.Cure = ""
	}
	return check
}

func checkGh(ctx context.Context) Check {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	gh := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "gh", args...)
		cmd.Env = append(cmd.Environ(), "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=0")
		cmd.WaitDelay = time.Second
		return cmd
	}
	const optional = "; it is optional, for `review --pr` and `pair post`"
	if _, err := exec.LookPath("gh"); err != nil {
		return Check{Name: "gh", Status: Warn, Detail: "gh was not found" + optional, Cure: "install GitHub's CLI, then run `gh auth login`"}
	}
	out, err := gh("--version").Output()
	if err != nil {
		return Check{Name: "gh", Status: Warn, Detail: "gh does not run: " + err.Error() + optional, Cure: "install GitHub's CLI again"}
	}
	version := versionIn(string(out))
	// Only the exit code is read; the token that this prints is discarded.
	if err := gh("auth", "token").Run(); err != nil {
		return Check{Name: "gh", Status: Warn, Detail: version + " is not signed in" + optional, Cure: "run `gh auth login`, or set GH_TOKEN"}
	}
	return Check{Name: "gh", Status: OK, Detail: version + ", with a login"}
}

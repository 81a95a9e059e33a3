package codex

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
)

// UpgradeHint says how to get the newest Codex.
const UpgradeHint = "upgrade Codex with `npm install -g @openai/codex`"

// CheckLogin asks Codex whether it is signed in. That means nothing with a provider of
// the user's own, so no run depends on it.
func (r Runner) CheckLogin(ctx context.Context) error {
	_, err := r.query(ctx, "/", "login", "status")
	return err
}

// CheckSettings has Codex parse every safety setting. It then fails to find a thread,
// before it could spend anything.
func (r Runner) CheckSettings(ctx context.Context) error {
	r.SaveLog = nil
	_, err := r.Run(ctx, Request{Prompt: "$check", Sealed: true, Thread: "00000000-0000-4000-8000-000000000000", Timeout: queryTimeout})
	if err != nil && Describe(err).Kind == KindSession {
		return nil
	}
	return err
}

// CheckSandbox runs a command in the sandbox of a sealed run.
func (r Runner) CheckSandbox(ctx context.Context) error {
	req := Request{Sealed: true}
	scratch, _, err := r.prepare(&req)
	defer func() { _ = os.RemoveAll(scratch) }()
	if err != nil {
		return err
	}
	return r.CheckConfinement(ctx, req.Dir, *req.Confine)
}

// The probe's arguments are the scratch folder, which may be empty, and the folders to read.
const probeScript = `scratch=$1; shift
ls -- "$@" > /dev/null || exit
[ -z "$scratch" ] || { : > "$scratch/.probe$$" && rm -- "$scratch/.probe$$"; }`

// CheckConfinement proves, with no model, that a command runs under c, reads dir and the
// readable folders, and writes the scratch folder. Codex completes a turn even when every
// command of it fails, so nothing later would tell.
func (r Runner) CheckConfinement(ctx context.Context, dir string, c Confinement) error {
	program, err := r.Locate()
	if err != nil {
		return err
	}
	dir = realPath("", dir)
	c = c.resolved(dir)
	folders := append([]string{dir}, c.Readable...)
	for _, folder := range append(folders, c.Scratch) {
		if _, err := os.Stat(folder); folder != "" && err != nil {
			return Errorf(KindUnavailable, "a folder of the reviewer's sandbox is missing (%v); try again, or run `pairhelm doctor`", err)
		}
	}
	settings := append(c.settings(r.installation(ctx, program, c), dir), withoutProjectSettings(dir)...)
	args := slices.Concat(
		[]string{"sandbox"}, overrides(settings),
		[]string{"--permission-profile", profileName, "--", "/bin/sh", "-c", probeScript, "sh", c.Scratch}, folders)
	_, err = r.subcommand(ctx, dir, c.environment(dir), explainSandbox, args)
	return err
}

// explainSandbox reads what Codex or its sandbox said when a command would not run.
func explainSandbox(message string) error {
	cure := "allow unprivileged user namespaces, which a container or AppArmor may forbid, or " + UpgradeHint
	switch {
	case refusedSetting().MatchString(message):
		return explain(message)
	case strings.Contains(message, "execvp"):
		// The sandbox lets Codex's own files through, and a shim hides where they are.
		cure = "name Codex itself, not a wrapper or a version manager's shim: `pairhelm config set codex PATH`"
	case strings.Contains(message, "maximum number of arguments"):
		cure = "use a Codex and a state folder that lie outside the project"
	case runtime.GOOS == "darwin":
		cure = "run pairhelm outside any other sandbox, or " + UpgradeHint
	}
	return Errorf(KindUnavailable, "the reviewer's sandbox does not start (%s); %s", quotable(message), cure)
}

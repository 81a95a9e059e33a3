package codex

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// confine gives the confinement of a run, once Codex has been seen to keep to it.
func (r Runner) confine(ctx context.Context, access Access, webSearch bool) (confinement, error) {
	if !filepath.IsAbs(access.Dir) {
		return confinement{}, errors.New("the run names nothing that Codex may see; please report this bug")
	}
	program, err := r.executable()
	if err != nil {
		return confinement{}, err
	}
	if _, err := os.Stat(access.Dir); err != nil {
		return confinement{}, fmt.Errorf("the folder for Codex to work in is missing (%w); try again", err)
	}
	c := confinement{Access: access.resolved(), webSearch: webSearch, approval: "never"}
	if access.Everything {
		return r.negotiate(ctx, c)
	}
	if err := os.MkdirAll(r.Private, 0o700); err != nil {
		return c, fmt.Errorf("%w; make room, or set XDG_STATE_HOME to a folder that you can write to", err)
	}
	c.Readable = append(c.Readable, r.installation(ctx, program))
	c.Hidden = append(c.Hidden, realPath(r.Private))
	// Nearly always the sandbox stays as first proposed, so it is proved meanwhile.
	proved := make(chan error, 1)
	go func() { proved <- r.prove(ctx, c) }()
	agreed, err := r.negotiate(ctx, c)
	proofErr := <-proved
	switch {
	case err != nil:
		return c, err
	case agreed.network || agreed.Temp != c.Temp:
		return agreed, r.prove(ctx, agreed)
	}
	return agreed, proofErr
}

// Prove makes the checks that come before each turn, and calls no model.
func (r Runner) Prove(ctx context.Context, access Access) error {
	_, err := r.confine(ctx, access, false)
	return err
}

// The probe's arguments are the working folder, the temp folder, a file that is out of
// reach, and a new file that must not be made. The second and the last may be empty.
const probeScript = `PATH=$PATH:/usr/bin:/bin
ls -- "$1" > /dev/null || exit
[ -z "$2" ] || { touch -- "$2/.probe$$" && rm -- "$2/.probe$$"; } || exit
cat -- "$3" 2> /dev/null
echo "$PAIRHELM_PROOF"
(echo written >> "$3") 2> /dev/null
[ -z "$4" ] || touch -- "$4" 2> /dev/null
echo probed`

// prove runs a command as the turn's will run: one read must work, while a hidden file, a hidden
// variable and the writes must fail. Codex completes a turn whether its commands all fail or all get out,
// so nothing later would tell.
func (r Runner) prove(ctx context.Context, c confinement) error {
	word := rand.Text()
	private := filepath.Join(realPath(r.Private), word)
	if err := os.WriteFile(private, []byte(word), 0o600); err != nil {
		return fmt.Errorf("%w; make room, or set XDG_STATE_HOME to a folder that you can write to", err)
	}
	defer os.Remove(private)
	unwritable := ""
	if !c.Writes {
		unwritable = filepath.Join(c.Dir, ".pairhelm-probe-"+rand.Text())
		defer os.Remove(unwritable)
	}
	var stdout ends
	err := r.subcommand(ctx, invocation{
		// Without the flag, this subcommand ignores the requirements that a turn obeys.
		args: slices.Concat([]string{"sandbox"}, overrides(c.settings()), []string{"--include-managed-config", "--permission-profile", profileName,
			"--", "/bin/sh", "-c", probeScript, "sh", c.Dir, c.Temp, private, unwritable}),
		dir:          c.Dir,
		variables:    append(c.environment(), "PAIRHELM_PROOF="+word),
		stdout:       &stdout,
		placeholders: c.placeholders(),
		explain:      explainSandbox,
	})
	after, _ := os.ReadFile(private)
	const cure = "if an administrator manages Codex, ask them to allow the permission profile " + profileName + ", or else " + UpgradeHint
	switch {
	case strings.Contains(stdout.String(), word):
		return Errorf(KindUnavailable, "Codex's sandbox let a command read outside its folder, or a variable that it may not have, so nothing was sent; %s", cure)
	case string(after) != word, unwritable != "" && exists(unwritable):
		return Errorf(KindUnavailable, "Codex's sandbox let a command write where it may not, so nothing was sent; %s", cure)
	case c.NoShell:
		// A run with no tools needs no command to work.
		return ctx.Err()
	case err == nil && !strings.Contains(stdout.String(), "probed"):
		return explainSandbox("it ran no command")
	}
	return err
}

// ubuntuCure lets bubblewrap make user namespaces, which AppArmor forbids from Ubuntu 24.04 on.
const ubuntuCure = "on Ubuntu 24.04 or later, give bubblewrap its AppArmor profile: `sudo apt install bubblewrap apparmor-profiles && " +
	"sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`, " +
	"or else run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`"

// explainSandbox reads what Codex or its sandbox said when a command would not run.
func explainSandbox(message string) error {
	cure := UpgradeHint
	switch {
	case regexp.MustCompile("(?i)" + refusedSetting + "|" + brokenSettings + "|" + noNode).MatchString(message):
		return explain(message)
	case strings.Contains(message, "execvp"):
		// The sandbox lets Codex's own files through, and a shim hides where they are.
		cure = "name Codex itself, not a wrapper or a version manager's shim: `pairhelm config set codex PATH`"
	case strings.Contains(message, "maximum number of arguments"):
		cure = "there are too many paths to hide, so move them out of the project, or name their folder in the setting taskAccess"
	case runtime.GOOS == "darwin":
		cure = "run pairhelm outside any other sandbox, or " + UpgradeHint
	case strings.Contains(message, "bwrap"), strings.Contains(message, "namespace"):
		cure = ubuntuCure + ". In a container, allow unprivileged user namespaces. Otherwise " + UpgradeHint
	}
	return Errorf(KindUnavailable, "Codex's sandbox does not start (%s); %s", quotable(message), cure)
}

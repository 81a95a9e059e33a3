package codex

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
)

func says(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%q is not in the error: %v", part, err)
		}
	}
}

// folderWith makes empty files, and folders where a name ends in a slash.
func folderWith(t *testing.T, names ...string) string {
	t.Helper()
	dir := realPath(t.TempDir())
	for _, name := range names {
		parent, file := filepath.Split(dir + "/" + name)
		err := os.MkdirAll(parent, 0o700)
		if err == nil && file != "" {
			err = os.WriteFile(parent+file, nil, 0o700)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// withSandbox gives a runner whose sandbox is a piece of shell, which gets the command to run.
func withSandbox(t *testing.T, fake *ct.Fake, script string) Runner {
	r := runner(t, fake)
	r.Program = filepath.Join(t.TempDir(), "codex")
	wrapper := "#!/bin/sh\n[ \"$1\" = sandbox ] || exec '" + fake.Program() + "' \"$@\"\nuntil [ \"$1\" = -- ]; do shift; done; shift\n" + script
	if err := os.WriteFile(r.Program, []byte(wrapper), 0o700); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestARunThatNamesNothingIsRefused(t *testing.T) {
	fake := ct.NewFake(t)
	_, err := runner(t, fake).Run(t.Context(), Access{}, Request{Prompt: "Hi."})
	says(t, err, "names nothing")
}

func TestNoTurnStartsUnlessTheProofHolds(t *testing.T) {
	for script, want := range map[string]string{
		`exec "$@"`:                                   "let a command read outside",
		`"$@" > /dev/null; echo probed`:               "let a command write",
		`[ $# -lt 8 ] || touch "$8"; echo probed`:     "let a command write",
		`echo "$PAIRHELM_PROOF" probed`:               "let a command read",
		`exit 0`:                                      "it ran no command",
		`echo 'bwrap: Failed RTM_NEWADDR' >&2; false`: "does not start (bwrap: Failed RTM_NEWADDR)",
	} {
		fake := ct.NewFake(t)
		dir := t.TempDir()
		r := withSandbox(t, fake, script)
		_, err := r.Run(t.Context(), Access{Dir: dir}, Request{})
		says(t, err, want)
		inProject, _ := os.ReadDir(dir)
		inState, _ := os.ReadDir(r.Private)
		if fake.Calls() > 0 || len(inProject)+len(inState) > 0 {
			t.Errorf("%s: %d turns started, and the proof left %v %v", script, fake.Calls(), inProject, inState)
		}
	}
}

func TestARunWithNoToolsNeedsNoSandboxButMayNotLeak(t *testing.T) {
	fake := ct.NewFake(t)
	access := Access{Dir: t.TempDir(), NoShell: true}
	if err := withSandbox(t, fake, "exit 1").Prove(t.Context(), access); err != nil {
		t.Error(err)
	}
	says(t, withSandbox(t, fake, `exec "$@"`).Prove(t.Context(), access), "let a command read")
}

func TestUbuntuGetsItsCure(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the cure is for Linux")
	}
	says(t, explainSandbox("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted"), "bwrap-userns-restrict", "kernel.apparmor_restrict_unprivileged_userns=0")
}

func TestANoticeDuringTheTurnStopsIt(t *testing.T) {
	notice := func(text string) string {
		return ct.Prints(ct.Object{"type": "item.completed", "item": ct.Object{"type": "error", "message": text}})
	}
	fake := ct.NewFake(t).
		Will(notice("Configured value for `permission_profile` is disallowed by requirements; falling back from `pairhelm_confined` to required value `:workspace`."), ct.Hangs).
		Will(notice("Configured value for `allow_login_shell` is overridden by the required value true."), ct.Answers("Done."))
	_, err := runner(t, fake).Run(t.Context(), Access{Dir: t.TempDir()}, Request{})
	says(t, err, "ask your administrator", "allowed_permission_profiles")
	if _, err := runner(t, fake).Run(t.Context(), Access{Dir: t.TempDir()}, Request{}); err != nil {
		t.Errorf("a setting that guards nothing stopped the run: %v", err)
	}
}

func TestRefusedCommandsAreNotAmongThoseThatRan(t *testing.T) {
	refused := ct.Prints(ct.Object{"type": "item.completed", "item": ct.Object{"type": "command_execution", "command": "cat a", "status": "failed"}})
	forbidden := `echo 'ERROR codex_core::tools::router: error=exec_command failed: CreateProcess { message: "Rejected" }' >&2`
	for steps, blind := range map[string]bool{
		refused:                          true,
		forbidden:                        true,
		refused + "\n" + ct.Ran("ls", 1): false,
		"true":                           false,
	} {
		result, err := runner(t, ct.NewFake(t).Will(steps, ct.Answers("Done."))).Run(t.Context(), Access{Dir: t.TempDir()}, Request{})
		if err != nil || result.Blind() != blind || len(result.Commands) > 1 {
			t.Errorf("%s: got %+v, %v", steps, result, err)
		}
	}
}

func TestAProjectIsHiddenButForWhatTheSandboxNeeds(t *testing.T) {
	system := folderWith(t, "shop/src/", "shop/node_modules/left-pad/", "shop/node_modules/@openai/codex/")
	shop := []string{system + "/shop"}
	if got := denials(shop, []string{"/elsewhere"}, nil); got != nil {
		t.Errorf("a project that nothing grants: %q", got)
	}
	if got := denials(shop, []string{system}, nil); !slices.Equal(got, shop) {
		t.Errorf("a project among the system's programs: %q", got)
	}
	got := denials(shop, []string{system}, []string{shop[0] + "/node_modules/@openai/codex"})
	if want := []string{shop[0] + "/node_modules/left-pad", shop[0] + "/src"}; !slices.Equal(got, want) {
		t.Errorf("a project that holds Codex: %q", got)
	}
}

func TestTheFoldersOfAHiddenFileCannotBeMoved(t *testing.T) {
	dir := folderWith(t, ".env", ".git/config", "api/deep/.env", "app/[id]/.env.local", "data/big")
	access := Access{Dir: dir, Writes: true, Protected: []string{dir + "/data", dir + "/gone"},
		Hidden: []string{filepath.Dir(dir), dir + "/.env", dir + "/.git/config", dir + "/api/deep/.env", dir + "/app/[id]/.env.local", dir + "/gone/.env"}}
	rules := access.profile()["filesystem"].(table)[":workspace_roots"]
	want := `{"**/.env.local"="deny","."="write",".env"="deny",".git/config"="deny","api"="write","api/deep"="write","api/deep/.env"="deny","app"="write","data"="read"}`
	if got := toml(rules); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestReadyGivesTheCureBeforeAnythingIsAsked(t *testing.T) {
	fake := ct.NewFake(t)
	r := runner(t, fake)
	if err := r.Ready(t.Context()); err != nil {
		t.Error(err)
	}
	fake.SignOut()
	says(t, r.Ready(t.Context()), "not signed in", "codex login")
	r.Program = "no-such-codex"
	says(t, r.Ready(t.Context()), "npm install")
}

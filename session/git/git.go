// Package git runs git, and reads histories and trees through it. It never writes to the
// user's repository.
package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pairhelm/session/config"
)

// Root is the top of the repository that holds dir, or dir itself outside git.
func Root(dir string) string {
	dir = config.RealPath(dir)
	for top := dir; ; top = filepath.Dir(top) {
		if IsTop(top) {
			return top
		}
		if top == "/" {
			return dir
		}
	}
}

// IsTop reports the top folder of a repository. It takes a linked work tree's file, but not
// the empty folder that Codex's sandbox makes.
func IsTop(dir string) bool {
	return isFile(filepath.Join(dir, ".git")) || isFile(filepath.Join(dir, ".git", "HEAD"))
}

// Runner runs git in one folder. It is safe for parallel use.
type Runner struct {
	dir string
	env []string
}

// In gives a Runner for a folder.
func In(dir string) Runner { return Runner{dir: dir, env: cleanEnv()} }

// cleanEnv drops git's variables, since a git hook runs us with some that point at its
// own repository. Those that say how to reach a remote stay.
func cleanEnv() []string {
	wanted := []string{"GIT_CONFIG", "GIT_EXEC_PATH=", "GIT_SSH", "GIT_SSL_", "GIT_PROXY_", "GIT_HTTP_", "GIT_ALLOW_PROTOCOL="}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		isWanted := slices.ContainsFunc(wanted, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
		return strings.HasPrefix(entry, "GIT_") && !isWanted
	})
	// A replace ref would show other content than a commit holds.
	return append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0")
}

// With gives a Runner that runs git with more variables.
func (r Runner) With(variables ...string) Runner {
	r.env = slices.Concat(r.env, variables)
	return r
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Command prepares git, with the user's settings overruled where they would write to the
// repository or change what we parse.
func (r Runner) Command(ctx context.Context, args ...string) *exec.Cmd {
	var settings []string
	for _, setting := range []string{
		"core.fsmonitor=false", "core.hooksPath=/dev/null", "core.splitIndex=false", "index.sparse=false", "index.skipHash=true",
		"core.QuotePath=false", "core.safecrlf=false", "core.looseCompression=1", "core.ignoreStat=false",
		"diff.suppressBlankEmpty=false", "pack.packSizeLimit=0", "core.bigFileThreshold=" + strconv.Itoa(MaxFileBytes),
		// Hooks that the configuration names run whatever core.hooksPath says.
		"hook.post-index-change.enabled=false", "hook.reference-transaction.enabled=false", "hook.pre-auto-gc.enabled=false",
		// Git would map whole packs, and so hold each large file that it passes.
		"core.packedGitWindowSize=8m", "core.packedGitLimit=32m", "core.deltaBaseCacheLimit=32m",
		// The LFS filter would copy each file that it sees to .git/lfs.
		"filter.lfs.process=", "filter.lfs.clean=", "filter.lfs.required=false",
	} {
		settings = append(settings, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir = r.dir
	cmd.Env = r.env
	cmd.WaitDelay = time.Second
	return cmd
}

// Run gives what git prints, which may be something even if it fails.
func (r Runner) Run(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := r.Command(ctx, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	return stdout.String(), Failure(ctx, args[0], stderr.String(), err)
}

// stream lets read take git's output as it comes, and stops git if read fails.
func (r Runner) stream(ctx context.Context, stdin string, args []string, read func(out *bufio.Reader) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	var stderr strings.Builder
	cmd := r.Command(running, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return Failure(ctx, args[0], "", err)
	}
	err = read(bufio.NewReaderSize(stdout, 64<<10))
	if err != nil {
		stop()
	}
	_, _ = io.Copy(io.Discard, stdout)
	exit := cmd.Wait()
	if err == nil || ctx.Err() != nil || stderr.Len() > 0 {
		// Git's own failure says more than the output that it cut short.
		return cmp.Or(Failure(ctx, args[0], stderr.String(), exit), err)
	}
	return err
}

// Failure words the error of a run of git. It is nil if err is.
func Failure(ctx context.Context, verb, stderr string, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git was not found, and pairhelm needs it to see what changed; install git 2.31 or later")
	}
	return fmt.Errorf("git %s: %s (%w)", verb, cmp.Or(strings.TrimSpace(stderr), "failed"), err)
}

// Line is Run for a one-line answer.
func (r Runner) Line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, "", args...)
	return strings.TrimSpace(out), err
}

// SaidNo reports git's exit code 1, which its queries use for "there is none".
func SaidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// SplitNUL takes apart what git prints under -z.
func SplitNUL(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\x00"), func(field string) bool { return field == "" })
}

// Terminated joins the items of git's input, each followed by end.
func Terminated(items []string, end string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, end) + end
}

// Literally makes pathspecs in which no character of a path is a wildcard.
func Literally(paths []string) []string {
	specs := make([]string, len(paths))
	for i, path := range paths {
		specs[i] = ":(literal)" + path
	}
	return specs
}

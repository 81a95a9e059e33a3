package codex

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const stopGrace = 2 * time.Second

// The watchdog leads Codex's process group and waits on a pipe from us. When that closes,
// as it does if we are killed, it ends the commands that Codex put in groups of their own,
// and then Codex. Its arguments are folders to remove if empty.
const watchdogScript = `trap '' TERM INT HUP; echo; read -r _
for child in $(pgrep -P "$(pgrep -d, -g $$)"); do kill -s KILL -- "-$child"; done
kill -TERM 0; sleep 1; rmdir -- "$@"; kill -KILL 0`

// runGuarded runs cmd, which must come from exec.CommandContext, so that nothing it
// started outlives it, its context or this process.
func runGuarded(ctx context.Context, cmd *exec.Cmd, placeholders []string) error {
	watchdog := exec.Command("/bin/sh", append([]string{"-c", watchdogScript, "pairhelm-watchdog"}, placeholders...)...)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, inErr := watchdog.StdinPipe()
	ready, outErr := watchdog.StdoutPipe()
	if err := errors.Join(inErr, outErr, watchdog.Start()); err != nil {
		return fmt.Errorf("start the watchdog: %w", err)
	}
	_, _ = ready.Read(make([]byte, 1))
	group := watchdog.Process.Pid
	defer func() {
		_ = syscall.Kill(-group, syscall.SIGKILL)
		_ = watchdog.Wait()
		for _, dir := range placeholders {
			_ = syscall.Rmdir(dir)
		}
	}()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	cmd.Cancel = leash.Close
	// A launcher can exit while its child holds stdout, so bound the wait.
	cmd.WaitDelay = stopGrace
	err := cmd.Run()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// placeholders are the folders, absent now, that the sandbox creates in each writable
// place in order to protect them, and leaves behind when it is stopped.
func (r Request) placeholders() (paths []string) {
	if r.Sandbox != WorkspaceWrite {
		return nil
	}
	for _, dir := range []string{r.Dir, "/tmp", os.TempDir()} {
		for _, name := range []string{".codex", ".agents", ".aws", ".git"} {
			path := filepath.Join(dir, name)
			if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

package codex

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

const stopGrace = 2 * time.Second

// killStrays is shell that kills the processes of a run that have left its process group,
// as setsid does. They are the group's descendants, and whatever bears the run's tag, which
// still shows after a process has lost its parent. It needs $group and $tag.
const killStrays = `kill_strays() {
	if [ -d /proc/self ]; then
		tagged=$(grep -ls "$tag" /proc/[0-9]*/environ /proc/[0-9]*/limits | cut -d/ -f3)
	else
		tagged=$(ps -AEww -o pid= -o command= | awk "/PAIRHELM_RUN[=]$tag/ { print \$1 }")
	fi
	members=$(echo $(pgrep -g "$group"))
	family=
	generation=$(echo $members $tagged)
	while [ -n "$generation" ]; do
		family="$family $generation"
		generation=$(pgrep -P "$(echo $generation | tr ' ' ,)")
	done
	for pid in $family; do
		case " $members " in *" $pid "*) ;; *) kill -s KILL -- "-$pid" "$pid" ;; esac
	done
}
`

// The watchdog leads Codex's process group and waits on a pipe from us. When that closes,
// as it does if we are killed, it ends Codex's commands and then Codex. Its arguments are
// the tag, and folders to remove if empty.
const watchdogScript = killStrays + `trap '' TERM INT HUP
group=$$ tag=$1; shift
echo; read -r _
kill_strays; kill -TERM 0; sleep 1; kill_strays; rmdir -- "$@"; kill -KILL 0`

// runGuarded runs cmd, which must come from exec.CommandContext, in a process group that
// does not outlive it, its context or this process. Unless cmd succeeds, neither do the
// processes that left the group.
func runGuarded(ctx context.Context, cmd *exec.Cmd, placeholders []string) error {
	// The tag is too long a number to stand anywhere by chance.
	tag := 1<<60 + rand.Uint64N(1<<60)
	tagText := strconv.FormatUint(tag, 10)
	watchdog := exec.Command("/bin/sh", append([]string{"-c", watchdogScript, "pairhelm-watchdog", tagText}, placeholders...)...)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, inErr := watchdog.StdinPipe()
	ready, outErr := watchdog.StdoutPipe()
	if err := errors.Join(inErr, outErr, watchdog.Start()); err != nil {
		return fmt.Errorf("start the watchdog: %w", err)
	}
	_, _ = ready.Read(make([]byte, 1))
	group := watchdog.Process.Pid

	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	cmd.Env = append(cmd.Environ(), "PAIRHELM_RUN="+tagText)
	cmd.Cancel = leash.Close
	// A launcher can exit while its child holds stdout, so bound the wait.
	cmd.WaitDelay = stopGrace
	err := cmd.Start()
	if err == nil {
		tagProcess(cmd.Process.Pid, tag)
		err = cmd.Wait()
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}

	_ = syscall.Kill(-group, syscall.SIGKILL)
	if err != nil {
		_ = exec.Command("/bin/sh", "-c", killStrays+"group=$1 tag=$2; kill_strays", "sh", strconv.Itoa(group), tagText).Run()
	}
	_ = watchdog.Wait()
	for _, dir := range placeholders {
		_ = syscall.Rmdir(dir)
	}
	return err
}

// placeholders are the folders, absent now, that the sandbox creates in each writable
// place in order to protect them, and leaves behind when it is stopped.
func (a Access) placeholders() (paths []string) {
	for _, dir := range a.writableFolders() {
		for _, name := range metadataFolders() {
			path := filepath.Join(dir, name)
			if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

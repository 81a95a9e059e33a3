package codex

import "golang.org/x/sys/unix"

// tagProcess marks a process and all that it starts, in a way that lasts when a daemon
// clears its environment. The tag is its limit on file locks, which Linux does not enforce.
func tagProcess(pid int, tag uint64) {
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: tag, Max: unix.RLIM_INFINITY}, nil)
}

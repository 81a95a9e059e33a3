package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// terminal is a program in a tmux of its own.
type terminal struct {
	*desk
	socket string
}

func (d *desk) terminal(width, height int, argv ...string) *terminal {
	d.t.Helper()
	term := &terminal{d, filepath.Join(os.TempDir(), "tmux"+rand.Text()[:6])}
	d.put("tmux.conf", "set -g status off\nset -g escape-time 0\nset -g remain-on-exit on\nset -g extended-keys on\nset -g set-clipboard on\nset -g default-terminal tmux-256color\n")
	term.tmux(append([]string{"-f", filepath.Join(d.agent, "tmux.conf"), "new-session", "-d", "-c", d.Root, "-x", strconv.Itoa(width), "-y", strconv.Itoa(height),
		"env", "COLORTERM=truecolor"}, argv...)...)
	pid := term.pid()
	d.t.Cleanup(func() {
		child := childOf(pid)
		term.tmux("kill-server")
		// Neither may be writing when the folders are removed.
		d.awaitEnd(pid)
		d.awaitEnd(child)
	})
	return term
}

// tui is Pi, ready for a prompt.
func (d *desk) tui(width, height int) *terminal {
	d.t.Helper()
	term := d.terminal(width, height, "pi").sees("model")
	d.live()
	return term
}

func (term *terminal) tmux(args ...string) string {
	term.t.Helper()
	out, err := exec.Command("tmux", append([]string{"-u", "-S", term.socket}, args...)...).CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (term *terminal) show(format string) string {
	return strings.TrimSpace(term.tmux("display-message", "-p", format))
}

func (term *terminal) pid() int {
	pid, _ := strconv.Atoi(term.show("#{pane_pid}"))
	return pid
}

func (term *terminal) screen() string { return term.tmux("capture-pane", "-p") }

// press takes tmux's names for keys.
func (term *terminal) press(keys ...string) *terminal {
	term.tmux(append([]string{"send-keys"}, keys...)...)
	return term
}

// raw sends bytes as a terminal would.
func (term *terminal) raw(text string) *terminal {
	return term.press(append([]string{"-H"}, strings.Fields(fmt.Sprintf("% x", text))...)...)
}

// enter gives Pi a prompt or a command. The space closes its list of completions.
func (term *terminal) enter(text string) *terminal {
	term.t.Helper()
	return term.raw(text + " ").sees(text).press("Enter")
}

func (term *terminal) sees(parts ...string) *terminal {
	term.t.Helper()
	eventually(term.t, func() bool { return hasAll(term.screen(), parts) },
		func() string { return fmt.Sprintf("the screen never showed %q:\n%s", parts, term.screen()) })
	return term
}

func (term *terminal) loses(part string) *terminal {
	term.t.Helper()
	eventually(term.t, func() bool { return !strings.Contains(term.screen(), part) },
		func() string { return fmt.Sprintf("the screen still shows %q:\n%s", part, term.screen()) })
	return term
}

// shoot saves the screen for .ci/screenshots.
func (term *terminal) shoot(name string) *terminal {
	if dir := os.Getenv("PAIRHELM_SHOTS"); dir != "" {
		term.check(os.WriteFile(filepath.Join(dir, name+".ansi"), []byte(term.tmux("capture-pane", "-e", "-p", "-N")), 0o600))
	}
	return term
}

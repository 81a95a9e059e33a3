package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"pairhelm/codex/codextest"
)

// rpc is Pi in RPC mode.
type rpc struct {
	*desk
	cmd    *exec.Cmd
	in     io.WriteCloser
	lastID int

	mu  sync.Mutex
	out strings.Builder
}

func (d *desk) rpc(args ...string) *rpc {
	d.t.Helper()
	p := &rpc{desk: d, cmd: exec.Command("pi", append([]string{"--mode", "rpc"}, args...)...)}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = d.Root, p, p
	p.in, _ = p.cmd.StdinPipe()
	d.check(p.cmd.Start())
	d.t.Cleanup(func() {
		p.quit()
		lacks(d.t, p.output(), "extension_error")
	})
	p.request(codextest.Object{"type": "get_state"})
	return p
}

func (p *rpc) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.Write(data)
}

func (p *rpc) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.String()
}

func (p *rpc) quit() {
	_ = p.in.Close()
	_ = p.cmd.Wait()
}

func (p *rpc) write(message codextest.Object) {
	fmt.Fprintln(p.in, codextest.JSON(message))
}

// line waits for a whole line, after an offset in the output, that has all the parts.
func (p *rpc) line(after int, parts ...string) (found string) {
	p.t.Helper()
	eventually(p.t, func() bool {
		for found = range strings.Lines(p.output()[after:]) {
			if strings.HasSuffix(found, "\n") && hasAll(found, parts) {
				return true
			}
		}
		return false
	}, func() string { return fmt.Sprintf("Pi never said %q. It ends with:\n%s", parts, tail(p.output())) })
	return found
}

func hasAll(text string, parts []string) bool {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}

func tail(text string) string { return text[max(len(text)-3000, 0):] }

func (p *rpc) request(message codextest.Object) string {
	p.t.Helper()
	p.lastID++
	message["id"] = fmt.Sprint("request-", p.lastID)
	p.write(message)
	return p.line(0, `"type":"response"`, fmt.Sprintf("%q", message["id"]))
}

// command runs a slash command, and gives what Pi said meanwhile.
func (p *rpc) command(text string) string {
	p.t.Helper()
	from := len(p.output())
	p.request(codextest.Object{"type": "prompt", "message": text})
	return p.output()[from:]
}

// begin sends a prompt or command and does not wait. It gives the offset of what follows.
func (p *rpc) begin(text string) int {
	from := len(p.output())
	p.write(codextest.Object{"type": "prompt", "message": text})
	return from
}

// prompt runs the agent until it settles.
func (p *rpc) prompt(text string) *rpc {
	p.t.Helper()
	p.line(p.begin(text), `"type":"agent_settled"`)
	return p
}

// answer replies to the dialog that has the title, and gives that dialog.
func (p *rpc) answer(after int, title, field string, value any) string {
	p.t.Helper()
	line := p.line(after, "extension_ui_request", title)
	var dialog struct{ ID string }
	p.check(json.Unmarshal([]byte(line), &dialog))
	p.write(codextest.Object{"type": "extension_ui_response", "id": dialog.ID, field: value})
	return line
}

// childOf gives the process id of a Pi's Go child, or 0.
func childOf(pi int) int {
	out, _ := exec.Command("pgrep", "-P", strconv.Itoa(pi), "-x", "pairhelm").Output()
	pid, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	return pid
}

// running is false for a zombie too, since nothing may be there to reap it.
func running(pid int) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return len(state) > 0 && state[0] != 'Z'
}

func (d *desk) awaitEnd(pid int) {
	d.t.Helper()
	eventually(d.t, func() bool { return !running(pid) }, func() string { return fmt.Sprint("process ", pid, " is still running") })
}

func (d *desk) kill(pid int) {
	d.t.Helper()
	if pid == 0 {
		d.t.Fatal("there is no such process to kill")
	}
	d.check(syscall.Kill(pid, syscall.SIGKILL))
	d.awaitEnd(pid)
}

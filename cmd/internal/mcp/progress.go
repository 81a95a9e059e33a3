package mcp

import (
	"cmp"
	"strings"
	"sync"
	"time"
)

// Clients give up on a call that is silent for a minute, and a model can think for longer.
const heartbeat = 15 * time.Second

// progress numbers a call's status lines, and repeats the last while nothing happens.
type progress struct {
	mu     sync.Mutex
	send   func(step int, status string) // Nil once the call has ended.
	step   int
	status string
	timer  *time.Timer
}

func startProgress(status string, send func(step int, status string)) *progress {
	p := &progress{send: send, status: status}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(heartbeat, func() { p.report("") })
	return p
}

// report sends the first line of text, or the last status again if there is none.
func (p *progress) report(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	status, _, _ := strings.Cut(text, "\n")
	if p.send == nil || status == p.status {
		return
	}
	p.step++
	p.status = cmp.Or(status, p.status)
	p.send(p.step, p.status)
	p.timer.Reset(heartbeat)
}

// stop keeps any progress from following the result.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.send = nil
	p.timer.Stop()
}

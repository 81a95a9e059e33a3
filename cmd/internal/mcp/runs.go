package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"pairhelm/tools"
)

const (
	// A run that nobody asks after for this long is cancelled.
	patience = 10 * time.Minute
	// Its result is then kept for this long, since it says what the run changed.
	memory = time.Hour
)

var errAbandoned = errors.New("the run was cancelled, since nobody asked after it for 10 minutes")

// run is the work of one call, which may outlive the request that started it.
type run struct {
	id      string
	request request // The first.
	cancel  context.CancelCauseFunc
	done    chan struct{}
	result  tools.Result // Set before done is closed.

	mu       sync.Mutex
	status   string
	listener func(text string) // Told of progress while somebody waits.
	waiters  int
	idle     *time.Timer // Runs while nobody waits.
	forget   func()
}

// runs holds a server's runs.
type runs struct {
	alive   context.Context
	stop    context.CancelFunc
	working sync.WaitGroup

	mu   sync.Mutex
	byID map[string]*run
}

func newRuns(ctx context.Context) *runs {
	alive, stop := context.WithCancel(ctx)
	return &runs{alive: alive, stop: stop, byID: map[string]*run{}}
}

// close returns once every run has been stopped.
func (rs *runs) close() {
	rs.stop()
	rs.working.Wait()
}

// start begins work, whose progress goes to the listener until the first wait ends.
func (rs *runs) start(first request, listener func(string), work func(ctx context.Context, progress func(string)) tools.Result) *run {
	ctx, cancel := context.WithCancelCause(rs.alive)
	r := &run{id: "run-" + strings.ToLower(rand.Text()[:12]), request: first, cancel: cancel, done: make(chan struct{}), listener: listener}
	r.forget = func() {
		rs.mu.Lock()
		defer rs.mu.Unlock()
		delete(rs.byID, r.id)
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.byID[r.id] = r
	rs.working.Go(func() {
		defer close(r.done)
		defer cancel(nil)
		r.result = work(ctx, r.report)
		if errors.Is(context.Cause(ctx), errAbandoned) {
			r.result.Text = errAbandoned.Error() + "\n" + r.result.Text
		}
	})
	return r
}

func (rs *runs) find(id string) (*run, error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if r := rs.byID[id]; r != nil {
		return r, nil
	}
	return nil, fmt.Errorf("there is no run %.100q. A run ends with the server that started it; call again without runId to start a new one", id)
}

func (r *run) report(text string) {
	r.mu.Lock()
	r.status, _, _ = strings.Cut(text, "\n")
	listener := r.listener
	r.mu.Unlock()
	if listener != nil {
		listener(text)
	}
}

func (r *run) lastStatus() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status
}

// wait reports whether the run has ended, by the time that ctx does.
func (r *run) wait(ctx context.Context, listener func(string)) bool {
	r.join(listener)
	defer r.leave()
	select {
	case <-r.done:
	case <-ctx.Done():
	}
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

func (r *run) join(listener func(string)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiters++
	r.listener = listener
	if r.idle != nil {
		r.idle.Stop()
	}
}

func (r *run) leave() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiters--
	if r.waiters == 0 {
		r.listener = nil
		r.idle = time.AfterFunc(patience, r.abandon)
	}
}

func (r *run) abandon() {
	r.cancel(errAbandoned)
	time.AfterFunc(memory, r.forget)
}

// end stops a run whose id nobody was given, and so nobody can ask after.
func (r *run) end() {
	r.cancel(nil)
	<-r.done
	r.forget()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle.Stop()
}

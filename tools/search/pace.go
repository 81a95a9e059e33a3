package search

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// pacer spaces the requests to one provider. A turn is taken only when it is due, so a
// caller that gives up costs the others nothing, and a hold stops those already waiting.
type pacer struct {
	mu   sync.Mutex
	gap  time.Duration
	last time.Time
	held time.Time
}

// takeTurn waits until a request may start. If ctx ends first, or would, it says how long
// the wait still was.
func (p *pacer) takeTurn(ctx context.Context) (wait time.Duration, ok bool) {
	for {
		wait = p.claim()
		if wait <= 0 {
			return 0, true
		}
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= wait {
			return wait, false
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return wait, false
		}
	}
}

func (p *pacer) claim() (wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	wait = max(time.Until(p.last.Add(p.gap)), time.Until(p.held))
	if wait <= 0 {
		p.last = time.Now()
	}
	return wait
}

func (p *pacer) hold(wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(wait); until.After(p.held) {
		p.held = until
	}
}

// learn adopts the limit per second that Brave states before its limit per month.
func (p *pacer) learn(header http.Header) {
	if limits := numbers(header, "X-RateLimit-Limit"); len(limits) == 2 && limits[0] > 0 {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.gap = spacing(limits[0])
	}
}

// spacing leaves a tenth to spare, since requests do not arrive as evenly as they are sent.
func spacing(perSecond int) time.Duration { return 1100 * time.Millisecond / time.Duration(perSecond) }

func retryAfter(header http.Header, fallback time.Duration) time.Duration {
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	for _, name := range []string{"Retry-After", "X-RateLimit-Reset"} {
		seconds := numbers(header, name)
		switch {
		case len(seconds) == 0:
		case seconds[0] > 1e9: // Some services give the time of the reset, and not the wait.
			return time.Until(time.Unix(int64(seconds[0]), 0))
		default:
			return time.Duration(seconds[0]) * time.Second
		}
	}
	return fallback
}

// numbers reads a header such as "1, 2000". It is nil if any part is not a whole number.
func numbers(header http.Header, name string) (list []int) {
	for field := range strings.SplitSeq(header.Get(name), ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(field), 10, 31)
		if err != nil {
			return nil
		}
		list = append(list, int(n))
	}
	return list
}

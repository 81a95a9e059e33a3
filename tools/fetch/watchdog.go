package fetch

import (
	"context"
	"fmt"
	"io"
	"time"
)

// watchdog cancels a fetch whose server has gone silent, long before its deadline would.
type watchdog struct {
	timer  *time.Timer
	limit  time.Duration
	cancel context.CancelCauseFunc
}

func watch(ctx context.Context, limit time.Duration) (context.Context, *watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() {
		cancel(fmt.Errorf("the server sent nothing for %v: %w", limit, context.DeadlineExceeded))
	})
	return ctx, &watchdog{timer: timer, limit: limit, cancel: cancel}
}

func (w *watchdog) feed() { w.timer.Reset(w.limit) }

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// reader feeds the watchdog whenever r delivers.
func (w *watchdog) reader(r io.Reader) io.Reader { return io.TeeReader(r, w) }

func (w *watchdog) Write(p []byte) (int, error) {
	w.feed()
	return len(p), nil
}

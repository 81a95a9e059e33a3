package pairconsole

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

type jobKind int

const (
	reviewing jobKind = iota
	asking
)

func (k jobKind) String() string { return [...]string{"reviewing", "asking"}[k] }

func (k jobKind) noun() string { return [...]string{"review", "question"}[k] }

// job is a slow call that this screen started, and that Escape cancels. One runs at a time.
type job struct {
	kind      jobKind
	started   time.Time
	cancel    context.CancelFunc
	cancelled bool
	// ended is set once the call is over. It runs when what the call left has been read,
	// so that the outcome never shows beside an older state.
	ended func() tea.Cmd
}

func (j *job) stop() {
	j.cancelled = true
	j.cancel()
}

func (j *job) String() string {
	if j.cancelled {
		return "cancelling " + elapsed(j.started)
	}
	return fmt.Sprint(j.kind, " ", elapsed(j.started))
}

func elapsed(since time.Time) string { return time.Since(since).Truncate(time.Second).String() }

// begin starts a job, unless another has begun while a dialog was open.
func (c *Console) begin(kind jobKind, call func(context.Context) error, after func(error) tea.Cmd) tea.Cmd {
	if c.job != nil {
		return c.say(kit.Warning, "A "+c.job.kind.noun()+" has begun meanwhile; try again when it is done")
	}
	cmd, cancel := c.work.Cancellable(func(ctx context.Context) tea.Msg {
		err := call(ctx)
		return then(func(c *Console) tea.Cmd {
			c.job.ended = func() tea.Cmd { return after(err) }
			return c.reloadAfterChange()
		})
	})
	c.job = &job{kind: kind, started: time.Now(), cancel: cancel}
	return cmd
}

func outcome(done string, err error) kit.Notice {
	switch {
	case err == nil:
		return kit.Notice{Text: done, Tone: kit.Success}
	case errors.Is(err, pair.ErrNothingNew):
		return kit.Notice{Text: "Nothing sent: " + strings.TrimPrefix(err.Error(), pair.ErrNothingNew.Error()+": ")}
	case codex.Describe(err).Kind == codex.KindCancelled:
		return kit.Notice{Text: "Cancelled", Tone: kit.Warning}
	}
	return kit.Failed(err)
}

func (c *Console) whyBusy() string {
	return kit.When(c.running(), "The reviewer is still at work")
}

// running reports whether a job is under way, or a review that another process started.
func (c *Console) running() bool {
	return c.job != nil || c.pairing != nil && c.pairing.Status == pair.Active
}

package pairconsole

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/ui/kit"
)

type jobKind int

const (
	reviewing jobKind = iota
	asking
	preparing // Working out what to ask the user. Nothing is sent.
	fixing
	posting
)

func (k jobKind) String() string {
	return [...]string{"reviewing", "asking", "preparing", "fixing", "posting"}[k]
}

func (k jobKind) noun() string { return [...]string{"review", "question", "preview", "fix", "post"}[k] }

// job is a slow call that this screen started, and that Escape cancels. One runs at a time.
type job struct {
	kind      jobKind
	started   time.Time
	cancel    context.CancelFunc
	cancelled bool
	returned  bool // The call is over, and what it left is being read.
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
	c.progress.set("")
	cmd, cancel := c.work.Cancellable(func(ctx context.Context) tea.Msg {
		err := call(ctx)
		return then(func(c *Console) tea.Cmd {
			c.job.returned = true
			return c.onceRead(func() tea.Cmd {
				c.job = nil
				c.page.fresh = false
				return after(err)
			})
		})
	})
	c.job = &job{kind: kind, started: time.Now(), cancel: cancel}
	return cmd
}

// unlessFailed is the ending of a job that only has to say so if it fails.
func (c *Console) unlessFailed(next func() tea.Cmd) func(error) tea.Cmd {
	return func(err error) tea.Cmd {
		if err != nil {
			c.notice = outcome("", err)
			return nil
		}
		return next()
	}
}

// progress is the latest word from a job's own goroutine. The timer brings it to the screen.
type progress struct{ latest atomic.Value }

func (p *progress) set(text string) { p.latest.Store(text) }

func (p *progress) get() string {
	text, _ := p.latest.Load().(string)
	return text
}

func outcome(done string, err error) kit.Notice {
	switch {
	case err == nil:
		return kit.Notice{Text: done, Tone: kit.Success}
	case errors.Is(err, plan.ErrNothingNew):
		return kit.Notice{Text: "Nothing sent: " + strings.TrimPrefix(err.Error(), plan.ErrNothingNew.Error()+": ")}
	case codex.Describe(err).Kind == codex.KindCancelled:
		return kit.Notice{Text: "Cancelled", Tone: kit.Warning}
	}
	return kit.Failed(err)
}

func (c *Console) whyBusy() string {
	if c.running() {
		return "The reviewer is still at work"
	}
	return c.needNoJob()
}

// whyNotReview lets a review wait its turn behind another process's, since waiting names
// that process and has a time limit.
func (c *Console) whyNotReview() string {
	if c.job == nil {
		return ""
	}
	return c.whyBusy()
}

func (c *Console) jobIs(kind jobKind) bool { return c.job != nil && c.job.kind == kind }

func (c *Console) needNoJob() string {
	if c.job == nil {
		return ""
	}
	return "Wait for this " + c.job.kind.noun() + ", or cancel it"
}

// running reports whether a round or a question is under way, whoever asked.
func (c *Console) running() bool {
	if c.jobIs(reviewing) || c.jobIs(asking) {
		return true
	}
	return c.state.Pairing != nil && c.state.Pairing.Status == journal.Active
}

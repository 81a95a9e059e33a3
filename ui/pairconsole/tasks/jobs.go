package tasks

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

// Kind is what a job does.
type Kind int

// The kinds. Preparing works out what to ask the user, and sends nothing.
const (
	Reviewing Kind = iota
	Asking
	Preparing
	Fixing
	Posting
	Fetching
)

func (k Kind) String() string {
	return [...]string{"reviewing", "asking", "preparing", "fixing", "posting", "fetching"}[k]
}

// Noun is the word for one job of the kind.
func (k Kind) Noun() string {
	return [...]string{"review", "question", "preview", "fix", "post", "fetch"}[k]
}

// Job is a slow call that this screen started, and that Escape cancels.
type Job struct {
	Kind      Kind
	started   time.Time
	cancel    context.CancelFunc
	cancelled bool
	returned  bool // The call is over, and what it left is being read.
}

// Stop cancels the job.
func (j *Job) Stop() {
	j.cancelled = true
	j.cancel()
}

func (j *Job) String() string {
	if j.cancelled {
		return "cancelling " + kit.Elapsed(j.started)
	}
	return fmt.Sprint(j.Kind, " ", kit.Elapsed(j.started))
}

// Jobs runs one job at a time.
type Jobs struct {
	Current *Job // Nil when there is none.

	work     *kit.Work
	feed     *Feed
	status   *kit.Status
	progress atomic.Value
}

// NewJobs has the feed read again after each job.
func NewJobs(work *kit.Work, feed *Feed, status *kit.Status) *Jobs {
	return &Jobs{work: work, feed: feed, status: status}
}

// Begin starts a job, unless another has begun while a dialog was open.
func (j *Jobs) Begin(kind Kind, call func(context.Context) error, after func(error) tea.Cmd) tea.Cmd {
	if j.Current != nil {
		return j.status.Say(kit.Warning, "A "+j.Current.Kind.Noun()+" has begun meanwhile; try again when it is done")
	}
	j.Report("")
	cmd, cancel := j.work.Cancellable(func(ctx context.Context) tea.Msg {
		err := call(ctx)
		return Then(func() tea.Cmd {
			j.Current.returned = true
			return j.feed.OnceRead(func() tea.Cmd {
				j.Current = nil
				return after(err)
			})
		})
	})
	j.Current = &Job{Kind: kind, started: time.Now(), cancel: cancel}
	return cmd
}

// Try is Begin for a job that only has to say so if it fails.
func (j *Jobs) Try(kind Kind, call func(context.Context) error, next func() tea.Cmd) tea.Cmd {
	return j.Begin(kind, call, func(err error) tea.Cmd {
		if err != nil {
			return j.status.Show(Outcome("", err))
		}
		return next()
	})
}

// Report takes the latest word from a job's own goroutine. The feed's timer brings it to
// the screen.
func (j *Jobs) Report(progress string) { j.progress.Store(progress) }

// Progress is what the job last reported, while its call lasts.
func (j *Jobs) Progress() string {
	if j.Current == nil || j.Current.returned {
		return ""
	}
	progress, _ := j.progress.Load().(string)
	return progress
}

// Outcome is the notice for how a call ended.
func Outcome(done string, err error) kit.Notice {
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

// Is reports whether a job of a kind is under way.
func (j *Jobs) Is(kind Kind) bool { return j.Current != nil && j.Current.Kind == kind }

// ReviewerAtWork reports whether a round or a question is under way, whoever asked.
func (j *Jobs) ReviewerAtWork() bool {
	if j.Is(Reviewing) || j.Is(Asking) {
		return true
	}
	pairing := j.feed.State.Pairing
	return pairing != nil && pairing.Status == journal.Active
}

// NeedNone blocks an action while this screen has a job.
func (j *Jobs) NeedNone() string {
	if j.Current == nil {
		return ""
	}
	return "Wait for this " + j.Current.Kind.Noun() + ", or cancel it"
}

// NeedIdle also blocks it while another process has the reviewer.
func (j *Jobs) NeedIdle() string {
	if j.ReviewerAtWork() {
		return "The reviewer is still at work"
	}
	return j.NeedNone()
}

// Package flow has a type for each thing that the user can do on the Pair screen: agree to
// a review, decide, comment, ask, fix, post and so on. A flow asks its questions, calls the
// back end and says how that went. It knows nothing of the console, its tabs or its keys,
// and takes the findings that it acts on as arguments.
package flow

import (
	"strings"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/state"
	"pairhelm/ui/pairconsole/tasks"
)

// Env is what the flows work with: the back end, the means to call it in the background,
// and the means to speak to the user.
type Env struct {
	Project *pair.Project
	Runner  codex.Runner
	Terms   consent.Terms // Those that a new pairing starts from.

	Work  *kit.Work
	Feed  *tasks.Feed
	Saves *tasks.Saves
	Jobs  *tasks.Jobs
	State *state.Project // The feed's latest reading.

	Dialogs *kit.Dialogs
	Status  *kit.Status
}

// NewEnv reads nothing until its feed is started.
func NewEnv(project *pair.Project, runner codex.Runner, terms consent.Terms) *Env {
	work := kit.NewWork()
	status := &kit.Status{}
	feed := tasks.NewFeed(work, state.Source{Project: project, Runner: runner})
	return &Env{
		Project: project,
		Runner:  runner,
		Terms:   terms,
		Work:    work,
		Feed:    feed,
		Saves:   tasks.NewSaves(work, feed, status),
		Jobs:    tasks.NewJobs(work, feed, status),
		State:   &feed.State,
		Dialogs: &kit.Dialogs{},
		Status:  status,
	}
}

// NeedThread blocks an action that goes on with the reviewer's thread.
func (e *Env) NeedThread() string {
	if !e.State.Open() {
		return "There is no open pairing; r starts one"
	}
	return e.Jobs.NeedIdle()
}

// NeedTurn blocks a review. That may wait its turn behind another process's, since waiting
// names that process and has a time limit.
func (e *Env) NeedTurn() string {
	if e.Jobs.Current == nil {
		return ""
	}
	return e.Jobs.NeedIdle()
}

// ruledText shows a text exactly as it is, sets off the rules between its parts, and mutes
// what GitHub hides.
func ruledText(th *kit.Theme, text string, width int) []string {
	lines := kit.Wrap(text, width)
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "──"):
			lines[i] = th.Title.Render(line)
		case strings.HasPrefix(line, "<!--"):
			lines[i] = th.Muted.Render(line)
		}
	}
	return lines
}

package flow

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/state"
	"pairhelm/ui/pairconsole/tasks"
)

const nothingToUndo = "Nothing to undo"

// Triage saves the user's decisions on findings and files, and takes them back.
type Triage struct {
	Env *Env
	// OnUndo gets the id of the finding whose decision was taken back.
	OnUndo func(id string)

	undo []undoStep
}

type undoStep struct {
	id     string
	before finding.Label
}

// Decide labels a finding.
func (t *Triage) Decide(id string, decision finding.Decision, reason string) tea.Cmd {
	label := finding.Label{Decision: decision, Reason: reason, By: finding.User}
	return t.Env.Saves.Enqueue(tasks.Turn{Finding: id, Begin: func() (*tasks.Save, tea.Cmd) {
		f := t.Env.State.Finding(id)
		return t.relabel(id, []finding.Label{label}, func() {
			if f != nil && f.Label != label {
				t.undo = append(t.undo, undoStep{id: id, before: f.Label})
			}
		}), nil
	}})
}

// relabel gives a finding each label in turn. The screen shows the last once it is saved.
func (t *Triage) relabel(id string, labels []finding.Label, saved func()) *tasks.Save {
	env := t.Env
	var stored finding.Finding
	return &tasks.Save{
		Write: func(context.Context) (err error) {
			for _, label := range labels {
				stored, err = env.Project.Journal.Decide(id, label)
				if err != nil {
					return err
				}
			}
			return nil
		},
		Saved: func() tea.Cmd {
			show := func(f *finding.Finding) { f.Label, f.Sent = stored.Label, stored.Sent }
			env.Feed.Amend(func(now *state.Project) { now.Change([]string{id}, show) })
			saved()
			return nil
		},
	}
}

// Reject asks for the reason. Rejected runs once that is given.
func (t *Triage) Reject(f finding.Finding, rejected func()) {
	t.Env.Dialogs.Show(&kit.Prompt{
		Title:    "Why reject it?",
		Text:     f.Title,
		Input:    kit.NewInput("", "the reviewer is told this reason"),
		Verb:     "reject",
		Precious: true,
		OnEnter: func(reason string) tea.Cmd {
			defer rejected()
			return t.Decide(f.ID, finding.Rejected, reason)
		},
	})
}

// WhyNotUndo is empty when Undo can run.
func (t *Triage) WhyNotUndo() string {
	return kit.When(len(t.undo) == 0 && t.Env.Saves.Pending() == 0, nothingToUndo)
}

// Undo takes the last decision back.
func (t *Triage) Undo() tea.Cmd {
	return t.Env.Saves.Enqueue(tasks.Turn{Begin: func() (*tasks.Save, tea.Cmd) {
		if len(t.undo) == 0 {
			return nil, t.Env.Status.Say(kit.Warning, nothingToUndo)
		}
		step := t.undo[len(t.undo)-1]
		// The user's label stands against an agent's, so it is withdrawn before that is restored.
		labels := []finding.Label{{Decision: finding.Undecided, By: finding.User}}
		if step.before.Decision != finding.Undecided {
			labels = append(labels, step.before)
		}
		return t.relabel(step.id, labels, func() {
			t.undo = t.undo[:max(len(t.undo)-1, 0)]
			t.OnUndo(step.id)
		}), nil
	}})
}

// Forget drops the decisions that could be undone, when their findings go out of sight.
func (t *Triage) Forget() { t.undo = nil }

// ToggleViewed marks the version of a file that is on the screen, whatever it has become
// by the time of the save.
func (t *Triage) ToggleViewed(path string) tea.Cmd {
	env := t.Env
	work := env.State.Changes
	return env.Saves.Enqueue(tasks.Turn{Begin: func() (*tasks.Save, tea.Cmd) {
		viewed := !env.State.IsViewed(path)
		show := func(now *state.Project) { now.SetViewed(path, viewed) }
		return &tasks.Save{
			Write: func(context.Context) error { return env.Project.Viewer.MarkViewed(work, path, viewed) },
			Saved: kit.Just(func() { env.Feed.Amend(show) }),
		}, nil
	}})
}

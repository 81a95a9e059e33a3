package flow

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/state"
	"pairhelm/ui/pairconsole/tasks"
)

// Comments adds, edits and deletes the user's own comments.
type Comments struct {
	Env *Env

	draft string // A comment that could not be saved.
}

// Add asks for the text of a comment, which names its place. Code is what stands there.
func (c *Comments) Add(comment view.Comment, code string) {
	env := c.Env
	subject := env.State.Subject()
	source := env.State.Changes.Sources[comment.File]
	env.Dialogs.Show(&kit.Prompt{
		Title:    fmt.Sprintf("Comment on %s:%d%s", comment.File, comment.Line, kit.When(comment.OldSide, ", as it was")),
		Text:     strings.TrimSpace(code),
		Lines:    kit.NewTextArea(c.draft, "your comment"),
		Precious: true,
		Verb:     "save",
		Check:    picker.NotEmpty,
		OnEnter: func(text string) tea.Cmd {
			comment.Text = text
			if !comment.OldSide {
				// An agent may have edited the file while the user typed.
				comment.Line = state.FollowLine(source, env.State.Changes.Sources[comment.File], comment.Line)
			}
			c.draft = ""
			return env.Saves.Add(tasks.Save{
				Write: func(ctx context.Context) error {
					if comment.Line == 0 {
						return errors.New("that line has changed meanwhile; c on another line brings your text back")
					}
					_, err := env.Project.Viewer.AddComment(ctx, subject, comment)
					return err
				},
				Saved:  c.saved,
				Failed: kit.Just(func() { c.draft = text }),
			})
		},
	})
}

func (c *Comments) saved() tea.Cmd { return c.Env.Status.Say(kit.Success, "Your comment is saved") }

// Edit asks for a comment's new text.
func (c *Comments) Edit(f finding.Finding) {
	env := c.Env
	prompt := &kit.Prompt{
		Title:    "Edit your comment on " + f.Place(),
		Text:     f.Quote,
		Lines:    kit.NewTextArea(f.Body, ""),
		Precious: true,
		Verb:     "save",
		Check:    picker.NotEmpty,
	}
	prompt.OnEnter = func(text string) tea.Cmd {
		if text == f.Body {
			return nil
		}
		return env.Saves.Add(tasks.Save{
			Write:  func(context.Context) error { return env.Project.Viewer.EditComment(f.ID, text) },
			Saved:  c.saved,
			Failed: kit.Just(func() { env.Dialogs.Show(prompt) }),
		})
	}
	env.Dialogs.Show(prompt)
}

// Delete asks whether to delete a comment.
func (c *Comments) Delete(f finding.Finding) {
	env := c.Env
	env.Dialogs.Show(kit.Confirm{
		Title: "Delete this comment?",
		Text:  f.Title,
		Yes:   "delete",
		No:    "keep",
		OnYes: func() tea.Cmd {
			return env.Saves.AddAndSay("Your comment is deleted", func() error { return env.Project.Viewer.DeleteComment(f.ID) })
		},
	})
}

package flow

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/tasks"
)

// Comments adds, edits and deletes the user's own comments.
type Comments struct {
	Env *Env
	// OnAdd gets the id of a new comment, once that has been read back.
	OnAdd func(id string)

	draft string // A comment that could not be saved.
}

// Add asks for the text of a comment, which names its place. Code is what stands there.
func (c *Comments) Add(comment view.Comment, code string) {
	env := c.Env
	subject := env.State.Subject()
	source := env.State.Changes.Sources[comment.File]
	env.Dialogs.Show(&kit.Prompt{
		Title:    "Comment on " + placeOf(comment),
		Text:     unindented(code),
		Lines:    kit.NewTextArea(c.draft, "your comment"),
		Precious: true,
		Verb:     "save",
		Check:    picker.NotEmpty,
		OnEnter: func(text string) tea.Cmd {
			comment.Text = text
			comment, err := followed(comment, source, env.State.Changes.Sources[comment.File])
			c.draft = ""
			var added finding.Finding
			return env.Saves.Add(tasks.Save{
				Write: func(ctx context.Context) error {
					if err != nil {
						return err
					}
					added, err = env.Project.Viewer.AddComment(ctx, subject, comment)
					return err
				},
				Saved: func() tea.Cmd {
					return tea.Batch(c.saved(), env.Feed.OnceRead(kit.Just(func() { c.OnAdd(added.ID) })))
				},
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
		Text:     unindented(f.Quote),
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

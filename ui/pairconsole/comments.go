package pairconsole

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
)

func (c *Console) onComment() bool {
	f := c.selected()
	return f != nil && f.Comment
}

// editsComment reports whether c is about the selected comment, and not a line beside it.
func (c *Console) editsComment() bool {
	return c.onComment() && (c.focus != onCode || c.code.CardAtCursor() != "")
}

func (c *Console) whyNotComment() string {
	_, _, onLine := c.code.LineAtCursor()
	switch {
	case c.editsComment():
		return ""
	case !c.hasList():
		return "A comment goes on a line of the Changes tab"
	case c.tab == changesTab && c.focus == onList:
		return ""
	case !onLine:
		return "Move the cursor to a line of code first"
	}
	return ""
}

// comment edits the selected comment, or adds one at the cursor.
func (c *Console) comment() {
	switch {
	case c.editsComment():
		c.editComment(c.selected())
	case c.tab == changesTab && c.focus == onList:
		// No cursor was in sight, so it is shown on the line that gets the comment.
		c.focus = onCode
		c.code.MoveToChange()
		c.addComment()
	default:
		c.addComment()
	}
}

func (c *Console) addComment() {
	place, code, found := c.code.LineAtCursor()
	if !found {
		c.say(kit.Warning, "There is no line here to comment on")
		return
	}
	project := c.Project
	subject := c.state.Subject()
	path := c.code.Path()
	source := c.state.Changes.Sources[path]
	title := fmt.Sprintf("Comment on %s:%d%s", path, place.Line, kit.When(place.OldSide, ", as it was"))
	c.dialogs.Show(&kit.Prompt{
		Title: title,
		Text:  strings.TrimSpace(code),
		Input: kit.NewInput(c.draft, "your comment"),
		Verb:  "save",
		Check: picker.NotEmpty,
		OnEnter: func(text string) tea.Cmd {
			comment := view.Comment{File: path, Line: place.Line, OldSide: place.OldSide, Text: text}
			if !place.OldSide {
				// An agent may have edited the file while the user typed.
				comment.Line = state.FollowLine(source, c.state.Changes.Sources[path], place.Line)
			}
			c.draft = ""
			return c.save(save{
				write: func(ctx context.Context) error {
					if comment.Line == 0 {
						return errors.New("that line has changed meanwhile; c on another line brings your text back")
					}
					_, err := project.Viewer.AddComment(ctx, subject, comment)
					return err
				},
				saved:  c.commentSaved,
				failed: kit.Just(func() { c.draft = text }),
			})
		},
	})
}

func (c *Console) commentSaved() tea.Cmd { return c.say(kit.Success, "Your comment is saved") }

func (c *Console) editComment(f *finding.Finding) {
	project := c.Project
	id := f.ID
	prompt := &kit.Prompt{
		Title: "Edit your comment on " + f.Place(),
		Text:  f.Quote,
		Input: kit.NewInput(f.Body, ""),
		Verb:  "save",
		Check: picker.NotEmpty,
	}
	// The input joins the lines of a comment that came from the shell.
	untouched := prompt.Input.Value()
	prompt.OnEnter = func(text string) tea.Cmd {
		if text == untouched {
			return nil
		}
		return c.save(save{
			write:  func(context.Context) error { return project.Viewer.EditComment(id, text) },
			saved:  c.commentSaved,
			failed: kit.Just(func() { c.dialogs.Show(prompt) }),
		})
	}
	c.dialogs.Show(prompt)
}

func (c *Console) needComment() string {
	return kit.When(!c.onComment(), "Select one of your comments first")
}

func (c *Console) deleteComment() {
	project := c.Project
	id := c.selected().ID
	c.dialogs.Show(kit.Confirm{
		Title: "Delete this comment?",
		Text:  c.selected().Title,
		Yes:   "delete",
		No:    "keep",
		OnYes: func() tea.Cmd {
			return c.saveAndSay("Your comment is deleted", func() error { return project.Viewer.DeleteComment(id) })
		},
	})
}

package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/github"
	"pairhelm/session/pair/post"
	"pairhelm/session/pair/pull"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
)

// descriptionRows is how much of a pull request's description stands above its first file.
const descriptionRows = 6

// DescriptionID is the id of the card that Description gives.
const DescriptionID = "description"

// Description sets a pull request's title and the start of its text above a file.
func Description(pr *pull.Request) diffview.Card {
	return diffview.Card{ID: DescriptionID, Draw: func(th *kit.Theme, width int) []string {
		inner := max(min(width, widestCard)-4, 1)
		text := Prose(th, pr.Body, inner)
		if more := len(text) - descriptionRows; more > 1 {
			text = append(text[:descriptionRows], th.Muted.Render("… i shows "+kit.Count(more, "more line")))
		}
		return kit.Card(th.Accent, Byline(pr), "", slices.Concat(kit.Inline(th, th.Bold, pr.Title, inner), text), inner)
	}}
}

// Byline says whose pull request it is, and where it goes.
func Byline(pr *pull.Request) string {
	return kit.Line(fmt.Sprintf("#%d · %s · %s → %s · %s", pr.Number, cmp.Or(pr.Author.Login, "ghost"), pr.HeadRef, pr.BaseRef, pr.StateWord()))
}

// Prose draws other people's Markdown. It drops our own hidden marks and nothing else, so that
// the user sees all that an agent would be sent.
func Prose(th *kit.Theme, text string, width int) []string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	text = strings.TrimSpace(strings.Join(slices.DeleteFunc(lines, post.IsMark), "\n"))
	if text == "" {
		return nil
	}
	return kit.Markdown(th, text, width, nil)
}

// Thread sets a review thread under its lines. Folded, it takes one row.
func Thread(thread github.Thread, folded bool) diffview.Card {
	card := diffview.Card{
		ID:    thread.ID,
		At:    diffview.Place{Line: thread.Last, OldSide: thread.Side == github.OldSide},
		Lines: thread.Last - thread.First + 1,
	}
	card.Draw = func(th *kit.Theme, width int) []string {
		if folded {
			return []string{th.Muted.Render(kit.Fit("▸ "+threadHeading(thread), min(width, widestCard)))}
		}
		return DrawThread(th, thread, width)
	}
	return card
}

// DrawThread draws all of a thread's messages in a box.
func DrawThread(th *kit.Theme, thread github.Thread, width int) []string {
	inner := max(min(width, widestCard)-4, 1)
	var lines []string
	for i, message := range thread.Messages {
		if i > 0 {
			lines = append(lines, "")
		}
		byline := th.Bold.Render(kit.Line(message.Author))
		if !message.Written.IsZero() {
			byline += th.Muted.Render(message.Written.Local().Format(" · 2 Jan 2006 15:04"))
		}
		lines = slices.Concat(lines, []string{kit.Fit(byline, inner)}, Prose(th, message.Body, inner))
	}
	edge := th.Accent
	if thread.Resolved || thread.Outdated {
		edge = th.Muted
	}
	return kit.Card(edge, threadHeading(thread), "", lines, inner)
}

func threadHeading(thread github.Thread) string {
	heading := "thread" + kit.When(thread.Resolved, " · resolved") + kit.When(thread.Outdated, " · outdated")
	if len(thread.Messages) > 0 {
		heading += " · " + kit.Line(thread.Messages[0].Author)
	}
	return heading + " · " + kit.Count(len(thread.Messages), "comment")
}

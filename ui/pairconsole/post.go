package pairconsole

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/session/pair/post"
	"pairhelm/ui/kit"
)

func (c *Console) whyNotPost() string {
	if len(c.findings.All) == 0 {
		return "Nothing to post; a accepts a finding, and c adds a comment"
	}
	return c.whyBusy()
}

// planPost reads the pull request, and shows exactly what would be posted on it.
func (c *Console) planPost() tea.Cmd {
	project := c.Project
	pairing := c.state.Pairing
	var plan *post.Plan
	read := func(ctx context.Context) (err error) {
		plan, err = project.PlanPost(ctx, pairing, pair.PostOptions{})
		return err
	}
	return c.begin(preparing, read, c.unlessFailed(func() tea.Cmd {
		if why := plan.Nothing(); why != nil {
			return c.say(kit.Warning, kit.Sentence(why.Error()))
		}
		c.dialogs.Show(&kit.Pager{
			Title: plan.Question(),
			Yes:   "post",
			Lines: func(th *kit.Theme, width int) []string { return ruledText(th, plan.Text(), width) },
			OnYes: func() tea.Cmd { return c.post(plan) },
		})
		return nil
	}))
}

func (c *Console) post(plan *post.Plan) tea.Cmd {
	project := c.Project
	var url string
	send := func(ctx context.Context) (err error) {
		url, err = project.Post(ctx, plan)
		return err
	}
	return c.begin(posting, send, c.unlessFailed(func() tea.Cmd { return c.say(kit.Success, "Posted: "+url) }))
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

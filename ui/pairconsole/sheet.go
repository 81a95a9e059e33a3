package pairconsole

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// sheet is the consent sheet. With Terms.Standing it asks for standing consent, and has
// no files.
type sheet struct {
	terms pair.Terms
	ready bool
	facts []pair.Fact
	plan  *pair.Plan
	err   error

	scroller
	side, lines []string
	items       []sheetItem
}

// sheetItem is a file's row.
type sheetItem struct {
	path     string
	line     int
	withheld string // Why the user cannot take it in, if they cannot.
}

func (c *Console) askConsent(terms pair.Terms) tea.Cmd {
	next := &sheet{terms: terms}
	if c.sheet != nil {
		*next = *c.sheet
		next.terms, next.ready = terms, false
	}
	c.sheet = next
	project := c.Project
	return c.do(func(ctx context.Context) then {
		var (
			plan  *pair.Plan
			facts []pair.Fact
		)
		terms, err := terms.Checked()
		if terms.LeftOut == nil {
			// A fault in this file shows on the status line.
			standing, _ := project.Standing()
			terms.LeftOut = standing.LeftOut
		}
		switch {
		case err != nil:
		case terms.Standing:
			facts, err = project.StandingFacts(terms)
		default:
			if plan, err = project.Plan(ctx, terms); err == nil {
				facts = plan.Facts()
			}
		}
		return func(c *Console) tea.Cmd {
			next.ready, next.plan, next.facts, next.err, next.terms.LeftOut = true, plan, facts, err, terms.LeftOut
			c.redraw()
			return nil
		}
	})
}

func (c *Console) sheetKeys() kit.Keymap {
	keys, do, s := kit.Keys, kit.Just, c.sheet
	all := kit.Keymap{
		{Keys: keys("up down k j"), Help: "Move among the files, or scroll"},
		{Keys: keys("y"), Help: "Agree, and start", Hint: "agree", Pinned: true, Do: c.agree, Blocked: c.whyNotAgree},
		{Keys: keys("n esc"), Help: "Cancel; nothing is sent", Hint: "cancel", Pinned: true, Do: do(func() {
			c.sheet, c.notice = nil, kit.Notice{Text: "Cancelled; nothing was sent"}
		})},
		{Keys: keys("space"), Help: "Leave the file out, or take it back in", Hint: s.leaveOutHint(), Do: c.leaveOut, Blocked: s.whyNotLeaveOut},
		{Keys: keys("v"), Help: "View the exact prompt", Hint: "prompt", Do: do(c.viewPrompt), Blocked: c.whyNotAgree},
		{Keys: keys("s"), Help: "Choose the scope: uncommitted, staged, a branch or a commit", Hint: "scope", Do: do(c.pickScope)},
		{Keys: keys("t"), Help: "Type a note on the task", Hint: "note", Do: c.amend("What is this change for?", s.terms.Note, func(t *pair.Terms, text string) { t.Note = text })},
		{Keys: keys("m"), Help: "Choose another model or effort", Hint: "model", Do: func() tea.Cmd { return c.chooseReviewer(s.terms) }},
		{Keys: keys("i"), Help: "Name include directories", Hint: "include", Do: c.amend("Folders to point the reviewer to, with commas between", strings.Join(s.terms.Includes, ", "),
			func(t *pair.Terms, text string) {
				t.Includes = strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
			})},
		{Keys: keys("?"), Help: "Show these keys", Hint: "help", Pinned: true, Do: do(func() { c.dialogs.Show(&kit.Pager{Title: "Guide", Lines: c.sheetKeys().Guide}) })},
	}
	if s.terms.Standing {
		return slices.Delete(all, 3, 7)
	}
	return all
}

func (c *Console) amend(title, value string, set func(*pair.Terms, string)) func() tea.Cmd {
	terms := c.sheet.terms
	return kit.Just(func() {
		c.dialogs.Show(&kit.Prompt{Title: title, Input: kit.NewInput(value, "optional"), OnEnter: func(text string) tea.Cmd {
			set(&terms, text)
			return c.askConsent(terms)
		}})
	})
}

func (c *Console) whyNotAgree() string {
	switch s := c.sheet; {
	case !s.ready:
		return "The sheet is not ready yet"
	case s.err != nil:
		return "Nothing can be sent until that is put right"
	case c.job != nil && !s.terms.Standing:
		return "The reviewer is still at work"
	case s.plan != nil && s.plan.Nothing() != nil:
		return "There is nothing to send; s chooses another scope"
	}
	return ""
}

func (c *Console) agree() tea.Cmd {
	s, project := c.sheet, c.Project
	c.sheet = nil
	if s.terms.Standing {
		return c.saveAndSay("Automatic reviews are allowed; A revokes that", func() error { return project.Allow(s.terms, pair.User) })
	}
	return c.start(s.plan)
}

func (c *Console) leaveOut() tea.Cmd {
	s := c.sheet
	if s.whyNotLeaveOut() != "" {
		return nil
	}
	s.reveal(c.layout.BodyRows)
	terms, path := s.terms, s.items[s.cursor].path
	if terms.LeftOut = slices.DeleteFunc(slices.Clone(terms.LeftOut), func(other string) bool { return other == path }); len(terms.LeftOut) == len(s.terms.LeftOut) {
		terms.LeftOut = append(terms.LeftOut, path)
	}
	return c.askConsent(terms)
}

func (c *Console) viewPrompt() {
	var prompts []string
	for _, request := range c.sheet.plan.Requests {
		prompts = append(prompts, request.Prompt)
	}
	c.dialogs.Show(&kit.Pager{Title: "The exact prompt", Lines: func(_ *kit.Theme, width int) []string {
		return kit.Wrap(strings.Join(prompts, "\n──── next request ────\n\n"), width)
	}})
}

func (s *sheet) leaveOutHint() string {
	if len(s.items) > 0 && slices.Contains(s.terms.LeftOut, s.items[s.cursor].path) {
		return "take in"
	}
	return "leave out"
}

func (s *sheet) whyNotLeaveOut() string {
	if len(s.items) == 0 {
		return "There are no files to choose from"
	}
	item := s.items[s.cursor]
	return kit.When(item.withheld != "", item.path+" is never sent: "+item.withheld)
}

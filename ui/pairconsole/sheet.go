package pairconsole

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// From this width the sheet sets its terms beside the files.
const wideSheet = 110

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

// sheetItem is a file that the user may leave out or take back in.
type sheetItem struct {
	path string
	line int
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
		if err == nil && terms.Standing {
			facts, err = project.StandingFacts(terms)
		} else if plan, err = project.Plan(ctx, terms); err == nil {
			facts = plan.Facts()
		}
		return func(c *Console) tea.Cmd {
			next.ready, next.plan, next.facts, next.err = true, plan, facts, err
			c.redraw()
			return nil
		}
	})
}

func (c *Console) sheetKeys() kit.Keymap {
	keys, do, s := kit.Keys, kit.Just, c.sheet
	all := kit.Keymap{
		{Keys: keys("y"), Help: "Agree, and start", Hint: "agree", Pinned: true, Do: c.agree, Blocked: c.whyNotAgree},
		{Keys: keys("n esc"), Help: "Cancel; nothing is sent", Hint: "cancel", Pinned: true, Do: do(func() {
			c.sheet, c.notice = nil, kit.Notice{Text: "Cancelled; nothing was sent"}
		})},
		{Keys: keys("space"), Help: "Leave the file out, or take it back in", Hint: "leave out", Do: c.leaveOut},
		{Keys: keys("v"), Help: "View the exact prompt", Hint: "prompt", Do: do(c.viewPrompt), Blocked: c.whyNotAgree},
		{Keys: keys("s"), Help: "Choose the scope: uncommitted, staged, a branch or a commit", Hint: "scope", Do: do(c.pickScope)},
		{Keys: keys("t"), Help: "Type a note on the task", Hint: "note", Do: c.amend("What is this change for?", s.terms.Note, func(t *pair.Terms, text string) { t.Note = text })},
		{Keys: keys("i"), Help: "Name include directories", Hint: "include", Do: c.amend("Folders to point the reviewer to, with commas between", strings.Join(s.terms.Includes, ", "),
			func(t *pair.Terms, text string) {
				t.Includes = strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
			})},
		{Keys: keys("m"), Help: "Choose another model or effort", Hint: "model", Do: func() tea.Cmd { return c.chooseReviewer(s.terms, c.askConsent) }},
	}
	if s.terms.Standing {
		return slices.Delete(all, 2, 6)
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
		return s.err.Error()
	case s.plan != nil && s.plan.Nothing() != nil:
		return "There is nothing to send; s chooses another scope"
	}
	return ""
}

func (c *Console) agree() tea.Cmd {
	s := c.sheet
	if !s.terms.Standing {
		return c.start(s.plan)
	}
	c.sheet, c.notice = nil, outcome("Automatic reviews are allowed; A revokes that", c.Project.Allow(s.terms, pair.User))
	return c.reload()
}

func (c *Console) leaveOut() tea.Cmd {
	s := c.sheet
	if len(s.items) == 0 {
		return nil
	}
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
	var (
		lines   []string
		wrapped int
	)
	c.dialogs.Show(&kit.Pager{Title: "The exact prompt", Lines: func(_ *kit.Theme, width int) []string {
		if width != wrapped {
			lines, wrapped = kit.Wrap(strings.Join(prompts, "\n──── next request ────\n\n"), width), width
		}
		return lines
	}})
}

// move goes from file to file while there is one to go to, and otherwise scrolls.
func (s *sheet) move(rows, page int) {
	was := s.cursor
	if s.scroller.move(rows, len(s.items)); s.cursor != was {
		s.top = kit.Reveal(s.top, s.items[s.cursor].line, page, len(s.lines))
	} else {
		s.top = kit.ClampTop(s.top+rows, page, len(s.lines))
	}
}

func (s *sheet) widths(layout kit.Layout) (side, main int) {
	if layout.Width < wideSheet || s.plan == nil || layout.BodyRows < 22 {
		return 0, layout.Inner()
	}
	return layout.Split(min(layout.Width/2, 80))
}

func (s *sheet) reflow(th *kit.Theme, layout kit.Layout) {
	sideWidth, width := s.widths(layout)
	s.side, s.lines, s.items = nil, nil, nil
	terms := func(width int) (lines []string) {
		for _, fact := range s.facts {
			lines = append(lines, kit.Field(th, fact.Name, fact.Text, 10, width)...)
		}
		return lines
	}
	if s.err != nil {
		s.lines = append(kit.Styled(th.Bad, "✗ "+s.err.Error(), width), "")
	}
	if s.plan != nil && sideWidth > 0 {
		s.side = terms(sideWidth)
	}
	if len(s.side) == 0 || len(s.side) > layout.BodyRows {
		s.side, width = nil, layout.Inner()
		s.lines = append(append(s.lines, terms(width)...), "")
	}
	if s.plan != nil {
		s.listFiles(th, width)
	}
	s.scroller.move(0, len(s.items))
}

// listFiles keeps files in one order whether they are in or out, so the cursor stays put.
func (s *sheet) listFiles(th *kit.Theme, width int) {
	rows, withheld := map[string]string{}, []string{}
	row := func(mark, path, about string) string {
		return kit.Fit(mark+" "+kit.Line(path), max(min(width-len(about)-4, 44), 16)) + "  " + th.Muted.Render(about)
	}
	for _, file := range s.plan.Files {
		rows[file.Path] = row(th.Good.Render("[x]"), file.Path, file.About())
	}
	for _, w := range s.plan.Withheld {
		if w.LeftOut() {
			rows[w.Path] = row("[ ]", w.Path, w.Reason)
		} else {
			withheld = append(withheld, "  "+row(th.Warn.Render(" ⊘ "), w.Path, w.Reason))
		}
	}
	if why := s.plan.Nothing(); why != nil {
		s.lines = append(s.lines, kit.Styled(th.Warn, fmt.Sprintf("There is %v. Press s for another scope.", why), width)...)
	}
	for _, path := range slices.Sorted(maps.Keys(rows)) {
		s.items = append(s.items, sheetItem{path, len(s.lines)})
		s.lines = append(s.lines, rows[path])
	}
	s.lines = append(s.lines, withheld...)
}

func (s *sheet) frame(th *kit.Theme, layout kit.Layout) kit.Frame {
	question, about := "Working out what would be sent…", "Nothing is sent until you press y."
	switch {
	case s.terms.Standing:
		question = fmt.Sprintf("Let %s review this project automatically?", s.terms.Model)
	case s.plan != nil:
		bytes := 0
		for _, request := range s.plan.Requests {
			bytes += len(request.Prompt)
		}
		question = fmt.Sprintf("Send %s to %s for review?", kit.Count(len(s.plan.Files), "file"), s.terms.Model)
		about = fmt.Sprintf("%.1f KB in %s, %d withheld or cut. %s", float64(bytes)/1000, kit.Count(len(s.plan.Requests), "request"), len(s.plan.Withheld), about)
	case s.err != nil:
		question = "This review cannot start"
	}
	sideWidth, width := s.widths(layout)
	main := kit.Pane{Title: "Consent", Note: kit.Position(s.top, layout.BodyRows, len(s.lines)), Width: layout.Inner(), Focused: true}
	var panes []kit.Pane
	if s.side != nil {
		panes, main.Title, main.Width = []kit.Pane{{Title: "Consent", Width: sideWidth, Lines: s.side}}, "Files", width
	}
	top := kit.ClampTop(s.top, layout.BodyRows, len(s.lines))
	main.Lines = slices.Clone(kit.Window(s.lines, top, layout.BodyRows))
	for i, item := range s.items {
		if at := item.line - top; at >= 0 && at < len(main.Lines) {
			main.Lines[at] = kit.Row(th, main.Lines[at], main.Width, i == s.cursor)
		}
	}
	return kit.Frame{Layout: layout, Header: []string{th.Title.Render(kit.Line(question)), th.Muted.Render(about)}, Panes: append(panes, main)}
}

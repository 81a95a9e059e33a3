package pairconsole

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

type sheetKind int

const (
	reviewSheet     sheetKind = iota // The first round of a new pairing.
	standingSheet                    // Standing consent, which lists no files.
	checkpointSheet                  // A checkpoint that widens the scope, or starts a new thread.
)

// sheet is the consent sheet. Each change to what it asks makes a new one, so a plan that
// comes late lands on a sheet that is no longer shown.
type sheet struct {
	kind  sheetKind
	terms pair.Terms
	// onBranchIfClean lets a sheet that was given no scope choose one.
	onBranchIfClean bool

	// For a checkpoint.
	pairing *pair.Pairing
	next    pair.Next
	outside []string // The files that widening adds.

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

// askConsent opens the sheet for a new pairing or standing consent, or changes its terms.
func (c *Console) askConsent(terms pair.Terms) tea.Cmd {
	next := sheet{onBranchIfClean: terms.Scope == pair.Scope{}}
	if c.sheet != nil {
		next = *c.sheet
	}
	next.terms = terms
	if terms.Standing {
		next.kind = standingSheet
	}
	return c.openSheet(&next)
}

func (c *Console) openSheet(s *sheet) tea.Cmd {
	s.ready = false
	c.sheet = s
	project, planned := c.Project, *s
	return c.do(func(ctx context.Context) then {
		planned.err = planned.makePlan(ctx, project)
		return func(c *Console) tea.Cmd {
			planned.scroller = s.scroller
			planned.ready = true
			*s = planned
			c.redraw()
			return nil
		}
	})
}

// makePlan runs in a command, on a copy of the sheet.
func (s *sheet) makePlan(ctx context.Context, project *pair.Project) error {
	s.plan, s.facts = nil, nil
	s.fillDefaults(ctx, project)
	terms, err := s.terms.Checked()
	if err != nil {
		return err
	}
	switch s.kind {
	case standingSheet:
		s.facts, err = project.StandingFacts(terms)
		return err
	case checkpointSheet:
		s.plan, err = project.PlanCheckpoint(ctx, s.pairing, s.next)
	case reviewSheet:
		s.plan, err = project.Plan(ctx, terms)
	}
	if err != nil {
		s.plan = nil
		return err
	}
	s.facts = s.plan.Facts()
	return nil
}

func (s *sheet) fillDefaults(ctx context.Context, project *pair.Project) {
	if s.terms.LeftOut == nil {
		// A fault in this file shows on the status line.
		standing, _ := project.Standing()
		s.terms.LeftOut = standing.LeftOut
	}
	if s.kind == reviewSheet && s.onBranchIfClean && s.terms.Scope == (pair.Scope{}) {
		s.terms.Scope = project.DefaultScope(ctx)
	}
	s.onBranchIfClean = false
}

func (c *Console) sheetKeys() kit.Keymap {
	keys, do := kit.Keys, kit.Just
	s := c.sheet
	move := kit.Binding{Keys: keys("up down k j")}
	agree := kit.Binding{Keys: keys("y"), Help: "Agree, and start", Hint: "agree", Pinned: true, Do: c.agree, Blocked: c.whyNotAgree}
	cancel := kit.Binding{Keys: keys("n esc"), Help: "Cancel; nothing is sent", Hint: "cancel", Pinned: true, Do: c.cancelSheet}
	leaveOut := kit.Binding{Keys: keys("space"), Help: "Leave the file out, or take it back in", Hint: s.leaveOutHint(), Do: c.leaveOut, Blocked: s.whyNotLeaveOut}
	prompt := kit.Binding{Keys: keys("v"), Help: "View the exact prompt", Hint: "prompt", Do: do(c.viewPrompt), Blocked: c.whyNotAgree}
	scope := kit.Binding{Keys: keys("s"), Help: "Choose the scope, a pull request or paths", Hint: "scope", Do: do(c.pickScope)}
	note := kit.Binding{Keys: keys("t"), Help: "Type a note on the task", Hint: "note",
		Do: c.amend("What is this change for?", s.terms.Note, func(t *pair.Terms, text string) { t.Note = text })}
	model := kit.Binding{Keys: keys("m"), Help: "Choose another model or effort", Hint: "model", Do: func() tea.Cmd { return c.chooseReviewer(s.terms) }}
	include := kit.Binding{Keys: keys("i"), Help: "Name include directories", Hint: "include",
		Do: c.amend("Folders to point the reviewer to, with commas between", strings.Join(s.terms.Includes, ", "), func(t *pair.Terms, text string) { t.Includes = commaList(text) })}
	help := kit.Binding{Keys: keys("?"), Hint: "help", Pinned: true, Do: do(func() { c.dialogs.Show(&kit.Pager{Title: "Guide", Lines: c.sheetKeys().Guide}) })}

	switch s.kind {
	case standingSheet:
		return kit.Keymap{move, agree, cancel, model, include, help}
	case checkpointSheet:
		widen := kit.Binding{Keys: keys("w"), Help: "Widen the scope, or keep to it", Hint: s.widenHint(), Do: c.toggleWiden, Blocked: s.whyNotWiden}
		note.Do = do(c.amendCheckpointNote)
		return kit.Keymap{move, agree, cancel, widen, prompt, note, help}
	default:
		return kit.Keymap{move, agree, cancel, leaveOut, prompt, scope, note, model, include, help}
	}
}

func (c *Console) amend(title, value string, set func(*pair.Terms, string)) func() tea.Cmd {
	return kit.Just(func() {
		c.dialogs.Show(&kit.Prompt{Title: title, Input: kit.NewInput(value, "optional"), OnEnter: func(text string) tea.Cmd {
			terms := c.sheet.terms
			set(&terms, text)
			return c.askConsent(terms)
		}})
	})
}

func (c *Console) cancelSheet() tea.Cmd {
	c.sheet = nil
	return c.say(kit.Info, "Cancelled; nothing was sent")
}

func (c *Console) whyNotAgree() string {
	switch s := c.sheet; {
	case !s.ready:
		return "The sheet is not ready yet"
	case s.err != nil:
		return "Nothing can be sent until that is put right"
	case c.job != nil && s.kind != standingSheet:
		return c.whyBusy()
	case s.plan != nil && s.plan.Nothing() != nil:
		return "There is nothing to send; " + s.wayOut()
	}
	return ""
}

// wayOut is the key to press when there is nothing to send.
func (s *sheet) wayOut() string {
	if s.kind == checkpointSheet && len(s.outside) > 0 {
		return "w widens the scope"
	}
	if s.kind == checkpointSheet {
		return "n goes back"
	}
	return "s chooses another scope"
}

func (c *Console) agree() tea.Cmd {
	s, project := c.sheet, c.Project
	c.sheet = nil
	switch s.kind {
	case standingSheet:
		return c.saveAndSay("Automatic reviews are allowed; A revokes that", func() error { return project.Allow(s.terms, pair.User) })
	case checkpointSheet:
		return c.startCheckpoint(s.plan)
	default:
		return c.start(s.plan)
	}
}

func (c *Console) leaveOut() tea.Cmd {
	s := c.sheet
	if s.whyNotLeaveOut() != "" {
		return nil
	}
	s.reveal(c.layout.BodyRows)
	terms, path := s.terms, s.items[s.cursor].path
	terms.LeftOut = slices.Clone(terms.LeftOut)
	if i := slices.Index(terms.LeftOut, path); i >= 0 {
		terms.LeftOut = slices.Delete(terms.LeftOut, i, i+1)
	} else {
		terms.LeftOut = append(terms.LeftOut, path)
	}
	return c.askConsent(terms)
}

func (c *Console) viewPrompt() {
	var prompts []string
	for _, request := range c.sheet.plan.Requests {
		prompts = append(prompts, request.Prompt)
	}
	c.dialogs.Show(&kit.Pager{Title: "The exact prompt", Lines: func(th *kit.Theme, width int) []string {
		return ruledText(th, strings.Join(prompts, "\n──── next request ────\n\n"), width)
	}})
}

func (s *sheet) leaveOutHint() string {
	if len(s.items) > 0 && slices.Contains(s.terms.LeftOut, s.items[s.cursor].path) {
		return "take in"
	}
	return "leave out"
}

func (s *sheet) whyNotLeaveOut() string {
	if len(s.items) == 0 || s.kind != reviewSheet {
		return "There are no files to choose from"
	}
	item := s.items[s.cursor]
	return kit.When(item.withheld != "", item.path+" is never sent: "+item.withheld)
}

func (s *sheet) widenHint() string {
	if s.next.Widen {
		return "keep to the scope"
	}
	return "widen"
}

func (s *sheet) whyNotWiden() string {
	return kit.When(len(s.outside) == 0, "Nothing lies outside the scope")
}

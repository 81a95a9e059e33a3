package pairconsole

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/tools"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/codepane"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/sheet"
)

const nothingToFix = "Select a finding or a comment to fix, or accept some"

func (c *Console) whyNotFix() string {
	if c.selected() == nil && !c.saves.pending() && !slices.ContainsFunc(c.findings.All, card.Wanted) {
		return nothingToFix
	}
	return c.whyBusy()
}

// chooseWhatToFix takes the selected finding, and offers all the accepted ones if there
// are others.
func (c *Console) chooseWhatToFix() tea.Cmd {
	selectedID := ""
	if f := c.selected(); f != nil {
		selectedID = f.ID
	}
	return c.afterSaves(func() tea.Cmd {
		selected := c.findings.ByID(selectedID)
		all := c.findings.Wanted()
		switch {
		case selected == nil && len(all) == 0:
			return c.say(kit.Warning, nothingToFix)
		case selected == nil:
			return c.askToFix(all)
		case !slices.ContainsFunc(all, func(f finding.Finding) bool { return f.ID != selectedID }):
			return c.askToFix([]finding.Finding{*selected})
		}
		menu := &kit.Menu{Title: "What should Codex fix?"}
		menu.Add("This one", selected.Title, func() tea.Cmd { return c.askToFix([]finding.Finding{*selected}) })
		menu.Add("All accepted", card.Count(all), func() tea.Cmd { return c.askToFix(all) })
		c.dialogs.Show(menu)
		return nil
	})
}

// askToFix uses the pairing's model. A comment needs no pairing, so then the user picks one.
func (c *Console) askToFix(findings []finding.Finding) tea.Cmd {
	if c.state.Pairing != nil {
		return c.prepareFix(c.state.Pairing, findings)
	}
	terms := c.Terms
	terms.Scope = c.state.Scope
	return c.chooseModel("Which model writes the fix?", terms, func(terms consent.Terms) tea.Cmd {
		return c.prepareFix(&journal.Pairing{Terms: terms}, findings)
	})
}

func (c *Console) prepareFix(pairing *journal.Pairing, findings []finding.Finding) tea.Cmd {
	project := c.Project
	var request *tools.FixRequest
	prepare := func(ctx context.Context) (err error) {
		request, err = tools.PrepareFix(ctx, project, pairing, findings)
		return err
	}
	return c.begin(preparing, prepare, c.unlessFailed(func() tea.Cmd {
		c.dialogs.Show(&kit.Pager{
			Title: request.Question(),
			Yes:   "agree",
			Lines: func(th *kit.Theme, width int) []string {
				heading := []string{"", th.Bold.Render("The exact prompt")}
				return slices.Concat(sheet.FactLines(th, request.Facts, width), heading, kit.Styled(th.Muted, request.Prompt, width))
			},
			OnYes: func() tea.Cmd { return c.propose(request.Propose) },
		})
		return nil
	}))
}

// propose has Codex write a fix, and previews it. If that fails, any earlier one stays.
func (c *Console) propose(write func(context.Context, func(string)) (*tools.Fix, error)) tea.Cmd {
	progress := c.progress.set
	var fix *tools.Fix
	run := func(ctx context.Context) (err error) {
		fix, err = write(ctx, progress)
		return err
	}
	return c.begin(fixing, run, c.unlessFailed(func() tea.Cmd {
		// What is being typed into the filter must not reach the preview's y.
		if c.focus != onFilter {
			c.setTab(findingsTab)
		}
		c.findings.Select(fix.Findings[0].ID)
		c.preview = codepane.NewPreview(fix)
		c.notice = kit.Notice{}
		return nil
	}))
}

func (c *Console) previewKeys() kit.Keymap {
	discard := kit.Binding{Keys: kit.Keys("esc n"), Help: "Discard it",
		Hint: "discard", Pinned: true, Do: c.discardFix, Blocked: c.whyNotApply}
	if c.job != nil {
		discard = kit.Binding{Keys: kit.Keys("esc"), Hint: "cancel", Pinned: true, Do: kit.Just(c.job.stop)}
	}
	return kit.Keymap{
		{Keys: kit.Keys("y"), Help: "Apply it, all or nothing",
			Hint: "apply", Pinned: true, Do: c.applyFix, Blocked: c.whyNotApply},
		{Keys: kit.Keys("m"), Help: "Ask for another, with a remark",
			Hint: "ask for another", Do: kit.Just(c.askForAnother), Blocked: c.whyNotApply},
		discard,
		{Keys: kit.Keys("right l"), Hint: "pan", HintKey: "←→", Do: kit.Just(func() { c.preview.Pan(panColumns) })},
		{Keys: kit.Keys("left h"), Do: kit.Just(func() { c.preview.Pan(-panColumns) })},
	}
}

func (c *Console) whyNotApply() string {
	switch {
	case c.preview.Applying:
		return "The fix is being applied"
	case c.job != nil:
		return "Codex is writing another fix"
	}
	return ""
}

func (c *Console) discardFix() tea.Cmd {
	c.preview = nil
	return c.say(kit.Info, "The fix is discarded; nothing was changed")
}

func (c *Console) askForAnother() {
	fix := c.preview.Fix
	c.dialogs.Show(&kit.Prompt{
		Title: "What should be different?",
		Input: kit.NewInput("", "your remark"),
		Verb:  "ask",
		Check: picker.NotEmpty,
		OnEnter: func(remark string) tea.Cmd {
			return c.propose(func(ctx context.Context, progress func(string)) (*tools.Fix, error) {
				return fix.Another(ctx, remark, progress)
			})
		},
	})
}

func (c *Console) applyFix() tea.Cmd {
	preview := c.preview
	fix := preview.Fix
	preview.Applying = true
	return c.save(save{
		write:   func(ctx context.Context) error { return fix.Apply(ctx, finding.User) },
		failure: "Not applied",
		failed:  kit.Just(func() { preview.Applying = false }),
		saved: func() tea.Cmd {
			return c.onceRead(func() tea.Cmd {
				c.preview = nil
				confirm := kit.When(c.state.Open(), "r asks Codex to confirm it; ")
				return c.say(kit.Success, fmt.Sprintf("Applied: %s. %sU takes it back", fix.Size(), confirm))
			})
		},
	})
}

func (c *Console) undoFix() tea.Cmd {
	project := c.Project
	var notice kit.Notice
	return c.save(save{
		failure: "Not taken back",
		write: func(ctx context.Context) error {
			undone, err := tools.UndoFix(ctx, project, finding.User)
			if errors.Is(err, tools.ErrNoFix) {
				notice = kit.Notice{Text: "There is no fix to take back", Tone: kit.Warning}
				return nil
			}
			notice = kit.Notice{Text: "The fix is taken back in " + strings.Join(undone.Files, ", "), Tone: kit.Success}
			return err
		},
		saved: func() tea.Cmd { return c.onceRead(kit.Just(func() { c.notice = notice })) },
	})
}

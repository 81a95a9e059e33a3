package flow

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/fix"
	"pairhelm/session/pair/journal"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/codepane"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/sheet"
	"pairhelm/ui/pairconsole/tasks"
)

const nothingToFix = "Select a finding or a comment to fix, or accept some"

// Fix has Codex write a patch for some findings, shows it, and applies it on the user's word.
type Fix struct {
	Env *Env
	// OnPreview gets the id of the first finding that a new preview fixes.
	OnPreview func(id string)
	Preview   *codepane.Preview // Set while a fix waits for the user's word.
}

// WhyNot is empty when Start can run. The id is that of the selected finding, if any.
func (f *Fix) WhyNot(id string) string {
	if id == "" && f.Env.Saves.Pending() == 0 && len(wanted(f.Env)) == 0 {
		return nothingToFix
	}
	return f.Env.Jobs.NeedIdle()
}

// Start takes the selected finding. If others are accepted, it offers those first.
func (f *Fix) Start(id string) tea.Cmd {
	env := f.Env
	return env.Saves.After(func() tea.Cmd {
		selected := env.State.Finding(id)
		all := wanted(env)
		switch {
		case selected == nil && len(all) == 0:
			return env.Status.Say(kit.Warning, nothingToFix)
		case selected == nil:
			return f.chooseWriter(all)
		case !slices.ContainsFunc(all, func(other finding.Finding) bool { return other.ID != id }):
			return f.chooseWriter([]finding.Finding{*selected})
		}
		menu := &kit.Menu{Title: "What should Codex fix?"}
		accepted := slices.DeleteFunc(slices.Clone(all), func(other finding.Finding) bool { return other.Comment })
		if len(accepted) > 0 {
			menu.Add("All accepted", card.Count(accepted), func() tea.Cmd { return f.chooseWriter(accepted) })
		}
		menu.Add("This one", selected.Title, func() tea.Cmd { return f.chooseWriter([]finding.Finding{*selected}) })
		if len(accepted) < len(all) {
			menu.Add("All, with your comments", card.Count(all), func() tea.Cmd { return f.chooseWriter(all) })
		}
		env.Dialogs.Show(menu)
		return nil
	})
}

// chooseWriter uses the pairing's model. A comment needs no pairing, so then the user picks one.
func (f *Fix) chooseWriter(findings []finding.Finding) tea.Cmd {
	now := f.Env.State
	if now.Pairing != nil {
		return f.prepare(now.Pairing, findings)
	}
	terms := newTerms(f.Env)
	terms.Scope = now.Scope
	return chooseModel(f.Env, "Which model writes the fix?", terms, func(terms consent.Terms) tea.Cmd {
		return f.prepare(&journal.Pairing{Terms: terms}, findings)
	})
}

func (f *Fix) prepare(pairing *journal.Pairing, findings []finding.Finding) tea.Cmd {
	env := f.Env
	var request *fix.Request
	prepare := func(ctx context.Context) (err error) {
		request, err = fix.Prepare(ctx, env.Project, pairing, findings)
		return err
	}
	return env.Jobs.Try(tasks.Preparing, prepare, func() tea.Cmd {
		env.Dialogs.Show(&kit.Pager{
			Title: request.Question(),
			Yes:   "agree",
			Lines: func(th *kit.Theme, width int) []string {
				heading := []string{"", th.Bold.Render("The exact prompt")}
				return slices.Concat(sheet.FactLines(th, request.Facts, width), heading, kit.Styled(th.Muted, request.Prompt, width))
			},
			OnYes: func() tea.Cmd { return f.propose(request.Propose) },
		})
		return nil
	})
}

// propose has Codex write a fix, and previews it. If that fails, any earlier one stays.
func (f *Fix) propose(write func(context.Context, func(string)) (*fix.Fix, error)) tea.Cmd {
	env := f.Env
	var written *fix.Fix
	run := func(ctx context.Context) (err error) {
		written, err = write(ctx, env.Jobs.Report)
		return err
	}
	return env.Jobs.Try(tasks.Fixing, run, func() tea.Cmd {
		f.Preview = codepane.NewPreview(written)
		f.OnPreview(written.Findings[0].ID)
		env.Status.Clear()
		return nil
	})
}

// Keys are those of the preview.
func (f *Fix) Keys() kit.Keymap {
	discard := kit.Binding{Keys: kit.Keys("esc n"), Help: "Discard it",
		Hint: "discard", Pinned: true, Do: f.discard, Blocked: f.whyNotApply}
	if job := f.Env.Jobs.Current; job != nil {
		discard = kit.Binding{Keys: kit.Keys("esc"), Hint: "cancel", Pinned: true, Do: kit.Just(job.Stop)}
	}
	return kit.Keymap{
		{Keys: kit.Keys("y"), Help: "Apply it, all or nothing",
			Hint: "apply", Pinned: true, Do: f.apply, Blocked: f.whyNotApply},
		{Keys: kit.Keys("m"), Help: "Ask for another, with a remark",
			Hint: "ask for another", Do: kit.Just(f.askForAnother), Blocked: f.whyNotApply},
		discard,
	}
}

func (f *Fix) whyNotApply() string {
	switch {
	case f.Preview.Applying:
		return "The fix is being applied"
	case f.Env.Jobs.Current != nil:
		return "Codex is writing another fix"
	}
	return ""
}

func (f *Fix) discard() tea.Cmd {
	f.Preview = nil
	return f.Env.Status.Say(kit.Info, "The fix is discarded; nothing was changed")
}

func (f *Fix) askForAnother() {
	written := f.Preview.Fix
	f.Env.Dialogs.Show(&kit.Prompt{
		Title:    "What should be different?",
		Lines:    kit.NewTextArea("", "your remark"),
		Precious: true,
		Verb:     "ask",
		Check:    picker.NotEmpty,
		OnEnter: func(remark string) tea.Cmd {
			return f.propose(func(ctx context.Context, progress func(string)) (*fix.Fix, error) {
				return written.Another(ctx, remark, progress)
			})
		},
	})
}

func (f *Fix) apply() tea.Cmd {
	env := f.Env
	preview := f.Preview
	written := preview.Fix
	preview.Applying = true
	var result fix.Applied
	applied := func() tea.Cmd {
		f.Preview = nil
		if len(result.Untouched) > 0 {
			return env.Status.Say(kit.Warning, fmt.Sprintf("Applied: %s. %s", written.Size(), result))
		}
		confirm := kit.When(env.State.Open(), "r asks Codex to confirm it; ")
		return env.Status.Say(kit.Success, fmt.Sprintf("Applied: %s. %sU takes it back", written.Size(), confirm))
	}
	return env.Saves.Add(tasks.Save{
		Write: func(ctx context.Context) (err error) {
			result, err = written.Apply(ctx, finding.User)
			return err
		},
		Failure: "Not applied",
		Failed:  kit.Just(func() { preview.Applying = false }),
		Saved:   func() tea.Cmd { return env.Feed.OnceRead(applied) },
	})
}

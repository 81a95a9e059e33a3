package flow

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/scope"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/state"
)

// History turns the screen to other work: an earlier pairing, or any scope's changes.
// Nothing is sent.
type History struct {
	Env *Env
	// OnPairing and OnChanges run once what was chosen has been read, so that no key acts
	// on what was there before.
	OnPairing, OnChanges func()
	OnPullRequest        func(number int) tea.Cmd
}

// Open shows a pairing.
func (h *History) Open(id string) tea.Cmd { return h.show(state.Choice{Pairing: id}, h.OnPairing) }

// Browse shows a scope's changes, with no pairing.
func (h *History) Browse(scope scope.Scope) tea.Cmd {
	if scope.PR != 0 {
		return h.OnPullRequest(scope.PR)
	}
	return h.show(state.Choice{Browsing: true, Scope: scope}, h.OnChanges)
}

func (h *History) show(chosen state.Choice, shown func()) tea.Cmd {
	h.Env.Feed.Choose(chosen)
	return h.Env.Feed.OnceRead(kit.Just(shown))
}

// PickScope asks which changes to show.
func (h *History) PickScope() {
	now := h.Env.State
	scopes := picker.Scope{Dialogs: h.Env.Dialogs, BaseBranch: now.BaseBranch, Picked: h.Browse}
	menu := scopes.Menu("Which changes do you want to read?")
	h.addRecent(menu)
	scopes.AddPullRequest(menu)
	if len(now.History) > 0 {
		menu.Add("The latest pairing's", now.History[0].Scope, func() tea.Cmd { return h.show(state.Choice{}, h.OnChanges) })
	}
	h.Env.Dialogs.Show(menu)
}

// addRecent offers what is new since the user last looked. The pairing stays on the screen.
func (h *History) addRecent(menu *kit.Menu) {
	now := h.Env.State
	add := func(label, about, whyNot string, recent scope.Scope) {
		menu.Add(label, cmp.Or(kit.When(whyNot != "", "none yet"), about), func() tea.Cmd {
			if whyNot != "" {
				return h.Env.Status.Say(kit.Warning, whyNot)
			}
			return h.show(state.Choice{Pairing: h.Env.Feed.Chosen.Pairing, Scope: recent}, h.OnChanges)
		})
	}
	viewed := scope.Scope{Kind: scope.SinceViewed}
	if now.Scope.Kind == scope.Branch || now.Scope.Kind == scope.BranchCommits || now.Scope.Kind == scope.SinceViewed {
		viewed.Ref = now.Scope.Ref
	}
	noRun := kit.When(!now.HasLastRun, kit.Sentence(scope.ErrNoRun.Error()))
	noCheckpoint := kit.When(len(now.History) == 0, "There has been no checkpoint yet; r starts a review")
	add("Pi's last run", "the latest that changed anything", noRun, scope.Scope{Kind: scope.LastRun})
	add("Since the last checkpoint", "what the reviewer has not seen", noCheckpoint, scope.Scope{Kind: scope.SinceCheckpoint})
	add("Since viewed", "of a file marked with v, only what is new", "", viewed)
}

package pairconsole

import "pairhelm/ui/pairconsole/flow"

// flows is all that the user can do.
type flows struct {
	consent  *flow.Consent
	review   *flow.Review
	watch    *flow.Watch
	standing *flow.Standing
	triage   *flow.Triage
	comments *flow.Comments
	ask      *flow.Ask
	fix      *flow.Fix
	post     *flow.Post
	pull     *flow.Pull
	send     *flow.Send
	edit     *flow.Edit
	history  *flow.History
}

// newFlows ties the flows to each other, and to what the body shows after each.
func newFlows(env *flow.Env, options Options, body *body) *flows {
	f := &flows{
		consent:  &flow.Consent{Env: env},
		triage:   &flow.Triage{Env: env, OnUndo: body.findings.items.Select},
		comments: &flow.Comments{Env: env, OnAdd: body.revealCard},
		ask:      &flow.Ask{Env: env, OnAnswer: body.revealCard},
		fix:      &flow.Fix{Env: env, OnPreview: body.showFinding},
		post:     &flow.Post{Env: env},
		send:     &flow.Send{Env: env, Host: options.Host, Agents: options.Agents},
		edit:     &flow.Edit{Env: env, Host: options.Host},
		history:  &flow.History{Env: env, OnPairing: body.showFirstFinding, OnChanges: func() { body.setTab(changesTab) }},
	}
	f.review = &flow.Review{
		Env:          env,
		Consent:      f.consent,
		OnStart:      func() { body.setTab(findingsTab) },
		OnFirstRound: body.leaveComment,
		OnFinish: func() {
			f.watch.Stop()
			body.setTab(reportTab)
		},
	}
	f.watch = &flow.Watch{
		Env:      env,
		Review:   f.review,
		Deciding: func() bool { return f.consent.Sheet != nil || f.fix.Preview != nil },
	}
	f.standing = &flow.Standing{Env: env, Consent: f.consent, OnRevoke: f.watch.Stop}
	f.pull = &flow.Pull{Env: env, Send: f.send, OnChange: body.changes.pane.Redraw}
	shown := threads{pull: f.pull, body: body}
	f.pull.OnOpen = shown.showStart
	body.changes.threads = shown.cards
	f.history.OnPullRequest = f.pull.Open
	f.post.OnPosted = f.pull.ShowPosted
	env.Feed.OnChoose = f.leaveWork
	return f
}

// leaveWork ends what was going on with the work that the user has turned from.
func (f *flows) leaveWork() {
	f.watch.Stop()
	f.triage.Forget()
	f.review.Unstarted = nil
	f.review.Note = ""
}

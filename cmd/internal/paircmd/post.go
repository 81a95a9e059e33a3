package paircmd

import (
	"errors"

	"github.com/spf13/cobra"

	"pairhelm/session/pair"
	"pairhelm/session/pair/github"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/post"
)

// posting is one run of the post command.
type posting struct {
	Env
	cmd *cobra.Command

	options   post.Options
	pairingID string
	yes       bool
	dryRun    bool

	approve, requestChanges bool
}

func (e Env) postCommand() *cobra.Command {
	p := &posting{Env: e}
	p.cmd = &cobra.Command{
		Use:   "post",
		Short: "Post accepted findings and your comments as a GitHub review",
		Long: `Post the accepted findings and your comments to a pull request, as one review, through gh.
It shows exactly what it will post, and asks. What the pull request already has is left out.
The review only comments, unless you pass --approve or --request-changes.`,
		Example: `  pairhelm pair post --dry-run
  pairhelm pair post --pr 41 --open --yes
  pairhelm pair post --pr 41 --approve --body "Looks right to me."`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return p.run() },
	}
	flags := p.cmd.Flags()
	PullRequestFlag(p.cmd, &p.options.PR, "post to pull request `N`; by default the one reviewed, or this branch's")
	flags.BoolVar(&p.options.Open, "open", false, "also post the open findings that reach the threshold")
	flags.BoolVar(&p.approve, "approve", false, "approve the pull request")
	flags.BoolVar(&p.requestChanges, "request-changes", false, "request changes to the pull request")
	flags.StringVar(&p.options.Body, "body", "", "put your own `TEXT` at the top of the review")
	flags.StringVar(&p.pairingID, "pairing", "", "post the findings of the pairing `ID`, and not the latest")
	flags.BoolVarP(&p.yes, "yes", "y", false, "post without being asked")
	flags.BoolVar(&p.dryRun, "dry-run", false, "show what would be posted, and post nothing")
	_ = p.cmd.RegisterFlagCompletionFunc("pairing", e.completePairings)
	return p.cmd
}

func (p *posting) run() error {
	switch {
	case p.approve && p.requestChanges:
		return usagef("--approve and --request-changes disagree; pass one of them")
	case p.approve:
		p.options.Verdict = github.Approve
	case p.requestChanges:
		p.options.Verdict = github.RequestChanges
	}
	project := p.Project()
	pairing, err := pairingNamed(p.cmd, project, p.pairingID)
	if err != nil {
		return err
	}
	err = p.post(project, pairing)
	// A job that runs on every push has not failed when it has nothing new to say.
	if errors.Is(err, post.ErrNothing) {
		return say(p.cmd, "There is "+err.Error()+".")
	}
	return err
}

func (p *posting) post(project *pair.Project, pairing *journal.Pairing) error {
	plan, err := project.Poster.Plan(p.cmd.Context(), pairing, p.options)
	if err != nil {
		return err
	}
	if err := plan.Nothing(); err != nil {
		return err
	}
	if p.dryRun {
		return say(p.cmd, plan.Text()+"\n\nThis was a dry run; nothing was posted.")
	}
	if err := p.askConsent(p.cmd, p.yes, plan.Text(), plan.Question()); err != nil {
		return err
	}
	url, err := project.Poster.Send(p.cmd.Context(), plan)
	if err != nil {
		return err
	}
	return say(p.cmd, "Posted: "+url)
}

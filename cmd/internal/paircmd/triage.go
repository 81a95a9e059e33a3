package paircmd

import (
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
)

func (e Env) decideCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "decide ID accept|reject|defer|fixed|reopen [REASON]",
		Short: "Label a finding",
		Long: `Label a finding. The reviewer hears of it at the next checkpoint, and a rejected
finding stays rejected. One that you fixed counts until the reviewer confirms that, and
reopen takes any label back. With no terminal the label is recorded as a script's, which
cannot overrule yours.`,
		Example: `  pairhelm pair decide 3f9a1c accept
  pairhelm pair decide 3f9a1c reject "callers never pass an empty cart"
  pairhelm pair decide 3f9a1c fixed`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: e.completeDecision,
		RunE: func(cmd *cobra.Command, args []string) error {
			decision, err := finding.ParseDecision(args[1])
			if err != nil {
				return UsageError{err}
			}
			finding, err := e.Project().Journal.Decide(args[0], finding.Label{Decision: decision, Reason: e.freeText(args[2:]), By: e.User.Actor()})
			if err != nil {
				return err
			}
			return say(cmd, finding.Line())
		},
	}
	cmd.SetFlagErrorFunc(textTakenForFlag)
	return cmd
}

func (e Env) completeDecision(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	switch len(args) {
	case 0:
		return e.completeFindings(cmd, args, typed)
	case 1:
		return []cobra.Completion{"accept", "reject", "defer", "fixed", "reopen"}, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func (e Env) completeFindings(*cobra.Command, []string, string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	findings, _ := e.Project().Journal.Findings(func(f *finding.Finding) bool { return !f.Comment && !f.Resolved })
	for _, f := range findings {
		ids = append(ids, cobra.CompletionWithDesc(f.ID, kit.Line(f.Title)))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// comment is one run of the comment command.
type comment struct {
	Env
	cmd *cobra.Command

	editID    string
	deleteID  string
	pairingID string
	oldSide   bool
	asJSON    bool
}

func (e Env) commentCommand() *cobra.Command {
	c := &comment{Env: e}
	c.cmd = &cobra.Command{
		Use:   "comment [FILE[:LINE[-LINE]] TEXT]",
		Short: "Add, edit, delete or list your own comments",
		Long: `Comment on a line, a range or a whole file. A comment follows its code as a finding does,
and can be fixed and posted, but never counts for the exit code. It needs no pairing, and
sends nothing. After a review of a pull request the lines are those of its files. With no
arguments, this lists your comments.`,
		Example: `  pairhelm pair comment api/order.go:12 "Name this constant"
  pairhelm pair comment api/order.go:12-20 "Move this into a function"
  pairhelm pair comment api/order.go "Split this file"
  pairhelm pair comment --edit 7c01d2 "Name this constant, and test it"
  pairhelm pair comment --delete 7c01d2`,
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	flags := c.cmd.Flags()
	flags.StringVar(&c.editID, "edit", "", "replace the text of the comment `ID`")
	flags.StringVar(&c.deleteID, "delete", "", "delete the comment `ID`")
	flags.StringVar(&c.pairingID, "pairing", "", "comment on the change of the pairing `ID`, and not on your files")
	flags.BoolVar(&c.oldSide, "old", false, "the line is one that the change removed, by its old number")
	flags.BoolVar(&c.asJSON, "json", false, "print a new comment, or the list, as JSON")
	c.cmd.SetFlagErrorFunc(textTakenForFlag)
	c.cmd.MarkFlagsMutuallyExclusive("edit", "delete", "old")
	c.cmd.MarkFlagsMutuallyExclusive("edit", "delete", "json")
	_ = c.cmd.RegisterFlagCompletionFunc("pairing", e.completePairings)
	return c.cmd
}

func (c *comment) run(args []string) error {
	switch {
	case c.cmd.Flag("edit").Changed:
		return c.edit(args)
	case c.cmd.Flag("delete").Changed:
		return c.delete(args)
	case len(args) == 0:
		return c.list()
	}
	return c.add(args[0], args[1:])
}

func (c *comment) textOf(words []string) (string, error) {
	text := strings.TrimSpace(c.freeText(words))
	if text == "" {
		return "", usagef("the comment has no text; give it as the last argument")
	}
	return text, nil
}

// parsePlace takes FILE, FILE:LINE or FILE:FROM-TO. A file's name may hold a colon too.
func parsePlace(place string) (view.Comment, error) {
	colon := strings.LastIndex(place, ":")
	if _, err := os.Lstat(place); colon < 0 || err == nil {
		return view.Comment{File: place}, nil
	}
	from, to, isRange := strings.Cut(place[colon+1:], "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	if colon == 0 || firstErr != nil || lastErr != nil || first < 1 || last < first {
		return view.Comment{}, usagef("%q is not FILE:LINE, FILE:FROM-TO or FILE, such as api/order.go:12", place)
	}
	return view.Comment{File: place[:colon], Line: first, LastLine: last}, nil
}

func (c *comment) add(place string, words []string) error {
	written, err := parsePlace(place)
	if err != nil {
		return err
	}
	written.OldSide = c.oldSide
	written.Text, err = c.textOf(words)
	if err != nil {
		return err
	}
	project := c.Project()
	written.File, err = c.pathFromRoot(project, written.File)
	if err != nil {
		return err
	}
	pairing, err := pairingNamed(c.cmd, project, c.pairingID)
	if err != nil {
		return err
	}
	// A typed line number is one of the user's own files, unless the code is not among them.
	if pairing != nil && c.pairingID == "" && !c.oldSide && (pairing.Scope.PR == 0 || pairing.Closed) {
		pairing = nil
	}
	added, err := project.Viewer.AddComment(c.cmd.Context(), pairing, written)
	if err != nil {
		return err
	}
	if c.asJSON {
		return c.PrintJSON(c.cmd, report.Print(added))
	}
	if pairing != nil {
		note(c.cmd, "This is a line of "+pairing.Scope.String()+".")
	}
	return say(c.cmd, added.Line())
}

func (c *comment) edit(words []string) error {
	text, err := c.textOf(words)
	if err != nil {
		return err
	}
	if err := c.Project().Viewer.EditComment(c.editID, text); err != nil {
		return err
	}
	return say(c.cmd, "Comment "+c.editID+" is changed.")
}

func (c *comment) delete(args []string) error {
	if len(args) > 0 {
		return usagef("unexpected argument %q; --delete takes one id", args[0])
	}
	if err := c.Project().Viewer.DeleteComment(c.deleteID); err != nil {
		return err
	}
	return say(c.cmd, "Comment "+c.deleteID+" is deleted.")
}

func (c *comment) list() error {
	project := c.Project()
	pairing, err := pairingNamed(c.cmd, project, c.pairingID)
	if err != nil {
		return err
	}
	comments, err := project.Viewer.Comments(c.cmd.Context(), pairing)
	switch {
	case err != nil:
		return err
	case c.asJSON:
		return c.PrintJSON(c.cmd, map[string][]report.Finding{"comments": report.PrintAll(comments)})
	case len(comments) == 0:
		return say(c.cmd, c.hint("You have no comments; `pairhelm pair comment FILE:LINE TEXT` adds one."))
	}
	lines := make([]string, len(comments))
	for i := range comments {
		lines[i] = comments[i].Line()
	}
	return say(c.cmd, strings.Join(lines, "\n"))
}

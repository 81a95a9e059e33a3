package pairconsole

import (
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// page is a tab that is one column of text.
type page struct {
	lines    []string
	top      int
	fresh    bool // The lines are up to date.
	scrolled bool // The reader has left the end of a log.
}

func (p *page) move(rows, height int) {
	p.top = kit.ClampTop(p.top+rows, height, len(p.lines))
	p.scrolled = p.top+height < len(p.lines)
}

func (c *Console) pageLines() []string {
	th, width := c.theme, c.layout.Inner()
	switch {
	case !c.loaded:
		return kit.Styled(th.Muted, "Reading the project…", width)
	case c.tab == changesTab:
		return kit.Styled(th.Muted, "Nothing has changed.", width)
	case c.pairing == nil && c.job == nil:
		return c.welcome()
	case c.pairing == nil:
		return nil
	case c.tab == reportTab:
		return c.report()
	case c.tab == activityTab || c.running() && len(c.pairing.Findings) == 0:
		return c.activity()
	case len(c.pairing.Findings) > 0:
		return kit.Styled(th.Muted, fmt.Sprintf("No finding matches %q. Escape clears the filter.", c.filter.Value()), width)
	}
	return c.verdict()
}

func (c *Console) welcome() []string {
	th, width := c.theme, c.layout.Inner()
	changed := "There is no uncommitted work here, but a branch or a commit can be reviewed too."
	if n := len(c.changes.Changes); n > 0 {
		changed = fmt.Sprintf("You have uncommitted work in %s.", kit.Count(n, "file"))
	}
	lines := slices.Concat([]string{""}, kit.Styled(th.Bold, "Codex reviews your work, read-only. You decide what its findings are worth.", width),
		kit.Wrap("\n"+changed+" Nothing is sent until you agree on the consent sheet.\n", width))
	auto := "Allow automatic reviews of Pi's edits"
	if consent := c.standing.Consent; consent != nil {
		auto = fmt.Sprintf("Revoke automatic reviews, now allowed with %s %s", consent.Model, consent.Effort)
	}
	return append(lines, kit.Keymap{
		{Keys: kit.Keys("r"), Help: "Choose a model and review"}, {Keys: kit.Keys("]"), Help: "Browse the changes"}, {Keys: kit.Keys("A"), Help: kit.Line(auto)},
	}.Guide(th, width)...)
}

// verdict is the Findings tab of a pairing that has none.
func (c *Console) verdict() []string {
	th, width, report := c.theme, c.layout.Inner(), c.pairing.Report()
	lines := kit.Styled(th.Good, "\n✓ "+report.Verdict()+".\n", width)
	if report.Outcome == pair.OutcomeNotReviewed {
		lines = kit.Styled(th.Bad, "\n✗ "+report.Verdict()+".\n", width)
	}
	for _, text := range append([]string{report.Summary}, report.Notes...) {
		lines = append(lines, kit.Wrap(text, width)...)
	}
	next := "\nr runs the next checkpoint, w watches for edits, and n starts afresh."
	if !c.open() {
		next = "\nThis pairing is finished. r starts a new one."
	}
	return append(lines, kit.Styled(th.Muted, next, width)...)
}

func (c *Console) activity() (lines []string) {
	th, width, p := c.theme, c.layout.Inner(), c.pairing
	for _, entry := range p.Activity[max(len(p.Activity)-1000, 0):] {
		lines = append(lines, kit.Field(th, entry.At.Local().Format("15:04:05 ")+kit.Line(entry.Kind), entry.Text, 19, width)...)
	}
	if p.Calls > 0 {
		used := fmt.Sprintf("%d in (%d cached), %d out, over %s", p.Usage.Input, p.Usage.Cached, p.Usage.Output, kit.Count(p.Calls, "call"))
		lines = slices.Concat(lines, []string{""}, kit.Field(th, "Tokens", used, 19, width))
	}
	if p.LogPath != "" {
		lines = append(lines, kit.Field(th, "Debug log", p.LogPath, 19, width)...)
	}
	return lines
}

func (c *Console) report() (lines []string) {
	for line := range strings.SplitSeq(c.pairing.Report().Markdown(), "\n") {
		var style kit.Style
		if strings.HasPrefix(line, "#") {
			style = c.theme.Title
		}
		lines = append(lines, kit.Styled(style, line, c.layout.Inner())...)
	}
	return lines
}

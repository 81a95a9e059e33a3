package pairconsole

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/codepane"
	"pairhelm/ui/pairconsole/lists"
	"pairhelm/ui/pairconsole/state"
)

// changesPanes is the Changes tab: the tree of files, and the selected one's diff.
type changesPanes struct {
	files    lists.Files
	findings *lists.Findings
	shelf    *codepane.Shelf
	pane     *codepane.Pane
	room     codepane.Room
	// threads gives a file's cards from a pull request.
	threads func(path string) []diffview.Card
}

func (t *changesPanes) code() *codepane.Pane { return t.pane }

func (t *changesPanes) count() int { return len(t.files.All) }

func (t *changesPanes) move(rows int) { t.files.Move(rows) }

func (t *changesPanes) click(row int) { t.files.Click(row) }

func (t *changesPanes) stepFile(step int) { t.files.Move(step) }

func (t *changesPanes) listWidth(screen int) int {
	return max(min(t.files.Width(), screen*30/100, 48), 22)
}

func (t *changesPanes) settle(room codepane.Room, _ focus) {
	t.room = room
	t.files.Reveal(room.Height)
	t.show()
}

// show opens a file at its first change.
func (t *changesPanes) show() {
	file := t.files.Selected()
	furnish := func(shown *diffview.File) { shown.Cards = t.cards(file) }
	if t.pane.Show(codepane.Subject{Path: file.Path}, t.room, furnish) {
		t.pane.View.StepChange(1, diffview.FromOutside)
	}
}

// cards is all that stands between a file's lines.
func (t *changesPanes) cards(file state.File) (cards []diffview.Card) {
	if file.Missed || file.Exempt {
		cards = append(cards, card.Withheld(file.Missed, file.Reason))
	}
	cards = append(cards, t.threads(file.Path)...)
	for _, f := range t.findings.In(file.Path) {
		cards = append(cards, card.Of(f, t.shelf.Source(file.Path), 0))
	}
	return cards
}

func (t *changesPanes) list(width int) kit.Pane {
	return kit.Pane{
		Title: "Changes",
		Note:  fmt.Sprint(t.files.Index()+1, " of ", t.count()),
		Lines: t.files.Lines(t.room.Theme, t.findings, width, t.room.Height),
	}
}

// title says what the list would, since that may be out of sight.
func (t *changesPanes) title(alone bool) (about, position string) {
	file := t.files.Selected()
	about = kit.When(file.Added > 0, fmt.Sprint(" +", file.Added)) + kit.When(file.Removed > 0, fmt.Sprint(" -", file.Removed))
	about += kit.When(file.Status == "added" || file.Status == "deleted", " · "+file.Status)
	about += kit.When(file.Label != "" && alone, " · "+file.Label) + kit.When(file.Viewed, " · ✓ viewed")
	position = t.pane.View.Position()
	if alone && t.count() > 1 {
		position = strings.TrimSuffix(fmt.Sprint("file ", t.files.Index()+1, " of ", t.count(), " · ", position), " · ")
	}
	return " " + about, position
}

// stepChange goes to the next or the previous change, in this file or another.
func (t *changesPanes) stepChange(step int) bool {
	if t.pane.View.StepChange(step, diffview.FromCursor) {
		return true
	}
	for i := t.files.Index() + step; i >= 0 && i < t.count(); i += step {
		if file := t.files.All[i]; !t.shelf.HideSpace || !t.shelf.Document(file.Path).OnlySpace() {
			t.turnTo(file.Path)
			t.pane.View.StepChange(step, diffview.FromOutside)
			return true
		}
	}
	return false
}

// stepMatch goes to the next or the previous match, and around from the last file to the first.
func (t *changesPanes) stepMatch(step int) bool {
	t.show()
	if t.pane.View.StepMatch(step, diffview.FromCursor) {
		return true
	}
	for distance := 1; distance <= t.count(); distance++ {
		file := t.files.All[(t.files.Index()+step*distance+t.count())%t.count()]
		if t.shelf.Matches(file.Path) {
			t.turnTo(file.Path)
			return t.pane.View.StepMatch(step, diffview.FromOutside)
		}
	}
	return false
}

func (t *changesPanes) turnTo(path string) bool {
	found := t.files.Select(path)
	t.show()
	return found
}

// selected is the finding whose card the cursor is on.
func (t *changesPanes) selected(focus focus) *finding.Finding {
	if focus == onList {
		return nil
	}
	return t.findings.ByID(t.pane.View.Cursor().Card())
}

// inOrder gives the findings as a reader of the files meets them.
func (t *changesPanes) inOrder() []*finding.Finding {
	changed := map[string]bool{}
	for _, file := range t.files.All {
		changed[file.Path] = true
	}
	findings := slices.DeleteFunc(slices.Clone(t.findings.Shown), func(f *finding.Finding) bool { return !changed[f.File] })
	slices.SortStableFunc(findings, func(a, b *finding.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.LineEnd, b.LineEnd))
	})
	return findings
}

func (t *changesPanes) goTo(f *finding.Finding) {
	if t.turnTo(f.File) {
		t.pane.View.ShowCard(f.ID)
	}
}

package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"pairhelm/codex/redact"
	"pairhelm/session/git"
	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// entry is a changed file, and what the round does with it.
type entry struct {
	change git.Change // Since the origin. It has only a path if the file is back as it was.
	reason withhold.Reason
	// send is what the reviewer has not seen of it, if anything.
	send       *git.Change
	fromOrigin bool // Send starts at the origin, although the round starts later.
	isNew      bool // It has changed since the baseline.

	before, after string   // The two sides of send.
	notes         []string // For the reviewer.
	hidden        int      // The lines of change that are exempt although the file is not.
	tooLong       int
	masked        int
}

// isNews reports a change since the baseline that the reviewer is to hear of.
func (e entry) isNews() bool {
	return e.isNew && (e.reason == withhold.None || e.reason == withhold.Deleted)
}

// judgeFiles decides for each changed file whether it is sent, and how much of it.
func (w *work) judgeFiles(ctx context.Context) error {
	w.listEntries()
	texts, err := w.repo.Trees.Texts(ctx, sourceIDs(w.rules, w.entries))
	if err != nil {
		return err
	}
	reviewed := withhold.SetOf(w.pairing.Files)
	for i := range w.entries {
		e := &w.entries[i]
		// A new file that the reviewer has been sent cannot turn out to be generated.
		isKnown := e.change.Status == "" || e.change.Status == "added" && reviewed.Has(e.change.Path)
		if e.reason == withhold.None && !isKnown {
			e.reason = w.rules.Judge(e.change, texts[e.change.Before.ID], texts[e.change.After.ID])
		}
	}
	sendHandEdits(w.rules, w.entries)
	nameManyDeletions(w.entries)
	for i := range w.entries {
		w.fillIn(&w.entries[i], texts)
	}
	return nil
}

// listEntries makes an entry for each changed file in scope, with the part of its change
// that the reviewer has not seen.
func (w *work) listEntries() {
	newInScope := scope.Narrow(w.newChanges, w.terms.Paths)
	newByPath := map[string]*git.Change{}
	for i := range newInScope {
		newByPath[newInScope[i].Path] = &newInScope[i]
	}
	unsent := withhold.Set{}
	if w.span.Continues {
		unsent = withhold.SetOf(w.pairing.Unsent)
	}
	// A diff from the baseline makes sense only to a reviewer that was sent the baseline's text.
	startsFromSeenText := func(change *git.Change) bool {
		was := change.PathBefore()
		wasInScope := len(w.terms.Paths) == 0 || scope.Within(was, w.terms.Paths)
		return wasInScope && !unsent.Has(change.Path) && !unsent.Has(was)
	}

	for _, change := range scope.Narrow(w.allChanges, w.terms.Paths) {
		e := entry{change: change, reason: w.rules.Judge(change, "", ""), send: newByPath[change.Path]}
		delete(newByPath, change.Path)
		e.isNew = e.send != nil
		sendWhole := unsent.Has(change.Path)
		if e.isNew {
			e.reason = cmp.Or(e.reason, w.privateSinceBaseline(*e.send))
			sendWhole = !startsFromSeenText(e.send) || !isText(*e.send)
		}
		if sendWhole {
			e.send = &change
			e.fromOrigin = w.span.From != w.span.Origin
		}
		w.entries = append(w.entries, e)
	}
	// The rest is back as it was at the origin, which the reviewer should know.
	for _, change := range newInScope {
		if newByPath[change.Path] == nil || !startsFromSeenText(&change) {
			continue
		}
		e := entry{change: git.Change{Path: change.Path}, reason: w.rules.Judge(change, "", ""), send: &change, isNew: true}
		if editsGenerated(w.rules, change, e.reason) && isSmallEdit(change) {
			e.reason = withhold.None
		}
		if e.isNews() {
			w.entries = append(w.entries, e)
		}
	}
}

// privateSinceBaseline withholds a file that has come from a private one since the baseline.
func (w *work) privateSinceBaseline(change git.Change) withhold.Reason {
	if w.rules.PrivateChange(change) == withhold.None {
		return withhold.None
	}
	return w.rules.Judge(change, "", "")
}

func isText(change git.Change) bool {
	return !change.Binary && !change.Link && !change.LFS && !change.Unread && !change.Omitted
}

// sourceIDs lists the blobs of the files that may be sent, and of links.
func sourceIDs(rules withhold.Rules, entries []entry) []string {
	var ids []string
	for _, e := range entries {
		if e.change.After.Mode == git.ModeLink && rules.PrivateChange(e.change) == withhold.None {
			ids = append(ids, e.change.After.ID)
		}
		mayBeHandEdit := editsGenerated(rules, e.change, e.reason) && isSmallEdit(e.change)
		if e.reason != withhold.None && !mayBeHandEdit {
			continue
		}
		sides := []git.Side{e.change.Before, e.change.After}
		if e.send != nil {
			sides = append(sides, e.send.Before, e.send.After)
		}
		for _, side := range sides {
			if side.IsFile() {
				ids = append(ids, side.ID)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// fillIn gives an entry its texts, and what the reviewer should know beside them.
func (w *work) fillIn(e *entry, texts map[string]string) {
	if e.isNew && w.rules.PrivateChange(e.change) == withhold.None {
		if points := whereItPoints(e.change, texts[e.change.After.ID]); points != "" {
			e.notes = append(e.notes, w.masker.Prose(points))
		}
	}
	if e.reason != withhold.None {
		return
	}
	textOf := func(side git.Side) string {
		if !side.IsFile() {
			return ""
		}
		return texts[side.ID]
	}
	e.after = textOf(e.change.After)
	if e.send != nil {
		e.before = textOf(e.send.Before)
		e.after = textOf(e.send.After)
	}
	whole := shown(e.change, textOf(e.change.Before), textOf(e.change.After), w.marker.MaxFileBytes)
	e.hidden = hiddenLines(e.change, whole)
	if e.hidden > 0 && len(whole.Edits) == 0 && !slices.Contains(w.pairing.Files, e.change.Path) {
		e.reason = withhold.Outputs
	}
}

// addFiles masks what is to be sent, and gives it to the brief. It names the files that are
// not in UTF-8.
func (w *work) addFiles(input *brief.Input) (garbled []string) {
	for i := range w.entries {
		e := &w.entries[i]
		if e.reason != withhold.None && e.isNew {
			change := e.change
			if change.Status == "" {
				change = *e.send
			}
			input.Skipped = append(input.Skipped, brief.Skipped{
				Path:    change.Path,
				Status:  change.Status,
				Added:   change.Added,
				Removed: change.Removed,
				Reason:  strings.Join(append([]string{e.reason.String()}, e.notes...), "; "),
			})
		}
		if e.reason != withhold.None || e.send == nil {
			continue
		}
		file := w.masked(e)
		if onlyOutputs := len(file.Edits) == 0 && e.send.Added+e.send.Removed > 0 && file.OldPath == ""; onlyOutputs {
			e.send = nil
			continue
		}
		// The rest of a file with a line that cannot be sent need not be sent again and again.
		if !e.isNew && slices.Contains(w.pairing.Withheld, withhold.File(file.Path, withhold.LongLines)) {
			e.tooLong = brief.TooLong(file, w.marker.MaxFileBytes)
		}
		if e.tooLong > 0 {
			e.send = nil
			continue
		}
		if !utf8.ValidString(e.after) || !utf8.ValidString(e.before) {
			garbled = append(garbled, file.Path)
			file.Notes = append(file.Notes, "it is not in UTF-8, and \ufffd stands for bytes that cannot be shown")
		}
		input.Files = append(input.Files, file)
	}
	return garbled
}

// masked masks whole files, since a diff may lack the line that shows a secret to be one.
func (w *work) masked(e *entry) brief.File {
	file := shown(*e.send, e.before, e.after, w.marker.MaxFileBytes)
	file.Notes = append(file.Notes, e.notes...)
	file.Before, _ = w.masker.File(e.send.PathBefore(), file.Before)
	file.After, e.masked = w.masker.File(file.Path, file.After)
	if e.masked == 0 && redact.HasMask(file.Before) {
		e.masked = 1
	}
	return file
}

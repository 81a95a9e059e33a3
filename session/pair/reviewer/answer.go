package reviewer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
)

// Change is what the reviewer's quotes are looked for in.
type Change struct {
	Span scope.Span
	All  []git.Change // Since the origin.
	New  []git.Change // Since the baseline.
}

// ReadAnswer takes the reviewer's answer apart, and checks each finding's quote. It gives
// the answer also when the source could not be read.
func (r *Reviewer) ReadAnswer(ctx context.Context, text string, change Change) (*brief.Answer, error) {
	var answer brief.Answer
	if err := json.Unmarshal([]byte(text), &answer); err != nil {
		return nil, codex.Errorf(codex.KindMalformed, "the reviewer's answer could not be read (%v); try again", err)
	}
	var changed, named []string
	for _, c := range slices.Concat(change.All, change.New) {
		changed = append(changed, c.Path)
	}
	changed = slices.Compact(slices.Sorted(slices.Values(changed)))
	roots := []string{r.copy.Project, r.copy.Before, config.RealPath(r.copy.Project), config.RealPath(r.copy.Before), r.root}
	candidates := make([][]string, len(answer.Findings))
	for i, f := range answer.Findings {
		candidates[i] = finding.Candidates(f.File, changed, roots)
		named = append(named, candidates[i]...)
	}
	files, err := change.versions(ctx, r.repo, finding.InProject(named))

	answer.Summary = r.Mask(answer.Summary)
	for i := range answer.Findings {
		f := &answer.Findings[i].Finding
		*f = asReported(*f)
		f.GroundAmong(candidates[i], files)
		f.File = change.newName(f.File)
		for _, text := range []*string{&f.Title, &f.Body, &f.Quote, &f.Recommendation} {
			*text = r.Mask(*text)
		}
	}
	return &answer, err
}

// asReported keeps what is the reviewer's to say, whatever else its answer holds.
func asReported(f finding.Finding) finding.Finding {
	first := max(f.LineStart, 1)
	return finding.Finding{
		Severity:       f.Severity,
		Title:          f.Title,
		Body:           f.Body,
		File:           f.File,
		LineStart:      first,
		LineEnd:        max(f.LineEnd, first),
		Quote:          f.Quote,
		Recommendation: f.Recommendation,
	}
}

// versions reads files as they are and as they were, under their names then or now.
func (c Change) versions(ctx context.Context, repo *snapshot.Repo, paths []string) (map[string]finding.Version, error) {
	var now, atOrigin, atBaseline []string
	for _, path := range paths {
		name := c.newName(path)
		now = append(now, name)
		if change := find(c.All, name); change != nil {
			atOrigin = append(atOrigin, cmp.Or(change.OldPath, name))
		}
		if change := find(c.New, name); change != nil && c.Span.From != c.Span.Origin {
			atBaseline = append(atBaseline, cmp.Or(change.OldPath, name))
		}
	}
	target, targetErr := repo.Trees.Read(ctx, c.Span.Target, now)
	origin, originErr := repo.Trees.Read(ctx, c.Span.Origin, atOrigin)
	baseline, baselineErr := repo.Trees.Read(ctx, c.Span.From, atBaseline)

	files := map[string]finding.Version{}
	for _, path := range paths {
		name := c.newName(path)
		after, exists := target[name]
		file := finding.Version{After: after}
		if change := find(c.All, name); change != nil {
			file.Before = append(file.Before, origin[cmp.Or(change.OldPath, name)])
			file.WasRemoved = removedLines(*change)
		}
		if change := find(c.New, name); change != nil {
			file.Before = append(file.Before, baseline[cmp.Or(change.OldPath, name)])
		}
		if exists || file.Before != nil {
			files[path] = file
		}
	}
	return files, errors.Join(targetErr, originErr, baselineErr)
}

// newName follows a rename, since the reviewer may name a file as it was.
func (c Change) newName(path string) string {
	for _, changes := range [][]git.Change{c.New, c.All} {
		for _, change := range changes {
			if change.OldPath == path && path != "" && find(c.All, path) == nil {
				return change.Path
			}
		}
	}
	return path
}

func find(changes []git.Change, path string) *git.Change {
	for i := range changes {
		if changes[i].Path == path {
			return &changes[i]
		}
	}
	return nil
}

func removedLines(change git.Change) func(line int) bool {
	removed := map[int]bool{}
	for _, line := range change.Lines() {
		if line.Mark == '-' {
			removed[line.Old] = true
		}
	}
	return func(line int) bool { return removed[line] }
}

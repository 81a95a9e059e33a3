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
	"pairhelm/session/pair/anchor"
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

// Answer is what the reviewer said, checked against the source and masked.
type Answer struct {
	Summary  string
	Resolved []string
	Findings []finding.Reported
	// Versions are those that the findings are anchored in.
	Versions []*anchor.Version
}

// ReadAnswer takes the reviewer's answer apart, and checks each finding's quote. It gives
// the answer also when the source could not be read.
func (r *Reviewer) ReadAnswer(ctx context.Context, text string, change Change) (*Answer, error) {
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
	named = slices.Compact(slices.Sorted(slices.Values(finding.InProject(named))))
	files, err := change.sides(ctx, r.repo, named)

	checked := &Answer{Summary: r.Mask(answer.Summary), Resolved: answer.Resolved}
	for i, claim := range answer.Findings {
		f := findingOf(claim)
		f.GroundAmong(candidates[i], files)
		f.File = change.newName(f.File)
		f.Trail.Anchor.Path = f.File
		f.Trail.Anchor.Tree = change.Span.Target
		for _, text := range []*string{&f.Title, &f.Body, &f.Quote, &f.Recommendation} {
			*text = r.Mask(*text)
		}
		checked.Findings = append(checked.Findings, finding.Reported{Finding: f, Repeats: claim.Repeats})
	}
	for _, file := range files {
		for _, side := range append([]*finding.Source{file.After}, file.Before...) {
			checked.Versions = append(checked.Versions, side.Version)
		}
	}
	return checked, err
}

func findingOf(claim brief.Claim) finding.Finding {
	first := max(claim.LineStart, 1)
	return finding.Finding{
		Severity:       claim.Severity,
		Title:          claim.Title,
		Body:           claim.Body,
		File:           claim.File,
		LineStart:      first,
		LineEnd:        max(claim.LineEnd, first),
		Quote:          claim.Quote,
		Recommendation: claim.Recommendation,
	}
}

// sides reads files as they are and as they were, under their names then or now.
func (c Change) sides(ctx context.Context, repo *snapshot.Repo, paths []string) (map[string]finding.Sides, error) {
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

	files := map[string]finding.Sides{}
	for _, path := range paths {
		name := c.newName(path)
		after, exists := target[name]
		file := finding.Sides{After: finding.NewSource(after)}
		if change := find(c.All, name); change != nil {
			file.Before = append(file.Before, finding.NewSource(origin[cmp.Or(change.OldPath, name)]))
			file.WasRemoved = removedLines(*change)
		}
		if change := find(c.New, name); change != nil && c.Span.From != c.Span.Origin {
			file.Before = append(file.Before, finding.NewSource(baseline[cmp.Or(change.OldPath, name)]))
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

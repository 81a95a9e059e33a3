package pair

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"pairhelm/codex/redact"
)

const maxSourceBytes = 16 << 20

// source is a file with its white space squeezed, so that a quote matches however it
// was indented or wrapped.
type source struct {
	raw    string
	text   string
	starts []int // Where each line starts in text.
	masked *source
}

func newSource(raw string) *source {
	s := &source{raw: raw}
	var text strings.Builder
	for line := range strings.Lines(raw) {
		s.starts = append(s.starts, text.Len())
		for word := range strings.FieldsSeq(line) {
			text.WriteString(word)
			text.WriteByte(' ')
		}
	}
	s.text = text.String()
	return s
}

func (s *source) lineAt(offset int) int {
	line, _ := slices.BinarySearch(s.starts, offset+1)
	return line
}

// locate gives the lines of the occurrence of a quote that is nearest to a line.
func (s *source) locate(quote string, near int) (first, last int) {
	quote = squeeze(quote)
	for from := 0; quote != ""; from++ {
		i := strings.Index(s.text[from:], quote)
		if from += i; i < 0 {
			break
		}
		line := s.lineAt(from)
		if first == 0 || line-near < near-first {
			first, last = line, s.lineAt(from+len(quote)-1)
		}
		if line >= near {
			break
		}
	}
	return first, last
}

// find also tries the quote without a diff's marks, and the file as the reviewer saw it.
func (s *source) find(quote string, near int) (first, last int) {
	if first, last = s.locate(quote, near); first == 0 && strings.Contains(quote, redact.Marker) {
		if s.masked == nil {
			s.masked = newSource(redact.Text(s.raw))
		}
		first, last = s.masked.locate(quote, near)
	}
	if first == 0 && unmarked(quote) != quote {
		return s.locate(unmarked(quote), near)
	}
	return first, last
}

// check looks for each finding's quote in the files, and corrects its lines.
func check(findings []Finding, files map[string]string) {
	sources := map[string]*source{}
	for i := range findings {
		f := &findings[i]
		if sources[f.File] == nil {
			sources[f.File] = newSource(files[f.File])
		}
		switch first, last := sources[f.File].find(f.Quote, f.LineStart); {
		case first == 0 && (f.Evidence == Verified || f.Evidence == Moved):
			f.Evidence = Changed
		case first == 0:
			f.Evidence = NotFound
		case first > f.LineEnd || last < f.LineStart:
			f.Evidence, f.LineStart, f.LineEnd = Moved, first, last
		case f.Evidence != Moved:
			f.Evidence = Verified
		}
	}
}

func pathsOf(findings []Finding) []string {
	paths := make([]string, len(findings))
	for i, f := range findings {
		paths[i] = f.File
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// follow checks a pairing's findings against the code as it is now. If that cannot be
// read, they stay as they were when the reviewer answered.
func (p *Project) follow(ctx context.Context, pairing *Pairing) {
	if len(pairing.Findings) == 0 {
		return
	}
	if files, err := p.read(ctx, pairing); err == nil {
		check(pairing.Findings, files)
	}
}

func (p *Project) read(ctx context.Context, pairing *Pairing) (map[string]string, error) {
	paths := pathsOf(pairing.Findings)
	if scope := pairing.Scope; scope != (Scope{}) {
		repo, err := p.worktree(ctx)
		if err != nil {
			return nil, err
		}
		tree, err := scope.after(ctx, repo)
		if err != nil {
			return nil, err
		}
		if !pairing.unstaged(ctx, repo, tree) {
			return repo.Read(ctx, tree, insidePaths(paths))
		}
	}
	// A model chose these paths, so none may lead out of the project.
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	files := map[string]string{}
	for _, name := range paths {
		if info, err := root.Lstat(name); err == nil && info.Mode().IsRegular() && info.Size() <= maxSourceBytes {
			data, _ := root.ReadFile(name)
			files[name] = string(data)
		}
	}
	return files, nil
}

// insidePaths drops the paths that git would refuse to look up.
func insidePaths(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return name == "" || name[0] == '/' || strings.HasPrefix(name+"/", "../") || strings.Contains(name, "\x00")
	})
}

// tidy gives a reviewer's findings paths from the root, sound lines and no secrets.
func (plan *Plan) tidy(root string, findings []Finding) {
	sent := map[string]bool{}
	for _, file := range plan.Files {
		sent[file.Path] = true
	}
	for i := range findings {
		f := &findings[i]
		// These are ours to say, whatever the answer holds.
		f.ID, f.Label, f.Evidence, f.Resolved, f.Replies = "", Label{}, "", false, nil
		f.File = path.Clean(strings.TrimPrefix(f.File, root+"/"))
		if bare := strings.TrimPrefix(f.File, "b/"); sent[bare] && !sent[f.File] {
			f.File = bare
		}
		f.LineStart = max(f.LineStart, 1)
		f.LineEnd = max(f.LineEnd, f.LineStart)
		for _, text := range []*string{&f.Title, &f.Body, &f.Quote, &f.Recommendation} {
			*text = redact.Text(*text)
		}
	}
}

// identify gives each finding the id of an earlier one about the same code, or else a
// new one. Findings in one answer that share a quote stay apart.
func identify(findings, earlier []Finding) {
	byKey, taken := map[string][]*Finding{}, map[string]bool{}
	for i := range earlier {
		byKey[earlier[i].key()] = append(byKey[earlier[i].key()], &earlier[i])
	}
	for _, sameTitle := range []bool{true, false} {
		for i := range findings {
			for _, known := range byKey[findings[i].key()] {
				if f := &findings[i]; f.ID == "" && !taken[known.ID] && (known.Title == f.Title || !sameTitle) {
					f.ID, taken[known.ID] = known.ID, true
				}
			}
		}
	}
	for _, known := range earlier {
		taken[known.ID] = true
	}
	for i := range findings {
		for n := 0; findings[i].ID == ""; n++ {
			if id := fmt.Sprintf("%.3x", sha256.Sum256(fmt.Append(nil, findings[i].key(), n))); !taken[id] {
				findings[i].ID, taken[id] = id, true
			}
		}
	}
}

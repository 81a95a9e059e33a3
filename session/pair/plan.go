package pair

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/codex/redact"
	"pairhelm/session/worktree"
)

const (
	maxFileBytes    = 20_000
	maxRequestBytes = 100_000
	maxContextBytes = 45_000 // Of the first request, so that the change has room.
	maxNoteBytes    = 4_000
	maxRequests     = 40
)

// Role says why a file is sent.
type Role string

// The roles. Only a change is reviewed; the rest is background.
const (
	RoleChange       Role = "change"
	roleContext      Role = "context"
	roleInstructions Role = "instructions"
	roleTest         Role = "test"
)

// File is a part of a prompt.
type File struct {
	Path   string `json:"path"`
	Role   Role   `json:"role"`
	Bytes  int    `json:"bytes"`
	Masked int    `json:"masked"` // How many secrets were masked in it.
	text   string
}

// Plan is exactly what a round would send.
type Plan struct {
	Terms
	Marker   Marker
	Files    []File
	Withheld []Withheld
	Remarks  []string
	Requests []Request

	pairing *Pairing
	span    span
	renamed map[string]string
	denied  []string
	told    map[string]Label
}

// Request is one call to the reviewer.
type Request struct {
	Prompt string
	files  []string
}

// Plan prepares the first round of a new pairing. It sends nothing.
func (p *Project) Plan(ctx context.Context, terms Terms) (*Plan, error) {
	terms, err := terms.Checked()
	if err != nil {
		return nil, err
	}
	if len(terms.Note) > maxNoteBytes {
		return nil, fmt.Errorf("the task note has %d bytes; keep it under %d, and put the rest in %s", len(terms.Note), maxNoteBytes, markerFile)
	}
	if err := p.checkIncludes(terms.Includes); err != nil {
		return nil, err
	}
	return p.PlanNext(ctx, &Pairing{Terms: terms})
}

func (p *Project) checkIncludes(dirs []string) error {
	for _, dir := range dirs {
		full := filepath.Join(p.Root, dir)
		info, err := os.Stat(full)
		if _, inside := p.relative(full); err != nil || !inside || !info.IsDir() {
			return fmt.Errorf("the include directory %q is not a folder inside %s; name it from there, or leave it out", dir, p.Root)
		}
	}
	return nil
}

// PlanNext prepares a pairing's next checkpoint. It sends nothing.
func (p *Project) PlanNext(ctx context.Context, pairing *Pairing) (*Plan, error) {
	marker, err := p.Marker()
	if err != nil {
		return nil, err
	}
	repo, err := p.worktree(ctx)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Terms: pairing.Terms, Marker: marker, Remarks: slices.Clone(marker.Remarks), pairing: pairing,
		renamed: map[string]string{}, denied: slices.Concat(pairing.denied, pairing.LeftOut)}
	if plan.span, err = pairing.span(ctx, repo); err != nil {
		return nil, err
	}
	if plan.span.reset != "" {
		plan.Remarks = append(plan.Remarks, fmt.Sprintf("The baseline was reset %s, so this checkpoint covers all of the %s.", plan.span.reset, strings.TrimPrefix(plan.Scope.String(), "this ")))
	}
	if err := p.gather(ctx, repo, plan); err != nil {
		return nil, err
	}
	if plan.pack(); len(plan.Requests) > maxRequests {
		return nil, fmt.Errorf("this change needs %d requests, and a review takes %d; stage a part of it, or narrow it with %s/ignore", len(plan.Requests), maxRequests, markerFolder)
	}
	return plan, nil
}

func (p *Project) gather(ctx context.Context, repo *worktree.Repo, plan *Plan) error {
	changes, err := repo.Diff(ctx, plan.span.from, plan.span.to)
	if err != nil {
		return err
	}
	var background []File
	if plan.pairing.Thread == "" {
		background = backgroundOf(changes)
	}
	paths := textPaths(changes)
	for _, file := range background {
		paths = append(paths, file.Path)
	}
	sources, err := repo.Read(ctx, plan.span.to, paths)
	if err != nil {
		return err
	}
	oldPaths := make([]string, 0, len(changes))
	for _, change := range changes {
		if !change.Binary {
			oldPaths = append(oldPaths, cmp.Or(change.OldPath, change.Path))
		}
	}
	oldSources, err := repo.Read(ctx, plan.span.from, oldPaths)
	if err != nil {
		return err
	}
	s, err := p.newSieve(ctx, repo, plan, slices.AppendSeq(oldPaths, maps.Keys(sources)))
	if err != nil {
		return err
	}
	for _, change := range changes {
		plan.addChange(change, oldSources[cmp.Or(change.OldPath, change.Path)], sources[change.Path], s)
	}
	if plan.pairing.Thread != "" {
		return nil
	}
	plan.addBackground(background, sources, s)
	return plan.listUnseen(ctx, repo)
}

// addChange takes a change with its file as it was and as it is.
func (plan *Plan) addChange(change worktree.Change, before, after string, s sieve) {
	if change.OldPath != "" {
		plan.renamed[change.OldPath] = change.Path
	}
	switch skip := s.skip(change, after); {
	case skip == "":
		plan.add(File{Path: change.Path, Role: RoleChange, text: change.Patch}, before, after)
	case change.Path != plan.Marker.Path:
		plan.withhold(change.Path, skip)
	}
}

func (plan *Plan) withhold(path, reason string) {
	plan.Withheld = append(plan.Withheld, Withheld{path, reason})
	if reason == reasonCredential || reason == reasonLeftOut || reason == reasonRenamed {
		plan.denied = append(plan.denied, path)
	}
}

// add masks before it cuts, so that no key is cut down to something unrecognisable.
// A diff comes with the texts that it was made from.
func (plan *Plan) add(file File, wholes ...string) {
	total, limit := len(file.text), plan.Marker.maxFileBytes
	file.text, file.Masked = redact.Mask(strings.ToValidUTF8(file.text[:min(total, 2*limit)], "\ufffd"), wholes...)
	if len(file.text) > limit || total > 2*limit {
		file.text = file.text[:min(limit-100, len(file.text))]
		file.text = file.text[:strings.LastIndexByte(file.text, '\n')+1]
		plan.withhold(file.Path, fmt.Sprintf("cut: only the first %d of %d bytes are sent", len(file.text), total))
		file.text += "[cut here; the rest is not under review]\n"
	}
	file.Bytes = len(file.text)
	plan.Files = append(plan.Files, file)
}

// backgroundOf names the files that would help the reviewer, if they exist: the project's
// instructions, and tests named after the changed files.
func backgroundOf(changes []worktree.Change) (files []File) {
	var tests []File
	for _, change := range changes {
		for _, dir := range foldersAbove(change.Path) {
			for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
				files = append(files, File{Path: path.Join(dir, name), Role: roleInstructions})
			}
		}
		dir, ext := path.Dir(change.Path), path.Ext(change.Path)
		stem := strings.TrimSuffix(path.Base(change.Path), ext)
		for _, folder := range []string{dir, dir + "/__tests__", dir + "/tests", "tests", "test"} {
			for _, name := range []string{stem + "_test", stem + ".test", stem + ".spec", "test_" + stem} {
				tests = append(tests, File{Path: path.Join(folder, name+ext), Role: roleTest})
			}
		}
	}
	changed := make([]File, len(changes))
	for i, change := range changes {
		changed[i].Path = change.Path
	}
	return union(changed, append(files, tests...), func(f File) string { return f.Path })[len(changed):]
}

func (plan *Plan) addBackground(files []File, sources map[string]string, s sieve) {
	if marker := plan.Marker; marker.context != "" {
		sources[marker.Path] = marker.context + "\n"
		files = slices.Insert(files, 0, File{Path: marker.Path, Role: roleContext})
	}
	room := maxContextBytes
	for _, file := range files {
		reason := s.private(file.Path)
		if file.Role == roleContext && reason != reasonLeftOut {
			reason = ""
		}
		file.text = sources[file.Path]
		switch size := min(len(file.text), plan.Marker.maxFileBytes); {
		case size == 0:
		case reason != "":
			plan.withhold(file.Path, reason)
		case strings.Contains(file.text, "\x00"):
			plan.withhold(file.Path, "binary")
		case size > room:
			plan.withhold(file.Path, "no room for more background")
		default:
			room -= size
			plan.add(file)
		}
	}
}

// listUnseen tells the user what no snapshot holds.
func (plan *Plan) listUnseen(ctx context.Context, repo *worktree.Repo) error {
	if plan.Scope != (Scope{}) {
		return nil
	}
	paths, err := repo.IgnoredOnDisk(ctx)
	for _, file := range paths {
		switch {
		case strings.HasPrefix(plan.Marker.Path, file):
		case isCredential(file) && !strings.HasSuffix(file, "/"):
			plan.withhold(file, reasonCredential)
		default:
			plan.withhold(file, reasonGitIgnored)
		}
	}
	nested, nestedErr := repo.Nested(ctx)
	for _, folder := range nested {
		plan.withhold(folder, "another git repository")
	}
	return cmp.Or(err, nestedErr)
}

// LeftOut reports whether the user's own choice withholds the file.
func (w Withheld) LeftOut() bool { return w.Reason == reasonLeftOut }

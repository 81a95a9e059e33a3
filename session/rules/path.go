package rules

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"pairhelm/session/rules/script"
)

// A folder that is changed as a whole is searched for guarded files through this many entries.
const maxTreeEntries = 200_000

// anchor says where a glob starts.
type anchor int

const (
	atRoot anchor = iota
	atHome
	atTop
	// A single leading slash means the root in .gitignore, and the top of the disk to most people.
	atRootOrTop
)

// pathPattern is the pattern of a rule on read or edit.
type pathPattern struct {
	anchor     anchor
	fixed      string // The leading names, which have no wildcard.
	glob       string // What follows them. It may be empty.
	folderOnly bool
}

func compilePath(text string) (pathPattern, error) {
	text = norm.NFC.String(strings.Trim(text, `"'`))
	var p pathPattern
	switch {
	case strings.HasPrefix(text, "!"):
		return p, errors.New("a rule cannot make an exception with !; name only the paths that it is for")
	case strings.Contains(text, `\`) && !strings.ContainsAny(text, "/[]()!# "):
		return p, errors.New(`write / between folders, not \`)
	case strings.Contains(text, ", ") || strings.Contains(text, "|"):
		return p, errors.New("give one glob to a rule, or write {a,b} for either of two names")
	case !doublestar.ValidatePattern(text) || text == "":
		return p, errors.New(`it is not a glob; close its [ or {, or escape it with \`)
	}
	if text != "/" {
		text, p.folderOnly = strings.CutSuffix(text, "/")
	}
	switch first, rest, _ := strings.Cut(text, "/"); {
	case first == "~" || first == "$HOME" || first == "${HOME}":
		p.anchor = atHome
		text = rest
	case strings.HasPrefix(first, "$"):
		return p, errors.New("a variable has no value here; start from the project's root or from ~/")
	case strings.HasPrefix(text, "//"):
		p.anchor = atTop
	case first == "" && text != "/":
		p.anchor = atRootOrTop
	case !strings.Contains(text, "/") && text != ".":
		text = "**/" + text
	}
	names := strings.Split(path.Clean("./"+text), "/")
	wild := slices.IndexFunc(names, func(name string) bool { return strings.ContainsAny(name, `*?[{\`) })
	if wild < 0 {
		wild = len(names)
	}
	p.fixed = path.Join(names[:wild]...)
	p.glob = path.Join(names[wild:]...)
	return p, nil
}

// pathRule is a rule with its glob placed on the disk.
type pathRule struct {
	Rule
	cause      Cause
	bases      []string // Absolute. The glob starts at each.
	glob       string
	folderOnly bool
}

type pathRules []pathRule

func (s Set) pathRules(kind string, actions ...Action) pathRules {
	ofKind := s.of(kind, actions...)
	if len(ofKind) == 0 {
		return nil
	}
	starts := map[anchor][]string{
		atRoot:      s.Roots,
		atHome:      {resolve(home())},
		atTop:       {"/"},
		atRootOrTop: append(slices.Clone(s.Roots), "/"),
	}
	var placed pathRules
	for _, rule := range ofKind {
		pattern, err := compilePath(rule.pattern())
		if err != nil {
			continue
		}
		// Of two meanings, an allow takes only the one that it has in .gitignore.
		if rule.Action == Allow && pattern.anchor == atRootOrTop {
			pattern.anchor = atRoot
		}
		placed = append(placed, place(rule, pattern, starts[pattern.anchor])...)
	}
	return placed
}

// place also covers where the links in a stopping rule's own path lead.
func place(rule Rule, pattern pathPattern, starts []string) pathRules {
	placed := pathRules{{Rule: rule, glob: pattern.glob, folderOnly: pattern.folderOnly}}
	for _, start := range starts {
		base := filepath.Join(start, pattern.fixed)
		placed[0].bases = append(placed[0].bases, base)
		if rule.Action == Allow && pattern.anchor != atTop {
			continue
		}
		if real := follow(start, pattern.fixed); real != base {
			placed[0].bases = append(placed[0].bases, real)
		}
		// A name at any depth, such as .env, may be a link at the top.
		if name, anyDepth := strings.CutPrefix(pattern.glob, "**/"); anyDepth && !strings.ContainsAny(name, `*?[{\`) {
			if real := follow(base, name); real != filepath.Join(base, name) {
				placed = append(placed, pathRule{Rule: rule, bases: []string{real}, folderOnly: pattern.folderOnly})
			}
		}
	}
	return placed
}

// covers reports whether the rule names a clean, absolute path, or a folder above it.
func (r pathRule) covers(name string) bool {
	name = norm.NFC.String(name)
	return slices.ContainsFunc(r.bases, func(base string) bool {
		base = norm.NFC.String(base)
		if !isWithin(base, name) {
			return false
		}
		below := strings.TrimPrefix(name[len(base):], "/")
		if r.glob == "" || r.glob == "**" {
			return true
		}
		for part := below; part != "." && part != ""; part = path.Dir(part) {
			if doublestar.MatchUnvalidated(r.glob, part) && (part != below || !r.folderOnly || !isPlainFile(name)) {
				return true
			}
		}
		return false
	})
}

func (rules pathRules) judge(t *tally, f file) {
	for _, rule := range rules {
		if slices.ContainsFunc(f.names, rule.covers) {
			t.add(Reason{Cause: rule.cause, Rule: rule.Rule, Subject: f.shown})
		}
	}
}

func (rules pathRules) mayFit(t *tally, subject string) {
	for _, rule := range rules {
		if rule.cause == Fits {
			t.add(Reason{Cause: MayFit, Rule: rule.Rule, Subject: subject})
		}
	}
}

// judgeTree looks in a folder for the files that the rules name.
func (rules pathRules) judgeTree(t *tally, folder file) {
	tops := map[string]pathRules{}
	for _, rule := range rules {
		for _, base := range rule.bases {
			switch {
			case isWithin(folder.real, base):
				tops[base] = append(tops[base], rule)
			case isWithin(base, folder.real) && strings.Contains(rule.glob, "/"):
				tops[folder.real] = append(tops[folder.real], rule)
			}
		}
	}
	for top, open := range tops {
		entries := 0
		_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, _ error) error {
			if entry == nil {
				return nil
			}
			open = slices.DeleteFunc(open, func(rule pathRule) bool {
				covered := rule.covers(name)
				if covered {
					t.add(Reason{Cause: rule.cause, Rule: rule.Rule, Subject: "what is in " + folder.shown})
				}
				return covered
			})
			entries++
			if len(open) > 0 && entries < maxTreeEntries {
				return nil
			}
			open.mayFit(t, "one of the many files in "+folder.shown)
			return fs.SkipAll
		})
	}
}

func (s Set) judgeRead(t *tally, name string) {
	f := s.file(name)
	s.pathRules(Read, Block, Ask).judge(t, f)
	s.allowFile(t, s.pathRules(Read, Allow), Read, f)
}

func (s Set) judgeWrite(t *tally, names ...string) {
	stops := slices.Concat(s.pathRules(Edit, Block, Ask), s.ownFiles(Block))
	allows := s.pathRules(Edit, Allow)
	if len(names) == 0 {
		t.cannotAllow()
	}
	for _, name := range names {
		f := s.file(name)
		stops.judge(t, f)
		s.allowFile(t, allows, Edit, f)
	}
}

// allowFile goes by where a path really leads, so that a link carries no allow elsewhere.
func (s Set) allowFile(t *tally, allows pathRules, kind string, f file) {
	if script.HasUnknown(f.real) {
		t.cannotAllow()
		return
	}
	for _, rule := range allows {
		if rule.covers(f.real) {
			t.add(Reason{Cause: Fits, Rule: rule.Rule, Subject: f.shown})
			return
		}
	}
	t.needs(kind + "(" + s.proposePath(f.real) + ")")
}

// proposePath names a file's folder in the project, and elsewhere the file alone.
func (s Set) proposePath(real string) string {
	below, inProject := s.fromRoot(real)
	switch homeDir := resolve(home()); {
	case inProject && below == ".":
		return "**"
	case inProject && isFolder(real):
		return escapeGlob(below) + "/**"
	case inProject && strings.Contains(below, "/"):
		return escapeGlob(path.Dir(below)) + "/**"
	case inProject:
		return "./" + escapeGlob(below)
	case isWithin(homeDir, real) && homeDir != "/":
		return "~" + escapeGlob(real[len(homeDir):])
	}
	return "/" + escapeGlob(real)
}

func escapeGlob(name string) string {
	return strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "}", `\}`, `\`, `\\`).Replace(name)
}

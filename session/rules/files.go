package rules

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Files tells the files that some rules stop, for work that has nobody to ask.
type Files struct {
	rules pathRules
	root  string
}

// Files gives the files that the rules of one kind cover, where they have one of the actions.
func (s Set) Files(kind string, actions ...Action) Files {
	files := Files{rules: s.pathRules(kind, actions...)}
	if len(files.rules) > 0 && len(s.Roots) > 0 {
		files.root = s.Roots[0]
	}
	return files
}

// Globs gives the files as absolute globs for package doublestar. A folder stands for all in it.
func (f Files) Globs() []string {
	var globs []string
	for _, rule := range f.rules {
		for _, base := range rule.bases {
			globs = append(globs, strings.TrimSuffix(path.Join(escapeGlob(base), rule.glob), "/**"))
		}
	}
	return globs
}

// Has takes a path from the project's root, and follows no link.
func (f Files) Has(name string) bool {
	_, covered := f.ruleOn(name)
	return covered
}

func (f Files) ruleOn(name string) (rule Rule, found bool) {
	for _, rule := range f.rules {
		if rule.covers(filepath.Join(f.root, name)) {
			return rule.Rule, true
		}
	}
	return Rule{}, false
}

// InProject finds the covered files that exist, by their paths from the root. It gives a covered
// folder in place of what is in it, and does not look into git's or installed packages.
func (f Files) InProject() map[string]Rule {
	found := map[string]Rule{}
	if len(f.rules) == 0 {
		return found
	}
	_ = fs.WalkDir(os.DirFS(f.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		rule, covered := f.ruleOn(name)
		if covered {
			found[name] = rule
		}
		if entry.IsDir() && (covered || slices.Contains([]string{".git", "node_modules", "site-packages"}, entry.Name())) {
			return fs.SkipDir
		}
		return nil
	})
	return found
}

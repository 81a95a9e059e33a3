package finding

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// aroundPath fits what a model puts around a path: a side of the diff, or line numbers.
var aroundPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:a|b|(?:\.\./)?(?:before|project))/|:\d+(?:-\d+)?$`)
})

// Candidates lists the files that the reviewer may mean by a name, the likeliest first.
// Roots are the folders that it may have put before the name.
func Candidates(name string, changed, roots []string) []string {
	name = strings.Trim(name, " `")
	for _, root := range roots {
		name = strings.TrimPrefix(name, root+"/")
	}
	name = path.Clean(name)
	bare := aroundPath().ReplaceAllString(strings.ReplaceAll(name, `\`, "/"), "")
	candidates := []string{name, bare}

	var fitting []string
	for _, file := range changed {
		if strings.HasSuffix(file, "/"+bare) {
			fitting = append(fitting, file)
		}
	}
	// A name that fits several files says too little to choose between them.
	if len(fitting) == 1 {
		candidates = append(candidates, fitting[0])
	}
	return slices.Compact(candidates)
}

// GroundAmong is Ground in the first of the candidates that has the quote. If none has,
// the finding is placed in the first that exists.
func (f *Finding) GroundAmong(candidates []string, files map[string]Sides) {
	fallback := *f
	fallback.File = candidates[0]
	fallback.Evidence = NotFound
	placed := false
	for _, name := range candidates {
		file, exists := files[name]
		if !exists {
			continue
		}
		attempt := *f
		attempt.File = name
		attempt.Ground(file)
		if attempt.Evidence != NotFound {
			*f = attempt
			return
		}
		if !placed {
			fallback = attempt
			placed = true
		}
	}
	*f = fallback
}

// InProject drops the paths that lead out of the project, or that git would refuse to look
// up. A model chose them.
func InProject(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return !filepath.IsLocal(name) || strings.Contains(name, "\x00")
	})
}

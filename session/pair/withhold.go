package pair

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"pairhelm/session/worktree"
)

const (
	reasonCredential = "credential file"
	reasonGitIgnored = "ignored by git"
	reasonLeftOut    = "left out by you"
	reasonRenamed    = "renamed from a credential file, or one that you left out"
)

// credentialNames are patterns for the names of files that hold secrets.
var credentialNames = sync.OnceValue(func() []string {
	return strings.Fields(`.env .env.* *.env .envrc .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .dockercfg
		*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.ovpn *.tfvars *.tfstate *.tfstate.* id_rsa id_dsa id_ecdsa id_ed25519
		credentials credentials.json credentials.y*ml credentials.toml secrets.json secrets.y*ml secrets.toml *.secret auth.json
		client_secret*.json service-account*.json service_account*.json kubeconfig`)
})

func credentialFolders() []string { return []string{".ssh", ".aws", ".gnupg", ".kube", ".docker"} }

// credentialGlobs are the same rules for Codex's sandbox.
func credentialGlobs() (globs []string) {
	for _, name := range credentialNames() {
		globs = append(globs, "**/"+anyCase(name))
	}
	for _, folder := range credentialFolders() {
		globs = append(globs, "**/"+anyCase(folder)+"/**")
	}
	return globs
}

// anyCase turns *.pem into *.[pP][eE][mM].
func anyCase(pattern string) (glob string) {
	for _, r := range pattern {
		if upper := unicode.ToUpper(r); upper != r {
			glob += string([]rune{'[', r, upper, ']'})
		} else {
			glob += string(r)
		}
	}
	return glob
}

func isCredential(file string) bool {
	file = strings.ToLower(file)
	if slices.Contains([]string{".example", ".sample", ".template"}, path.Ext(file)) {
		return false
	}
	return matchesName(file, credentialNames()) || inFolder(file, credentialFolders())
}

func matchesName(file string, patterns []string) bool {
	name := path.Base(file)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

func inFolder(file string, folders []string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(folders, folder) })
}

// sieve decides which files may be sent.
type sieve struct {
	marker          Marker
	leftOut, denied []string
	byGit, byMarker map[string]bool // What each of them ignores.
}

// newSieve prepares to judge the given files.
func (p *Project) newSieve(ctx context.Context, repo *worktree.Repo, plan *Plan, files []string) (s sieve, err error) {
	s = sieve{marker: plan.Marker, leftOut: plan.LeftOut, denied: plan.pairing.denied}
	if s.byMarker, err = p.ignoredByMarkers(files); err == nil && len(files) > 0 {
		s.byGit, err = repo.Ignored(ctx, files)
	}
	return s, err
}

// private says why a file is kept from the reviewer, whatever it holds.
func (s sieve) private(file string) string {
	// The journal has U+FFFD for each byte of a name that is not UTF-8.
	journalled := string([]rune(file))
	switch {
	case isCredential(file):
		return reasonCredential
	case slices.Contains(s.leftOut, file), slices.Contains(s.leftOut, journalled):
		return reasonLeftOut
	case slices.Contains(s.denied, journalled):
		return reasonRenamed
	case s.byGit[file]:
		return reasonGitIgnored
	case s.byMarker[file]:
		return "ignored by .codex-pair/ignore"
	case !s.marker.includes(file):
		return "not in .codex-pair/include"
	}
	return ""
}

var generatedMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\W*(Code generated .* DO NOT EDIT|@generated\b|(?i:auto-?generated.*do not (edit|modify)))`)
})

// skip says why a change is not sent. Source is the file as it is now.
func (s sieve) skip(change worktree.Change, source string) string {
	if reason := s.private(change.Path); reason != "" {
		return reason
	}
	switch {
	case change.OldPath != "" && s.private(change.OldPath) != "":
		return s.private(change.OldPath)
	case inFolder(change.Path, []string{markerFolder}):
		return "pairing settings"
	case change.Link:
		return "symbolic link or submodule, not followed"
	case change.Binary:
		return "binary"
	case matchesName(change.Path, []string{"*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "go.sum", "go.work.sum", "npm-shrinkwrap.json", "*.lock.hcl"}):
		return "lock file"
	case matchesName(change.Path, []string{"*.min.js", "*.min.css", "*.js.map", "*.css.map", "*.pb.go", "*_pb2.py"}),
		inFolder(change.Path, []string{"node_modules", "__pycache__"}), generatedMark().MatchString(source[:min(len(source), 600)]):
		return "generated"
	}
	return ""
}

package withhold

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2/lexers"

	"pairhelm/codex/redact"
	"pairhelm/session/git"
	"pairhelm/session/rules"
	"pairhelm/session/snapshot"
)

// Rules are what decides on a project's files. The zero value withholds only credential files.
type Rules struct {
	LeftOut        Set
	RenamedPrivate Set // New names of credential and left-out files.
	GitIgnored     Set
	Blocked        rules.Files // By the user's rules on read.
	Ignores        *Ignores
	Include        Include
	// Earlier has the Ignores and Include from before the change, if that has edited settings.
	Earlier *Rules
	// Foreign marks someone else's change, in which a new file cannot exempt itself at all.
	Foreign bool
}

// Set is some paths.
type Set map[string]bool

// SetOf makes a set.
func SetOf(paths []string) Set {
	set := Set{}
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// Has also knows a name that is not UTF-8 by its stored form.
func (s Set) Has(file string) bool { return len(s) > 0 && (s[file] || s[storedName(file)]) }

// storedName is a name as JSON keeps it, with U+FFFD for each byte that is not UTF-8.
func storedName(file string) string { return string([]rune(file)) }

// Private says why a file is kept from the reviewer, whatever it holds. Such a file is not
// in the reviewer's copy either.
func (r Rules) Private(file string) Reason {
	switch {
	case redact.IsCredentialFile(file):
		return Credential
	case r.LeftOut.Has(file):
		return LeftOut
	case r.RenamedPrivate.Has(file):
		return Renamed
	case r.Blocked.Has(file):
		return Blocked
	case r.Earlier != nil && r.Earlier.bySettings(file) != None:
		return r.Earlier.bySettings(file)
	case r.Earlier != nil && r.bySettings(file) != None:
		return NewlyIgnored
	case r.bySettings(file) != None:
		return r.bySettings(file)
	case r.GitIgnored[file]:
		return GitIgnored
	}
	return None
}

func (r Rules) bySettings(file string) Reason {
	switch {
	case r.Ignores != nil && r.Ignores.Match(file):
		return MarkerIgnored
	case !r.Include.Allows(file):
		return NotIncluded
	}
	return None
}

// PrivateChange is Private for a file under its new name and its old one.
func (r Rules) PrivateChange(change git.Change) Reason {
	if change.OldPath == "" {
		return r.Private(change.Path)
	}
	if redact.IsSecretSource(change.OldPath) && !redact.IsSecretSource(change.Path) {
		// Under its new name, its strings would no longer be masked.
		return Renamed
	}
	return cmp.Or(r.Private(change.Path), r.Private(change.OldPath))
}

// Judge says why a change is not sent, given the file's text before and after it.
func (r Rules) Judge(change git.Change, before, after string) Reason {
	private := r.PrivateChange(change)
	if private != None && private != GitIgnored && private != NewlyIgnored {
		return private
	}
	if kind := r.byKind(change, before, after); kind != None {
		return kind
	}
	switch {
	case private == NewlyIgnored && change.Status == "deleted":
		return MarkerIgnored
	case private == GitIgnored && change.Status != "deleted":
		// A line in .gitignore keeps the file from being sent, but it is still being committed.
		return TrackedIgnored
	}
	return private
}

// NeedsReview reports a change that is not exempt, as far as is known without its text.
func (r Rules) NeedsReview(change git.Change) bool {
	reason := r.Judge(change, "", "")
	return reason == None || reason == Deleted || reason.Missed()
}

func (r Rules) byKind(change git.Change, before, after string) Reason {
	named := r.byNames(change)
	switch {
	case change.Link:
		return Link
	case change.LFS:
		return LFS
	case named != None:
		return named
	case change.Binary && hasNewContent(change) && r.mayBeCode(change):
		return NotText
	case change.Binary:
		return Binary
	case change.Status == "deleted" && (change.Unread || change.Omitted):
		return Deleted
	case change.Unread:
		return Unreadable
	case r.isGenerated(change, before, after):
		return Generated
	}
	return None
}

// byNames exempts a file by its name. A change must not exempt itself, so a file that was
// there must have had such a name before.
func (r Rules) byNames(change git.Change) Reason {
	named := byName(change.Path)
	if change.OldPath != "" && byName(change.OldPath) == None {
		return None
	}
	if r.Foreign && (named == Settings || named != LockFile && change.Status == "added") {
		return None
	}
	return named
}

func hasNewContent(change git.Change) bool {
	return change.Status == "added" || change.Status != "deleted" && change.Before.ID != change.After.ID
}

// TooBulky reports a file that its name exempts from review, and that is too large to be
// worth a place in the reviewer's copy.
func TooBulky(file string, size int64) bool { return size > 1<<20 && byName(file) != None }

func byName(file string) Reason {
	folders := strings.Split(path.Dir(file), "/")
	switch {
	case slices.Contains(folders, SettingsFolder):
		return Settings
	case slices.Contains(folders, "node_modules"), slices.Contains(folders, "__pycache__"):
		return Dependencies
	case IsLockFile(file):
		return LockFile
	case hasName(file, "*.min.js", "*.min.css", "*.js.map", "*.css.map", "*.pb.go", "*_pb2.py"):
		return Generated
	}
	return None
}

// IsLockFile reports a file in which a package manager records versions.
func IsLockFile(file string) bool {
	return hasName(file, "*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "*.lock.json", "go.sum", "go.work.sum", "npm-shrinkwrap.json", "*.lock.hcl")
}

func hasName(file string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file))
		return matched
	})
}

// mayBeCode reports a binary file that might run as source code, NUL bytes and all.
func (r Rules) mayBeCode(change git.Change) bool {
	ending := strings.ToLower(path.Ext(change.Path))
	onlyCode := strings.Fields(".c .cc .cpp .cs .go .h .java .js .cjs .mjs .jsx .tsx .kt .lua .php .pl .ps1 .py .rb .rs .scala .sh .bash .sql .swift")
	if slices.Contains(onlyCode, ending) {
		return true
	}
	// A video may end in .ts too, and a program has no ending, as a script may not.
	return change.MostlyText && (r.Foreign || ending == "" || lexers.Match(path.Base(change.Path)) != nil)
}

// isGenerated wants the mark on both sides, so that a file which gains it is reviewed.
// The user's own new file may be born with it.
func (r Rules) isGenerated(change git.Change, before, after string) bool {
	wasMarked := hasGeneratedMark(change.PathBefore(), before) || change.Status == "added" && !r.Foreign
	isMarked := hasGeneratedMark(change.Path, after) || change.Status == "deleted"
	return wasMarked && isMarked
}

// Absent says why something on disk is in no snapshot.
func Absent(unseen snapshot.Unseen) Reason {
	switch {
	case unseen.Why == snapshot.AbsentNested:
		return Nested
	case unseen.Why == snapshot.AbsentDependencies:
		return Dependencies
	case unseen.Why == snapshot.AbsentUnreadable:
		return ClosedFolder
	case unseen.Why == snapshot.AbsentSubmodule:
		return Submodule
	case !strings.HasSuffix(unseen.Path, "/") && redact.IsCredentialFile(unseen.Path):
		return Credential
	}
	return GitIgnored
}

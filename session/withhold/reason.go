package withhold

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// Reason is why a file is not sent, or not sent whole.
type Reason int

// The reasons. Those from Unreadable on leave changed lines unreviewed; the others exempt a file.
const (
	None Reason = iota

	Credential
	LeftOut
	Renamed
	Blocked
	MarkerIgnored
	NotIncluded
	GitIgnored
	Settings
	Link
	Submodule
	Nested
	Dependencies
	ClosedFolder
	LFS
	Binary
	LockFile
	Generated
	Outputs
	Deleted
	NoRoom

	Unreadable
	NotText
	TrackedIgnored
	NewlyIgnored
	LongLines
	TooLarge
	OverRequests
	Cut // Version 1 sent only the start of a large file.

	reasonCount
)

// String gives the words that results and the journal have, so they must not change.
func (r Reason) String() string {
	return [reasonCount]string{
		Credential:     "credential file",
		LeftOut:        "left out by you",
		Renamed:        "renamed from a credential file, or one that you left out",
		Blocked:        "blocked by your rule on read",
		MarkerIgnored:  "ignored by .codex-pair/ignore",
		NotIncluded:    "not in .codex-pair/include",
		GitIgnored:     "ignored by git",
		Settings:       "pairing settings",
		Link:           "symbolic link or submodule, not followed",
		Submodule:      "uncommitted work in a submodule",
		Nested:         "another git repository",
		Dependencies:   "dependency or build folder",
		ClosedFolder:   "untracked folder that cannot be read",
		LFS:            "kept in Git LFS",
		Binary:         "binary",
		LockFile:       "lock file",
		Generated:      "generated",
		Outputs:        "notebook outputs",
		Deleted:        "deleted, and too large to show",
		NoRoom:         "no room for more background",
		Unreadable:     "unreadable, over 16 MB or in UTF-16",
		NotText:        "source code with a NUL byte in it",
		TrackedIgnored: "tracked, but ignored by git and so not sent",
		NewlyIgnored:   "kept back by a rule that this same change adds to .codex-pair/",
		LongLines:      "has a changed line too long for a request",
		TooLarge:       "too large for the 40 requests of a round",
		OverRequests:   "part of a change that needs over 40 requests",
		Cut:            "cut",
	}[r]
}

// Missed reports a reason that is no exemption: it keeps a review from being clean.
func (r Reason) Missed() bool { return r >= Unreadable }

// FollowsRenames reports a reason that follows a file to each new name for the rest of a pairing.
func (r Reason) FollowsRenames() bool {
	return r == Credential || r == LeftOut || r == Renamed || r == Blocked
}

// Cure says how to get a missed file reviewed.
func (r Reason) Cure() string {
	switch r {
	case Unreadable, NotText:
		return "make it readable UTF-8 text"
	case TrackedIgnored:
		return "take it out of .gitignore"
	case NewlyIgnored:
		return "commit the rule first, by itself"
	case LongLines:
		return "break the line up"
	case Cut:
		return "run a checkpoint, which sends it whole"
	}
	return "review it in parts, with --path, --staged or --commit"
}

// Withheld is a file that the reviewer was not sent, or not sent whole.
type Withheld struct {
	Path   string
	Reason Reason
	// storedWords is set when a stored reason says more than Reason does, as version 1 did
	// with the sizes of a cut file.
	storedWords string
}

// File withholds a path.
func File(path string, why Reason) Withheld { return Withheld{Path: path, Reason: why} }

// Words gives the reason as it is stored and printed.
func (w Withheld) Words() string { return cmp.Or(w.storedWords, w.Reason.String()) }

func (w Withheld) String() string { return fmt.Sprintf("%s (%s)", w.Path, w.Words()) }

// storedWithheld is the form in the journal and in results.
type storedWithheld struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// MarshalJSON words the reason.
func (w Withheld) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedWithheld{Path: w.Path, Reason: w.Words()})
}

// UnmarshalJSON reads the reason back from its words.
func (w *Withheld) UnmarshalJSON(data []byte) error {
	var stored storedWithheld
	err := json.Unmarshal(data, &stored)
	*w = File(stored.Path, parseReason(stored.Reason))
	if w.Words() != stored.Reason {
		w.storedWords = stored.Reason
	}
	return err
}

func parseReason(stored string) Reason {
	words, _, _ := strings.Cut(stored, ":")
	for reason := range reasonCount {
		if reason.String() == words {
			return reason
		}
	}
	return None
}

// LeftOut reports whether the user's own choice withholds the file.
func (w Withheld) LeftOut() bool { return w.Reason == LeftOut }

// Missed reports a file with changed lines that are neither reviewed nor exempt.
func (w Withheld) Missed() bool { return w.Reason.Missed() }

// Paths lists the files.
func Paths(list []Withheld) []string {
	var paths []string
	for _, w := range list {
		paths = append(paths, w.Path)
	}
	return paths
}

// Split parts a list into the exempt files and the missed ones.
func Split(list []Withheld) (exempt, missed []Withheld) {
	for _, w := range list {
		if w.Missed() {
			missed = append(missed, w)
		} else {
			exempt = append(exempt, w)
		}
	}
	return exempt, missed
}

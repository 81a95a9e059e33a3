package scope

import "encoding/json"

// stored is a Scope as the journal and the JSON results have it. At most one kind is set.
type stored struct {
	Staged  bool   `json:"staged,omitempty"`
	Base    string `json:"base,omitempty"`
	Since   string `json:"since,omitempty"`
	Commit  string `json:"commit,omitempty"`
	PR      int    `json:"pr,omitempty"`
	LastRun bool   `json:"last_run,omitempty"`
	Widened bool   `json:"widened,omitempty"`
}

// MarshalJSON names the kind as the flag that chooses it does.
func (s Scope) MarshalJSON() ([]byte, error) {
	form := stored{Widened: s.Widened}
	switch s.Kind {
	case Uncommitted, SinceCheckpoint, SinceViewed:
	case LastRun:
		form.LastRun = true
	case Staged:
		form.Staged = true
	case BranchCommits:
		form.Base = s.Ref
	case Branch:
		form.Since = s.Ref
	case Commit, Range:
		form.Commit = s.Ref
	case PullRequest:
		form.PR = s.PR
	}
	return json.Marshal(form)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Scope) UnmarshalJSON(data []byte) error {
	var form stored
	if err := json.Unmarshal(data, &form); err != nil {
		return err
	}
	switch {
	case form.Staged:
		*s = Scope{Kind: Staged}
	case form.Base != "":
		*s = Scope{Kind: BranchCommits, Ref: form.Base}
	case form.Since != "":
		*s = Scope{Kind: Branch, Ref: form.Since}
	case form.Commit != "":
		*s = OfCommits(form.Commit)
	case form.PR != 0:
		*s = Scope{Kind: PullRequest, PR: form.PR}
	case form.LastRun:
		*s = Scope{Kind: LastRun}
	default:
		*s = Scope{}
	}
	s.Widened = form.Widened
	return nil
}

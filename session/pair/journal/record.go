package journal

import (
	"time"

	"pairhelm/codex"
	"pairhelm/session/pair/anchor"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// Record is one line of the journal. One of the fields after Pairing is set.
type Record struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	Pairing string    `json:"pairing,omitempty"`

	Begun       *consent.Terms `json:"begun,omitempty"`
	Amended     *consent.Terms `json:"amended,omitempty"` // The terms from here on.
	BaselineSet *BaselineSet   `json:"based,omitempty"`
	Started     *Started       `json:"started,omitempty"`
	Event       *codex.Event   `json:"event,omitempty"`
	Answered    *Answered      `json:"answered,omitempty"`
	Ended       *Ended         `json:"ended,omitempty"`
	Checked     *PlanSummary   `json:"checked,omitempty"` // By a checkpoint that had nothing to send.
	Replied     *Replied       `json:"replied,omitempty"`
	Delivered   []string       `json:"delivered,omitempty"` // The findings that Pi's model was sent.
	Closed      bool           `json:"closed,omitempty"`

	// These belong to the project, not to a pairing.
	Edited   *Edited    `json:"edited,omitempty"`
	Entry    *Entry     `json:"entry,omitempty"` // A new comment, or a finding or comment as it is now.
	Decided  *Decided   `json:"decided,omitempty"`
	Anchored []Anchored `json:"anchored,omitempty"`
	Sent     []string   `json:"sent,omitempty"`    // What the user has sent to Pi.
	Deleted  string     `json:"deleted,omitempty"` // A comment's id.

	// These are only read, from journals in which findings belonged to their pairings.
	Rejection *Entry `json:"rejection,omitempty"` // It has no body and no lines.
	Comment   *Entry `json:"comment,omitempty"`
}

// BaselineSet is where the change under review starts, at first and after a reset. It is saved
// apart from a round's result, so that a commit hides nothing that is still unreviewed.
type BaselineSet struct {
	Tree string `json:"tree"`
	scope.HeadPosition
	PendingCommits []string `json:"pending_commits,omitempty"`
}

// PlanSummary is what a checkpoint knows of the whole change before it sends anything.
type PlanSummary struct {
	Target   string              `json:"target,omitempty"`
	Withheld []withhold.Withheld `json:"withheld,omitempty"`
	Remarks  []string            `json:"remarks,omitempty"`
	// Coverage is nil in version 1, whose Withheld has only what is new in the round.
	Coverage *coverage.Coverage `json:"coverage,omitempty"`
	// RenamedPrivate are new names of credential and left-out files, which stay withheld for
	// the rest of the pairing.
	RenamedPrivate []string `json:"denied,omitempty"`
	// Concerns are the open findings in the reviewed files that other reviews raised.
	Concerns []string `json:"concerns,omitempty"`
	// Back are the resolved findings whose code has come back.
	Back []string `json:"back,omitempty"`
}

// Started opens a round.
type Started struct {
	PlanSummary
	Automatic bool   `json:"automatic,omitempty"`
	Session   string `json:"session,omitempty"`
	NewThread bool   `json:"new_thread,omitempty"`
	// Renamed is only read. It has new names by the old, for findings with no anchor.
	Renamed map[string]string `json:"renamed,omitempty"`
}

// Call is what every answered call leaves.
type Call struct {
	Thread string      `json:"thread"`
	Model  string      `json:"model"`
	Usage  codex.Usage `json:"usage"`
	Log    string      `json:"log,omitempty"`
}

// CallOf takes from a result what is kept of it.
func CallOf(result codex.Result) Call {
	return Call{Thread: result.Thread, Model: result.Model, Usage: result.Usage, Log: result.LogPath}
}

// Told is what a request has told the reviewer that need not be said again.
type Told struct {
	Labels   map[string]finding.Label `json:"told,omitempty"`          // By the finding's id.
	Requests []string                 `json:"told_requests,omitempty"` // Digests of the user's requests to Pi.
	Rules    int                      `json:"told_rules,omitempty"`    // The edition of the reviewer's rules.
}

// Answered is the answer to one request.
type Answered struct {
	Call
	Told
	Files   []string `json:"files"`
	Summary string   `json:"summary"`
	// Coverage is that of the round so far.
	Coverage *coverage.Coverage `json:"coverage,omitempty"`
	Resolved []string           `json:"resolved,omitempty"`
	// FixedIn has, by the id of a resolved finding, the versions in which it was resolved.
	FixedIn  map[string][]string `json:"fixed_in,omitempty"`
	Findings []*Entry            `json:"findings,omitempty"`
}

// Ended closes a round.
type Ended struct {
	Error *codex.Error `json:"error,omitempty"`
	Log   string       `json:"log,omitempty"`
	Files []string     `json:"files,omitempty"` // Sent in the request that failed.
	Tree  string       `json:"tree,omitempty"`
	scope.HeadPosition
	PendingCommits []string           `json:"pending_commits,omitempty"`
	Coverage       *coverage.Coverage `json:"coverage,omitempty"`
}

// Decided labels a finding. Version 1 kept a pruned pairing's rejections as these, with a
// key and no id.
type Decided struct {
	Finding string `json:"finding"`
	Key     string `json:"key,omitempty"`
	finding.Label
	// Reopens also takes back the reviewer's word that the finding is resolved.
	Reopens bool `json:"reopens,omitempty"`
}

// Replied is the answer to a question about a finding.
type Replied struct {
	Call
	Finding string `json:"finding"`
	finding.Reply
}

// Edited says which Pi session changed some files.
type Edited struct {
	Session string   `json:"session"`
	Paths   []string `json:"paths"`
}

// Anchored gives a finding an anchor, or notes its file's new name.
type Anchored struct {
	Finding string `json:"finding"`
	// Was is the version of the anchor that this replaces. A review may have given it another since.
	Was    string        `json:"was,omitempty"`
	Anchor anchor.Anchor `json:"anchor"`
}

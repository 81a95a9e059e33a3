package scope

import (
	"encoding/json"
	"testing"
)

func TestEveryStoredScopeOpensAndIsWrittenAsItWas(t *testing.T) {
	for stored, want := range map[string]Scope{
		`{}`:                               {},
		`{"staged":true}`:                  {Kind: Staged},
		`{"base":"main"}`:                  {Kind: BranchCommits, Ref: "main"},
		`{"since":"main"}`:                 {Kind: Branch, Ref: "main"},
		`{"commit":"abc"}`:                 {Kind: Commit, Ref: "abc"},
		`{"commit":"a..b","widened":true}`: {Kind: Range, Ref: "a..b", Widened: true},
		`{"pr":41}`:                        {Kind: PullRequest, PR: 41},
		`{"last_run":true,"widened":true}`: {Kind: LastRun, Widened: true},
	} {
		var got Scope
		if err := json.Unmarshal([]byte(stored), &got); err != nil || got != want {
			t.Errorf("%s opens as %+v, %v", stored, got, err)
		}
		if written, err := json.Marshal(want); err != nil || string(written) != stored {
			t.Errorf("%s is written as %s, %v", stored, written, err)
		}
	}
}

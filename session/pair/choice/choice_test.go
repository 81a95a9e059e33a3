package choice

import "testing"

func TestTheLatestChoiceIsRemembered(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	var want Reviewer
	for _, next := range []Reviewer{{Model: "a", Effort: "low"}, {Model: "b", Effort: "high"}, {}} {
		if got := Last(); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
		if err := Remember(next); err != nil {
			t.Fatal(err)
		}
		want = next
	}
}

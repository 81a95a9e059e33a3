package state

import "testing"

func TestALineIsFollowedThroughAnEdit(t *testing.T) {
	const earlier = "a\n}\nb\n}\n"
	for _, c := range []struct {
		later      string
		line, want int
	}{
		{later: earlier, line: 2, want: 2},
		{later: "x\n}\n" + earlier, line: 2, want: 4},
		{later: earlier + "c\n}\n", line: 4, want: 4},
		{later: "b\n}\nc\n", line: 3, want: 1},
		{later: "a\n}\nB\n}\n", line: 3, want: 0},
		{later: "a\n", line: 9, want: 0},
	} {
		if got := FollowLine(earlier, c.later, c.line); got != c.want {
			t.Errorf("line %d is %d in %q, want %d", c.line, got, c.later, c.want)
		}
	}
}

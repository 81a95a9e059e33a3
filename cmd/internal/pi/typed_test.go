package pi

import (
	"slices"
	"testing"
)

func TestTypedWordsAreSplitAsPeopleMeanThem(t *testing.T) {
	for line, want := range map[string][]string{
		`review --note "two words"  --yes`:   {"review", "--note", "two words", "--yes"},
		`review --note='it is "so"'`:         {"review", `--note=it is "so"`},
		`comment a.go:3 don't, it's "unsafe`: {"comment", "a.go:3", "don't,", "it's", `"unsafe`},
		`comment "my app/a.go":3 text`:       {"comment", "my app/a.go:3", "text"},
		`review --base "" $(x)`:              {"review", "--base", "", "$(x)"},
	} {
		if got := splitWords(line); !slices.Equal(got, want) {
			t.Errorf("%s became %q", line, got)
		}
	}
}

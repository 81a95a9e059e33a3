// Package quietstart keeps Bubble Tea from asking the terminal for its colours while
// the program loads. A terminal that never answers would stall every command for five
// seconds, and pairhelm has no use for the answer.
//
// The question is skipped on a dumb terminal, so TERM says that until main calls Done.
// Go initialises ready packages in the order of their import paths. This one needs only
// syscall, so it runs before time, and so before os and all that imports os.
// It must import nothing else.
package quietstart

import "syscall"

var term, hadTerm = syscall.Getenv("TERM")

func init() { _ = syscall.Setenv("TERM", "dumb") }

// Done puts TERM back.
func Done() {
	if hadTerm {
		_ = syscall.Setenv("TERM", term)
	} else {
		_ = syscall.Unsetenv("TERM")
	}
}

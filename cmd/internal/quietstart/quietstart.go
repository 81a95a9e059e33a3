// Package quietstart hides two settings from the terminal libraries while they load,
// until main calls Done.
//
// Bubble Tea asks any terminal but a dumb one for its colours. One that never answers
// would stall every command for five seconds, and pairhelm has no use for the answer.
//
// RUNEWIDTH_EASTASIAN would make the libraries count two cells for each piece of a border.
// Package ui deals with that setting itself.
//
// Go initialises ready packages in the order of their import paths. This one needs only
// syscall, so it runs before time, and so before os and all that imports os.
// It must import nothing else.
package quietstart

import "syscall"

var (
	restoreTerm  = replace("TERM", "dumb")
	restoreWidth = replace("RUNEWIDTH_EASTASIAN", "0")
)

// Done puts the settings back.
func Done() {
	restoreTerm()
	restoreWidth()
}

func replace(name, value string) (restore func()) {
	before, wasSet := syscall.Getenv(name)
	_ = syscall.Setenv(name, value)
	return func() {
		if wasSet {
			_ = syscall.Setenv(name, before)
		} else {
			_ = syscall.Unsetenv(name)
		}
	}
}

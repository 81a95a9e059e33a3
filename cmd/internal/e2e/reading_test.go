package e2e

import "testing"

func TestReadingAndCommentingByKeyboard(t *testing.T) {
	read := func(term *terminal) {
		term.sees("[Changes 2]", "1 + package a").raw("/float64").press("Enter").sees("cart/total.go", "match 1 of 2")
		term.press("Escape").loses("match 1 of").press("V", "j", "c").sees("Comment on cart/total.go:5-6")
		term.raw("One.").press("C-j").raw("Two.\x1b[200~ Three.\r\tFour.\x1b[201~").press("Enter").sees("you · lines 5-6")
		term.sees("│ One.  ", "│ Two. Three.  ", "│     Four.  ")
		term.press("|").sees("var sum Cents").press("I").sees("white space hidden").press("C-n").sees("Which model reviews?")
	}
	t.Run("standalone", func(t *testing.T) {
		d := bareDesk(t)
		d.Write("a.go", "package a\n")
		read(d.terminal(120, 30, program, "pair"))
	})
	t.Run("in Pi", func(t *testing.T) {
		d := newDesk(t)
		d.Write("a.go", "package a\n")
		read(d.tui(120, 30).enter("/codex-pair").sees("Set up automatic").press("n").loses("Set up automatic"))
	})
}

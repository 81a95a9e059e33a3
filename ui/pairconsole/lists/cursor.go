// Package lists draws the console's lists: findings, changed files and earlier pairings.
package lists

import "pairhelm/ui/kit"

// Cursor is the selected item of a list of which a window is shown.
type Cursor struct {
	Index int
	Top   int // The first row in view.
}

// Move goes by a number of items, and stops at either end.
func (c *Cursor) Move(by, total int) { c.Index = max(min(c.Index+by, total-1), 0) }

// Click selects the item in a row of the window.
func (c *Cursor) Click(row, total int) { c.Move(c.Top+row-c.Index, total) }

// KeepInView scrolls as little as it takes.
func (c *Cursor) KeepInView(page, total int) {
	c.Move(0, total)
	c.Top = kit.Reveal(c.Top, c.Index, page, total)
}

package e2e

import "testing"

func TestARuleAndASkillAreChosenOnTheScreen(t *testing.T) {
	d := newDesk(t)
	d.put("skills/pdf/SKILL.md", "---\nname: pdf\ndescription: Fill in forms.\n---\n")
	term := d.tui(120, 40).enter("/tools").sees("Built-in", "Skills 2")
	term.press("j", "r").sees("Add a rule").raw("touch *)").press("Enter").sees("·→◐  bash(touch *)").press("b").sees("·→⊘")
	term.press("[", "End", "Space").sees("●→○  pdf").press("C-s").sees("Applied 2 changes").press("q").loses("Skills 2").sees("tools: 1 rule")

	d.model.Will(uses("bash", touching("ran")))
	term.enter("make a file").sees("Done.")
	d.holds("ran", "(absent)")
	lacks(t, d.model.Last(), "Fill in forms.")
	term.enter("/tools").sees("bash(touch *)", "block   ×1").press("q").loses("Built-in")
	term.enter("/tools reset").sees("back to the defaults", "on: skill:pdf").loses("tools: 1 rule")
}

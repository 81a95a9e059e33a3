package plan

import (
	"pairhelm/session/git"
	"pairhelm/session/pair/brief"
)

// editsOf gathers a patch's changed lines into runs.
func editsOf(change git.Change) []brief.Edit {
	var edits []brief.Edit
	inRun := false
	shift := 0 // How far the new side's numbers are ahead of the old side's.
	for _, line := range change.Lines() {
		if line.Mark != '+' && line.Mark != '-' {
			inRun = false
			continue
		}
		if !inRun && line.Mark == '-' {
			edits = append(edits, brief.Edit{Old: line.Old, New: line.Old + shift})
		}
		if !inRun && line.Mark == '+' {
			edits = append(edits, brief.Edit{Old: line.New - shift, New: line.New})
		}
		inRun = true
		edit := &edits[len(edits)-1]
		if line.Mark == '+' {
			edit.Added++
			shift++
		} else {
			edit.Removed++
			shift--
		}
	}
	return edits
}

package stage

import "pairhelm/session/selection"

// step is what Undo goes back to.
type step struct {
	draft   selection.Edit
	touched []*Tool
	byName  map[*Tool]naming // What was staged for those that had something.
}

// begin starts a step that changes no other tools than these. It keeps the slice.
func (s *Stage) begin(tools []*Tool) {
	byName := map[*Tool]naming{}
	for _, tool := range tools {
		if tool.byName != "" {
			byName[tool] = tool.byName
		}
	}
	s.undo = append(s.undo, step{draft: s.draft, touched: tools, byName: byName})
}

// Undo takes back the latest step, and reports whether there was one.
func (s *Stage) Undo() bool {
	if len(s.undo) == 0 {
		return false
	}
	last := s.undo[len(s.undo)-1]
	s.undo = s.undo[:len(s.undo)-1]
	s.draft = last.draft
	s.followDraft()
	newCatalog := false
	for _, then := range last.touched {
		now := s.byName[then.Name]
		if now != nil {
			s.put(now, stillWanted(last.byName[then], then, now))
		}
		newCatalog = newCatalog || now != then
	}
	// The step's rule may have reached tools that came after it.
	if newCatalog {
		s.updateAll()
	}
	s.updateFollowers()
	return true
}

package plan

import "pairhelm/session/pair/internal/coverage"

// Reach is the coverage that the round will have if every request is answered.
func (plan *Plan) Reach() coverage.Coverage {
	return coverage.Count(plan.Round.Lines, len(plan.Requests))
}

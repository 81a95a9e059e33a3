package fix

import (
	"slices"

	"pairhelm/session/git"
	"pairhelm/session/pair/finding"
)

// reach is how many lines from a finding an edit may be, such as a guard above it, and still be for it.
const reach = 5

// dealsWith reports whether a patch, written for all of some findings, is about one of them.
// In doubt it says no: the finding then stays open until a review resolves it.
func dealsWith(changes []git.Change, f finding.Finding, all []finding.Finding) bool {
	if len(all) == 1 {
		return true
	}
	i := slices.IndexFunc(changes, func(c git.Change) bool { return c.PathBefore() == f.File })
	if i < 0 {
		return false
	}
	// A comment on a whole file has no lines to compete with.
	rivals := slices.DeleteFunc(slices.Clone(all), func(other finding.Finding) bool {
		return other.ID == f.ID || other.File != f.File || other.LineStart == 0
	})
	if len(rivals) == 0 {
		return true
	}
	return slices.ContainsFunc(editedPlaces(changes[i]), func(place float64) bool {
		nearest := distance(place, rivals[0])
		for _, other := range rivals {
			nearest = min(nearest, distance(place, other))
		}
		if f.LineStart == 0 {
			return nearest > reach
		}
		return distance(place, f) <= min(nearest, reach)
	})
}

// editedPlaces gives the old number of each removed line, and a place between two lines for
// each addition that removes none.
func editedPlaces(change git.Change) (places []float64) {
	var previous git.Line
	for _, line := range change.Lines() {
		switch {
		case line.Mark == '-':
			places = append(places, float64(line.Old))
		case line.Mark == '+' && previous.Mark == ' ':
			places = append(places, float64(previous.Old)+0.5)
		case line.Mark == '+' && previous.Mark == '@':
			// With no line of context before it, the addition is at the top of the file.
			places = append(places, 0.5)
		}
		previous = line
	}
	return places
}

func distance(place float64, f finding.Finding) float64 {
	return max(float64(f.LineStart)-place, place-float64(max(f.LineStart, f.LineEnd)), 0)
}

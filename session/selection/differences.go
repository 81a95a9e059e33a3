package selection

import (
	"fmt"
	"strings"
)

const maxNamesInLine = 12

// Differences words what changed between two catalogs, with a line for each new state.
func Differences(before, after Catalog) []string {
	was := make(map[string]State, len(before.Tools))
	for i := range before.Tools {
		was[before.Tools[i].Name] = before.Tools[i].State
	}
	changed := map[string][]string{}
	for i := range after.Tools {
		if tool := &after.Tools[i]; was[tool.Name] != "" && was[tool.Name] != tool.State {
			word := tool.State.Choice().Word()
			changed[word] = append(changed[word], tool.Name)
		}
	}
	var lines []string
	for _, word := range Words() {
		if len(changed[word]) > 0 {
			lines = append(lines, word+": "+ListNames(changed[word]))
		}
	}
	return lines
}

// ListNames puts names on one line, and counts those that do not fit.
func ListNames(names []string) string {
	if len(names) <= maxNamesInLine {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s, and %d more", strings.Join(names[:maxNamesInLine], ", "), len(names)-maxNamesInLine)
}

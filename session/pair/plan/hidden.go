package plan

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"pairhelm/session/git"
	"pairhelm/session/pair/brief"
)

// A removal that is larger than this is only named. It can hold no fault of its own, and the
// reviewer can read it in its copy.
const maxRemovalBytes = 40_000

// shown gives a change as the reviewer is to see it, though not yet masked. The lines that it
// hides are exempt: a notebook's outputs, and removals that are too large to show.
func shown(change git.Change, before, after string, maxFileBytes int) brief.File {
	file := brief.File{
		Path:    change.Path,
		OldPath: change.OldPath,
		Status:  change.Status,
		Before:  before,
		After:   after,
		Edits:   editsOf(change),
		Hidden:  brief.Hidden{Old: map[int]bool{}, New: map[int]bool{}},
	}
	if change.Before.IsFile() && change.After.IsFile() && change.Before.Mode != change.After.Mode {
		file.Mode = change.After.Mode
	}
	if strings.EqualFold(path.Ext(change.Path), ".ipynb") {
		file.Before = withoutOutputs(before, file.Hidden.Old)
		file.After = withoutOutputs(after, file.Hidden.New)
		file.Edits = slices.DeleteFunc(file.Edits, func(edit brief.Edit) bool { return file.Hidden.In(edit) == edit.Removed+edit.Added })
		file.Notes = append(file.Notes, "the cells' outputs are not shown")
	}
	hideLargeRemovals(file, maxFileBytes)
	return file
}

// hiddenLines counts the lines of a change that are not shown.
func hiddenLines(change git.Change, file brief.File) int {
	count := 0
	for _, edit := range editsOf(change) {
		count += file.Hidden.In(edit)
	}
	return count
}

func hideLargeRemovals(file brief.File, maxFileBytes int) {
	const rowRoom = 250 // For the tags around a line, and its number.
	lines := slices.Collect(strings.Lines(file.Before))
	for _, edit := range file.Edits {
		removed := lines[min(edit.Old-1, len(lines)):min(edit.Old-1+edit.Removed, len(lines))]
		size := 0
		for _, line := range removed {
			size += len(line)
		}
		for i, line := range removed {
			if size > maxRemovalBytes && edit.Added == 0 || len(line) > maxFileBytes-rowRoom {
				file.Hidden.Old[edit.Old+i] = true
			}
		}
	}
}

// withoutOutputs cuts from a notebook what running it has put there, and notes the lines that
// had nothing else. Each line keeps its number. A text that is no notebook stays as it is.
func withoutOutputs(notebook string, emptied map[int]bool) string {
	notebook = strings.TrimPrefix(notebook, "\ufeff")
	if !json.Valid([]byte(notebook)) {
		return notebook
	}
	var (
		out     strings.Builder
		touched []int
	)
	done, line := 0, 1
	for _, output := range findOutputs(notebook) {
		kept := notebook[done:output.start]
		out.WriteString(kept)
		line += strings.Count(kept, "\n")
		touched = append(touched, line)
		for range strings.Count(notebook[output.start:output.end], "\n") {
			out.WriteByte('\n')
			line++
			touched = append(touched, line)
		}
		done = output.end
	}
	out.WriteString(notebook[done:])
	lines := strings.Split(out.String(), "\n")
	for _, number := range touched {
		emptied[number] = strings.Trim(lines[number-1], ", \t\r") == ""
	}
	return out.String()
}

// member is where a JSON object has a name and its value.
type member struct{ start, end int }

// findOutputs takes valid JSON.
func findOutputs(notebook string) []member {
	isOutput := []string{"cells/outputs", "cells/execution_count", "cells/attachments", "metadata/widgets"}
	leadsThere := []string{"/cells", "/metadata", "/worksheets", "worksheets/cells"}
	decoder := json.NewDecoder(strings.NewReader(notebook))
	var (
		found []member
		visit func(parent string)
	)
	// Visit reads one value. The items of a list have the list's own parent.
	visit = func(parent string) {
		opening, _ := decoder.Token()
		if opening != json.Delim('[') && opening != json.Delim('{') {
			return
		}
		for decoder.More() {
			if opening == json.Delim('[') {
				visit(parent)
				continue
			}
			start := int(decoder.InputOffset())
			start += strings.IndexByte(notebook[start:], '"')
			token, _ := decoder.Token()
			name, _ := token.(string)
			if slices.Contains(leadsThere, parent+"/"+name) {
				visit(name)
				continue
			}
			_ = decoder.Decode(new(json.RawMessage))
			if slices.Contains(isOutput, parent+"/"+name) {
				found = append(found, member{start: start, end: int(decoder.InputOffset())})
			}
		}
		_, _ = decoder.Token()
	}
	visit("")
	return found
}

package toolpanel

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
	"pairhelm/tools"
	"pairhelm/ui/uitest"
)

// fakePi is a Target that holds its catalog in memory.
type fakePi struct {
	title   string
	changed chan struct{}

	mu      sync.Mutex
	catalog selection.Catalog
	applied []selection.Changes
	keeps   string // A tool that no apply changes.
	err     error
}

func newPi(title string, tools ...selection.Tool) *fakePi {
	return &fakePi{title: title, changed: make(chan struct{}, 1), catalog: selection.Catalog{Branch: "first", Tools: tools}}
}

func (f *fakePi) Title() string { return f.title }

func (f *fakePi) Load(context.Context) (selection.Catalog, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.read()
}

func (f *fakePi) read() (selection.Catalog, error) {
	if f.err != nil {
		return selection.Catalog{}, f.err
	}
	return selection.Catalog{Branch: f.catalog.Branch, Seen: f.catalog.Seen, Tools: slices.Clone(f.catalog.Tools)}, nil
}

func (f *fakePi) Edit(_ context.Context, branch string, edit selection.Edit) (selection.Catalog, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if branch != f.catalog.Branch {
		return selection.Catalog{}, errors.New("the branch has changed")
	}
	if f.err == nil {
		changes := selection.Changes{}
		f.applied = append(f.applied, changes)
		after := selection.Choices{}.With(edit).Decider()
		for i := range f.catalog.Tools {
			tool := &f.catalog.Tools[i]
			decision := after.Decide(tool)
			if decision.Choice == "" && !slices.Contains(edit.Forget, tool.Name) {
				continue
			}
			state := tool.After(decision, true)
			changes[tool.Name] = state.Choice()
			if tool.Name != f.keeps {
				tool.State, tool.Decision = state, decision
			}
		}
	}
	return f.read()
}

func (f *fakePi) Wait(ctx context.Context) error {
	select {
	case _, open := <-f.changed:
		if open {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("ended")
}

// quietly changes Pi without telling the panel, and change tells it.
func (f *fakePi) quietly(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fakePi) change(change func()) {
	f.quietly(change)
	f.changed <- struct{}{}
}

func (f *fakePi) received(t *testing.T, want ...selection.Changes) {
	t.Helper()
	f.quietly(func() {
		if !slices.EqualFunc(f.applied, want, maps.Equal) {
			t.Errorf("%s was sent %v, want %v", f.title, f.applied, want)
		}
	})
}

// piTool takes its parameters as pairs of a name and a description. The first is required.
func piTool(name, from, description string, parameters ...string) selection.PiTool {
	properties := map[string]any{}
	for pair := range slices.Chunk(parameters, 2) {
		properties[pair[0]] = map[string]string{"type": "string", "description": pair[1]}
	}
	tool := selection.PiTool{Name: name, Description: description}
	tool.Parameters, _ = json.Marshal(map[string]any{"type": "object", "properties": properties, "required": parameters[:min(len(parameters), 1)]})
	tool.SourceInfo.Source, tool.SourceInfo.Path, tool.SourceInfo.Scope = from, from+":"+name, "user"
	return tool
}

func trackerTool(name, description string, parameters ...string) selection.PiTool {
	tool := piTool("mcp__tracker__"+name, "builtin", description, parameters...)
	tool.Exposure, tool.Namespace.Name, tool.SourceInfo.Path = "deferred", "mcp__tracker", "builtin:mcp"
	tool.Annotations.DestructiveHint = strings.HasPrefix(name, "delete")
	tool.Annotations.ReadOnlyHint = strings.HasPrefix(name, "list") || strings.HasPrefix(name, "search")
	return tool
}

func session() []selection.Tool { return snapshot().Catalog().Tools }

// snapshot is a Pi with its own tools, an MCP server and ours.
func snapshot() selection.Snapshot {
	s := selection.Snapshot{
		Tools: []selection.PiTool{
			piTool("read", "builtin", "Read a text file or an image. Long files are cut; use offset to go on.", "path", "The file to read", "offset", "The first line"),
			piTool("bash", "builtin", "Run a shell command in the working directory, and give its output.", "command", "The command line", "timeout", "Seconds to allow"),
			piTool("edit", "builtin", "Replace exact text in a file.", "path", "The file to edit", "oldText", "The text to find", "newText", "What replaces it"),
			piTool("write", "builtin", "Write content to a file. It creates the file and its folders, or overwrites what is there.", "path", "The file to write", "content", "Its whole text"),
			piTool("grep", "builtin", "Search the contents of files for a pattern.", "pattern", "A regular expression", "glob", "Which files"),
			piTool("find", "builtin", "List the files whose paths match a glob.", "pattern", "The glob"),
			trackerTool("list_issues", "List a project's tickets, newest first.", "project", "Its key"),
			trackerTool("search_issues", "Search tickets by their text.", "query", "Words to look for"),
			trackerTool("create_issue", "File a new ticket.", "title", "One line", "body", "Markdown"),
			trackerTool("delete_issue", "Delete a ticket with its comments and attachments. This cannot be undone.", "id", "The ticket, such as SHOP-42", "reason", "Kept in the audit log"),
		},
		Active: []string{"read", "bash", "edit", "write", "mcp__tracker__list_issues"},
		Calls:  map[string]int{"read": 31, "bash": 12, "edit": 9, "web_fetch": 2},
	}
	s.Tools[3].PromptGuidelines = []string{"Use write only for new files."}
	for _, own := range tools.New().List() {
		if !own.MCPOnly && !own.OffByDefault {
			tool := piTool(own.Name, "auto", own.Description)
			tool.Parameters, _ = json.Marshal(own.Input)
			tool.Annotations.ReadOnlyHint, tool.Annotations.DestructiveHint = own.ReadOnly, own.Destructive
			s.Tools, s.Own, s.Active = append(s.Tools, tool), append(s.Own, own.Name), append(s.Active, own.Name)
		}
	}
	return s
}

func options(t testing.TB, targets ...Target) Options {
	codextest.Isolate(t)
	root := t.TempDir()
	return Options{Targets: func(context.Context) []Target { return targets }, Dir: root, Root: root, Registry: tools.New(), ApplyKey: "ctrl+s"}
}

func drive(t testing.TB, width, height int, o Options) *uitest.Driver {
	return uitest.Drive(t, width, height, New(o), uitest.Neighbour("Pair"))
}

// open shows session, with the cursor on read.
func open(t *testing.T, width, height int) (*uitest.Driver, *fakePi) {
	pi := newPi("Pi · this branch", session()...)
	return drive(t, width, height, options(t, pi)).Sees("›   ●    read"), pi
}

// openDefault shows the project default over our own tools.
func openDefault(t *testing.T, o Options) *uitest.Driver {
	o.Targets = func(context.Context) []Target { return []Target{ProjectDefault{o.Root, o.Registry}} }
	return drive(t, 100, 30, o).Sees("project default", "web_search")
}

// find puts the cursor on the first tool that matches, and clears the filter again.
func find(d *uitest.Driver, name string) *uitest.Driver {
	return d.Type("/"+name).Press("enter", "home", "down", "esc")
}

func inOrder(t *testing.T, d *uitest.Driver, texts ...string) {
	t.Helper()
	rest, found := d.Screen(), false
	for _, text := range texts {
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", text, d.Screen())
		}
	}
}

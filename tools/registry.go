// Package tools is the registry: each tool is defined once, and Pi, MCP, the command
// line and the screens all call it from here.
package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair"
	"pairhelm/session/rules"
	"pairhelm/tools/page"

	"github.com/google/jsonschema-go/jsonschema"
)

// Tool describes one tool to a host.
type Tool struct {
	Name        string
	Title       string // A few words for people; Description is for models.
	Description string

	ReadOnly    bool
	Destructive bool
	OpenWorld   bool

	MCPOnly      bool // Not registered in Pi.
	OffByDefault bool // Not offered until the user switches it on, or consents.
	NeedsCodex   bool // It is of no use where Codex is not installed.

	// Input and Output come from the Go types of the arguments and of Result.Details.
	// Input.PropertyOrder starts with the argument that says most about a call.
	Input, Output *jsonschema.Schema

	// strict refuses unknown arguments, which otherwise earn a warning.
	strict  bool
	ignores string // An argument that callers may pass, to no effect.
	run     func(context.Context, Call) Result
}

// Call asks for one run of a tool.
type Call struct {
	Name string
	Args json.RawMessage
	Dir  string // The caller's working directory; the process's own when empty.
	Host string // Who calls, for the record: "Pi", "MCP" or "command line".
	// Uncut asks for the whole of a page, as a person wants it and a model does not.
	Uncut bool
	// Progress, if set, is told what the tool is doing. Each text replaces the one
	// before; its first line is a status, and any more lines are the result so far.
	Progress func(text string)
	// MayWrite, if set, is asked before the tool changes files, and its error stops the
	// call. The paths are absolute, and nil where they cannot be known beforehand.
	MayWrite func(paths []string) (warning string, err error) `json:"-"`
	// AskGuards, if set, is asked about the paths that a task has changed. Its error is an objection.
	AskGuards func(paths []string) (warning string, err error) `json:"-"`
	// Requests, if set, gives codex_pair the user's requests that led to the edits.
	Requests pair.Requests `json:"-"`
	// Rules limit what the call may read, change and fetch. Where they ask, it is refused.
	// When nil, those of the defaults hold.
	Rules *rules.Set `json:"-"`
	// Permit, if set, decides on each step in their place, and so can ask the user.
	Permit func(Step) error `json:"-"`
}

// Result is the outcome of a call, good or bad.
type Result struct {
	Text     string // What the model is sent.
	Headline string // One line for people, such as "5 results from brave".
	Details  any    // Matches Tool.Output.
	IsError  bool
}

// Changed gives the absolute paths of the files that the call wrote, also if it failed.
func (r Result) Changed() []string {
	if writer, ok := r.Details.(interface{ changed() []string }); ok {
		return writer.changed()
	}
	return nil
}

// Image gives the image that the model is sent after the text, or nil.
func (r Result) Image() *page.Image {
	if details, ok := r.Details.(FetchDetails); ok {
		return details.image
	}
	return nil
}

// DetailsOnce gives the details with one copy of a page, for a host that shows them to its model.
func (r Result) DetailsOnce() any {
	if details, ok := r.Details.(interface{ withoutCopies() any }); ok {
		return details.withoutCopies()
	}
	return r.Details
}

// MarshalJSON writes the shape that Pi and `pairhelm call` use.
func (r Result) MarshalJSON() ([]byte, error) {
	type part struct {
		Type string  `json:"type"`
		Text *string `json:"text,omitempty"`
		*page.Image
	}
	content := []part{{Type: "text", Text: &r.Text}}
	if image := r.Image(); image != nil {
		content = append(content, part{Type: "image", Image: image})
	}
	return json.Marshal(struct {
		Content []part `json:"content"`
		Details any    `json:"details"`
		IsError bool   `json:"isError"`
	}{Content: content, Details: r.Details, IsError: r.IsError})
}

// Registry holds the tools. It is safe for parallel calls.
type Registry struct {
	tools []Tool
}

// List gives every tool, in a fixed order.
func (r *Registry) List() []Tool { return slices.Clone(r.tools) }

// Find gives the named tool, or an error that lists the names there are.
func (r *Registry) Find(name string) (Tool, error) {
	names := make([]string, len(r.tools))
	for i, tool := range r.tools {
		if tool.Name == name {
			return tool, nil
		}
		names[i] = tool.Name
	}
	return Tool{}, fmt.Errorf("there is no tool %q; choose from %s", name, strings.Join(names, ", "))
}

// Call runs a tool. Every failure is a Result, since the caller is often a model.
func (r *Registry) Call(ctx context.Context, call Call) (result Result) {
	tool, err := r.Find(call.Name)
	if err != nil {
		return failure(err)
	}
	// One process serves a whole Pi session, so one bad call must not end the others.
	defer func() {
		if cause := recover(); cause != nil {
			result = failure(fmt.Errorf("%s hit a bug in pairhelm; please report it with these arguments: %v", call.Name, cause))
		}
	}()
	return tool.run(ctx, call)
}

func failure(err error) Result {
	return Result{Text: err.Error(), Headline: firstLine(err.Error()), Details: struct{}{}, IsError: true}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"pairhelm/tools"
)

// Some clients end a call after a minute, and Codex takes longer. So the tools that run Codex
// have three more arguments here, with which a client can wait in several calls.

const maxWait = time.Hour

// request is a call's arguments, split into the tool's own and those about its run.
type request struct {
	tool   tools.Tool
	args   json.RawMessage
	wait   *time.Duration // Nil for as long as it takes.
	runID  string
	cancel bool
}

func runsCodex(tool tools.Tool) bool { return tool.NeedsCodex || tool.Name == "apply_patch_codex" }

// readRequest leaves arguments that are no JSON object for the tool to refuse.
func readRequest(tool tools.Tool, args json.RawMessage) (request, error) {
	r := request{tool: tool, args: args}
	var fields map[string]json.RawMessage
	if !runsCodex(tool) || json.Unmarshal(args, &fields) != nil {
		return r, nil
	}
	var seconds *float64
	err := errors.Join(
		take(fields, "waitSeconds", "a number", &seconds),
		take(fields, "runId", "a string", &r.runID),
		take(fields, "cancel", "a boolean", &r.cancel),
	)
	if err != nil {
		return r, err
	}
	if seconds != nil {
		r.wait = new(time.Duration(min(max(*seconds, 0), maxWait.Seconds()) * float64(time.Second)))
	}
	r.runID = strings.TrimSpace(r.runID)
	if r.cancel && r.runID == "" {
		return r, errors.New(`"cancel" needs the runId of the run to end`)
	}
	r.args, err = json.Marshal(fields)
	return r, err
}

// take moves one argument out of fields. Like the tools, it reads a value that a model has quoted.
func take(fields map[string]json.RawMessage, name, kind string, value any) error {
	given := fields[name]
	delete(fields, name)
	if isEmpty(given) || json.Unmarshal(given, value) == nil || json.Unmarshal(bytes.Trim(given, `"`), value) == nil {
		return nil
	}
	return fmt.Errorf("the argument %q must be %s, not %.80s", name, kind, given)
}

func isEmpty(value json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`}, string(value))
}

// continues checks that a request with a runId asks for nothing that the run is not doing.
func (r request) continues(first request) error {
	if r.tool.Name != first.tool.Name {
		return fmt.Errorf("%s is a run of %s; give the runId to that tool", r.runID, first.tool.Name)
	}
	var now, before map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(r.args, &now), json.Unmarshal(first.args, &before)); err != nil {
		return err
	}
	for _, name := range r.tool.Input.Required {
		if !isEmpty(now[name]) && !bytes.Equal(now[name], before[name]) {
			return fmt.Errorf("a run cannot take another %q; give only runId to wait for it, or leave runId out to start a new run", name)
		}
	}
	return nil
}

// withRunArguments adds the three arguments to a tool's. A call that waits has no others, so
// the schema can require none, and only says so in words.
func withRunArguments(input *jsonschema.Schema) *jsonschema.Schema {
	schema := withProperties(input, map[string]*jsonschema.Schema{
		"waitSeconds": {Type: "number", Description: "If the call takes longer, return a runId while it goes on"},
		"runId":       {Type: "string", Description: "Wait for that run; give no other argument but waitSeconds or cancel"},
		"cancel":      {Type: "boolean", Description: "With runId: end the run"},
	})
	for _, name := range input.Required {
		property := schema.Properties[name]
		property.Description = strings.TrimSpace("Required without runId. " + property.Description)
	}
	return schema
}

// pending is the structured result of a run that has not ended.
type pending struct {
	RunID   string `json:"runId"`
	Running bool   `json:"running"`
	Message string `json:"message"`
}

func withPendingFields(output *jsonschema.Schema) *jsonschema.Schema {
	return withProperties(output, map[string]*jsonschema.Schema{
		"runId":   {Type: "string"},
		"running": {Type: "boolean", Description: "There is no result yet; call again with runId"},
	})
}

func withProperties(base *jsonschema.Schema, more map[string]*jsonschema.Schema) *jsonschema.Schema {
	schema := base.CloneSchemas()
	schema.Required = nil
	maps.Copy(schema.Properties, more)
	return schema
}

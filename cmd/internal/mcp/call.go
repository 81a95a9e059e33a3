package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pairhelm/tools"
)

func (s *server) describe(tool tools.Tool) *mcp.Tool {
	described := &mcp.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.Input,
		Annotations: &mcp.ToolAnnotations{Title: tool.Title, ReadOnlyHint: tool.ReadOnly, DestructiveHint: &tool.Destructive, OpenWorldHint: &tool.OpenWorld},
	}
	output := tool.Output
	if runsCodex(tool) {
		described.InputSchema = withRunArguments(tool.Input)
		output = withPendingFields(output)
	}
	// A tool that declares an output schema must send a structured result.
	if !s.sendsTextAlone(tool) {
		described.OutputSchema = output
	}
	return described
}

func (s *server) sendsTextAlone(tool tools.Tool) bool {
	return s.compact && strings.HasPrefix(tool.Name, "web_")
}

// handler leaves a tool's own arguments to the registry, which reads them alike for every host.
func (s *server) handler(tool tools.Tool) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if err := s.folder.notProject; err != nil && !tool.ReadOnly {
			return refusal(err), nil
		}
		asked, err := readRequest(tool, req.Params.Arguments)
		if err != nil {
			return refusal(err), nil
		}
		var listener func(string)
		if token := req.Params.GetProgressToken(); token != nil {
			p := startProgress(tool.Title, func(step int, status string) {
				_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(step), Message: status})
			})
			defer p.stop()
			listener = p.report
		}
		if asked.runID != "" {
			return s.goOn(ctx, asked, listener), nil
		}
		return s.begin(ctx, asked, listener), nil
	}
}

// begin starts a run. That outlives its request only if the client is told its id.
func (s *server) begin(ctx context.Context, asked request, listener func(string)) *mcp.CallToolResult {
	r := s.runs.start(asked, listener, func(ctx context.Context, progress func(string)) tools.Result {
		call := tools.Call{Name: asked.tool.Name, Args: asked.args, Dir: s.folder.path, Host: "MCP", Progress: progress}
		call.MayWrite = func([]string) (string, error) { return "", s.registry.MayWriteOverMCP(s.root, call.Name) }
		return s.registry.Call(ctx, call)
	})
	if !waitFor(ctx, r, asked.wait, listener) && ctx.Err() == nil {
		return s.stillRunning(r)
	}
	r.end()
	return s.reply(asked.tool, r.result)
}

// goOn waits for a run, by default as long as its first call did. A client that gives up on this
// call loses nothing, since it can ask again.
func (s *server) goOn(ctx context.Context, asked request, listener func(string)) *mcp.CallToolResult {
	r, err := s.runs.find(asked.runID)
	if err == nil {
		err = asked.continues(r.request)
	}
	if err != nil {
		return refusal(err)
	}
	limit := cmp.Or(asked.wait, r.request.wait)
	if asked.cancel {
		r.cancel(nil)
		limit = nil
	}
	if !waitFor(ctx, r, limit, listener) {
		return s.stillRunning(r)
	}
	return s.reply(asked.tool, r.result)
}

func waitFor(ctx context.Context, r *run, limit *time.Duration, listener func(string)) bool {
	if limit == nil {
		return r.wait(ctx, listener)
	}
	ctx, cancel := context.WithTimeout(ctx, *limit)
	defer cancel()
	return r.wait(ctx, listener)
}

func (s *server) stillRunning(r *run) *mcp.CallToolResult {
	tool := r.request.tool
	text := fmt.Sprintf(`Still running (%.200s), with no result yet. Call %s again with only {"runId":%q} to wait for it; `+
		`add "cancel":true to end it. It is cancelled if nobody asks for 10 minutes.`, cmp.Or(r.lastStatus(), "starting"), tool.Name, r.id)
	reply := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	if !s.sendsTextAlone(tool) {
		reply.StructuredContent = pending{RunID: r.id, Running: true, Message: text}
	}
	return reply
}

func (s *server) reply(tool tools.Tool, result tools.Result) *mcp.CallToolResult {
	reply := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result.Text}}, IsError: result.IsError}
	if image := result.Image(); image != nil {
		reply.Content = append(reply.Content, &mcp.ImageContent{Data: image.Data, MIMEType: image.MediaType})
	}
	if !s.sendsTextAlone(tool) {
		reply.StructuredContent = structured(result)
	}
	return reply
}

func refusal(err error) *mcp.CallToolResult {
	result := new(mcp.CallToolResult)
	result.SetError(err)
	return result
}

// structured gives a result's details. It adds a failure's words to them, because some clients
// show the model the structured result in place of the text.
func structured(result tools.Result) any {
	if !result.IsError {
		return result.DetailsOnce()
	}
	var fields map[string]any
	if data, err := json.Marshal(result.Details); err != nil || json.Unmarshal(data, &fields) != nil || len(fields) == 0 {
		return nil
	}
	fields["message"], _, _ = strings.Cut(result.Text, "\n\n")
	return fields
}

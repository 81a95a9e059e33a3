package mcp

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pairhelm/tools"
)

func (s *server) describe(tool tools.Tool) *mcp.Tool {
	described := &mcp.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.Input,
		Annotations: &mcp.ToolAnnotations{Title: tool.Title, ReadOnlyHint: tool.ReadOnly, DestructiveHint: &tool.Destructive, OpenWorldHint: &tool.OpenWorld},
	}
	// A tool that declares an output schema must send a structured result.
	if !s.sendsTextAlone(tool) {
		described.OutputSchema = tool.Output
	}
	return described
}

func (s *server) sendsTextAlone(tool tools.Tool) bool {
	return s.compact && strings.HasPrefix(tool.Name, "web_")
}

// handler leaves the arguments to the registry, which reads them alike for every host.
func (s *server) handler(tool tools.Tool) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if err := s.folder.notProject; err != nil && !tool.ReadOnly {
			return refusal(err), nil
		}
		// When the server is told to end, the SDK only waits for its calls.
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.alive, cancel)()
		call := tools.Call{Name: tool.Name, Args: req.Params.Arguments, Dir: s.folder.path, Host: "MCP"}
		if token := req.Params.GetProgressToken(); token != nil {
			p := startProgress(tool.Title, func(step int, status string) {
				_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(step), Message: status})
			})
			defer p.stop()
			call.Progress = p.report
		}
		result := s.registry.Call(ctx, call)
		reply := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result.Text}}, IsError: result.IsError}
		if image := result.Image(); image != nil {
			reply.Content = append(reply.Content, &mcp.ImageContent{Data: image.Data, MIMEType: image.MediaType})
		}
		if !s.sendsTextAlone(tool) {
			reply.StructuredContent = structured(result)
		}
		return reply, nil
	}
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

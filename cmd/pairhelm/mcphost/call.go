package mcphost

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pairhelm/tools"
)

func describe(tool tools.Tool) *mcp.Tool {
	return &mcp.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.Input, OutputSchema: tool.Output,
		Annotations: &mcp.ToolAnnotations{Title: tool.Title, ReadOnlyHint: tool.ReadOnly, DestructiveHint: &tool.Destructive, OpenWorldHint: &tool.OpenWorld},
	}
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
		return toResult(s.registry.Call(ctx, call)), nil
	}
}

func refusal(err error) *mcp.CallToolResult {
	result := new(mcp.CallToolResult)
	result.SetError(err)
	return result
}

func toResult(r tools.Result) *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: r.Text}}, StructuredContent: r.Details, IsError: r.IsError}
	if r.IsError {
		result.StructuredContent = withMessage(r.Details, r.Text)
	}
	return result
}

// withMessage adds a failure's words to its details, because some clients show the
// model the structured result in place of the text.
func withMessage(details any, text string) any {
	var fields map[string]any
	if data, err := json.Marshal(details); err != nil || json.Unmarshal(data, &fields) != nil || len(fields) == 0 {
		return nil
	}
	fields["message"], _, _ = strings.Cut(text, "\n\n")
	return fields
}

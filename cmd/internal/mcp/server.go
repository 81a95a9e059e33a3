// Package mcp is the MCP adapter. It serves the registry's tools to any client, and
// sets Cursor up with that server and the codex-pair skill.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pairhelm/session/git"
	"pairhelm/session/selection"
	"pairhelm/tools"
)

// Options say what a server is for.
type Options struct {
	Dir     string // The project, or a folder in it, as the client gave it. See findFolder.
	Version string
	Warn    func(error) // Told of faults that do not end the server.
	// Compact has the web tools send their text alone, for a client that would show its model
	// the much larger structured result instead.
	Compact bool
}

type server struct {
	sdk      *mcp.Server
	registry *tools.Registry
	folder   folder
	root     string
	watch    *watch
	runs     *runs
	compact  bool

	mu     sync.Mutex
	listed map[string]bool
}

// Serve answers one client until it leaves or ctx ends, and returns once every call
// that was running has been stopped.
func Serve(ctx context.Context, transport mcp.Transport, opts Options) error {
	folder, err := findFolder(opts.Dir)
	if err != nil {
		return err
	}
	if folder.notProject != nil {
		opts.Warn(folder.notProject)
	}
	s := &server{
		registry: tools.New(), folder: folder, root: git.Root(folder.path),
		runs: newRuns(ctx), compact: opts.Compact, listed: map[string]bool{},
	}
	defer s.runs.close()
	s.sdk = mcp.NewServer(&mcp.Implementation{Name: serverName, Version: opts.Version}, &mcp.ServerOptions{
		// Stated, since a server that starts with every tool off may gain some.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
	s.sdk.AddReceivingMiddleware(s.enforceOffer)
	s.watch, err = watchOffer(s.root, func() { _ = s.refresh() })
	if err != nil {
		opts.Warn(fmt.Errorf("changes to the list of tools are obeyed, but cannot be announced: %w", err))
	}
	defer s.watch.stop()
	if err := s.refresh(); err != nil {
		opts.Warn(err)
	}
	// A client that stops reading has left, just as one that stops writing.
	if err := s.sdk.Run(ctx, transport); err != nil && !errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("the MCP connection broke: %w; a client must send one JSON-RPC message a line", err)
	}
	return nil
}

// refresh brings the SDK's list in line with the project default; the SDK announces any
// difference. What a damaged file switches off cannot be known, so it offers nothing.
func (s *server) refresh() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	offered, err := s.registry.Offered(s.root)
	if err != nil {
		offered = nil
		err = fmt.Errorf("no tool is offered while the project default cannot be read: %w", err)
	}
	for _, tool := range s.registry.List() {
		wanted := slices.ContainsFunc(offered, func(t tools.Tool) bool { return t.Name == tool.Name })
		if wanted && !s.listed[tool.Name] {
			s.sdk.AddTool(s.describe(tool), s.handler(tool))
		} else if !wanted {
			s.sdk.RemoveTools(tool.Name)
		}
		s.listed[tool.Name] = wanted
	}
	return err
}

// enforceOffer reads the files again for each request, so that no file event has to
// arrive for a tool to be off.
func (s *server) enforceOffer(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch req := req.(type) {
		case *mcp.ListToolsRequest:
			s.watch.renew()
			// An empty list would look like the user's choice.
			if err := s.refresh(); err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
			}
		case *mcp.CallToolRequest:
			s.watch.renew()
			if err := s.admit(req.Params.Name); err != nil {
				return refusal(err), nil
			}
		}
		return next(ctx, method, req)
	}
}

// admit says why one of our tools may not run. Other names are the SDK's to refuse.
func (s *server) admit(name string) error {
	if err := s.refresh(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if listed, ours := s.listed[name]; listed || !ours {
		return nil
	}
	cure := "switch it on with `pairhelm tools --default`"
	if name == selection.PairTool {
		cure = "give standing consent with `pairhelm pair allow`, and " + cure
	}
	return fmt.Errorf("%s is not offered in %s; the user can %s", name, s.root, cure)
}

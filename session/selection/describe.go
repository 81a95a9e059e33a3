package selection

// This file turns what Pi and its MCP extensions say of their tools into the catalog's rows.

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"pairhelm/session/selection/inventory"
)

// AdapterTool is a tool of one of pi-mcp-adapter's servers.
type AdapterTool struct {
	Name                      string // Pi's name for it, if Pi has it too.
	Server, Tool, Description string
	Parameters                json.RawMessage
	Registered                bool
}

// PiTool is an item of Pi's getAllTools().
type PiTool struct {
	Name, Description, Exposure string
	Parameters                  json.RawMessage
	PromptGuidelines            []string
	Namespace                   struct {
		Name    string
		Aliases []string
	}
	Annotations struct{ ReadOnlyHint, DestructiveHint bool }
	SourceInfo  SourceInfo
}

// SourceInfo says where Pi has a tool or a skill from.
type SourceInfo struct{ Path, Source, Scope string }

// packageName is empty unless it comes from npm or git.
func (i SourceInfo) packageName() string {
	if kind, name, _ := strings.Cut(i.Source, ":"); kind == "npm" || kind == "git" {
		return name
	}
	return ""
}

// describe gives the rows, without their states.
func (s Snapshot) describe() []Tool {
	own := setOf(s.Own)
	listedItems := inventory.Latest(s.Inventories)
	searchable := slices.ContainsFunc(s.Tools, func(t PiTool) bool { return t.Name == "tool_search" })
	adapted := map[string]AdapterTool{}
	for _, item := range s.AdapterTools {
		if item.Registered {
			adapted[item.Name] = item
		}
	}
	tools := make([]Tool, 0, len(s.Tools)+len(s.AdapterTools))
	for _, raw := range s.Tools {
		item, listed := listedItems[raw.Name]
		if listed && !*item.Available {
			continue
		}
		tool := raw.describe(own[raw.Name])
		if listed {
			describeListed(&tool, item)
		}
		if item, ok := adapted[raw.Name]; ok {
			item.describe(&tool)
		}
		s.restrict(&tool, raw.Exposure, searchable)
		tool.Calls = s.Calls[tool.Name]
		tool.Tokens = tool.Estimate()
		// Pi rewrites some descriptions as it sends them.
		if sent := s.SentBytes[tool.Name]; sent > 0 {
			tool.Tokens = tool.tokens(sent)
		}
		tools = append(tools, tool)
	}
	for _, item := range s.AdapterTools {
		if !item.Registered {
			tool := Tool{Name: item.Name, Description: item.Description, Parameters: item.Parameters, Registrar: adapter, ProxyOnly: true, Managed: true}
			item.describe(&tool)
			tools = append(tools, tool)
		}
	}
	ownToolActive := slices.ContainsFunc(s.Active, func(name string) bool { return own[name] })
	for _, skill := range s.Skills {
		tools = append(tools, skill.describe(ownToolActive))
	}
	return tools
}

func describeListed(tool *Tool, item inventory.Item) {
	tool.Source = MCP
	tool.Server = item.Source.ServerName
	tool.Label = item.Source.RemoteName
	tool.Provider = item.Source.AgentLabel + " / " + item.Source.ServerName
	tool.Group = "MCP · " + tool.Provider
	tool.Provider += " (" + item.Source.PrimitiveKind + ")"
}

const adapter = "pi-mcp-adapter"

func (a AdapterTool) describe(tool *Tool) {
	tool.Source = MCP
	tool.Server = a.Server
	tool.Label = a.Tool
	tool.Provider = adapter + " / " + a.Server
	tool.Group = "MCP · " + tool.Provider
	tool.Proxied = true
}

func (p PiTool) isDeferred() bool { return p.Exposure == "deferred" || p.Exposure == "codemode" }

func (p PiTool) source() string {
	switch {
	case p.SourceInfo.Path == "builtin:mcp":
		return MCP
	case p.SourceInfo.Source == "builtin":
		return BuiltIn
	case p.SourceInfo.Source == "sdk":
		return SDK
	}
	return Extension
}

func (p PiTool) describe(own bool) Tool {
	tool := Tool{
		Name: p.Name, Label: p.Name, Description: p.Description, Parameters: p.Parameters, Guidelines: p.PromptGuidelines,
		Source: p.source(), Registrar: "Pi", Scope: p.SourceInfo.Scope, Path: p.SourceInfo.Path, Own: own,
		ReadOnly: p.Annotations.ReadOnlyHint, Destructive: p.Annotations.DestructiveHint && !p.Annotations.ReadOnlyHint,
		Deferred: p.isDeferred(),
	}
	switch tool.Source {
	case MCP:
		tool.Server = strings.TrimPrefix(p.Namespace.Name, "mcp__")
		if len(p.Namespace.Aliases) > 0 {
			tool.Server = p.Namespace.Aliases[0]
		}
		tool.Label = strings.TrimPrefix(p.Name, p.Namespace.Name+"__")
		tool.Provider = "Pi / " + cmp.Or(tool.Server, "resources")
		tool.Group = "MCP · " + tool.Provider
	case BuiltIn:
		tool.Group = BuiltIn
		tool.Provider = "Pi"
		tool.ReadOnly = tool.ReadOnly || isReader(p.Name)
	default:
		tool.Registrar = p.registrar(own)
		tool.Group = tool.Source + " · " + tool.Registrar
		tool.Provider = tool.Registrar
	}
	return tool
}

// isReader tells Pi's own tools that change nothing, since they carry no hints.
func isReader(name string) bool { return slices.Contains([]string{"read", "grep", "find", "ls"}, name) }

// onInBarePi reports whether Pi starts with one of its own tools when nothing says otherwise.
func onInBarePi(name string) bool {
	return slices.Contains([]string{"read", "bash", "edit", "write"}, name)
}

// registrar names the package, or else the file or folder, of an extension.
func (p PiTool) registrar(own bool) string {
	file := strings.TrimSuffix(p.SourceInfo.Path, path.Ext(p.SourceInfo.Path))
	switch {
	case own:
		return "pairhelm"
	case p.SourceInfo.Source == "sdk":
		return "host program"
	case p.SourceInfo.packageName() != "":
		return p.SourceInfo.packageName()
	}
	for slices.Contains([]string{"index", "src", "dist", "extension", "extensions"}, path.Base(file)) {
		file = path.Dir(file)
	}
	return path.Base(file)
}

// restrict notes what, besides the user, has a say over a tool.
func (s Snapshot) restrict(tool *Tool, exposure string, searchable bool) {
	switch {
	case exposure == "hidden":
		tool.Locked = "hidden by its server or extension, so Pi will not activate it"
	case s.Flags.allowlist() && tool.Source == MCP && !s.Flags.names(tool.Name) && (!tool.Deferred || !searchable):
		tool.Locked = "excluded by --tools on Pi's command line, so Pi will not activate it"
	case tool.Own && s.Unusable[tool.Name] != "":
		tool.Locked = s.Unusable[tool.Name]
	case tool.Own && tool.Name == PairTool && !s.Consented:
		tool.Locked = "inactive until you allow automatic reviews in /codex-pair"
	}
	switch {
	case tool.isGateway():
		tool.Returns = "on every prompt, while an MCP server needs it"
	case s.Flags.settle(tool.Name, tool.Source) && tool.Locked == "":
		tool.Returns = "if its command line says so, which wins on a reload or resume"
	}
	tool.Managed = tool.isGateway() || tool.Deferred || tool.Locked != "" || tool.Own && tool.Name == PairTool
}

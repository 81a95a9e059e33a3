package selection

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// PairTool is active only while the project has standing consent.
const PairTool = "codex_pair"

// Snapshot is what the extension reads from Pi.
type Snapshot struct {
	Branch string   `json:"branch"`
	Fresh  bool     `json:"fresh"` // The session has had no prompt.
	Tools  []PiTool `json:"tools"`
	Active []string `json:"active"`
	Own    []string `json:"own"`
	Entry  *Entry   `json:"entry"` // The branch's last valid entry.
	// Startup is how Pi first offered its tools, and the entry that held then.
	Startup struct {
		Inactive []string `json:"inactive"`
		Entry    *Entry   `json:"entry"`
	} `json:"startup"`
	Inventories []json.RawMessage `json:"inventories"` // The latest few, oldest first.
	Calls       map[string]int    `json:"calls"`
	SentBytes   map[string]int    `json:"sentBytes"` // Declarations in Pi's latest request.
	Flags       Flags             `json:"flags"`

	Consented bool `json:"-"` // Set by the caller.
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
	SourceInfo  struct{ Path, Source, Scope string }
}

// Flags are the tool flags on Pi's command line.
type Flags struct {
	Tools          []string `json:"tools"`
	NoTools        bool     `json:"noTools"`
	NoBuiltinTools bool     `json:"noBuiltinTools"`
}

// allowlist reports whether the flags name the whole selection, not +name and -name.
func (f Flags) allowlist() bool {
	return f.NoTools || len(f.Tools) > 0 && strings.TrimLeft(f.Tools[0], "+-") == f.Tools[0]
}

func (f Flags) names(name string) bool {
	return slices.ContainsFunc(f.Tools, func(pattern string) bool {
		matched, _ := path.Match(strings.TrimLeft(pattern, "+-"), name)
		return matched
	})
}

// decide reports whether the flags, and not a saved selection, settle a tool's state.
func (f Flags) decide(name, source string) bool {
	return f.allowlist() || f.names(name) || f.NoBuiltinTools && source == BuiltIn
}

// Catalog describes Pi's tools as they are now.
func (s Snapshot) Catalog() Catalog {
	var entry Entry
	if s.Entry != nil {
		entry = *s.Entry
	}
	active, blocked, off, own := setOf(s.Active), setOf(entry.Blocked), setOf(s.saved().Inactive), setOf(s.Own)
	inventory := latestInventory(s.Inventories)
	searchable := slices.ContainsFunc(s.Tools, func(t PiTool) bool { return t.Name == "tool_search" })
	catalog := Catalog{Branch: s.Branch, Tools: make([]Tool, 0, len(s.Tools))}
	for _, raw := range s.Tools {
		item, listed := inventory[raw.Name]
		if listed && !*item.Available {
			continue
		}
		tool := raw.describe(own[raw.Name])
		if listed {
			item.describe(&tool)
		}
		s.restrict(&tool, raw.Exposure, searchable)
		tool.Calls, tool.RestsOff, tool.Tokens = s.Calls[tool.Name], off[tool.Name], tool.Estimate()
		// Pi rewrites some descriptions as it sends them.
		if sent := s.SentBytes[tool.Name]; sent > 0 {
			tool.Tokens = tool.tokens(sent)
		}
		switch {
		case blocked[tool.Name]:
			tool.State = Blocked
		case active[tool.Name]:
			tool.State = Active
		default:
			tool.State = tool.Under(Off)
		}
		catalog.Tools = append(catalog.Tools, tool)
	}
	return catalog
}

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
		Deferred: p.Exposure == "deferred" || p.Exposure == "codemode",
	}
	switch tool.Source {
	case MCP:
		server := cmp.Or(slices.Concat(p.Namespace.Aliases, []string{strings.TrimPrefix(p.Namespace.Name, "mcp__"), "resources"})...)
		tool.Label, tool.Provider = strings.TrimPrefix(p.Name, p.Namespace.Name+"__"), "Pi / "+server
		tool.Group = "MCP · " + tool.Provider
	case BuiltIn:
		tool.Group, tool.Provider = BuiltIn, "Pi"
		tool.ReadOnly = tool.ReadOnly || slices.Contains(readers(), p.Name)
	default:
		tool.Registrar = p.registrar(own)
		tool.Group, tool.Provider = tool.Source+" · "+tool.Registrar, tool.Registrar
	}
	return tool
}

// readers are Pi's own tools that change nothing. They carry no hints.
func readers() []string { return []string{"read", "grep", "find", "ls"} }

// registrar names the package, or else the file or folder, of an extension.
func (p PiTool) registrar(own bool) string {
	file := strings.TrimSuffix(p.SourceInfo.Path, path.Ext(p.SourceInfo.Path))
	switch source := p.SourceInfo.Source; {
	case own:
		return "pairhelm"
	case source == "sdk":
		return "host program"
	case strings.HasPrefix(source, "npm:"), strings.HasPrefix(source, "git:"):
		return source[4:]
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
	case tool.Own && tool.Name == PairTool && !s.Consented:
		tool.Locked = "inactive until you allow automatic reviews in /codex-pair"
	}
	gateway := tool.Source == BuiltIn && (tool.Name == "codemode" || tool.Name == "tool_search")
	switch {
	case gateway:
		tool.Returns = "on every prompt, while an MCP server needs it"
	case tool.Deferred:
		tool.Returns = "when the model loads it with tool search; codemode can run it even while it is off"
	case s.Flags.decide(tool.Name, tool.Source) && tool.Locked == "":
		tool.Returns = "if its command line says so, which wins on a reload or resume"
	}
	tool.Managed = gateway || tool.Deferred || tool.Locked != "" || tool.Own && tool.Name == PairTool
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

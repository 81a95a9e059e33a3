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

	// Recorded is the entry that held at the branch's last request, when Pi recorded its
	// tools. Its Version is 0 if none held, and it is nil if there was no request.
	Recorded *Entry `json:"recorded"`
	// Switched has what other extensions last did to a tool: true for on, false for off.
	Switched     map[string]bool `json:"switched"`
	DefaultTools []string        `json:"defaultTools"` // Pi's setting of that name.
	Loaded       []string        `json:"loaded"`       // What the model has loaded with LoaderTool.
	Allowed      []string        `json:"allowed"`      // What the user has allowed for this session when asked.
	AdapterTools []AdapterTool   `json:"adapterTools"`
	// Arrivals counts the tools that Pi has offered so far. A plan repeats it, so that the
	// extension knows which came too late for the plan.
	Arrivals      int      `json:"arrivals"`
	ContextTokens int      `json:"contextTokens"`
	Remarks       []string `json:"remarks"`

	// The caller sets these.
	Consented bool              `json:"-"`
	Unusable  map[string]string `json:"-"` // Why one of our own tools cannot work here.
}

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
	catalog := Catalog{Branch: s.Branch, Tools: s.describe(), Choices: s.choices(s.Entry), ContextTokens: s.ContextTokens, Remarks: s.Remarks}
	decider := catalog.Choices.decider()
	active := setOf(s.Active)
	loaded := setOf(s.Loaded)
	savedOff := setOf(s.saved().Inactive)
	start := s.startUp()
	asRecorded := s.asRecorded()
	for i := range catalog.Tools {
		tool := &catalog.Tools[i]
		tool.Decision = decider.decide(tool)
		tool.RestsOff = savedOff[tool.Name]
		tool.StartsOff = start.leftOff(tool)
		tool.OffElsewhere = !active[tool.Name] && (s.switchedOff(tool) || offUnchosen(tool) && asRecorded(tool))
		tool.RefusesToWrite = tool.Own && tool.Destructive && !s.MayWrite(tool.Name)
		switch choice := tool.Decision.Choice; {
		case choice == Block:
			tool.State = Blocked
		case choice == Ask && (active[tool.Name] || tool.reachableWhenOff()):
			tool.State = AskFirst
			tool.Allowed = slices.Contains(s.Allowed, tool.Name)
		case !active[tool.Name]:
			tool.State = tool.Under(Off)
		case choice == Demand && !tool.Deferred && !loaded[tool.Name] && !s.Flags.decide(tool.Name, ""):
			tool.State = OnDemand
		default:
			tool.State = Active
		}
	}
	return catalog
}

// MayWrite reports whether one of our own tools may change files. Plan mode and its like
// switch off Pi's edit and write, and know nothing of ours.
func (s Snapshot) MayWrite(name string) bool {
	byName := s.choices(s.Entry).Names[name] == On || slices.Contains(s.Flags.Tools, name) || slices.Contains(s.Flags.Tools, "+"+name)
	return byName || slices.Contains(s.Active, "edit") || slices.Contains(s.Active, "write")
}

// switchedOff reports whether another extension or Pi's defaultTools switched a tool off.
func (s Snapshot) switchedOff(tool *Tool) bool {
	if on, switched := s.Switched[tool.Name]; switched {
		return !on
	}
	if s.DefaultTools == nil {
		return false
	}
	// Plain names replace Pi's own four, and so does an empty list.
	replaces := len(s.DefaultTools) == 0 || slices.ContainsFunc(s.DefaultTools, func(item string) bool { return strings.TrimLeft(item, "+-") == item })
	listed := slices.Contains(s.DefaultTools, tool.Name) || slices.Contains(s.DefaultTools, "+"+tool.Name)
	return slices.Contains(s.DefaultTools, "-"+tool.Name) || replaces && !listed && tool.Source == BuiltIn && onInBarePi(tool.Name)
}

// offUnchosen reports whether an inactive tool is off by neither a choice nor its nature.
func offUnchosen(tool *Tool) bool {
	startsOn := !tool.StartsOff || tool.Source == BuiltIn && onInBarePi(tool.Name)
	return startsOn && !tool.Managed && tool.Decision.Choice == ""
}

// describe gives the rows, without their states.
func (s Snapshot) describe() []Tool {
	own := setOf(s.Own)
	inventory := latestInventory(s.Inventories)
	searchable := slices.ContainsFunc(s.Tools, func(t PiTool) bool { return t.Name == "tool_search" })
	adapted := map[string]AdapterTool{}
	for _, item := range s.AdapterTools {
		if item.Registered {
			adapted[item.Name] = item
		}
	}
	tools := make([]Tool, 0, len(s.Tools)+len(s.AdapterTools))
	for _, raw := range s.Tools {
		item, listed := inventory[raw.Name]
		if listed && !*item.Available {
			continue
		}
		tool := raw.describe(own[raw.Name])
		if listed {
			item.describe(&tool)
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
	return tools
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
		tool.ReadOnly = tool.ReadOnly || slices.Contains(readers(), p.Name)
	default:
		tool.Registrar = p.registrar(own)
		tool.Group = tool.Source + " · " + tool.Registrar
		tool.Provider = tool.Registrar
	}
	return tool
}

// readers are Pi's own tools that change nothing. They carry no hints.
func readers() []string { return []string{"read", "grep", "find", "ls"} }

// onInBarePi reports whether Pi starts with one of its own tools when nothing says otherwise.
func onInBarePi(name string) bool {
	return slices.Contains([]string{"read", "bash", "edit", "write"}, name)
}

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
	case tool.Own && s.Unusable[tool.Name] != "":
		tool.Locked = s.Unusable[tool.Name]
	case tool.Own && tool.Name == PairTool && !s.Consented:
		tool.Locked = "inactive until you allow automatic reviews in /codex-pair"
	}
	switch {
	case tool.isGateway():
		tool.Returns = "on every prompt, while an MCP server needs it"
	case tool.Deferred:
		tool.Returns = "when the model loads it with tool search; codemode can run it even while it is off"
	case s.Flags.decide(tool.Name, tool.Source) && tool.Locked == "":
		tool.Returns = "if its command line says so, which wins on a reload or resume"
	}
	tool.Managed = tool.isGateway() || tool.Deferred || tool.Locked != "" || tool.Own && tool.Name == PairTool
}

package selection

import (
	"encoding/json"
	"slices"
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

// Catalog describes Pi's tools as they are now.
func (s Snapshot) Catalog() Catalog {
	catalog := Catalog{Branch: s.Branch, Tools: s.describe(), Choices: s.choices(s.Entry), ContextTokens: s.ContextTokens, Remarks: s.Remarks}
	decider := catalog.Choices.Decider()
	active := setOf(s.Active)
	loaded := setOf(s.Loaded)
	savedOff := setOf(s.saved().Inactive)
	start := s.startUp()
	asRecorded := s.asRecorded()
	for i := range catalog.Tools {
		tool := &catalog.Tools[i]
		tool.Decision = decider.Decide(tool)
		tool.RestsOff = savedOff[tool.Name]
		tool.StartsOff = start.leftOff(tool)
		tool.OffElsewhere = !active[tool.Name] && (s.switchedOff(tool) || offUnchosen(tool) && asRecorded(tool))
		tool.OnElsewhere = s.Switched[tool.Name]
		tool.Loaded = loaded[tool.Name]
		tool.RefusesToWrite = tool.Own && tool.Destructive && !s.MayWrite(tool.Name)
		switch choice := tool.Decision.Choice; {
		case choice == Block:
			tool.State = Blocked
		case choice == Ask && (active[tool.Name] || tool.reachableWhenOff()):
			tool.State = AskFirst
			tool.Allowed = slices.Contains(s.Allowed, tool.Name)
		case !active[tool.Name]:
			tool.State = tool.Under(Off)
		case choice == Demand && !tool.Deferred && !tool.Loaded && !s.Flags.settle(tool.Name, ""):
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
	replaces := len(s.DefaultTools) == 0 || slices.ContainsFunc(s.DefaultTools, isUnsigned)
	listed := slices.Contains(s.DefaultTools, tool.Name) || slices.Contains(s.DefaultTools, "+"+tool.Name)
	return slices.Contains(s.DefaultTools, "-"+tool.Name) || replaces && !listed && tool.Source == BuiltIn && onInBarePi(tool.Name)
}

// offUnchosen reports whether an inactive tool is off by neither a choice nor its nature.
func offUnchosen(tool *Tool) bool {
	startsOn := !tool.StartsOff || tool.Source == BuiltIn && onInBarePi(tool.Name)
	return startsOn && !tool.Managed && tool.Decision.Choice == ""
}

package selection

import (
	"encoding/json"
	"fmt"
	"slices"
)

// PairTool is active only while the project has standing consent.
const PairTool = "codex_pair"

// Snapshot is what the extension reads from Pi.
type Snapshot struct {
	Branch string    `json:"branch"`
	Fresh  bool      `json:"fresh"` // The session has had no prompt.
	Tools  []PiTool  `json:"tools"`
	Skills []PiSkill `json:"skills"`
	Active []string  `json:"active"`
	Own    []string  `json:"own"`
	Entry  *Entry    `json:"entry"` // The branch's last valid entry.
	// Startup is how Pi first offered its tools, and the entry that held then.
	Startup struct {
		Inactive []string `json:"inactive"`
		Entry    *Entry   `json:"entry"`
	} `json:"startup"`
	Inventories []json.RawMessage `json:"inventories"` // The latest few, oldest first.
	Calls       map[string]int    `json:"calls"`
	Fired       map[string]int    `json:"fired"`     // See Catalog.Fired.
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
	Defaults  Choices           `json:"-"`
	Consented bool              `json:"-"`
	Unusable  map[string]string `json:"-"` // Why one of our own tools cannot work here.
}

// Catalog describes Pi's tools as they are now.
func (s Snapshot) Catalog() Catalog {
	catalog := Catalog{Branch: s.Branch, Tools: s.describe(), Choices: s.choices(s.Entry), Fired: s.Fired, ContextTokens: s.ContextTokens}
	catalog.Remarks = slices.Concat(s.Remarks, catalog.Choices.remarks())
	decider := catalog.Choices.Decider()
	active := setOf(s.Active)
	loaded := setOf(s.Loaded)
	savedOff := setOf(s.saved().Inactive)
	start := s.startUp()
	asRecorded := s.asRecorded()
	for i := range catalog.Tools {
		tool := &catalog.Tools[i]
		tool.Decision = decider.Decide(tool)
		if tool.IsSkill() {
			tool.State = tool.skillState()
			continue
		}
		tool.RestsOff = savedOff[tool.Name]
		tool.StartsOff = start.leftOff(tool)
		tool.OffElsewhere = !active[tool.Name] && (s.switchedOff(tool) || offUnchosen(tool) && asRecorded(tool))
		tool.OnElsewhere = s.Switched[tool.Name]
		tool.Loaded = loaded[tool.Name]
		tool.RefusesToWrite = tool.Own && tool.Destructive && !s.writesAreOn(tool.Name)
		tool.Allowed = tool.Decision.Asks() && slices.Contains(s.Allowed, tool.Name)
		tool.State = tool.stateOf(s.offerNow(tool, active[tool.Name]), tool.Decision)
	}
	return catalog
}

func (s Snapshot) offerNow(tool *Tool, active bool) Choice {
	switch wanted := tool.Decision.offer(); {
	case wanted == Block:
		return Block
	case !active:
		return Off
	case wanted == Demand && !tool.Deferred && !tool.Loaded && !s.Flags.settle(tool.Name, ""):
		return Demand
	}
	return On
}

// MayWrite says why one of our own tools may change no file, or nothing if it may.
func (s Snapshot) MayWrite(name string) error {
	const rest = "A dry run and a read-only task still work. The user can switch it on by name in /tools"
	if decision := s.choices(s.Entry).Decider().Decide(&Tool{Name: name}); decision.NoWrites {
		return fmt.Errorf("nothing was written. The user has blocked %s, so %s does not write either. %s", decision.Follows, name, rest)
	}
	if !s.writesAreOn(name) {
		return fmt.Errorf("nothing was written: edit and write are both off, as in plan mode, so %s does not write either. %s", name, rest)
	}
	return nil
}

// writesAreOn reports whether Pi's edit or write is on, or one of our writers was switched on
// by name. Plan mode and its like switch off Pi's two, and know nothing of ours.
func (s Snapshot) writesAreOn(name string) bool {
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
	return startsOn && !tool.Managed && tool.Decision.offer() == ""
}

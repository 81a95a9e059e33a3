package selection

import (
	"maps"
	"slices"

	"pairhelm/session/selection/inventory"
)

// Plan is a change for the extension to make in one step. It is a difference, so that
// whatever else has changed Pi's tools meanwhile stays.
type Plan struct {
	Branch   string   `json:"branch"`
	Arrivals int      `json:"arrivals"` // See Snapshot.Arrivals.
	Add      []string `json:"add"`
	Remove   []string `json:"remove"`
	// Leave has tools that stay off only because another extension wants that, and may come
	// back when it no longer does.
	Leave []string `json:"leave,omitempty"`
	Save  *Entry   `json:"save,omitempty"`
	// AskAgain has the tools whose "allow for this session" ends, since the user chose for them anew.
	AskAgain []string `json:"askAgain,omitempty"`
	// Unusable tools are to stay off, whoever switches them on.
	Unusable []string `json:"unusable,omitempty"`
}

// startUp is how Pi offered its tools before anything of ours changed them.
type startUp struct {
	Snapshot
	inactive map[string]bool
	chosen   *Decider
}

func (s Snapshot) startUp() startUp {
	return startUp{Snapshot: s, inactive: setOf(s.Startup.Inactive), chosen: s.choices(s.Startup.Entry).Decider()}
}

// leftOff reports whether Pi leaves a tool off by itself. A session that started on a
// branch with an entry shows that entry's doing, which does not count.
func (s *startUp) leftOff(tool *Tool) bool {
	flagged := s.Flags.settle(tool.Name, tool.Source)
	if tool.Source == BuiltIn && !tool.isGateway() && (s.Startup.Entry != nil || flagged) {
		return !onInBarePi(tool.Name)
	}
	if tool.Deferred || tool.Own && tool.Name == PairTool {
		return tool.Deferred
	}
	return s.inactive[tool.Name] && !flagged && s.chosen.Decide(tool).offer() == ""
}

// baseline names the ordinary tools that Pi leaves off by itself.
func (s Snapshot) baseline() []string {
	start := s.startUp()
	off := map[string]bool{}
	for _, raw := range s.Tools {
		if raw.Exposure == "hidden" || raw.isDeferred() || raw.Name == PairTool {
			continue
		}
		if tool := raw.describe(false); !tool.isGateway() && start.leftOff(&tool) {
			off[tool.Name] = true
		}
	}
	return members(off)
}

// Begin is the plan for a session that has just started. Without an entry, a new session
// takes the defaults, and any other keeps Pi's own selection.
func (s Snapshot) Begin() Plan {
	switch {
	case s.Entry != nil:
		return s.Restore()
	case !s.Fresh || s.Defaults.Empty():
		return s.FollowConsent()
	}
	s.Entry = s.entryFor(s.Catalog(), s.Defaults.forNewSession())
	plan := s.Restore()
	plan.Save = s.Entry
	return plan
}

// Restore is the plan for arriving on a branch. What the user chose holds. Other tools
// go back to how the branch had them, unless Pi or another extension has seen to them.
func (s Snapshot) Restore() Plan {
	plan := s.FollowConsent()
	asRecorded := s.asRecorded()
	active := setOf(s.Active)
	tools := s.Catalog().Tools
	for i := range tools {
		tool := &tools[i]
		choice := s.onArrival(tool, asRecorded)
		if choice == Block || choice != "" && needsActive(tool, choice) != active[tool.Name] {
			plan.set(tool, choice)
		}
	}
	return plan
}

// onArrival gives what Restore does to a tool, or "" to leave it as it is.
func (s Snapshot) onArrival(tool *Tool, asRecorded func(*Tool) bool) Choice {
	decision := tool.Decision
	_, switched := s.Switched[tool.Name]
	switch {
	case decision.Choice == Block:
		return Block
	case tool.Locked != "" || s.Flags.settle(tool.Name, tool.Source):
		return ""
	case decision.Choice == Off:
		return Off
	// Pi forgets its record of a server that is still connecting when any tool is switched off.
	case asRecorded(tool) && (tool.Source != MCP || decision.offer() == ""):
		return ""
	case decision.Choice == On && !decision.WasOn:
		return On
	case tool.OffElsewhere:
		return ""
	case decision.offer() != "":
		return decision.offer()
	case tool.Managed || switched:
		return ""
	case tool.RestsOff:
		return Off
	}
	return On
}

// asRecorded tells the tools for which nothing was chosen since the branch's last
// request. Pi has restored those from its own record, with what plan mode did to them.
func (s Snapshot) asRecorded() func(*Tool) bool {
	if s.Recorded == nil {
		return func(*Tool) bool { return false }
	}
	then := s.choices(s.Recorded).Decider()
	return func(tool *Tool) bool { return then.Decide(tool).offer() == tool.Decision.offer() }
}

// FollowConsent is the plan that offers the pairing tool only while it has consent.
func (s Snapshot) FollowConsent() Plan {
	plan := s.noChange()
	if !slices.Contains(s.Own, PairTool) {
		return plan
	}
	tool := &Tool{Name: PairTool, Source: Extension}
	choice := s.choices(s.Entry).Decider().Decide(tool).Choice
	switch {
	case !s.Consented:
		plan.Remove = append(plan.Remove, PairTool)
	case choice != Off && choice != Block && !s.switchedOff(tool) && !s.Flags.settle(PairTool, Extension):
		plan.Add = append(plan.Add, PairTool)
	}
	return plan
}

// Reconnect is the plan for a new MCP inventory. It only removes.
func (s Snapshot) Reconnect() Plan {
	plan := s.noChange()
	listedItems := inventory.Latest(s.Inventories)
	for _, tool := range s.Catalog().Tools {
		if _, listed := listedItems[tool.Name]; listed && tool.Decision.Choice == Off && !s.Flags.settle(tool.Name, "") {
			plan.Remove = append(plan.Remove, tool.Name)
		}
	}
	return plan
}

// FollowDefaults is the plan that holds the branch to the defaults as they are now. It saves
// nothing if the branch has seen them.
func (s Snapshot) FollowDefaults() Plan {
	if s.choices(s.Entry).follows(s.Defaults) {
		return s.noChange()
	}
	return s.Change(Edit{})
}

// Change is the plan for the user's edit.
func (s Snapshot) Change(edit Edit) Plan {
	catalog := s.Catalog()
	choices := catalog.Choices.following(s.Defaults, catalog.Tools)
	if edit.Reset {
		choices = s.Defaults.forNewSession()
	}
	choices = choices.With(edit)
	plan := s.noChange()
	plan.Save = s.entryFor(catalog, choices)
	after := choices.Decider()
	for i := range catalog.Tools {
		tool := &catalog.Tools[i]
		decision := after.Decide(tool)
		again := edit.Repeats(tool, decision)
		if tool.Allowed && (again || decision != tool.Decision) {
			plan.AskAgain = append(plan.AskAgain, tool.Name)
		}
		switch offer := tool.nextOffer(decision, again); {
		case offer == Off && tool.OffElsewhere && decision.Choice != Off:
			plan.Leave = append(plan.Leave, tool.Name)
		case offer != "":
			plan.set(tool, tool.possible(offer))
		}
	}
	return plan
}

// needsActive reports whether Pi must have the tool active. The extension keeps an
// ordinary tool that is on demand active, and hides its declaration.
func needsActive(tool *Tool, choice Choice) bool {
	return choice == On || choice == Demand && !tool.Deferred
}

func (p *Plan) set(tool *Tool, choice Choice) {
	switch {
	case tool.ProxyOnly, tool.IsSkill():
	case needsActive(tool, choice):
		p.Add = append(p.Add, tool.Name)
	default:
		p.Remove = append(p.Remove, tool.Name)
	}
}

// noChange is the plan that switches no tool.
func (s Snapshot) noChange() Plan {
	unusable := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Unusable)), func(name string) bool { return !slices.Contains(s.Own, name) })
	return Plan{Branch: s.Branch, Arrivals: s.Arrivals, Add: []string{}, Remove: []string{}, Unusable: unusable}
}

package selection

import (
	"cmp"
	"maps"
	"slices"
)

// Decider finds the choice that holds for each tool. The Pi extension's policy.ts does the
// same for tools that Go has not seen yet, and a host test compares the two.
type Decider struct {
	own      layer
	defaults *layer // Nil unless a default has blocks or asks.
}

// Staged gives the choice that is about to be made for a name. An empty one forgets the name.
type Staged func(name string) (choice Choice, isStaged bool)

func nothingStaged(string) (Choice, bool) { return "", false }

// Decider makes the choices ready for thousands of tools.
func (c Choices) Decider() *Decider {
	d := &Decider{own: newLayer(c)}
	if c.Default != nil {
		d.defaults = new(newLayer(c.unliftedRulesOfDefault()))
	}
	return d
}

// Names reports whether the choices have anything under a tool's name.
func (d *Decider) Names(name string) bool {
	named := d.own.named[name]
	return named.choice != "" || named.wasOn
}

// Decide gives what holds for a tool.
func (d *Decider) Decide(tool *Tool) Decision { return d.DecideWith(tool, nothingStaged) }

// DecideWith gives what would hold for a tool after some more choices by name.
func (d *Decider) DecideWith(tool *Tool, staged Staged) Decision {
	named := d.named(tool.Name, staged)
	decision := d.withDefault(tool, named)
	if named.choice != "" || decision.Choice == Block {
		return decision
	}
	var strictest Choice
	var follows string
	for _, name := range tool.leaders() {
		if limit := d.limitOfLeader(name, tool, staged); limit.strictness() > strictest.strictness() {
			strictest = limit
			follows = name
		}
	}
	switch {
	case strictest == "":
		return decision
	// An MCP client has no dialog of ours, so there an ask on writing refuses.
	case strictest == Block && tool.isWriter(), tool.Name == askCodexTool:
		decision.NoWrites = true
		decision.Follows = follows
		return decision
	case strictest == Block:
		return Decision{Choice: Block, Follows: follows}
	}
	return decision.asking(Decision{Choice: Ask, Follows: follows})
}

// limitOfLeader gives the block or ask that a tool takes from another. It takes none from
// a default that has a choice for it by name.
func (d *Decider) limitOfLeader(name string, follower *Tool, staged Staged) Choice {
	leader := &Tool{Name: name}
	if d.defaults != nil && d.defaults.named[follower.Name].choice != "" {
		return d.own.decide(leader, d.named(name, staged)).limit()
	}
	return d.withDefault(leader, d.named(name, staged)).limit()
}

func (d *Decider) named(name string, staged Staged) naming {
	was := d.own.named[name]
	choice, isStaged := staged(name)
	if !isStaged {
		return was
	}
	next := naming{choice: choice, beneath: was.choice, lifts: true}
	if was.choice.StopsCalls() {
		next.beneath = was.beneath
	}
	if choice == "" && d.defaults != nil {
		next.lifts = forgettingLifts(was.choice, d.defaults.named[name].choice)
	}
	return next
}

// withDefault holds a session's own decision to the blocks and asks of the default.
func (d *Decider) withDefault(tool *Tool, named naming) Decision {
	own := d.own.decide(tool, named)
	if d.defaults == nil || named.lifts && named.choice != "" {
		return own
	}
	var namedThere naming
	if !named.lifts {
		namedThere = d.defaults.named[tool.Name]
	}
	held := d.defaults.decide(tool, namedThere)
	// Where the default names the tool, that wins over the rules that the session took from it.
	namedOverOwn := held.ByName() && named.choice == "" && !own.Asks() && (own.Choice == "" || d.defaults.has(own.Rule))
	held.FromDefault = true
	switch {
	case held.Choice == Ask && namedOverOwn:
		return held
	case own.Choice == Block:
		return own
	// Read-only is a preset, which a session may change for another.
	case held.Choice == Block && !held.Rule.ReadOnly:
		return held
	case held.Choice == Ask:
		return own.asking(held)
	case held.StillAsks:
		return own.asking(Decision{Choice: Ask, FromDefault: true})
	}
	return own
}

// naming is all that a set of choices has under one name.
type naming struct {
	choice, beneath Choice
	wasOn           bool
	kept            bool // See Choices.Kept.
	lifts           bool // See Choices.Lifted.
}

// layer is one set of choices: a session's own, or its default's.
type layer struct {
	named       map[string]naming
	rules       []matcher
	presetRules []matcher
	readOnly    bool // One of the rules is read-only.
}

func newLayer(c Choices) layer {
	l := layer{named: make(map[string]naming, len(c.Names))}
	wereOn, kept, lifted := setOf(c.WereOn), setOf(c.Kept), setOf(c.Lifted)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(c.Names)), c.WereOn, c.Lifted) {
		l.named[name] = naming{choice: c.Names[name], beneath: c.Beneath[name], wasOn: wereOn[name], kept: kept[name], lifts: lifted[name]}
	}
	for _, rule := range c.Rules {
		if rule.Call != "" {
			continue
		}
		if beneath := c.Beneath[rule.Subject()]; rule.Choice == Ask && beneath != "" {
			l.rules = append(l.rules, newMatcher(rule.with(beneath)))
		}
		l.rules = append(l.rules, newMatcher(rule))
		if slices.Contains(c.FromPreset, rule.Subject()) {
			l.presetRules = append(l.presetRules, newMatcher(rule))
		}
		l.readOnly = l.readOnly || rule.ReadOnly
	}
	return l
}

func (l *layer) has(rule Rule) bool {
	return slices.ContainsFunc(l.rules, func(m matcher) bool { return m.Rule == rule })
}

// decide goes by the tool's name, then by the rules, and last by Choices.WereOn.
func (l *layer) decide(tool *Tool, named naming) Decision {
	var decision Decision
	switch named.choice {
	case "":
		decision = byRules(tool, l.rules, named.wasOn)
	case Ask:
		decision = l.askByName(tool, named)
	default:
		decision = Decision{Choice: named.choice}
	}
	// Off does not reach sub-agents or stop other extensions, so it must not undo a block of read-only.
	if decision.Choice == Off && l.readOnly && readOnlyChoice(tool) == Block {
		return Decision{Choice: Block, Rule: Rule{ReadOnly: true}, StillAsks: decision.StillAsks}
	}
	return decision
}

// askByName leaves a tool on demand if it is, and switches it on if it is off.
func (l *layer) askByName(tool *Tool, named naming) Decision {
	ask := Decision{Choice: Ask}
	if named.kept {
		if ofPreset := byRules(tool, l.presetRules, false); ofPreset.Choice == Off || ofPreset.Choice == Block {
			return ofPreset.asking(ask)
		}
	}
	ask.Beneath = cmp.Or(named.beneath, byRules(tool, l.rules, false).offer())
	switch {
	case ask.Beneath == On, ask.Beneath == Demand:
	case tool.Deferred, tool.ProxyOnly:
		ask.Beneath = ""
	default:
		ask.Beneath = On
	}
	return ask
}

// byRules lets the latest rule that fits decide. Below one that asks, the latest that does
// not still says how the tool is offered.
func byRules(tool *Tool, rules []matcher, wasOn bool) Decision {
	var ask, weakest Decision
	if wasOn {
		weakest = Decision{Choice: On, WasOn: true}
	}
	for i := len(rules) - 1; i >= 0; i-- {
		rule := &rules[i]
		// A later ask wins over a block, though not over read-only, which has no choice of its own.
		if ask.Choice == Ask && rule.Choice.StopsCalls() {
			continue
		}
		choice := rule.choose(tool)
		if choice == "" {
			continue
		}
		found := Decision{Choice: choice, Rule: rule.Rule}
		switch {
		// Read-only switches Pi's readers on only where no other rule is about them.
		case rule.ReadOnly && choice == On:
			weakest = found
		case choice == Ask:
			ask = found
		default:
			return found.asking(ask)
		}
	}
	return weakest.asking(ask)
}

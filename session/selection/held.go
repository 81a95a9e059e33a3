package selection

// This file holds a session to the blocks, asks and rules on arguments of the defaults. A new
// session copies the rest of a default once, but these it follows for as long as it runs.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"pairhelm/session/rules"
)

// isHeld reports whether sessions follow a default's rule, and do not copy it.
func (r Rule) isHeld() bool { return r.Call != "" || r.Choice.StopsCalls() }

// asHeld gives a default as Choices.Default has it.
func (c Choices) asHeld() *Choices {
	stopsCalls := slices.ContainsFunc(slices.Collect(maps.Values(c.Names)), Choice.StopsCalls)
	if !stopsCalls && !slices.ContainsFunc(c.Rules, Rule.isHeld) {
		return nil
	}
	return &Choices{Names: c.Names, Rules: c.Rules, Beneath: c.Beneath, FromPreset: c.FromPreset, Kept: c.Kept}
}

// forNewSession gives the choices that a session takes from a default.
func (c Choices) forNewSession() Choices {
	session := Choices{Names: Changes{}, WereOn: c.WereOn, Preset: c.Preset, Edited: c.Edited, FromPreset: c.FromPreset, Default: c.asHeld()}
	for name, choice := range c.Names {
		switch beneath := c.Beneath[name]; {
		case !choice.StopsCalls():
			session.Names[name] = choice
		case beneath == Demand:
			session.Names[name] = beneath
		}
	}
	for _, rule := range c.Rules {
		switch beneath := c.Beneath[rule.Subject()]; {
		case !rule.isHeld():
			session.Rules = append(session.Rules, rule)
		case beneath != "":
			session.Rules = append(session.Rules, rule.with(beneath))
		}
	}
	return session
}

// follows reports whether the session has seen the defaults as they are.
func (c Choices) follows(defaults Choices) bool {
	// As JSON, an empty list and a missing one are the same.
	seen, _ := json.Marshal(c.Default)
	now, _ := json.Marshal(defaults.asHeld())
	return bytes.Equal(seen, now)
}

// following takes up new defaults. What the session has lifted stays so, unless the defaults
// now say something else of it.
func (c Choices) following(defaults Choices, tools []Tool) Choices {
	seen := c.Default
	c.Default = defaults.asHeld()
	if seen == nil || c.Default == nil {
		c.Lifted = nil
		return c
	}
	known := map[string]*Tool{}
	for i := range tools {
		known[tools[i].Name] = &tools[i]
	}
	chosenThen, chosenNow := seen.bySubject(), c.Default.bySubject()
	then, now := seen.Decider(), c.Default.Decider()
	c.Lifted = slices.DeleteFunc(slices.Clone(c.Lifted), func(subject string) bool {
		if chosenThen[subject] != chosenNow[subject] {
			return true
		}
		tool := cmp.Or(known[subject], &Tool{Name: subject})
		_, isRule := RuleAbout(subject)
		return !isRule && now.Decide(tool).limit().strictness() > then.Decide(tool).limit().strictness()
	})
	return c
}

// liftedAfter counts each choice by name as overruling the default, and a rule only if the
// default has another choice for the same subject.
func (c Choices) liftedAfter(edit Edit) []string {
	if c.Default == nil {
		return nil
	}
	lifted, own, ofDefault := setOf(c.Lifted), c.bySubject(), c.Default.bySubject()
	for _, subject := range edit.Removed() {
		lifted[subject] = forgettingLifts(own[subject], ofDefault[subject])
	}
	for _, rule := range edit.Rules {
		held := ofDefault[rule.Subject()]
		lifted[rule.Subject()] = held != "" && held != rule.Choice
	}
	for name := range edit.Names {
		lifted[name] = true
	}
	return members(lifted)
}

// forgettingLifts tells taking back the default's choice from taking back one that overruled it.
func forgettingLifts(own, ofDefault Choice) bool {
	return ofDefault != "" && (own == "" || own == ofDefault)
}

func (c Choices) unliftedRulesOfDefault() Choices {
	held := *c.Default
	held.Rules = withoutSubjects(held.Rules, setOf(c.Lifted))
	return held
}

// HeldRules gives the default's rules that hold in a session, beside its own.
func (c Choices) HeldRules() []Rule {
	if c.Default == nil {
		return nil
	}
	return slices.DeleteFunc(c.unliftedRulesOfDefault().Rules, func(rule Rule) bool {
		return !rule.isHeld() || slices.Contains(c.Rules, rule)
	})
}

// AllRules gives the own rules and then the default's.
func (c Choices) AllRules() []Rule { return slices.Concat(c.Rules, c.HeldRules()) }

// CallRules gives the rules on arguments that hold.
func (c Choices) CallRules() []rules.Rule {
	var found []rules.Rule
	for _, rule := range c.AllRules() {
		if rule.Call != "" {
			found = append(found, rule.OnCalls())
		}
	}
	return found
}

// AllNames gives the choices by name, with the default's blocks and asks where those are stricter.
func (c Choices) AllNames() Changes {
	names := merged(c.Names, nil)
	if c.Default == nil {
		return names
	}
	lifted := setOf(c.Lifted)
	for name, choice := range c.Default.Names {
		if !lifted[name] && choice.strictness() > names[name].strictness() {
			names[name] = choice
		}
	}
	return names
}

// Standalone gives choices that do to the tools what these do, and follow no default. They
// are what a session saves as a preset or a default.
func (c Choices) Standalone(tools []Tool) Choices {
	if c.Default == nil {
		return c
	}
	taken := Edit{Names: c.AllNames()}
	maps.DeleteFunc(taken.Names, func(name string, choice Choice) bool { return c.Names[name] == choice })
	// The default's rules keep their order among themselves.
	taken.Rules = slices.DeleteFunc(c.unliftedRulesOfDefault().Rules, func(rule Rule) bool {
		return !rule.isHeld() && !slices.Contains(c.Rules, rule)
	})
	flat := c
	flat.Default = nil
	flat = flat.With(taken)

	// One list of rules cannot say all that two did, so names make up for the rest.
	wanted, got, named := c.Decider(), flat.Decider(), Changes{}
	for i := range tools {
		tool := &tools[i]
		if decision := wanted.Decide(tool); decision.Choice != got.Decide(tool).Choice {
			named[tool.Name] = tool.After(decision, true).Choice()
		}
	}
	flat = flat.With(Edit{Names: named})
	flat.Edited = c.Edited
	flat.FromPreset = c.FromPreset
	return flat
}

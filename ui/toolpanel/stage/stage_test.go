package stage

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pairhelm/session/selection"
)

const (
	writer = "mcp__srv__later" // Deferred.
	server = "srv"
)

func piTool(name, exposure, path, source string) selection.PiTool {
	tool := selection.PiTool{Name: name, Exposure: exposure}
	tool.SourceInfo.Path = path
	tool.SourceInfo.Source = source
	tool.Namespace.Name = "mcp__" + server
	return tool
}

func started() selection.Snapshot {
	s := selection.Snapshot{Fresh: true, Active: []string{"read", "write", "lint", "codex_task", "mcp__srv__direct"}}
	s.Skills = []selection.PiSkill{{Name: "pdf"}}
	for _, name := range []string{"read", "write", "grep", "codemode"} {
		s.Tools = append(s.Tools, piTool(name, "direct", "builtin:"+name, "builtin"))
	}
	s.Tools = append(s.Tools,
		piTool("lint", "direct", "/x/linter/index.ts", "local"),
		piTool("codex_task", "direct", "/x/pairhelm/index.ts", "local"),
		piTool("mcp__srv__direct", "direct", "builtin:mcp", "builtin"),
		piTool(writer, "deferred", "builtin:mcp", "builtin"),
		piTool("mcp__srv__gone", "hidden", "builtin:mcp", "builtin"))
	s.Startup.Inactive = []string{"grep", "codemode", writer, "mcp__srv__gone"}
	return s
}

// carryOut does what the Pi extension does with a plan.
func carryOut(s selection.Snapshot, plan selection.Plan) selection.Snapshot {
	s.Active = without(slices.Concat(s.Active, plan.Add), func(name string) bool { return slices.Contains(plan.Remove, name) })
	if plan.Save != nil {
		s.Entry = plan.Save
	}
	return s
}

func over(s selection.Snapshot) *Stage {
	stage := new(Stage)
	stage.Follow(s.Catalog())
	return stage
}

func statesAfter(stage *Stage) map[string]selection.State {
	states := map[string]selection.State{}
	for _, tool := range stage.Tools() {
		states[tool.Name] = tool.After()
	}
	return states
}

func serverTools(stage *Stage) []*Tool {
	return without(stage.Tools(), func(tool *Tool) bool { return tool.Server != server })
}

func always(choice selection.Choice) Chooser { return func(*Tool) selection.Choice { return choice } }

func readOnly() selection.Choices {
	return selection.Choices{Preset: selection.ReadOnlyPreset, Rules: []selection.Rule{{ReadOnly: true}}}
}

func TestUndoAfterANewCatalogReachesNewTools(t *testing.T) {
	s := started()
	stage := over(s)
	stage.SetServer(selection.Rule{Server: server, Choice: selection.Block}, serverTools(stage), always(selection.Block))
	s.Tools = append(s.Tools, piTool("mcp__srv__new", "deferred", "builtin:mcp", "builtin"))
	stage.Follow(s.Catalog())
	if after := statesAfter(stage)["mcp__srv__new"]; after != selection.Blocked {
		t.Errorf("the server's new tool will be %s", after)
	}
	if !stage.Undo() || stage.Len() != 0 {
		t.Errorf("undo left %v", stage.Changes())
	}
}

func TestABlockOfReadOnlyCanBeLifted(t *testing.T) {
	stage := over(started())
	stage.SetPreset(readOnly())
	s := carryOut(started(), started().Change(stage.Edit()))
	stage = over(s)
	stage.Lift("", []*Tool{stage.byName[writer]}, func(tool *Tool) selection.Choice { return tool.Unblocked() })
	if got := statesAfter(over(carryOut(s, s.Change(stage.Edit()))))[writer]; got != selection.OnDemand {
		t.Errorf("it is %s", got)
	}
}

// takeAStep stages something of any kind.
func takeAStep(t *rapid.T, stage *Stage) {
	choices := []selection.Choice{selection.On, selection.Off, selection.Block, selection.Ask, selection.Demand}
	choice := rapid.SampledFrom(choices).Draw(t, "choice")
	some := rapid.SliceOfDistinct(rapid.SampledFrom(stage.Tools()), rapid.ID).Draw(t, "tools")
	switch rapid.IntRange(0, 7).Draw(t, "kind") {
	case 0:
		stage.SetServer(selection.Rule{Server: server, Choice: choice}, serverTools(stage), always(choice))
	case 1:
		stage.Lift(server, serverTools(stage), always(choice))
	case 2:
		rules := []selection.Rule{{ReadOnly: true}, {Glob: "*r*", Choice: choice}}
		stage.SetPreset(selection.Choices{Preset: "p", Names: selection.Changes{"lint": choice}, Rules: rules})
	case 3:
		stage.SetPreset(readOnly())
	case 4:
		stage.Forget(some)
	case 5:
		if rules := stage.Choices().Rules; len(rules) > 0 {
			stage.Drop(rules[0])
		}
	default:
		stage.Set(some, always(choice))
	}
}

func someDefaults(t *rapid.T) selection.Choices {
	var edit selection.Edit
	choices := rapid.SampledFrom([]selection.Choice{selection.On, selection.Off, selection.Block, selection.Ask, selection.Demand})
	patterns := rapid.SampledFrom([]string{"write", "grep", "codex_task", writer, "*", "*r*", "server " + server})
	for range rapid.IntRange(0, 3).Draw(t, "defaults") {
		if err := edit.Add(choices.Draw(t, "choice"), patterns.Draw(t, "pattern")); err != nil {
			t.Fatal(err)
		}
	}
	return selection.Choices{}.With(edit)
}

func TestApplyAndResumeGiveWhatWasShown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := started()
		s.Defaults = someDefaults(t)
		s = carryOut(s, s.Begin())
		for range rapid.IntRange(1, 4).Draw(t, "applies") {
			if rapid.Bool().Draw(t, "the defaults change") {
				s.Defaults = someDefaults(t)
				s = carryOut(s, s.FollowDefaults())
			}
			stage := over(s)
			for range rapid.IntRange(1, 4).Draw(t, "steps") {
				takeAStep(t, stage)
			}
			shown := statesAfter(stage)
			s = carryOut(s, s.Change(stage.Edit()))
			applied := statesAfter(over(s))

			later := started()
			later.Entry = s.Entry
			resumed := statesAfter(over(carryOut(later, later.Restore())))
			if !maps.Equal(applied, shown) || !maps.Equal(resumed, shown) {
				t.Fatalf("%+v\napplied %v\nresumed %v\nshown   %v", stage.Edit(), applied, resumed, shown)
			}
		}
	})
}

func TestUndoRetracesEveryStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stage := over(started())
		var history []map[string]selection.State
		for range rapid.IntRange(0, 12).Draw(t, "steps") {
			before := stage.Changes()
			takeAStep(t, stage)
			if len(stage.undo) > len(history) {
				history = append(history, before)
			}
		}
		for _, want := range slices.Backward(history) {
			if !stage.Undo() || !maps.Equal(stage.Changes(), want) {
				t.Fatalf("got %v, want %v", stage.Changes(), want)
			}
		}
		if stage.Undo() || stage.Len() > 0 {
			t.Fatal("something is left")
		}
	})
}

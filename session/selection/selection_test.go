package selection

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection/inventory"
)

func piTool(name, exposure, path, source string) (tool PiTool) {
	tool.Name, tool.Exposure, tool.SourceInfo.Path, tool.SourceInfo.Source = name, exposure, path, source
	if path == "builtin:mcp" {
		tool.Namespace.Name, tool.Namespace.Aliases = "mcp__my_srv", []string{"my-srv"}
	}
	return tool
}

func started() Snapshot {
	s := Snapshot{Fresh: true, Active: []string{"read", "write", "lint", "mcp__my_srv__direct"}, Tools: []PiTool{
		piTool("read", "direct", "builtin:read", "builtin"), piTool("write", "direct", "builtin:write", "builtin"),
		piTool("grep", "direct", "builtin:grep", "builtin"), piTool("codemode", "direct", "builtin:codemode", "builtin"),
		piTool("lint", "direct", "/x/linter/index.ts", "local"), piTool("mcp__my_srv__direct", "direct", "builtin:mcp", "builtin"),
		piTool("mcp__my_srv__later", "deferred", "builtin:mcp", "builtin"), piTool("mcp__my_srv__gone", "hidden", "builtin:mcp", "builtin"),
	}}
	s.Startup.Inactive = []string{"grep", "codemode", "mcp__my_srv__later", "mcp__my_srv__gone"}
	return s
}

// follow does what the extension does with a plan.
func follow(s Snapshot, plan Plan) Snapshot {
	active := setOf(slices.Concat(s.Active, plan.Add))
	for _, name := range plan.Remove {
		active[name] = false
	}
	if s.Active = members(active); plan.Save != nil {
		s.Entry = plan.Save
	}
	return s
}

func begin(s Snapshot, defaults Choices) Plan {
	s.Defaults = defaults
	return s.Begin()
}

func states(s Snapshot) map[string]State {
	all := map[string]State{}
	for _, tool := range s.Catalog().Tools {
		all[tool.Name] = tool.State
	}
	return all
}

func TestABranchWithNoEntryGetsPisOwnTools(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := started()
		names := rapid.SampledFrom(slices.Sorted(maps.Keys(states(s))))
		choices := rapid.SampledFrom([]Choice{On, Off, Block, Ask, Demand})
		for range rapid.IntRange(1, 5).Draw(t, "applies") {
			s = edited(s, Edit{Names: rapid.MapOf(names, choices).Draw(t, "choices")})
		}
		s.Entry = nil
		for name, state := range states(follow(s, s.Restore())) {
			if ordinary := name != "codemode" && name != "mcp__my_srv__later"; ordinary && state != states(started())[name] {
				t.Fatalf("on a branch with no entry %s is %s", name, state)
			}
		}
	})
}

func TestBranchRules(t *testing.T) {
	show := func(p Plan) string {
		if e := p.Save; e != nil {
			return fmt.Sprintf("%v %v &{%d %v %v %v}", p.Add, p.Remove, e.Version, e.Inactive, e.Blocked, e.Active)
		}
		return fmt.Sprint(p.Add, p.Remove, p.Save)
	}
	s := started()
	check := func(what string, plan Plan, want string) {
		if show(plan) != want {
			t.Errorf("%s: got %s, want %s", what, show(plan), want)
		}
	}
	check("no default", begin(s, Choices{}), "[] [] <nil>")
	check("no entry", s.Restore(), "[] [] <nil>")
	check("a default", begin(s, Choices{Names: Changes{"write": Off, "late": On}}), "[] [write] &{1 [grep write] [] [late]}")
	s.Entry = &Entry{Version: 1, Inactive: []string{}}
	check("an empty entry", s.Restore(), "[grep] [] <nil>")
	s.Entry.Inactive = []string{"missing", "write", "grep"}
	check("a missing tool", s.Change(Edit{Names: Changes{"write": On}}), "[write] [] &{1 [grep missing] [] []}")
	s.Flags.Tools, s.Entry.Blocked = []string{"read", "write"}, []string{"read"}
	check("flags", s.Restore(), "[] [read] <nil>")
	s = started()
	s.Fresh = false
	check("an old session", begin(s, Choices{Names: Changes{"write": Off}}), "[] [] <nil>")
}

func TestToolsAreGroupedByWhereTheyComeFrom(t *testing.T) {
	item := `{"toolName":"%s","available":%t,"source":{"instanceId":"i","agentId":"c","agentLabel":"Codex","serverName":"docs","primitiveKind":"tool","remoteName":"find"}}`
	snapshot := func(items ...string) json.RawMessage {
		return fmt.Appendf(nil, `{"protocol":%q,"version":1,"generation":0,"tools":[%s]}`, inventory.Protocol, strings.Join(items, ","))
	}
	s := started()
	s.Tools = append(s.Tools[4:6], piTool("a", "direct", "/m.ts", "local"), piTool("b", "direct", "/m.ts", "local"))
	a := fmt.Sprintf(item, "a", true)
	s.Inventories = []json.RawMessage{snapshot(a, fmt.Sprintf(item, "b", false)), snapshot(a, a), snapshot(`{"toolName":"a"}`), []byte(`7`)}
	var got []string
	for _, tool := range s.Catalog().Tools {
		got = append(got, tool.Group+": "+tool.Label)
	}
	if want := "Extension · linter: lint|MCP · Pi / my-srv: direct|MCP · Codex / docs: find"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
	s.Entry = &Entry{Inactive: []string{"a", "b", "lint"}}
	if plan := s.Reconnect(); fmt.Sprint(plan.Add, plan.Remove) != "[] [a]" {
		t.Errorf("got %+v", plan)
	}
}

func TestTheProjectDefaultLiesOverTheUsers(t *testing.T) {
	codextest.Isolate(t)
	root := t.TempDir()
	s := follow(started(), started().Change(Edit{Names: Changes{"lint": Block}}))
	for _, err := range []error{s.Remember(root), UserDefault().Change(Edit{Names: Changes{"read": Off, "write": Off}}), ProjectDefault(root).Change(Edit{Names: Changes{"read": Block}})} {
		if err != nil {
			t.Fatal(err)
		}
	}
	catalog, err := DefaultCatalog(root, []Tool{{Name: "web_fetch", State: Active}})
	var got []State
	for _, tool := range catalog.Tools {
		got = append(got, tool.State)
	}
	if err != nil || fmt.Sprint(got) != "[blocked inactive inactive inactive active active on demand inactive active]" || catalog.Seen.IsZero() {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzInventory(f *testing.F) {
	f.Add(`{"protocol":"` + inventory.Protocol + `","version":1,"generation":1,"tools":[{"toolName":"read","source":{}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		s := started()
		s.Inventories = []json.RawMessage{[]byte(text)}
		if plan := s.Reconnect(); len(plan.Add) > 0 || len(s.Catalog().Tools) > len(s.Tools) {
			t.Error("an inventory added a tool")
		}
	})
}

package toolpanel

import (
	"fmt"
	"testing"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

// BenchmarkPanel times one key, update and view, on a 160x50 terminal.
func BenchmarkPanel(b *testing.B) {
	for _, action := range []struct {
		name, setup, keys string
		perServer         int
	}{
		{"move", "", "j j j j j j j j k k k k k k k k", 50},
		{"toggle", "", "space", 50},
		{"toggle-group", "home", "space", 50},
		{"toggle-one-group-of-all", "home", "space", 5000},
		{"toggle-after-preset", "p enter", "space", 50},
		{"filter", "/", "i s u backspace backspace backspace", 50},
		{"filter-descriptions", "/ tab", "t i c backspace backspace backspace", 50},
	} {
		for _, size := range []int{50, 500, 5000} {
			b.Run(fmt.Sprint(action.name, "/", size), func(b *testing.B) {
				d := drive(b, 160, 50, options(b, newPi("Pi", servers(size, action.perServer)...))).Sees(fmt.Sprint("Tools ", size)).Press(kit.Keys(action.setup)...)
				keys := kit.Keys(action.keys)
				for i := 0; b.Loop(); i++ {
					d.Press(keys[i%len(keys)]).View()
				}
			})
		}
	}
}

// BenchmarkPanelWithRules is BenchmarkPanel for 5,000 tools under 100 rules.
func BenchmarkPanelWithRules(b *testing.B) {
	now := selection.Snapshot{Entry: &selection.Entry{Version: 1, Choices: &selection.Choices{}}}
	for i := range 5000 {
		tool := trackerTool(fmt.Sprint("list_issues_", i), "List a project's tickets.", "project", "Its key")
		tool.Namespace.Aliases = []string{fmt.Sprint("server", i/50)}
		now.Tools = append(now.Tools, tool)
	}
	for i := range 100 {
		glob := []string{"mcp__tracker__list_issues_49%d", "*_issues_%d?"}[i%2]
		now.Entry.Choices.Rules = append(now.Entry.Choices.Rules, selection.Rule{Glob: fmt.Sprintf(glob, i), Choice: selection.Ask})
	}
	for _, action := range []struct{ name, setup, keys string }{
		{"move", "", "j j j j k k k k"},
		{"toggle", "", "space"},
		{"toggle-server", "home", "space"},
		{"toggle-and-undo", "home", "space u"},
		{"toggle-after-preset", "p enter", "b"},
		{"preset-and-undo", "", "p enter u"},
		{"filter", "/", "i s u backspace backspace backspace"},
	} {
		b.Run(action.name, func(b *testing.B) {
			d := drive(b, 160, 50, options(b, newPlanningPi(now))).Sees("Tools 5000").Press(kit.Keys(action.setup)...)
			keys := kit.Keys(action.keys)
			for i := 0; b.Loop(); i++ {
				d.Press(keys[i%len(keys)]).View()
			}
		})
	}
}

// servers gives MCP tools.
func servers(count, perServer int) []selection.Tool {
	samples, tools := session(), make([]selection.Tool, count)
	for i := range tools {
		tool := samples[i%len(samples)]
		tool.Label = fmt.Sprint(tool.Label, "_", i)
		tool.Source = selection.MCP
		tool.Group = fmt.Sprintf("MCP · Pi / server%03d", i/perServer)
		tool.Server = fmt.Sprintf("server%03d", i/perServer)
		tool.Name = fmt.Sprintf("mcp__server%03d__%s", i/perServer, tool.Label)
		tools[i] = tool
	}
	return tools
}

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

// servers gives MCP tools.
func servers(count, perServer int) []selection.Tool {
	samples, tools := session(), make([]selection.Tool, count)
	for i := range tools {
		tool := samples[i%len(samples)]
		tool.Label, tool.Source, tool.Group = fmt.Sprint(tool.Label, "_", i), selection.MCP, fmt.Sprintf("MCP · Pi / server%03d", i/perServer)
		tool.Name = fmt.Sprintf("mcp__server%03d__%s", i/perServer, tool.Label)
		tools[i] = tool
	}
	return tools
}

package toolpanel

import (
	"fmt"
	"testing"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

// BenchmarkPanel times one key, update and view, on a 160x50 terminal.
func BenchmarkPanel(b *testing.B) {
	for _, action := range []struct{ name, setup, keys string }{
		{"move", "", "j j j j j j j j k k k k k k k k"},
		{"toggle", "", "space"},
		{"toggle-group", "home", "space"},
		{"toggle-after-preset", "p enter", "space"},
		{"filter", "/", "i s u backspace backspace backspace"},
		{"filter-descriptions", "/ tab", "t i c backspace backspace backspace"},
	} {
		for _, size := range []int{50, 500, 5000} {
			b.Run(fmt.Sprint(action.name, "/", size), func(b *testing.B) {
				d := drive(b, 160, 50, options(b, newPi("Pi", servers(size)...))).Sees(fmt.Sprint("Tools ", size)).Press(kit.Keys(action.setup)...)
				keys := kit.Keys(action.keys)
				for i := 0; b.Loop(); i++ {
					d.Press(keys[i%len(keys)]).View()
				}
			})
		}
	}
}

// servers gives MCP tools, fifty to a server.
func servers(count int) []selection.Tool {
	samples, tools := session(), make([]selection.Tool, count)
	for i := range tools {
		tool := samples[i%len(samples)]
		tool.Label, tool.Source, tool.Group = fmt.Sprint(tool.Label, "_", i), selection.MCP, fmt.Sprintf("MCP · Pi / server%03d", i/50)
		tool.Name = fmt.Sprintf("mcp__server%03d__%s", i/50, tool.Label)
		tools[i] = tool
	}
	return tools
}

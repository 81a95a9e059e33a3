// Package inventory reads the MCP Tool Inventory, in which another Pi extension says
// which MCP server each of its tools comes from.
package inventory

import (
	"encoding/json"
	"math"
	"slices"
)

// Protocol is the name that each snapshot carries.
const Protocol = "@async23/pi-mcp-control/tool-inventory"

// Item is what the extension says of one of its tools.
type Item struct {
	ToolName  string
	Available *bool // Never nil in what Latest gives.
	Source    struct{ InstanceID, AgentID, AgentLabel, ServerName, PrimitiveKind, RemoteName string }
}

// Latest gives the items of the newest valid snapshot, by their tools' names. It replaces
// all snapshots before it.
func Latest(snapshots []json.RawMessage) map[string]Item {
	for _, raw := range slices.Backward(snapshots) {
		if items, ok := parse(raw); ok {
			return items
		}
	}
	return nil
}

func parse(raw json.RawMessage) (map[string]Item, bool) {
	var snapshot struct {
		Protocol   string
		Version    float64
		Generation *float64
		Tools      []Item
	}
	if json.Unmarshal(raw, &snapshot) != nil || snapshot.Protocol != Protocol || snapshot.Version != 1 || snapshot.Tools == nil {
		return nil, false
	}
	if g := snapshot.Generation; g == nil || *g < 0 || *g != math.Trunc(*g) {
		return nil, false
	}
	items := map[string]Item{}
	for _, item := range snapshot.Tools {
		if _, repeated := items[item.ToolName]; repeated || !item.valid() {
			return nil, false
		}
		items[item.ToolName] = item
	}
	return items, true
}

func (i Item) valid() bool {
	s := i.Source
	return i.Available != nil && (s.PrimitiveKind == "tool" || s.PrimitiveKind == "resource") &&
		!slices.Contains([]string{i.ToolName, s.InstanceID, s.AgentID, s.AgentLabel, s.ServerName, s.RemoteName}, "")
}

package selection

import (
	"encoding/json"
	"math"
	"slices"
)

const inventoryProtocol = "@async23/pi-mcp-control/tool-inventory"

// inventoryItem is what an MCP extension says of one of its tools.
type inventoryItem struct {
	ToolName  string
	Available *bool
	Source    struct{ InstanceID, AgentID, AgentLabel, ServerName, PrimitiveKind, RemoteName string }
}

// latestInventory reads the newest valid snapshot, which replaces all before it.
func latestInventory(snapshots []json.RawMessage) map[string]inventoryItem {
	for _, raw := range slices.Backward(snapshots) {
		if items, ok := parseInventory(raw); ok {
			return items
		}
	}
	return nil
}

func parseInventory(raw json.RawMessage) (map[string]inventoryItem, bool) {
	var snapshot struct {
		Protocol   string
		Version    float64
		Generation *float64
		Tools      []inventoryItem
	}
	if json.Unmarshal(raw, &snapshot) != nil || snapshot.Protocol != inventoryProtocol || snapshot.Version != 1 || snapshot.Tools == nil {
		return nil, false
	}
	if g := snapshot.Generation; g == nil || *g < 0 || *g != math.Trunc(*g) {
		return nil, false
	}
	items := map[string]inventoryItem{}
	for _, item := range snapshot.Tools {
		if _, repeated := items[item.ToolName]; repeated || !item.valid() {
			return nil, false
		}
		items[item.ToolName] = item
	}
	return items, true
}

func (i inventoryItem) valid() bool {
	s := i.Source
	return i.Available != nil && (s.PrimitiveKind == "tool" || s.PrimitiveKind == "resource") &&
		!slices.Contains([]string{i.ToolName, s.InstanceID, s.AgentID, s.AgentLabel, s.ServerName, s.RemoteName}, "")
}

func (i inventoryItem) describe(tool *Tool) {
	tool.Source = MCP
	tool.Server = i.Source.ServerName
	tool.Label = i.Source.RemoteName
	tool.Provider = i.Source.AgentLabel + " / " + i.Source.ServerName
	tool.Group = "MCP · " + tool.Provider
	tool.Provider += " (" + i.Source.PrimitiveKind + ")"
}

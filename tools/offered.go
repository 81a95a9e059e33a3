package tools

import (
	"encoding/json"
	"fmt"
	"slices"

	"pairhelm/session/pair"
	"pairhelm/session/selection"
)

// DefaultCatalog is the project default, over our own tools and those last seen in Pi.
// With an error it still has all that could be read.
func (r *Registry) DefaultCatalog(root string) (selection.Catalog, error) {
	return selection.DefaultCatalog(root, r.Rows(root))
}

// Rows gives our own tools as a catalog has them before any choice.
func (r *Registry) Rows(root string) []selection.Tool {
	own := make([]selection.Tool, len(r.tools))
	for i, tool := range r.tools {
		row := &own[i]
		*row = selection.Tool{
			Name: tool.Name, Label: tool.Name, Description: tool.Description, Source: selection.Extension, Group: "Extension · pairhelm",
			Registrar: "pairhelm", Provider: "pairhelm", Scope: "Pi and MCP", Path: "built into pairhelm", Own: true,
			ReadOnly: tool.ReadOnly, Destructive: tool.Destructive, State: selection.Active,
		}
		row.Parameters, _ = json.Marshal(tool.Input)
		row.Tokens = row.Estimate()
		if tool.MCPOnly {
			row.Scope = "MCP only"
		}
		if tool.Name == selection.PairTool {
			if _, err := pair.Open(root).Consent.Allowed(); err != nil {
				row.State = selection.Inactive
				row.Locked = "inactive until you allow automatic reviews on the Pair screen"
			}
			row.Managed = true
		} else if tool.OffByDefault {
			row.State = selection.Inactive
			row.RestsOff = true
		}
	}
	return own
}

// Offered gives the tools that the project default allows over MCP. A client there has no
// dialog of ours to ask in, and decides for itself what to declare.
func (r *Registry) Offered(root string) ([]Tool, error) {
	catalog, err := r.DefaultCatalog(root)
	offered := slices.DeleteFunc(r.List(), func(tool Tool) bool {
		row := catalog.Find(tool.Name)
		// ask-codex is there to answer questions, so it stays, and refuses only to write.
		if row.Decision.NoWrites {
			return !tool.MCPOnly || row.State == selection.Inactive || row.Decision.Asks()
		}
		return row.State != selection.Active && row.State != selection.OnDemand
	})
	return offered, err
}

// MayWriteOverMCP says why a tool that is offered may change no file, or nothing if it may.
func (r *Registry) MayWriteOverMCP(root, name string) error {
	catalog, err := r.DefaultCatalog(root)
	if decision := catalog.Find(name).Decision; decision.NoWrites {
		return fmt.Errorf("nothing was written: the user's default blocks %s or asks before it, so %s does not write either; a read-only call still works", decision.Follows, name)
	}
	return err
}

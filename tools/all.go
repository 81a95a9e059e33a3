package tools

import (
	"encoding/json"
	"slices"

	"pairhelm/session/pair"
	"pairhelm/session/selection"
	"pairhelm/tools/search"
)

// New builds the registry. Tools read the settings at each call, so one registry can
// serve a process for its whole life.
func New() *Registry {
	searcher := searcher{new(search.Client)}
	return &Registry{[]Tool{
		searcher.webSearch(), webFetch(), searcher.webSearchCodex(), webFetchCodex(),
		applyPatch(), codexTask(), codexPair(), askCodex(), askLLM(),
	}}
}

// DefaultCatalog is the project default, over our own tools and those last seen in Pi.
// With an error it still has all that could be read.
func (r *Registry) DefaultCatalog(root string) (selection.Catalog, error) {
	own := make([]selection.Tool, len(r.tools))
	for i, tool := range r.tools {
		row := &own[i]
		*row = selection.Tool{
			Name: tool.Name, Label: tool.Name, Description: tool.Description, Source: selection.Extension, Group: "Extension · pairhelm",
			Registrar: "pairhelm", Provider: "pairhelm", Scope: "Pi and MCP", Path: "built into pairhelm", Own: true,
			ReadOnly: tool.ReadOnly, Destructive: tool.Destructive, State: selection.Active,
		}
		row.Parameters, _ = json.Marshal(tool.Input)
		if row.Tokens = row.Estimate(); tool.MCPOnly {
			row.Scope = "MCP only"
		}
		if tool.Name == selection.PairTool {
			if _, err := pair.Open(root).Allowed(); err != nil {
				row.State, row.Locked = selection.Inactive, "inactive until you allow automatic reviews on the Pair screen"
			}
			row.Managed = true
		} else if tool.OffByDefault {
			row.State, row.RestsOff = selection.Inactive, true
		}
	}
	return selection.DefaultCatalog(root, own)
}

// Offered gives the tools that the project default allows.
func (r *Registry) Offered(root string) ([]Tool, error) {
	catalog, err := r.DefaultCatalog(root)
	return slices.DeleteFunc(r.List(), func(tool Tool) bool {
		return !slices.ContainsFunc(catalog.Tools, func(row selection.Tool) bool { return row.Name == tool.Name && row.State == selection.Active })
	}), err
}

package tools

import (
	"pairhelm/tools/search"
)

// New builds the registry. Tools read the settings at each call, so one registry can
// serve a process for its whole life.
func New() *Registry {
	searcher := searcher{new(search.Client)}
	return &Registry{tools: []Tool{
		searcher.webSearch(), webFetch(), needsCodex(searcher.webSearchCodex()), needsCodex(webFetchCodex()),
		applyPatch(), needsCodex(codexTask()), needsCodex(codexPair()), needsCodex(askCodex()), needsCodex(askLLM()),
	}}
}

func needsCodex(tool Tool) Tool {
	tool.NeedsCodex = true
	return tool
}

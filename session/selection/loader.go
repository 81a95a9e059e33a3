package selection

// LoaderTool is declared while a tool is on demand by the user's choice. Its description
// names those tools, and the model loads them with it. See extension/demand.ts.
const LoaderTool = "load_tools"

const (
	loaderBytes    = 277 // Its declaration, less the names.
	maxLoaderNames = 60
)

// Loader adds up what LoaderTool costs.
type Loader struct{ tools, nameBytes int }

// NeedsLoader reports whether the model could miss the tool while it is on demand. Pi and
// the adapter have ways of their own to the MCP tools that they hold back.
func (t *Tool) NeedsLoader() bool { return !t.ProxyOnly && (!t.Deferred || t.Source != MCP) }

// Add counts a tool that is on demand and needs the loader, if the user put it there.
func (l *Loader) Add(tool *Tool, decision Decision) {
	if !decision.PutsOnDemand() {
		return
	}
	l.tools++
	if l.tools <= maxLoaderNames {
		l.nameBytes += len(tool.Name) + len(", ")
	}
}

// Tokens is the cost in each request, which is 0 while no tool needs the loader.
func (l *Loader) Tokens() int {
	if l.tools == 0 {
		return 0
	}
	return (loaderBytes + l.nameBytes + BytesPerToken/2) / BytesPerToken
}

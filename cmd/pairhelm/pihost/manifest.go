package pihost

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"

	"github.com/google/jsonschema-go/jsonschema"

	"pairhelm/tools"
)

// oldestPi is the oldest release that the host tests have passed on.
const oldestPi = "1.5.0"

//go:embed extension/*.ts extension/skill
var extension embed.FS

// manifest is all that the extension knows of pairhelm, so that loading it starts nothing.
type manifest struct {
	// Build is the same for an extension and a program only if they belong together.
	Build    string     `json:"build"`
	OldestPi string     `json:"oldestPi"`
	TooOld   string     `json:"tooOld"`
	Commands []command  `json:"commands"`
	Tools    []toolSpec `json:"tools"`
}

type toolSpec struct {
	Name          string             `json:"name"`
	Label         string             `json:"label"`
	Description   string             `json:"description"`
	Subject       string             `json:"subject"`
	DefaultActive bool               `json:"defaultActive"`
	Annotations   map[string]bool    `json:"annotations"`
	Parameters    *jsonschema.Schema `json:"parameters"`
	OutputSchema  *jsonschema.Schema `json:"outputSchema"`
}

func newManifest(registry *tools.Registry) manifest {
	m := manifest{OldestPi: oldestPi, Commands: commands(),
		TooOld: "pairhelm needs Pi " + oldestPi + " or later, and is off until then; " + piHint}
	for _, tool := range registry.List() {
		if !tool.MCPOnly {
			hints := map[string]bool{"readOnlyHint": tool.ReadOnly, "destructiveHint": tool.Destructive, "openWorldHint": tool.OpenWorld}
			m.Tools = append(m.Tools, toolSpec{tool.Name, tool.Title, tool.Description, tool.Input.PropertyOrder[0], !tool.OffByDefault, hints, tool.Input, tool.Output})
		}
	}
	// Maps are encoded in the order of their keys, and neither value can fail to encode.
	all, _ := json.Marshal([]any{m, sources()})
	m.Build = fmt.Sprintf("%.8x", sha256.Sum256(all))
	return m
}

// sources are the embedded files, by their paths in the installed folder.
func sources() map[string][]byte {
	files := map[string][]byte{}
	folder, _ := fs.Sub(extension, "extension")
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
	return files
}

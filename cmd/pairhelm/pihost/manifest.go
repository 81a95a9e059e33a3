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

const (
	// oldestPi is the oldest release that the host tests have passed on.
	oldestPi     = "1.5.0"
	manifestFile = "manifest.json"
	// entryFile is the one that Pi loads.
	entryFile = "index.ts"
)

//go:embed extension
var extension embed.FS

// manifest is all that the extension knows of pairhelm, so that loading it starts nothing.
type manifest struct {
	// Build is the same for an extension and a program only if they belong together.
	Build    string     `json:"build"`
	OldestPi string     `json:"oldestPi"`
	TooOld   string     `json:"tooOld"`
	Commands []command  `json:"commands"`
	Tools    []toolSpec `json:"tools"`
	Way      way        `json:"way"`
}

// way is what differs between the ways of installing the extension.
type way struct {
	// ThroughPi says that `pi install` fetched it, so the user may not know where the program is.
	ThroughPi bool `json:"throughPi"`
	// ProgramScope is the npm scope that has a package with the program for each platform.
	// Without one, the program is in the extension's folder.
	ProgramScope string `json:"programScope,omitempty"`
	// Repair tells the user how to mend a damaged installation.
	Repair string `json:"repair"`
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

// newManifest leaves Way empty, so that Build is the same however the extension is installed.
func newManifest(registry *tools.Registry) manifest {
	m := manifest{
		OldestPi: oldestPi,
		TooOld:   "pairhelm needs Pi " + oldestPi + " or later, and is off until then; " + piHint,
		Commands: commands(),
	}
	for _, tool := range registry.List() {
		if tool.MCPOnly {
			continue
		}
		m.Tools = append(m.Tools, toolSpec{
			Name:          tool.Name,
			Label:         tool.Title,
			Description:   tool.Description,
			Subject:       tool.Input.PropertyOrder[0],
			DefaultActive: !tool.OffByDefault,
			Annotations:   map[string]bool{"readOnlyHint": tool.ReadOnly, "destructiveHint": tool.Destructive, "openWorldHint": tool.OpenWorld},
			Parameters:    tool.Input,
			OutputSchema:  tool.Output,
		})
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

// extensionFiles are the sources and their manifest: all that Pi loads, but for the program.
func extensionFiles(installedBy way) (map[string][]byte, error) {
	m := newManifest(tools.New())
	m.Way = installedBy
	encoded, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	files := sources()
	files[manifestFile] = encoded
	files[entryFile], err = joinModules(files, entryFile)
	return files, err
}

package pi

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"

	"github.com/google/jsonschema-go/jsonschema"

	"pairhelm/cmd/internal/install"
	"pairhelm/cmd/internal/pi/bundle"
	"pairhelm/tools"
)

//go:embed extension
var embedded embed.FS

// manifest is all that the extension knows of pairhelm, so that loading it starts nothing.
type manifest struct {
	// Build is the same for an extension and a program only if they belong together.
	Build    string      `json:"build"`
	OldestPi string      `json:"oldestPi"`
	TooOld   string      `json:"tooOld"`
	Commands []command   `json:"commands"`
	Tools    []toolSpec  `json:"tools"`
	Way      install.Way `json:"way"`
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
		OldestPi: install.OldestPi,
		TooOld:   install.TooOldNotice,
		Commands: commands(nil),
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
	folder, _ := fs.Sub(embedded, "extension")
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
	return files
}

// extensionFiles are the sources and their manifest: all that Pi loads, but for the program.
func extensionFiles(installedBy install.Way) (map[string][]byte, error) {
	m := newManifest(tools.New())
	m.Way = installedBy
	encoded, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	files := sources()
	files[install.ManifestFile] = encoded
	files[install.EntryFile], err = bundle.Join(files, install.EntryFile)
	return files, err
}

// Extension gives this build's extension, to install or to compare with what is installed.
func Extension() install.Extension {
	return install.Extension{Build: newManifest(tools.New()).Build, Files: extensionFiles}
}

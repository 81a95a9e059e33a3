package selection

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/config"
)

const readOnlyName = "Read-only"

// Preset is a named selection.
type Preset struct {
	Name string
	// Choose is for Stage.Set.
	Choose func(*Tool) Choice
}

type presetFile struct {
	Presets map[string]Changes `json:"presets"`
}

func presetsPath() string { return filepath.Join(config.StateDir(), "presets.json") }

// Presets gives the built-in one, then the user's by name.
func Presets() ([]Preset, error) {
	var file presetFile
	err := config.ReadJSON(presetsPath(), fileVersion, &file)
	presets := []Preset{{readOnlyName, readOnly}}
	for _, name := range slices.Sorted(maps.Keys(file.Presets)) {
		presets = append(presets, Preset{name, file.Presets[name].choose})
	}
	return presets, err
}

// SavePreset adds or replaces a preset. A nil selection deletes it.
func SavePreset(name string, selection Changes) error {
	if name == "" || strings.EqualFold(name, readOnlyName) {
		return fmt.Errorf("a preset needs a name other than %s", readOnlyName)
	}
	var file presetFile
	return config.UpdateJSON(presetsPath(), fileVersion, &file, func() error {
		if file.Presets == nil {
			file.Presets = map[string]Changes{}
		}
		if file.Presets[name] = selection; selection == nil {
			delete(file.Presets, name)
		}
		return nil
	})
}

// Selection is what the tools will be after apply, to keep as a preset or a default.
// A managed tool is in it only where the user has had a say.
func (s *Stage) Selection(tools []Tool) Changes {
	selection := Changes{}
	for i := range tools {
		switch tool, after := &tools[i], s.After(&tools[i]); {
		case after == Blocked:
			selection[tool.Name] = Block
		case after == Active && (!tool.Managed || tool.Deferred || tool.State != Active):
			selection[tool.Name] = On
		case after == Inactive && (!tool.Managed || tool.State == Active):
			selection[tool.Name] = Off
		}
	}
	return selection
}

func (c Changes) choose(tool *Tool) Choice {
	if c[tool.Name] == "" && tool.Deferred {
		return Off
	}
	return c[tool.Name]
}

// readOnly stops every tool that does not claim to be read-only. Codemode and tool
// search stay, since they reach only what is left.
func readOnly(tool *Tool) Choice {
	switch {
	case tool.State == Blocked, tool.Source == BuiltIn && tool.Managed:
		return ""
	case tool.Source == BuiltIn && tool.ReadOnly:
		return On
	case tool.ReadOnly:
		return ""
	case tool.Deferred:
		return Block
	}
	return Off
}

package selection

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/config"
	"pairhelm/session/storage"
)

// ReadOnlyPreset is the built-in preset's name, as commands spell it.
const ReadOnlyPreset = "read-only"

// ResetWord is what /tools takes in place of a preset, to go back to the defaults.
const ResetWord = "reset"

// Preset is a named set of choices.
type Preset struct {
	Name    string
	Choices Choices
}

func newPreset(name string, choices Choices) Preset {
	choices.Preset = name
	return Preset{Name: name, Choices: choices}
}

type presetFile struct {
	Presets map[string]Changes     `json:"presets"`
	More    map[string]laterFields `json:"more,omitempty"`
}

func presetsPath() string { return filepath.Join(config.StateDir(), "presets.json") }

// Presets gives the built-in one, then the user's by name.
func Presets() ([]Preset, error) {
	readOnly := newPreset(ReadOnlyPreset, Choices{Rules: []Rule{{ReadOnly: true}}})
	readOnly.Name = "Read-only"
	presets := []Preset{readOnly}

	var file presetFile
	faults := []error{storage.ReadJSON(presetsPath(), fileVersion, &file)}
	for _, name := range slices.Sorted(maps.Keys(file.Presets)) {
		choices, err := choicesFile{Tools: file.Presets[name], laterFields: file.More[name]}.choices(presetsPath())
		faults = append(faults, err)
		presets = append(presets, newPreset(name, choices))
	}
	return presets, errors.Join(faults...)
}

// PresetNames gives the presets' names as commands spell them.
func PresetNames() ([]string, error) {
	presets, err := Presets()
	names := make([]string, len(presets))
	for i, preset := range presets {
		names[i] = preset.Choices.Preset
	}
	return names, err
}

// ErrNoPreset marks a name that no preset has.
var ErrNoPreset = errors.New("there is no preset")

// FindPreset takes a name in any letter case, but prefers the case given.
func FindPreset(name string) (Preset, error) {
	name = strings.TrimSpace(name)
	presets, err := Presets()
	at := slices.IndexFunc(presets, func(p Preset) bool { return p.Name == name })
	if at < 0 {
		at = slices.IndexFunc(presets, func(p Preset) bool { return strings.EqualFold(p.Name, name) })
	}
	switch {
	case at == 0:
		return presets[0], nil // It needs no file.
	case err != nil:
		return Preset{}, err
	case at < 0:
		names, _ := PresetNames()
		return Preset{}, fmt.Errorf("%w %q; choose from %s", ErrNoPreset, name, strings.Join(names, ", "))
	}
	return presets[at], nil
}

// SaveAsPreset adds or replaces a preset.
func SaveAsPreset(name string, choices Choices) error {
	name = strings.TrimSpace(name)
	if name == "" || strings.EqualFold(name, ReadOnlyPreset) || strings.EqualFold(name, ResetWord) {
		return fmt.Errorf("a preset needs a name other than %s and %s", ReadOnlyPreset, ResetWord)
	}
	stored := toFile(choices)
	return updatePresets(func(file *presetFile) {
		file.Presets[name] = stored.Tools
		file.More[name] = laterFields{ChosenOn: stored.ChosenOn, Rules: stored.Rules, Beneath: stored.Beneath, Kept: stored.Kept}
	})
}

// DeletePreset forgets a preset.
func DeletePreset(name string) error {
	return updatePresets(func(file *presetFile) {
		delete(file.Presets, name)
		delete(file.More, name)
	})
}

func updatePresets(change func(*presetFile)) error {
	var file presetFile
	return storage.UpdateJSON(presetsPath(), fileVersion, &file, func() error {
		if file.Presets == nil {
			file.Presets = map[string]Changes{}
		}
		if file.More == nil {
			file.More = map[string]laterFields{}
		}
		change(&file)
		return nil
	})
}

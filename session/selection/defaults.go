package selection

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/config"
	"pairhelm/session/storage"
)

const fileVersion = 1

// Default is the path of a file of choices for new Pi sessions and the MCP server.
type Default string

// UserDefault holds for every project.
func UserDefault() Default { return Default(filepath.Join(config.StateDir(), "default.json")) }

// ProjectDefault lies above the user's, and a repository's work trees share it. The first
// release gave each work tree its own, which stays in use until it is cleared.
func ProjectDefault(root string) Default {
	own := defaultOf(root)
	if choices, err := own.read(); err != nil || !choices.Empty() {
		return own
	}
	return defaultOf(mainWorkTree(root))
}

func defaultOf(root string) Default {
	return Default(filepath.Join(config.ProjectDir(root), "default.json"))
}

// mainWorkTree gives the folder that stands for all the work trees of root's repository.
// It reads git's two pointer files, since starting git would slow each MCP request.
func mainWorkTree(root string) string {
	gitDir, linked := pointsTo(root, ".git", "gitdir:")
	if !linked {
		return root
	}
	if common, ok := pointsTo(gitDir, "commondir", ""); ok {
		gitDir = common
	}
	if filepath.Base(gitDir) == ".git" {
		return filepath.Dir(gitDir)
	}
	return gitDir // A bare repository, or a submodule's.
}

// pointsTo reads a file that holds a path after a label.
func pointsTo(dir, file, label string) (string, bool) {
	text, err := os.ReadFile(filepath.Join(dir, file))
	target, labelled := strings.CutPrefix(string(text), label)
	target = strings.TrimSpace(target)
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return target, err == nil && labelled
}

// choicesFile is a set of choices as a default stores it.
type choicesFile struct {
	Tools Changes `json:"tools"`
	laterFields
}

// laterFields are those that the first release did not write.
type laterFields struct {
	ChosenOn   []string `json:"chosenOn,omitempty"` // Any other "on" is one of Choices.WereOn.
	Rules      []Rule   `json:"rules,omitempty"`
	Beneath    Changes  `json:"beneath,omitempty"`
	Kept       []string `json:"kept,omitempty"`
	Preset     string   `json:"preset,omitempty"`
	Edited     bool     `json:"edited,omitempty"`
	FromPreset []string `json:"fromPreset,omitempty"`
}

func toFile(c Choices) choicesFile {
	file := choicesFile{Tools: Changes{}, laterFields: laterFields{
		Rules: c.Rules, Beneath: c.Beneath, Kept: c.Kept, Preset: c.Preset, Edited: c.Edited, FromPreset: c.FromPreset,
	}}
	for _, name := range c.WereOn {
		file.Tools[name] = On
	}
	for _, name := range slices.Sorted(maps.Keys(c.Names)) {
		file.Tools[name] = c.Names[name]
		if c.Names[name] == On {
			file.ChosenOn = append(file.ChosenOn, name)
		}
	}
	return file
}

func (f choicesFile) choices(path string) (Choices, error) {
	c := Choices{Names: Changes{}, Beneath: f.Beneath, Kept: f.Kept, Preset: f.Preset, Edited: f.Edited, FromPreset: f.FromPreset}
	var faults []error
	chosenOn := setOf(f.ChosenOn)
	for _, name := range slices.Sorted(maps.Keys(f.Tools)) {
		switch choice := f.Tools[name]; {
		case choice == Allow:
			faults = append(faults, fmt.Errorf("%s, tool %s: %w", path, name, errAllow))
		case choice == On && !chosenOn[name]:
			c.WereOn = append(c.WereOn, name)
		case choice != "":
			c.Names[name] = choice
		}
	}
	for i, rule := range f.Rules {
		if err := rule.check(); err != nil {
			faults = append(faults, fmt.Errorf("%s, rule %d: %w", path, i+1, err))
		} else {
			c.Rules = append(c.Rules, rule)
		}
	}
	return c, errors.Join(faults...)
}

// read gives, with an error, all that could still be read.
func (d Default) read() (Choices, error) {
	var file choicesFile
	readErr := storage.ReadJSON(string(d), fileVersion, &file)
	choices, err := file.choices(string(d))
	return choices, cmp.Or(readErr, err)
}

// DefaultFiles are the defaults that hold in a project, the weakest first. They may not exist.
func DefaultFiles(root string) []Default {
	return slices.Compact([]Default{UserDefault(), defaultOf(mainWorkTree(root)), defaultOf(root)})
}

// DefaultChoices gives the choices that new sessions in a project start from.
func DefaultChoices(root string) (Choices, error) {
	var all Choices
	var faults []error
	for _, file := range DefaultFiles(root) {
		choices, err := file.read()
		all = all.under(choices)
		faults = append(faults, err)
	}
	return all, errors.Join(faults...)
}

func (d Default) update(change func(Choices) Choices) error {
	var file choicesFile
	return storage.UpdateJSON(string(d), fileVersion, &file, func() error {
		choices, err := file.choices(string(d))
		file = toFile(change(choices))
		return err
	})
}

// Change applies an edit, and keeps the other choices.
func (d Default) Change(edit Edit) error {
	if edit.Reset {
		return d.Clear()
	}
	return d.update(func(choices Choices) Choices { return choices.With(edit) })
}

// Replace makes a selection the default. Choices by name for other tools than these stay.
func (d Default) Replace(selection Choices, tools []Tool) error {
	shown := map[string]bool{}
	for i := range tools {
		shown[tools[i].Name] = true
	}
	return d.update(func(old Choices) Choices {
		maps.DeleteFunc(old.Names, func(name string, _ Choice) bool { return shown[name] })
		maps.DeleteFunc(old.Beneath, func(name string, _ Choice) bool { return old.Names[name] == "" })
		selection.Names = merged(old.Names, selection.Names)
		selection.Beneath = merged(old.Beneath, selection.Beneath)
		selection.WereOn = slices.Concat(without(old.WereOn, shown), selection.WereOn)
		return selection
	})
}

// Clear removes every choice.
func (d Default) Clear() error {
	var file choicesFile
	return storage.UpdateJSON(string(d), fileVersion, &file, func() error {
		file = toFile(Choices{})
		return nil
	})
}

package selection

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"pairhelm/session/config"
)

const fileVersion = 1

// Default is the path of a file of overrides for new Pi sessions and the MCP server.
type Default string

// UserDefault holds for every project.
func UserDefault() Default { return Default(filepath.Join(config.StateDir(), "default.json")) }

// ProjectDefault lies above the user's.
func ProjectDefault(root string) Default {
	return Default(filepath.Join(config.ProjectDir(root), "default.json"))
}

type defaultFile struct {
	Tools Changes `json:"tools"`
}

// Defaults gives the overrides that hold in a project.
func Defaults(root string) (Changes, error) {
	// Decoding into one map lays the second file over the first.
	both := defaultFile{Changes{}}
	err := errors.Join(config.ReadJSON(string(UserDefault()), fileVersion, &both), config.ReadJSON(string(ProjectDefault(root)), fileVersion, &both))
	return both.Tools, err
}

// Merge adds overrides, and keeps those for other tools.
func (d Default) Merge(changes Changes) error {
	var file defaultFile
	return config.UpdateJSON(string(d), fileVersion, &file, func() error {
		merged := Changes{}
		maps.Copy(merged, file.Tools)
		maps.Copy(merged, changes)
		file.Tools = merged
		return nil
	})
}

// Clear removes every override.
func (d Default) Clear() error {
	var file defaultFile
	return config.UpdateJSON(string(d), fileVersion, &file, func() error {
		file.Tools = Changes{}
		return nil
	})
}

func lastSeenPath(root string) string { return filepath.Join(config.ProjectDir(root), "catalog.json") }

// Remember keeps Pi's catalog, with the states that a new session would start from, so
// that the project default can be edited while Pi is not running.
func (s Snapshot) Remember(root string) error {
	// Under an allowlist Pi shows only a part of its tools.
	if s.Flags.allowlist() {
		return nil
	}
	s.Entry, s.Calls, s.Flags = nil, nil, Flags{}
	tools := slices.DeleteFunc(s.Catalog().Tools, func(t Tool) bool { return t.Own })
	for i := range tools {
		switch tool := &tools[i]; {
		case tool.RestsOff || tool.Deferred:
			tool.State = tool.Under(Off)
		case !tool.Managed:
			tool.State = Active
		}
	}
	var file Catalog
	return config.UpdateJSON(lastSeenPath(root), fileVersion, &file, func() error {
		file = Catalog{Seen: time.Now(), Tools: tools}
		return nil
	})
}

// DefaultCatalog is the project default over the tools last seen in Pi and our own.
// With an error it still has all that could be read.
func DefaultCatalog(root string, own []Tool) (Catalog, error) {
	var catalog Catalog
	seenErr := config.ReadJSON(lastSeenPath(root), fileVersion, &catalog)
	// Where another extension has taken one of our names, ours is still the MCP server's.
	catalog.Tools = append(slices.DeleteFunc(catalog.Tools, func(seen Tool) bool {
		return slices.ContainsFunc(own, func(t Tool) bool { return t.Name == seen.Name })
	}), own...)
	defaults, err := Defaults(root)
	for i := range catalog.Tools {
		if tool := &catalog.Tools[i]; tool.Locked == "" || defaults[tool.Name] != On {
			tool.State = tool.Under(defaults[tool.Name])
		}
	}
	return catalog, errors.Join(seenErr, err)
}

package selection

// This file shows a default over the tools that Pi last had, so that it can be edited without Pi.

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"pairhelm/session/config"
	"pairhelm/session/storage"
)

func lastSeenPath(root string) string { return filepath.Join(config.ProjectDir(root), "catalog.json") }

// Remember keeps Pi's catalog, with the states that a new session would start from, so
// that the project default can be edited while Pi is not running.
func (s Snapshot) Remember(root string) error {
	// Under an allowlist Pi shows only a part of its tools.
	if s.Flags.allowlist() {
		return nil
	}
	s.Entry = nil
	s.Calls = nil
	s.Switched = nil
	s.Flags = Flags{}
	tools := slices.DeleteFunc(s.Catalog().Tools, func(t Tool) bool { return t.Own })
	for i := range tools {
		if tool := &tools[i]; !tool.isGateway() {
			tool.State = tool.stateOf(tool.unchosen(), Decision{})
		}
	}
	var file Catalog
	return storage.UpdateJSON(lastSeenPath(root), fileVersion, &file, func() error {
		file = Catalog{Seen: time.Now(), Tools: tools}
		return nil
	})
}

// DefaultCatalog is the project default over the tools last seen in Pi and our own.
// With an error it still has all that could be read.
func DefaultCatalog(root string, own []Tool) (Catalog, error) {
	choices, choicesErr := DefaultChoices(root)
	catalog, err := lastSeenUnder(choices, root, own)
	return catalog, errors.Join(err, choicesErr)
}

// UserDefaultCatalog is DefaultCatalog for the default everywhere, without the project's.
func UserDefaultCatalog(root string, own []Tool) (Catalog, error) {
	choices, choicesErr := UserDefault().read()
	catalog, err := lastSeenUnder(choices, root, own)
	return catalog, errors.Join(err, choicesErr)
}

func lastSeenUnder(choices Choices, root string, own []Tool) (Catalog, error) {
	var catalog Catalog
	seenErr := storage.ReadJSON(lastSeenPath(root), fileVersion, &catalog)
	if seenErr == nil && catalog.Tools == nil {
		seenErr = storage.ReadJSON(lastSeenPath(mainWorkTree(root)), fileVersion, &catalog)
	}
	// Where another extension has taken one of our names, ours is still the MCP server's.
	catalog.Tools = append(slices.DeleteFunc(catalog.Tools, func(seen Tool) bool {
		return slices.ContainsFunc(own, func(t Tool) bool { return t.Name == seen.Name })
	}), own...)
	catalog.Choices = choices
	catalog.Remarks = choices.remarks()
	decider := choices.Decider()
	for i := range catalog.Tools {
		tool := &catalog.Tools[i]
		tool.StartsOff = tool.State != Active
		decision := decider.Decide(tool)
		tool.State = tool.After(decision, false)
		tool.Decision = decision
	}
	return catalog, seenErr
}

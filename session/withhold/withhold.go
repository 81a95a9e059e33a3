// Package withhold says what a project keeps from Codex: which files, and why, and which
// secrets in the rest. It knows nothing of prompts or of reviews. Start with LoadRules and
// LoadMasker, which need only the project's root.
package withhold

import (
	"cmp"
	"fmt"

	"pairhelm/session/config"
	"pairhelm/session/rules"
	"pairhelm/session/selection"
)

// LoadRules gives the rules that hold for every caller: credential files, the left-out list,
// the defaults' blocks, every ignore file and the root's include file. A caller that has git at
// hand adds GitIgnored.
func LoadRules(root string) (Rules, error) {
	root = config.RealPath(root)
	leftOut, leftOutErr := LeftOutOf(root).Read()
	settings := SettingsFiles{Root: root}
	include, includeErr := settings.Include(".")
	blocked, blockedErr := BlockedFiles(root, nil)
	loaded := Rules{LeftOut: SetOf(leftOut), Blocked: blocked, Ignores: settings.Ignores(), Include: include}
	return loaded, cmp.Or(leftOutErr, includeErr, blockedErr)
}

// BlockedFiles gives the files that a rule on read blocks, in the defaults or in a Pi session.
func BlockedFiles(root string, ofSession []rules.Rule) (rules.Files, error) {
	defaults, err := selection.DefaultChoices(root)
	if err != nil {
		return rules.Files{}, fmt.Errorf("which files your rules block cannot be known: %w", err)
	}
	set := rules.Set{Rules: append(defaults.CallRules(), ofSession...), Roots: []string{root}}
	return set.Files(rules.Read, rules.Block), nil
}

// Package withhold says what a project keeps from Codex: which files, and why, and which
// secrets in the rest. It knows nothing of prompts or of reviews. Start with LoadRules and
// LoadMasker, which need only the project's root.
package withhold

import (
	"cmp"

	"pairhelm/session/config"
)

// LoadRules gives the rules that hold for every caller: credential files, the left-out list,
// every ignore file and the root's include file. A caller that has git at hand adds GitIgnored.
func LoadRules(root string) (Rules, error) {
	root = config.RealPath(root)
	leftOut, leftOutErr := LeftOutOf(root).Read()
	settings := SettingsFiles{Root: root}
	include, includeErr := settings.Include(".")
	rules := Rules{LeftOut: SetOf(leftOut), Ignores: settings.Ignores(), Include: include}
	return rules, cmp.Or(leftOutErr, includeErr)
}

package rules

// This file keeps the model from lifting the limits that the user has set on it.

import (
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/config"
	"pairhelm/session/rules/script"
)

const ownName = "pairhelm"

// liftsLimits tells a command of ours that changes choices, settings or consent.
func liftsLimits(command script.Command, line string) bool {
	program, args := command.Plain[0], command.Plain[1:]
	// A package runner takes a version, as in pairhelm@latest.
	if name, _, _ := strings.Cut(program, "@"); name == ownName {
		return changesLimits(args)
	}
	if !script.HasUnknown(program) {
		return false
	}
	if !slices.ContainsFunc(args, script.HasUnknown) && len(args) > 0 {
		return len(args) > 1 && slices.Contains([]string{"tools", "config", "pair"}, args[0]) && changesLimits(args)
	}
	return strings.Contains(line, ownName)
}

// changesLimits goes by the first two words that are no flags.
func changesLimits(args []string) bool {
	if len(args) > 0 && len(args) <= 3 && slices.Contains([]string{"--help", "-h"}, args[len(args)-1]) {
		return false
	}
	words := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if len(words) == 0 {
		return false
	}
	group, rest := words[0], words[1:]
	// A flag's value may come before the subcommand, so any of the words can be that.
	names := func(subcommands ...string) bool {
		return len(rest) > 0 && script.HasUnknown(rest[0]) || slices.ContainsFunc(rest, func(word string) bool { return slices.Contains(subcommands, word) })
	}
	switch group {
	case "tools":
		onlyLooks := len(args) > 1 && (args[1] == "list" || args[1] == "check")
		return !onlyLooks && (len(rest) == 0 || names("set", "unset", "reset", "preset"))
	case "config":
		return names("set", "unset")
	case "pair":
		return names("allow", "resume")
	case "install", "uninstall", "pi-bridge":
		return true
	}
	return script.HasUnknown(group)
}

// ownFiles gives rules on pairhelm's files, while any block or ask stands.
func (s Set) ownFiles(action Action) pathRules {
	if !s.Limits() {
		return nil
	}
	var bases []string
	for _, path := range append([]string{config.StateDir(), filepath.Dir(config.Path()), config.Path()}, s.OwnFiles...) {
		bases = append(bases, filepath.Clean(path), resolve(path))
	}
	return pathRules{{Rule: Rule{Action: action}, cause: OwnFile, bases: bases}}
}

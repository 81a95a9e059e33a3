package rules

import (
	"slices"
)

// Set is all that decides on the calls made in one place. Its zero value allows everything.
type Set struct {
	Rules []Rule
	// Tools has Ask or Block for the tools that the user has limited as a whole.
	Tools map[string]Action
	// Guarded says that a block or an ask stands which Rules and Tools do not show.
	Guarded bool

	Dir string // Where a call's relative paths start.
	// Roots are where the rules' globs start: the project, and for a sub-agent its parent's.
	// They are real paths, as git.Root gives them.
	Roots []string
	// OwnFiles are pairhelm's files and folders, besides its settings and its state.
	OwnFiles []string
	// StripsAt is set for Pi before 1.11, which drops the @ at the start of a path.
	StripsAt bool
}

// Judge decides on a call, given the tool's command, path or URL.
func (s Set) Judge(tool, argument string) Verdict {
	var t tally
	switch tool {
	case "bash":
		s.judgeLine(&t, argument)
	case "powershell":
		// Bash's parser would misread it without an error.
		s.judgeUnreadable(&t, argument)
	case "read", "grep", "find", "ls":
		s.judgeRead(&t, s.Existing(argument))
	case "edit":
		s.judgeWrite(&t, s.Existing(argument))
	case "write", "apply_patch_codex":
		s.judgeWrite(&t, s.Place(argument))
	case "web_fetch", "web_fetch_codex":
		s.judgeURL(&t, argument)
	default:
		t.cannotAllow()
	}
	return t.verdict(tool, s.Tools[tool])
}

// JudgeWrites decides on a call that changes the files at some absolute paths.
func (s Set) JudgeWrites(tool string, paths []string) Verdict {
	var t tally
	s.judgeWrite(&t, paths...)
	if len(paths) == 0 {
		t.cannotAllow()
	}
	return t.verdict(tool, s.Tools[tool])
}

// guarded reports whether any block or ask stands, which the model must then not lift.
func (s Set) guarded() bool {
	return s.Guarded || len(s.Tools) > 0 || slices.ContainsFunc(s.Rules, func(rule Rule) bool { return rule.Action != Allow })
}

// of gives the rules of one kind that have one of the actions.
func (s Set) of(kind string, actions ...Action) []Rule {
	var found []Rule
	for _, rule := range s.Rules {
		if slices.Contains(actions, rule.Action) && rule.Tool() == kind {
			found = append(found, rule)
		}
	}
	return found
}

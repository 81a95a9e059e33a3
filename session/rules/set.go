package rules

import (
	"slices"
)

// Set is all that decides on the calls made in one place. Its zero value allows everything.
type Set struct {
	Rules []Rule
	// Tools has Ask or Block for the tools that the user has limited as a whole. It has edit
	// and write only if the tool that is judged takes their limits.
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
	case "write":
		s.judgeWrite(&t, s.Place(argument))
	case "apply_patch_codex":
		s.judgeReads(&t, s.Place(argument))
		s.judgeWrite(&t, s.Place(argument))
		return t.verdict(s.strictest(tool, "edit", "write"))
	case "codex_task":
		return s.JudgeWrites(tool, nil)
	case "web_fetch", "web_fetch_codex":
		s.judgeURL(&t, argument)
	default:
		return s.JudgeTool(tool)
	}
	return t.verdict(s.strictest(tool))
}

// JudgeTool decides on a call by the limit on its whole tool.
func (s Set) JudgeTool(tool string) Verdict {
	t := tally{hopeless: true}
	return t.verdict(s.strictest(tool))
}

// JudgeWrites decides on one of our tools changing the files at some absolute paths, which are
// nil if they cannot be known beforehand.
func (s Set) JudgeWrites(tool string, paths []string) Verdict {
	var t tally
	s.judgeWrite(&t, paths...)
	return t.verdict(s.strictest(tool, "edit", "write"))
}

// JudgeReads decides on one of our tools showing the files at some absolute paths, if they exist.
func (s Set) JudgeReads(paths []string) Verdict {
	var t tally
	s.judgeReads(&t, paths...)
	return t.verdict(Rule{})
}

func (s Set) judgeReads(t *tally, paths ...string) {
	stops := s.pathRules(Read, Block, Ask)
	for _, path := range paths {
		if len(stops) > 0 && isPlainFile(path) {
			stops.judge(t, s.file(path))
		}
	}
}

// strictest gives the strictest limit on any of some whole tools. Its text is that tool's name.
func (s Set) strictest(tools ...string) Rule {
	for _, action := range []Action{Block, Ask} {
		for _, tool := range tools {
			if s.Tools[tool] == action {
				return Rule{Action: action, Text: tool}
			}
		}
	}
	return Rule{}
}

// Limits reports whether any block or ask stands, which the model must then not lift.
func (s Set) Limits() bool {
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

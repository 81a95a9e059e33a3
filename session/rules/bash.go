package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pairhelm/session/rules/script"
)

type commandRule struct {
	Rule
	commandPattern
}

func (s Set) commandRules(actions ...Action) []commandRule {
	var compiled []commandRule
	for _, rule := range s.of(Bash, actions...) {
		if pattern, err := compileCommand(rule.pattern()); err == nil {
			compiled = append(compiled, commandRule{Rule: rule, commandPattern: pattern})
		}
	}
	return compiled
}

func (s Set) judgeLine(t *tally, line string) {
	read := script.Read(line, s.Dir)
	if read.Unreadable {
		s.judgeUnreadable(t, line)
	}
	stops := s.commandRules(Block, Ask)
	allows := s.commandRules(Allow)
	guarded := s.Limits()
	for _, command := range read.Commands {
		judgeCommand(t, stops, command)
		if guarded && liftsLimits(command, line) {
			t.add(Reason{Cause: OwnCommand, Rule: Rule{Action: Ask}, Subject: show(command.Words)})
		}
		if !command.Idle && !command.Possible && !s.staysInProject(command) {
			allowCommand(t, allows, command)
		}
	}
	s.judgeFiles(t, read)
	// A line that needs no rule, such as a cd, still asks where the user has allowed nothing.
	usedNoRule := len(t.calling(Allow)) == 0 && len(t.proposals) == 0
	if usedNoRule && (len(allows) == 0 || len(read.Writes) > 0) {
		t.cannotAllow()
	}
}

// judgeUnreadable sees to a line that may do anything.
func (s Set) judgeUnreadable(t *tally, line string) {
	t.cannotAllow()
	for _, kind := range Kinds(Bash) {
		for _, rule := range s.of(kind, Block, Ask) {
			t.add(Reason{Cause: MayFit, Rule: rule, Subject: "this line"})
		}
	}
	if s.Limits() && strings.Contains(line, ownName) {
		t.add(Reason{Cause: OwnCommand, Rule: Rule{Action: Ask}, Subject: "a line that names " + ownName + " and cannot be read"})
	}
}

// judgeCommand tries every spelling of a command, since any of them means that it runs.
func judgeCommand(t *tally, stops []commandRule, command script.Command) {
	withBaseName := slices.Concat(command.Plain[:1], command.Words[1:])
	spellings := [][]string{command.Plain, command.Words, withBaseName}
	if len(command.Wrappers) > 0 {
		spellings = append(spellings, slices.Concat(command.Wrappers, command.Plain))
	}
	spellings = slices.CompactFunc(spellings, slices.Equal)
	for _, rule := range stops {
		fits := slices.ContainsFunc(spellings, rule.fits)
		switch {
		case fits && !command.Possible:
			t.add(Reason{Cause: Fits, Rule: rule.Rule, Subject: show(command.Words)})
		case fits, !command.Possible && rule.mayFitCommand(command):
			t.add(Reason{Cause: MayFit, Rule: rule.Rule, Subject: show(command.Words)})
		}
	}
}

// mayFitCommand leaves out what the plain words do, so that git -C $DIR log is no git push.
func (r commandRule) mayFitCommand(command script.Command) bool {
	namesOptions := len(r.words) > 1 && strings.HasPrefix(r.words[1], "-")
	return r.mayFit(command.Plain) || (namesOptions || strings.Contains(r.words[0], "/")) && r.mayFit(command.Words)
}

func allowCommand(t *tally, allows []commandRule, command script.Command) {
	if command.Steered || script.HasUnknown(command.Words[0]) {
		t.cannotAllow()
		return
	}
	for _, rule := range allows {
		if rule.allows(command) {
			t.add(Reason{Cause: Fits, Rule: rule.Rule, Subject: show(command.Words)})
			return
		}
	}
	if command.Elevated || command.Enters != nil {
		t.cannotAllow()
		return
	}
	t.needs(proposeCommand(command))
}

func (r commandRule) allows(command script.Command) bool {
	// A rule that spells out the wrappers must go on to name the program, or it would allow any.
	if len(command.Wrappers) > 0 && r.literalWords() > len(command.Wrappers) && r.fits(slices.Concat(command.Wrappers, command.Words)) {
		return true
	}
	return !command.Elevated && (r.fits(command.Words) || !command.Local && r.fits(command.Plain))
}

// staysInProject tells a cd that leads to a folder of the project.
func (s Set) staysInProject(command script.Command) bool {
	outside := func(dir string) bool { return script.HasUnknown(dir) || !s.inProject(dir) }
	return len(command.Enters) > 0 && !command.Local && !command.Steered && !slices.ContainsFunc(command.Enters, outside)
}

func (s Set) judgeFiles(t *tally, read script.Script) {
	if stops := s.pathRules(Read, Block, Ask); len(stops) > 0 {
		for _, file := range read.Reads {
			paths, complete := file.Paths()
			for _, path := range paths {
				stops.judge(t, s.file(path))
			}
			if !complete {
				stops.mayFit(t, "one of the many files that a glob names")
			}
		}
	}
	if len(read.Writes) == 0 {
		return
	}
	stops := slices.Concat(s.pathRules(Edit, Block, Ask), s.ownFiles(Ask))
	allows := s.pathRules(Edit, Allow)
	for _, written := range read.Writes {
		paths, complete := written.Paths()
		for _, path := range paths {
			file := s.file(path)
			if written.IsEntry {
				file = s.entry(path)
			}
			stops.judge(t, file)
			if written.IsTree {
				stops.judgeTree(t, file)
			}
			// A rule on the command says nothing of where the shell sends its output.
			if written.Redirected && !s.isFreeToWrite(path) {
				s.allowFile(t, allows, Edit, file)
			}
		}
		if !complete {
			stops.mayFit(t, "one of the many files that a glob names")
		}
	}
}

// isFreeToWrite tells a file in the project or a temporary folder, while Pi's write would not ask either.
func (s Set) isFreeToWrite(path string) bool {
	if s.strictest("edit", "write").Action != "" || script.HasUnknown(path) {
		return false
	}
	real := resolve(path)
	if s.inProject(real) {
		return !slices.Contains(strings.Split(strings.ToLower(real), "/"), ".git")
	}
	isTemporary := isWithin(resolve("/tmp"), real) || isWithin(resolve(os.TempDir()), real)
	return isTemporary && !isWithin(resolve(home()), real)
}

// proposeCommand keeps the words that say what a command does, and lets its other arguments vary.
func proposeCommand(command script.Command) string {
	words := command.Plain
	verbs := script.Verbs(words)
	if command.Local {
		words = command.Words
	}
	if verbs > 0 {
		words = words[:verbs]
	}
	pattern := make([]string, len(words))
	for i, word := range words {
		// In a rule, a star would match more than this command does.
		if script.HasUnknown(word) || strings.Contains(word, "*") {
			return ""
		}
		pattern[i] = quote(word)
	}
	if verbs > 0 {
		pattern = append(pattern, "*")
	}
	return Bash + "(" + strings.Join(pattern, " ") + ")"
}

func quote(word string) string {
	quoted, err := syntax.Quote(word, syntax.LangBash)
	if err != nil {
		return word
	}
	return quoted
}

// show spells words for people.
func show(words []string) string { return "`" + showUnknown(strings.Join(words, " ")) + "`" }

func showUnknown(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, script.Unknown, "…"), script.UnknownWords, "…")
}

func home() string { return filepath.Join("/", os.Getenv("HOME")) }

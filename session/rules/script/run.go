package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxWrappers = 64 // The words before a command.
	// A command is looked for among this many arguments of a program that may be a wrapper.
	maxPossibleStarts = 24
)

// run records a command, and whatever it runs in turn.
func (r *reader) run(words []word) {
	if len(r.wrappers) > maxWrappers {
		r.script.Unreadable = true
		return
	}
	command := r.add(words)
	program, args := command.Plain[0], words[1:]
	if wrapper, wraps := wrapperNamed(program); wraps {
		r.unwrap(command, wrapper, words)
		return
	}
	switch {
	case among(program, "cd pushd popd"):
		command.Enters = r.changeDir(program, args)
	case among(program, shells):
		r.shell(command, args)
	case program == "xargs":
		r.xargs(command, words)
	case program == "find":
		r.find(args)
	case program == "trap":
		if _, operands := leadingOptions(args, ""); len(operands) > 1 {
			r.nested(operands[0])
		}
	case among(program, "source .") && len(args) > 0 && isStream(args[0].text):
		r.scriptFrom(args[0].text)
	default:
		r.ordinary(command, program, args)
	}
}

// inside runs work as part of a wrapper, and then takes back what the wrapper changed.
func (r *reader) inside(work func()) {
	outer := r.setting
	work()
	r.setting = outer
}

func (r *reader) unwrap(command *Command, wrapper wrapper, words []word) {
	program := command.Plain[0]
	found, rest := leadingOptions(words[1:], wrapper.valued)
	rest = rest[min(wrapper.operands, len(rest)):]
	if wrapper.operands > 0 && wrapper.script != "" {
		var later options
		later, rest = leadingOptions(rest, wrapper.valued)
		found = append(found, later...)
	}
	script, hasScript := found.find(wrapper.script)
	outer := r.setting
	rest = r.cutAssignments(rest)
	if found.has(wrapper.lookUp) || len(rest) == 0 && !hasScript {
		return
	}
	r.elevated = r.elevated || wrapper.elevates
	command.Elevated = r.elevated
	// A script can do things with no command, such as empty a file.
	joins := wrapper.joins || wrapper.elevates && found.has("-s --shell -i --login") && len(rest) == 1
	runsScript := hasScript || joins
	command.Idle = !command.Local && (!runsScript || !r.elevated)
	if dir, given := found.find(wrapper.chdir); given {
		r.dirs = r.folders(dir)
	}
	switch {
	case hasScript:
		r.nested(joined(append([]word{script}, rest...)))
	case joins:
		r.nested(joined(rest))
	default:
		r.wrappers = slices.Concat(r.wrappers, texts(words[:len(words)-len(rest)]))
		r.run(rest)
	}
	// These run their command in the shell itself, so its cd lasts.
	if among(program, "builtin command eval") {
		outer.dirs = r.dirs
	}
	r.setting = outer
}

// cutAssignments passes over the NAME=VALUE words that env and sudo take.
func (r *reader) cutAssignments(args []word) []word {
	for len(args) > 0 {
		name, value, assigns := strings.Cut(args[0].text, "=")
		if !assigns || !syntax.ValidName(name) {
			break
		}
		r.steered = r.steered || steers(name, value)
		args = args[1:]
	}
	return args
}

// nested reads a script that a command has in a string.
func (r *reader) nested(script word) {
	const variable = "${pairhelm_unknown}"
	unknowns := strings.NewReplacer(Unknown, variable, UnknownWords, variable)
	r.nesting++
	r.wrappers = nil
	r.stdin = nil
	// What fills a gap in a script may be any command at all.
	r.steered = r.steered || HasUnknown(script.text)
	for _, text := range script.spellings() {
		r.read(unknowns.Replace(text))
	}
	r.nesting--
}

func (r *reader) shell(command *Command, args []word) {
	// A shell also takes options that start with a plus.
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i].text != "-c"; i++ {
		if text, isOption := strings.CutPrefix(args[i].text, "+"); isOption {
			args[i] = word{text: "-" + text}
		}
	}
	found, operands := leadingOptions(args, "-o -O --rcfile --init-file")
	switch {
	case found.has("--version --help -n"):
	case found.has("-c") && len(operands) > 0:
		command.Idle = !command.Local && !command.Elevated
		r.inside(func() {
			for i, operand := range operands[1:min(len(operands), 11)] {
				r.note(string(rune('0'+i)), []word{operand})
			}
			r.nested(operands[0])
		})
	case len(operands) == 0 || found.has("-s"):
		command.Idle = !command.Local && !command.Elevated && r.stdin != nil
		r.scriptFrom("/dev/stdin")
	case isStream(operands[0].text):
		r.scriptFrom(operands[0].text)
	case operands[0].text == UnknownWords:
		r.add([]word{{text: UnknownWords}})
	default:
		r.files().reads(operands[0])
		r.files().mayRead(operands[1:]...)
	}
}

// scriptFrom reads the script that a shell is sent through a pipe.
func (r *reader) scriptFrom(stream string) {
	if stream != "/dev/stdin" || r.stdin == nil {
		r.add([]word{{text: UnknownWords}})
		return
	}
	r.inside(func() { r.nested(*r.stdin) })
}

func (r *reader) xargs(command *Command, words []word) {
	const valued = "-I -J -a --arg-file -d --delimiter -E -L -n --max-args -P --max-procs -s --max-chars -R -S"
	found, rest := leadingOptions(words[1:], valued)
	if list, given := found.find("-a --arg-file"); given {
		r.files().reads(list)
	}
	if len(rest) == 0 {
		return
	}
	command.Idle = !command.Local
	item := word{text: UnknownWords}
	if r.stdin != nil {
		item.guesses = strings.Fields(r.stdin.text)
	}
	wrapperWords := texts(words[:len(words)-len(rest)])
	if placeholder, replaces := found.find("-I -J -i --replace"); replaces {
		item.text = Unknown
		rest = filledIn(rest, placeholder.text, item)
	} else {
		rest = append(slices.Clone(rest), item)
	}
	r.inside(func() {
		r.wrappers = slices.Concat(r.wrappers, wrapperWords)
		r.stdin = nil
		r.run(rest)
	})
}

// filledIn puts an item wherever the words have the placeholder, which is {} by default.
func filledIn(words []word, placeholder string, item word) []word {
	if placeholder == "" {
		placeholder = "{}"
	}
	filled := slices.Clone(words)
	for i, w := range words {
		if !strings.Contains(w.text, placeholder) {
			continue
		}
		var parts []word
		for text := range strings.SplitSeq(w.text, placeholder) {
			parts = append(parts, item, word{text: text})
		}
		filled[i] = concatenated(parts[1:])
	}
	return filled
}

func (r *reader) find(args []word) {
	for len(args) > 0 && among(args[0].text, "-H -L -P") {
		args = args[1:]
	}
	var starts []word
	for len(args) > 0 && !strings.HasPrefix(args[0].text, "-") && !among(args[0].text, "( !") {
		starts = append(starts, args[0])
		args = args[1:]
	}
	r.files().reads(starts...)
	if len(starts) == 0 {
		starts = []word{{text: "."}}
	}
	name := Unknown
	for len(args) > 0 {
		action := args[0].text
		args = args[1:]
		switch {
		case among(action, "-name -iname") && len(args) > 0:
			name = args[0].text
		case among(action, "! -not -prune"):
			// The name that comes next, or came last, is one to pass over.
			name = Unknown
			if action != "-prune" && len(args) > 1 && among(args[0].text, "-name -iname") {
				args = args[2:]
			}
		case action == "-delete":
			r.files().writes(File{name: foundFile(starts, name), IsEntry: true})
		case among(action, "-exec -execdir -ok -okdir"):
			end := slices.IndexFunc(args, func(arg word) bool { return among(arg.text, "; +") })
			if end < 0 {
				end = len(args)
			}
			if end > 0 {
				r.inside(func() { r.run(filledIn(args[:end], "{}", foundFile(starts, name))) })
			}
			args = args[end:]
		}
	}
}

// foundFile stands for a file of that name, somewhere below one of the starts.
func foundFile(starts []word, name string) word {
	found := word{text: Unknown}
	for _, start := range starts {
		found.guesses = append(found.guesses, start.text+"/"+name)
	}
	return found
}

// ordinary sees to a program that is no wrapper that we know.
func (r *reader) ordinary(command *Command, program string, args []word) {
	own, args := cutOwnOptions(command, args)
	if program == "git" {
		r.inside(func() { r.git(command, own, args) })
		return
	}
	known := r.files().of(program, args)
	if !known && !among(program, runNoArguments) {
		r.possibleCommands(program, args)
	}
}

func (r *reader) git(command *Command, own options, args []word) {
	for _, option := range own {
		switch option.name {
		case "-C":
			r.dirs = r.folders(option.value)
		case "-c", "--config-env", "--exec-path":
			command.Steered = command.Steered || gitSettingSteers(option.value.text)
			// An alias can stand for any subcommand.
			if setting := strings.ToLower(option.value.text); strings.HasPrefix(setting, "alias.") {
				command.Plain = []string{"git", UnknownWords}
			}
		}
	}
	if len(args) == 0 {
		return
	}
	subcommand, args := args[0].text, args[1:]
	found, operands := allOptions(args, "-x --exec")
	script, hasScript := found.find("-x --exec")
	switch {
	case subcommand == "rebase" && hasScript:
		r.nested(script)
	case among(subcommand, "submodule bisect") && len(operands) > 1 && among(operands[0].text, "foreach run"):
		start := slices.IndexFunc(args, func(arg word) bool { return arg.text == operands[1].text })
		r.nested(joined(args[start:]))
	case among(subcommand, "rm mv grep") && !found.has("--cached"):
		r.files().of(subcommand, args)
	case !among(subcommand, "rm check-ignore status ls-files branch switch tag"):
		r.files().of("git", args)
	}
}

// possibleCommands records what a program would run if it were a wrapper.
func (r *reader) possibleCommands(program string, args []word) {
	first := 0
	if among(program, runAfterVerb) {
		first = 1 + slices.IndexFunc(args, func(arg word) bool { return among(arg.text, "run exec x dlx --") })
		if first == 0 {
			return
		}
	}
	r.inside(func() {
		r.possible = true
		for i := first; i < min(len(args), first+maxPossibleStarts); i++ {
			switch text := args[i].text; {
			case among(baseName(text), shells) && i+1 < len(args):
				r.run(args[i:])
				return
			case text == "" || text[0] == '-' || args[i].isGlob || HasUnknown(text):
			case strings.Contains(text, " ") && among(program, "ssh tmux screen parallel script nix-shell concurrently"):
				r.nested(args[i])
			default:
				cutOwnOptions(r.add(args[i:]), args[i+1:])
			}
		}
	})
}

// cutOwnOptions takes a program's own options out of the command's plain words.
func cutOwnOptions(command *Command, args []word) (own options, rest []word) {
	program := command.Plain[0]
	valued, hasSubcommands := ownOptions(program)
	if !hasSubcommands {
		return nil, args
	}
	own, rest = leadingOptions(args, valued)
	if len(rest) > 0 {
		command.Plain = append([]string{program}, texts(rest)...)
	}
	return own, rest
}

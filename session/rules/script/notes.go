package script

import (
	"slices"
	"strings"
)

// fileNotes notes the files that one command reads and writes.
type fileNotes struct {
	script   *Script
	dirs     []string
	possible bool // The command is only a guess, so its files do not count.
}

func (r *reader) files() fileNotes {
	return fileNotes{script: &r.script, dirs: r.dirs, possible: r.possible}
}

func (n fileNotes) reads(names ...word) {
	for _, name := range names {
		n.noteRead(File{name: name})
	}
}

// mayRead notes arguments that may be files, also in the forms key=FILE, @FILE and REVISION:FILE.
func (n fileNotes) mayRead(args ...word) {
	for _, arg := range args {
		n.noteRead(File{name: arg, mayBeText: true})
		if strings.ContainsAny(arg.text, "=@:") && !strings.ContainsAny(arg.text, " \n") && !strings.Contains(arg.text, "://") {
			tail := arg.mapped(func(text string) string { return text[strings.LastIndexAny(text, "=@:")+1:] })
			// Git's :!FILE leaves a file out.
			if !strings.HasPrefix(tail.text, "!") {
				n.noteRead(File{name: tail, mayBeText: true})
			}
		}
	}
}

func (n fileNotes) noteRead(file File) {
	if !n.possible {
		file.dirs = n.dirs
		n.script.Reads = append(n.script.Reads, file)
	}
}

func (n fileNotes) writes(file File) {
	if !n.possible && !isStream(file.name.text) {
		file.dirs = n.dirs
		n.script.Writes = append(n.script.Writes, file)
	}
}

func (n fileNotes) writesEach(names []word, how File) {
	for _, name := range names {
		how.name = name
		n.writes(how)
	}
}

// of notes what a program reads and writes. It reports whether the program is a known one.
func (n fileNotes) of(program string, args []word) bool {
	if valued, searches := searchOptions(program); searches {
		n.search(program, args, valued)
		return true
	}
	switch {
	case among(program, takeNoFiles), program == "pairhelm" && len(args) > 0 && args[0].text == "tools":
	case among(program, takeOnlyFiles):
		_, operands := allOptions(args, textOptions(program))
		n.reads(operands...)
	case among(program, "rm rmdir unlink"):
		found, operands := allOptions(args, "")
		n.writesEach(operands, File{IsEntry: true, IsTree: found.has("-r -R --recursive")})
	case among(program, "tee touch truncate shred"):
		_, operands := allOptions(args, "-s --size -r --reference -d --date -t -n")
		n.writesEach(operands, File{})
	case among(program, "cp mv ln install"):
		n.copy(program, args)
	case program == "dd":
		n.dd(args)
	default:
		n.unknownFiles(program, args)
		return false
	}
	return true
}

func (n fileNotes) unknownFiles(program string, args []word) {
	forText := textOptions(program)
	found, operands := allOptions(args, forText)
	n.mayRead(operands...)
	for _, option := range found {
		if option.value.text != "" && !among(option.name, forText) {
			n.mayRead(option.value)
		}
	}
}

// search sees to grep, sed and their like, whose first operand is no file.
func (n fileNotes) search(program string, args []word, valued string) {
	edits := false
	if among(program, "sed gsed") {
		args, edits = cutInPlace(args)
	}
	found, operands := allOptions(args, valued)
	patternOptions := "-f --file --from-file"
	if file, given := found.find(patternOptions); given {
		n.reads(file)
	}
	if among("-e", valued) {
		patternOptions += " -e --regexp --expression --files"
	}
	if !found.has(patternOptions) && len(operands) > 0 {
		operands = operands[1:]
	}
	n.reads(operands...)
	if edits {
		n.writesEach(operands, File{})
	}
}

// cutInPlace takes sed's -i out of its arguments, with the backup's ending that may follow it.
func cutInPlace(args []word) (rest []word, found bool) {
	for i, arg := range args {
		flags, _, hasI := strings.Cut(arg.text, "i")
		isShort := hasI && strings.HasPrefix(flags, "-") && strings.Trim(flags[1:], "nErsuz") == ""
		if !isShort && !strings.HasPrefix(arg.text, "--in-place") {
			continue
		}
		end := i + 1
		// The sed of macOS takes the ending as a word of its own.
		if end < len(args) && among(args[end].text+".", ". .bak.") {
			end++
		}
		return slices.Concat(args[:i], args[end:]), true
	}
	return args, false
}

func (n fileNotes) copy(program string, args []word) {
	found, sources := allOptions(args, "-t --target-directory -S --suffix -m --mode -o --owner -g --group")
	target, intoFolder := found.find("-t --target-directory")
	switch {
	case intoFolder:
		target = target.then(word{text: "/"})
	case len(sources) < 2:
		n.reads(sources...)
		return
	default:
		target = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
	}
	n.reads(sources...)
	moves := program == "mv"
	if moves {
		n.writesEach(sources, File{IsEntry: true, IsTree: true})
	}
	written := File{name: target, IsTree: moves || found.has("-r -R -a --recursive --archive")}
	for _, source := range sources {
		if !found.has("-T --no-target-directory") {
			written.source = &File{name: source, dirs: n.dirs}
		}
		n.writes(written)
	}
}

func (n fileNotes) dd(args []word) {
	for _, arg := range args {
		key, _, _ := strings.Cut(arg.text, "=")
		file := arg.mapped(func(text string) string { return strings.TrimPrefix(text, key+"=") })
		switch key {
		case "if":
			n.reads(file)
		case "of":
			n.writes(File{name: file})
		}
	}
}

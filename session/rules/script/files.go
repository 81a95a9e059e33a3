package script

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A glob is followed through this many folder entries.
const maxGlobEntries = 50_000

// File is a file that a line names.
type File struct {
	name word
	dirs []string
	// mayBeText is set for an argument that need not be a file's name.
	mayBeText bool
	// source is what a cp or an mv brings, whose name the file takes if it is a folder.
	source *File

	Redirected bool // The shell writes it, after a >.
	IsEntry    bool // If it is a link, the link itself changes.
	IsTree     bool // If it is a folder, all that is in it changes too.
}

// Paths gives the absolute paths that the file may have. They are not cleaned, since .. after
// a link leads elsewhere. Complete is false if a glob has too many matches to list.
func (f File) Paths() (paths []string, complete bool) {
	budget := maxGlobEntries
	for _, name := range f.name.spellings() {
		if name == "" || f.mayBeText && strings.Contains(name, "://") {
			continue
		}
		for _, path := range f.placed(name) {
			if !f.mayBeText || looksLikePath(name) || exists(path) {
				paths = append(paths, path)
			}
			if f.name.isGlob {
				start := strings.TrimSuffix(path, name)
				paths = append(paths, glob(start, name, &budget)...)
			}
		}
	}
	if f.source == nil {
		return paths, budget > 0
	}
	sources, complete := f.source.Paths()
	return destinations(paths, sources), complete && budget > 0
}

func (f File) placed(name string) []string {
	if filepath.IsAbs(name) {
		return []string{name}
	}
	paths := make([]string, len(f.dirs))
	for i, dir := range f.dirs {
		paths[i] = dir + "/" + name
	}
	return paths
}

func looksLikePath(name string) bool {
	return strings.ContainsAny(name, "./") && !strings.ContainsAny(name, " \n")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// destinations gives where the sources land, when they are copied to one of the targets.
func destinations(targets, sources []string) []string {
	var paths []string
	for _, target := range targets {
		if !strings.HasSuffix(target, "/") && !isFolder(target) {
			paths = append(paths, target)
			continue
		}
		for _, source := range sources {
			paths = append(paths, target+"/"+filepath.Base(source))
		}
	}
	return paths
}

// glob expands a pattern as Bash does, where no wildcard matches a name's leading dot.
// Start is empty, or ends in a slash.
func glob(start, pattern string, budget *int) []string {
	part, rest, isFolder := strings.Cut(pattern, "/")
	names := []string{part}
	if strings.ContainsAny(part, "*?[") {
		names = nil
		entries, _ := os.ReadDir(start)
		*budget -= len(entries)
		for _, entry := range entries {
			matches, _ := filepath.Match(strings.ReplaceAll(part, "[!", "[^"), entry.Name())
			if matches && (entry.Name()[0] != '.' || part[0] == '.') {
				names = append(names, entry.Name())
			}
		}
	}
	var paths []string
	for _, name := range names {
		switch {
		case *budget <= 0:
		case isFolder:
			paths = append(paths, glob(start+name+"/", rest, budget)...)
		case exists(start + name):
			paths = append(paths, start+name)
		}
	}
	return paths
}

func (r *reader) reads(names ...word) {
	for _, name := range names {
		r.noteRead(File{name: name})
	}
}

// mayRead notes arguments that may be files, also in the forms key=FILE, @FILE and REVISION:FILE.
func (r *reader) mayRead(args ...word) {
	for _, arg := range args {
		r.noteRead(File{name: arg, mayBeText: true})
		if strings.ContainsAny(arg.text, "=@:") && !strings.ContainsAny(arg.text, " \n") && !strings.Contains(arg.text, "://") {
			tail := arg.mapped(func(text string) string { return text[strings.LastIndexAny(text, "=@:")+1:] })
			// Git's :!FILE leaves a file out.
			if !strings.HasPrefix(tail.text, "!") {
				r.noteRead(File{name: tail, mayBeText: true})
			}
		}
	}
}

func (r *reader) noteRead(file File) {
	if !r.possible {
		file.dirs = r.dirs
		r.script.Reads = append(r.script.Reads, file)
	}
}

func (r *reader) writes(file File) {
	if !r.possible && !isStream(file.name.text) {
		file.dirs = r.dirs
		r.script.Writes = append(r.script.Writes, file)
	}
}

func (r *reader) writesEach(names []word, how File) {
	for _, name := range names {
		how.name = name
		r.writes(how)
	}
}

// noteFiles notes what a program reads and writes. It reports whether the program is a known one.
func (r *reader) noteFiles(program string, args []word) bool {
	if valued, searches := searchOptions(program); searches {
		r.search(program, args, valued)
		return true
	}
	switch {
	case among(program, takeNoFiles), program == "pairhelm" && len(args) > 0 && args[0].text == "tools":
	case among(program, takeOnlyFiles):
		_, operands := allOptions(args, textOptions(program))
		r.reads(operands...)
	case among(program, "rm rmdir unlink"):
		found, operands := allOptions(args, "")
		r.writesEach(operands, File{IsEntry: true, IsTree: found.has("-r -R --recursive")})
	case among(program, "tee touch truncate shred"):
		_, operands := allOptions(args, "-s --size -r --reference -d --date -t -n")
		r.writesEach(operands, File{})
	case among(program, "cp mv ln install"):
		r.copy(program, args)
	case program == "dd":
		r.dd(args)
	default:
		r.unknownFiles(program, args)
		return false
	}
	return true
}

func (r *reader) unknownFiles(program string, args []word) {
	forText := textOptions(program)
	found, operands := allOptions(args, forText)
	r.mayRead(operands...)
	for _, option := range found {
		if option.value.text != "" && !among(option.name, forText) {
			r.mayRead(option.value)
		}
	}
}

// search sees to grep, sed and their like, whose first operand is no file.
func (r *reader) search(program string, args []word, valued string) {
	edits := false
	if among(program, "sed gsed") {
		args, edits = cutInPlace(args)
	}
	found, operands := allOptions(args, valued)
	patternOptions := "-f --file --from-file"
	if file, given := found.find(patternOptions); given {
		r.reads(file)
	}
	if among("-e", valued) {
		patternOptions += " -e --regexp --expression --files"
	}
	if !found.has(patternOptions) && len(operands) > 0 {
		operands = operands[1:]
	}
	r.reads(operands...)
	if edits {
		r.writesEach(operands, File{})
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

func (r *reader) copy(program string, args []word) {
	found, sources := allOptions(args, "-t --target-directory -S --suffix -m --mode -o --owner -g --group")
	target, intoFolder := found.find("-t --target-directory")
	switch {
	case intoFolder:
		target = target.then(word{text: "/"})
	case len(sources) < 2:
		r.reads(sources...)
		return
	default:
		target = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
	}
	r.reads(sources...)
	moves := program == "mv"
	if moves {
		r.writesEach(sources, File{IsEntry: true, IsTree: true})
	}
	written := File{name: target, IsTree: moves || found.has("-r -R -a --recursive --archive")}
	for _, source := range sources {
		if !found.has("-T --no-target-directory") {
			written.source = &File{name: source, dirs: r.dirs}
		}
		r.writes(written)
	}
}

func (r *reader) dd(args []word) {
	for _, arg := range args {
		key, _, _ := strings.Cut(arg.text, "=")
		file := arg.mapped(func(text string) string { return strings.TrimPrefix(text, key+"=") })
		switch key {
		case "if":
			r.reads(file)
		case "of":
			r.writes(File{name: file})
		}
	}
}

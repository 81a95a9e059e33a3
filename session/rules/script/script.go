// Package script reads a line of Bash without running it, and says which commands it would
// run and which files it names.
package script

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past these limits a line counts as unreadable.
const (
	maxBytes    = 1 << 20
	maxCommands = 10_000
	maxNesting  = 8 // Scripts in strings, as in sh -c.
)

// Script is what a line would do.
type Script struct {
	Commands      []Command
	Reads, Writes []File
	// Unreadable is set if the line, or a script in it, could not be parsed.
	Unreadable bool
}

// Command is one program with its arguments. A wrapper and what it runs are two commands.
type Command struct {
	// Words may hold Unknown and UnknownWords.
	Words []string
	// Plain is Words without the program's folder and its own options, such as git's -C.
	Plain []string
	// Wrappers are the words that come before Words, such as "timeout 5".
	Wrappers []string
	// Enters has the folders to which a cd may lead.
	Enters []string

	Idle     bool // It does nothing but run the commands that follow, or pass on a heredoc.
	Possible bool // It is among the arguments of a program that may be a wrapper.
	Elevated bool // It runs as another user.
	Steered  bool // A variable or an option, such as PATH, can make it run other code.
	Local    bool // Its program is named by a path, and is not an installed one.
}

// reader walks a line in the order in which Bash would run it.
type reader struct {
	script Script
	values map[string][]string // What the line has assigned to each variable so far.
	left   []string            // The folders that a cd has left.
	setting
}

// setting is what a command inherits from those around it.
type setting struct {
	dirs     []string // The working directory is one of these.
	stdin    *word    // The text that is piped in, if it is known.
	nesting  int
	inBranch bool // The command may be skipped, or repeated.
	wrappers []string
	possible bool
	elevated bool
	steered  bool
}

// Read reads a line that starts in dir.
func Read(line, dir string) Script {
	r := reader{values: map[string][]string{}, setting: setting{dirs: []string{dir}}}
	r.read(line)
	return r.script
}

// Split gives the words of one simple command that needs no expansion but that of the home folder.
func Split(command string) ([]string, error) {
	// Most rules are bare words, and a hundred may be read for each call.
	if !strings.ContainsAny(command, "'\"`\\$~#=|&;<>(){}!") {
		return strings.Fields(command), nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, errors.New("a shell could not read it; close its quotes and brackets")
	}
	var call *syntax.CallExpr
	if len(file.Stmts) == 1 && len(file.Stmts[0].Redirs) == 0 && !file.Stmts[0].Background {
		if declaration, ok := file.Stmts[0].Cmd.(*syntax.DeclClause); ok {
			return texts(expander{}.declarationWords(declaration)), nil
		}
		call, _ = file.Stmts[0].Cmd.(*syntax.CallExpr)
	}
	if call == nil {
		return nil, errors.New("each command of a line is judged alone, so name one, without |, &&, ; or >")
	}
	if len(call.Assigns) > 0 {
		return nil, errors.New("variables before a command are passed over, so leave them out")
	}
	var words []string
	for _, arg := range call.Args {
		words = append(words, expander{}.word(arg).text)
	}
	if slices.ContainsFunc(words, HasUnknown) {
		return nil, errors.New("a variable or a substitution has no value here; write * in its place")
	}
	return words, nil
}

func (r *reader) read(text string) {
	if len(text) > maxBytes || r.nesting > maxNesting || len(r.script.Commands) > maxCommands {
		r.script.Unreadable = true
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		r.script.Unreadable = true
		return
	}
	for _, stmt := range file.Stmts {
		r.statement(stmt)
	}
}

// visit finds the statements in any part of the syntax tree.
func (r *reader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		r.statement(node)
	case *syntax.CmdSubst:
		r.subshell(node.Stmts...)
	case *syntax.ProcSubst:
		r.subshell(node.Stmts...)
	default:
		return true
	}
	return false
}

func (r *reader) subshell(stmts ...*syntax.Stmt) {
	outer := r.setting
	r.inBranch = false
	for _, stmt := range stmts {
		r.statement(stmt)
	}
	r.setting = outer
}

func (r *reader) statement(stmt *syntax.Stmt) {
	if len(r.script.Commands) > maxCommands {
		r.script.Unreadable = true
		return
	}
	outer := r.setting
	for _, redirect := range stmt.Redirs {
		syntax.Walk(redirect, r.visit)
		r.redirect(redirect)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		syntax.Walk(cmd, r.visit)
		r.call(cmd)
		if passesHeredoc(stmt) {
			r.script.Commands[len(r.script.Commands)-1].Idle = true
		}
	case *syntax.DeclClause:
		syntax.Walk(cmd, r.visit)
		r.assign(cmd.Args)
		r.add(r.expand().declarationWords(cmd))
	case *syntax.TestClause:
		syntax.Walk(cmd, r.visit)
		r.add([]word{{text: "[["}, {text: Unknown}})
	case *syntax.BinaryCmd:
		r.binary(cmd)
	case *syntax.Subshell:
		r.subshell(cmd.Stmts...)
	case *syntax.Block, *syntax.TimeClause:
		syntax.Walk(cmd, r.visit)
	default:
		r.noteLoopValues(cmd)
		r.inBranch = true
		syntax.Walk(cmd, r.visit)
	}
	// Only a cd outlasts its statement.
	if !stmt.Background {
		outer.dirs = r.dirs
	}
	r.setting = outer
}

func (r *reader) binary(cmd *syntax.BinaryCmd) {
	switch cmd.Op {
	case syntax.AndStmt:
		var stoppedIn []string
		for _, stmt := range andChain(cmd) {
			r.statement(stmt)
			stoppedIn = union(stoppedIn, r.dirs)
		}
		r.dirs = stoppedIn
	case syntax.OrStmt:
		r.statement(cmd.X)
		r.inBranch = true
		r.statement(cmd.Y)
	default:
		r.subshell(cmd.X)
		r.stdin = r.expand().output(cmd.X)
		r.subshell(cmd.Y)
	}
}

// andChain gives the statements of a && b && c.
func andChain(cmd *syntax.BinaryCmd) []*syntax.Stmt {
	if left, ok := cmd.X.Cmd.(*syntax.BinaryCmd); ok && left.Op == syntax.AndStmt && len(cmd.X.Redirs) == 0 {
		return append(andChain(left), cmd.Y)
	}
	return []*syntax.Stmt{cmd.X, cmd.Y}
}

func (r *reader) redirect(redirect *syntax.Redirect) {
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		r.stdin = new(r.expand().heredoc(redirect))
		return
	case syntax.WordHdoc:
		r.stdin = new(r.expand().word(redirect.Word))
		return
	}
	for _, target := range r.expand().words([]*syntax.Word{redirect.Word}) {
		isDescriptor := strings.Trim(target.text, "0123456789-") == ""
		switch {
		case redirect.Op == syntax.DplIn, redirect.Op == syntax.DplOut && isDescriptor:
		case redirect.Op == syntax.RdrIn:
			r.stdin = nil
			r.files().reads(target)
		case isStream(target.text):
		default:
			if redirect.Op == syntax.RdrInOut {
				r.files().reads(target)
			}
			r.files().writes(File{name: target, Redirected: true})
		}
	}
}

func isStream(path string) bool {
	return among(path, "/dev/null /dev/stdout /dev/stderr /dev/stdin /dev/tty") || filepath.Dir(path) == "/dev/fd"
}

func (r *reader) call(call *syntax.CallExpr) {
	r.assign(call.Assigns)
	words := r.expand().words(call.Args)
	if len(words) > 0 {
		r.run(words)
	} else if r.steered && len(call.Assigns) > 0 {
		// A bare PATH=… changes what the commands after it mean.
		r.add([]word{{text: call.Assigns[0].Name.Value + "="}})
	}
}

func (r *reader) assign(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Naked {
			continue
		}
		var values []word
		if assign.Value != nil {
			values = append(values, r.expand().word(assign.Value))
		}
		if assign.Array != nil {
			for _, element := range assign.Array.Elems {
				if element.Value != nil {
					values = append(values, r.expand().word(element.Value))
				}
			}
		}
		r.note(assign.Name.Value, values)
		r.steered = r.steered || steers(assign.Name.Value, joined(values).text)
	}
}

func (r *reader) noteLoopValues(cmd syntax.Command) {
	if loop, ok := cmd.(*syntax.ForClause); ok {
		if list, ok := loop.Loop.(*syntax.WordIter); ok {
			r.note(list.Name.Value, r.expand().words(list.Items))
		}
	}
}

func (r *reader) note(variable string, values []word) {
	known := r.values[variable]
	for _, value := range values {
		known = append(known, value.spellings()...)
		// Arithmetic on a variable runs the substitutions in its value.
		r.steered = r.steered || strings.Contains(value.text, "$(") || strings.Contains(value.text, "`")
	}
	r.values[variable] = known[max(len(known)-maxGuesses, 0):]
}

// add records a command, and gives it for the caller to complete at once.
func (r *reader) add(words []word) *Command {
	command := Command{
		Words:    texts(words),
		Wrappers: r.wrappers,
		Possible: r.possible,
		Elevated: r.elevated,
		Steered:  r.steered,
	}
	if words[0].isGlob && words[0].text != "[" {
		command.Words[0] = Unknown
	}
	program := command.Words[0]
	command.Plain = slices.Concat([]string{baseName(program)}, command.Words[1:])
	command.Local = strings.Contains(program, "/") && !isInstalled(program)
	r.script.Commands = append(r.script.Commands, command)
	return &r.script.Commands[len(r.script.Commands)-1]
}

// baseName takes the folder from a program. An unknown folder is taken for one word.
func baseName(program string) string { return program[strings.LastIndex(program, "/")+1:] }

func isInstalled(program string) bool {
	dir := filepath.Dir(program)
	if !filepath.IsAbs(dir) || HasUnknown(dir) {
		return false
	}
	top, _, _ := strings.Cut(dir[1:], "/")
	return among(top, "bin sbin usr opt") || slices.Contains(filepath.SplitList(os.Getenv("PATH")), dir)
}

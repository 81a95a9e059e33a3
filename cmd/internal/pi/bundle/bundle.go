// Package bundle joins the extension's modules into one file, since Pi's loader spends about
// 2 ms on each module at every start. Only their import and export lines are rewritten. esbuild
// could do it, but would add 6 MB to the program and half a millisecond to each of its starts.
package bundle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// joiner makes each module a function's body, so that its names stay its own.
type joiner struct {
	files   map[string][]byte
	begun   map[string]bool
	exports map[string][]string // Of the modules that have been written.
	out     strings.Builder

	importPattern, exportPattern, otherPattern *regexp.Regexp
}

// Join gives the file entry, with the module that it loads by import() and all that
// this imports in turn. They still run only when entry gets to that line.
func Join(files map[string][]byte, entry string) ([]byte, error) {
	loaded := regexp.MustCompile(`\bimport\("\./([^"]+)"\)`).FindStringSubmatch(string(files[entry]))
	if loaded == nil {
		return nil, fmt.Errorf("join the extension's modules: %s loads none", entry)
	}
	call, module := loaded[0], loaded[1]
	j := joiner{
		files:         files,
		begun:         map[string]bool{},
		exports:       map[string][]string{},
		importPattern: regexp.MustCompile(`(?m)^import (type )?\{([^}]*)\} from "([^"]+)";$`),
		exportPattern: regexp.MustCompile(`(?m)^export ((?:async )?(function|class|const|interface|type) (\w+))`),
		otherPattern:  regexp.MustCompile(`(?m)^(import|export)\b.*`),
	}
	j.out.WriteString(strings.Replace(string(files[entry]), call, "joinedModules()", 1))
	j.out.WriteString("\n// The other files of this folder, joined so that Pi starts sooner.\nasync function joinedModules() {\nconst modules = {};\n")
	if err := j.add(module); err != nil {
		return nil, fmt.Errorf("join the extension's modules: %w", err)
	}
	fmt.Fprintf(&j.out, "return modules[%q];\n}\n", module)
	return []byte(j.out.String()), nil
}

// add writes a module, after those that it imports.
func (j *joiner) add(name string) error {
	if _, written := j.exports[name]; written {
		return nil
	}
	if j.begun[name] || j.files[name] == nil {
		return fmt.Errorf("%s is missing, or imports itself through others", name)
	}
	j.begun[name] = true
	// Git can be set to check files out with CRLF.
	source := strings.ReplaceAll(string(j.files[name]), "\r\n", "\n")
	for _, found := range j.importPattern.FindAllStringSubmatch(source, -1) {
		binding, err := j.binding(importLine{typesOnly: found[1] != "", names: found[2], from: found[3]})
		if err != nil {
			return err
		}
		source = strings.Replace(source, found[0], binding, 1)
	}
	var exported []string
	for _, found := range j.exportPattern.FindAllStringSubmatch(source, -1) {
		if kind := found[2]; kind != "interface" && kind != "type" {
			exported = append(exported, found[3])
		}
	}
	source = j.exportPattern.ReplaceAllString(source, "$1")
	if line := j.otherPattern.FindString(source); line != "" {
		return fmt.Errorf("%s has %q; use named imports, and export functions, classes and constants where they are declared", name, line)
	}
	j.exports[name] = exported
	fmt.Fprintf(&j.out, "modules[%q] = await (async () => {\n%sreturn { %s };\n})();\n", name, source, strings.Join(exported, ", "))
	return nil
}

// importLine is `import { names } from "from";`.
type importLine struct {
	typesOnly bool
	names     string
	from      string
}

// binding is the statement that replaces an import. It cannot use require, which does not
// find Pi's packages in a background sub-agent.
func (j *joiner) binding(line importLine) (string, error) {
	values := slices.DeleteFunc(strings.Split(line.names, ","), func(name string) bool {
		words := strings.Fields(name)
		return len(words) == 0 || len(words) > 1 && words[0] == "type"
	})
	if line.typesOnly || len(values) == 0 {
		return "", nil
	}
	pattern := strings.ReplaceAll(strings.TrimSpace(strings.Join(values, ",")), " as ", ": ")
	module, isOurs := strings.CutPrefix(line.from, "./")
	if !isOurs {
		return fmt.Sprintf("const { %s } = await import(%q);", pattern, line.from), nil
	}
	return fmt.Sprintf("const { %s } = modules[%q];", pattern, module), j.add(module)
}

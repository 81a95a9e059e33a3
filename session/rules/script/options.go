package script

import (
	"slices"
	"strings"
)

// option is one of a program's options, such as -C or --chdir, with its value if it has one.
type option struct {
	name  string
	value word
}

type options []option

// find gives the last option that has one of the names.
func (o options) find(names string) (value word, found bool) {
	for _, option := range slices.Backward(o) {
		if among(option.name, names) {
			return option.value, true
		}
	}
	return word{}, false
}

func (o options) has(names string) bool {
	_, found := o.find(names)
	return found
}

// among reports whether a list, with spaces between its names, has the name.
func among(name, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == name {
			return true
		}
	}
	return false
}

// leadingOptions reads options up to the first other word. Valued lists those that take a value.
func leadingOptions(args []word, valued string) (found options, rest []word) {
	for len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		if args[0].text == "--" {
			return found, args[1:]
		}
		var more options
		more, args = cutOption(args, valued)
		found = append(found, more...)
	}
	return found, args
}

// allOptions also reads options that come after other words, as GNU programs do.
func allOptions(args []word, valued string) (found options, operands []word) {
	for len(args) > 0 {
		switch text := args[0].text; {
		case text == "--":
			return found, append(operands, args[1:]...)
		case len(text) > 1 && text[0] == '-':
			var more options
			more, args = cutOption(args, valued)
			found = append(found, more...)
		default:
			operands = append(operands, args[0])
			args = args[1:]
		}
	}
	return found, operands
}

// cutOption reads the first word, which may be several options, as in -rf.
func cutOption(args []word, valued string) (found options, rest []word) {
	first, rest := args[0], args[1:]
	withValue := func(name string, nameBytes int) (options, []word) {
		value := first.mapped(func(text string) string { return text[min(nameBytes, len(text)):] })
		if nameBytes == len(first.text) && !strings.HasSuffix(first.text, "=") && len(rest) > 0 {
			return append(found, option{name: name, value: rest[0]}), rest[1:]
		}
		return append(found, option{name: name, value: value}), rest
	}
	if strings.HasPrefix(first.text, "--") {
		name, _, hasValue := strings.Cut(first.text, "=")
		switch {
		case hasValue:
			return withValue(name, len(name)+1)
		case among(name, valued):
			return withValue(name, len(name))
		}
		return options{{name: name}}, rest
	}
	for i := 1; i < len(first.text); i++ {
		name := "-" + first.text[i:i+1]
		if among(name, valued) {
			return withValue(name, i+1)
		}
		found = append(found, option{name: name})
	}
	return found, rest
}

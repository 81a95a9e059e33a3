package selection

import (
	"path"
	"slices"
	"strings"
)

// Flags are the tool flags on Pi's command line.
type Flags struct {
	Tools          []string `json:"tools"`
	NoTools        bool     `json:"noTools"`
	NoBuiltinTools bool     `json:"noBuiltinTools"`
}

// allowlist reports whether the flags name the whole selection, not +name and -name.
func (f Flags) allowlist() bool {
	return f.NoTools || len(f.Tools) > 0 && isUnsigned(f.Tools[0])
}

// isUnsigned tells a plain name from +name and -name, in Pi's flags and settings.
func isUnsigned(item string) bool { return strings.TrimLeft(item, "+-") == item }

func (f Flags) names(name string) bool {
	return slices.ContainsFunc(f.Tools, func(pattern string) bool {
		matched, _ := path.Match(strings.TrimLeft(pattern, "+-"), name)
		return matched
	})
}

// settle reports whether the flags, and not a saved selection, give a tool its state.
func (f Flags) settle(name, source string) bool {
	return f.allowlist() || f.names(name) || f.NoBuiltinTools && source == BuiltIn
}

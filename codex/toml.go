package codex

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// table is a TOML table, or Codex's settings by their dotted keys.
type table = map[string]any

// overrides are the arguments that give Codex some settings.
func overrides(settings table) (args []string) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		args = append(args, "-c", key+"="+toml(settings[key]))
	}
	return args
}

// toml writes a value on one line.
func toml(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return tomlString(value)
	case table:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, tomlString(key)+"="+toml(value[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, toml(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return fmt.Sprint(value)
}

// tomlString quotes a string. Go's own quoting has escapes that TOML lacks.
func tomlString(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r < ' ' || r == 0x7f || r == '"' || r == '\\' {
			fmt.Fprintf(&b, `\u%04X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

func list(items []string) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}

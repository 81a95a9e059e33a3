package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// TaskAccess is what the user lets tasks have beyond the project and the toolchains.
type TaskAccess struct {
	Variables []string // Their names.
	Servers   []string // Codex's MCP servers.

	readable, writable []string
	entries            []string // As they were typed.
}

// MarshalJSON gives the list that the settings file holds.
func (a TaskAccess) MarshalJSON() ([]byte, error) { return json.Marshal(a.entries) }

// PathsFrom gives the paths, which may be globs, as absolute ones for the project at root.
func (a TaskAccess) PathsFrom(root string) (readable, writable []string) {
	absolute := func(paths []string) (all []string) {
		for _, path := range paths {
			if rest, atHome := strings.CutPrefix(path+"/", "~/"); atHome {
				path = filepath.Join("/", os.Getenv("HOME"), rest)
			}
			// With an unset variable, $SDK/ would be the whole disk.
			isSet := true
			path = os.Expand(path, func(name string) string {
				isSet = isSet && os.Getenv(name) != ""
				return os.Getenv(name)
			})
			if !filepath.IsAbs(path) {
				path = filepath.Join(root, path)
			}
			if isSet {
				all = append(all, filepath.Clean(path))
			}
		}
		return all
	}
	return absolute(a.readable), absolute(a.writable)
}

// taskAccess parts its entries only at commas and line breaks, since a path may hold a space.
func taskAccess(text string) (TaskAccess, error) {
	access := TaskAccess{entries: []string{}}
	variable := regexp.MustCompile(`^\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})$`)
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		entry = tidy(entry)
		kind, rest, _ := strings.Cut(entry, ":")
		kind, rest = strings.ToLower(kind), strings.TrimSpace(rest)
		switch name := variable.FindStringSubmatch(entry); {
		case entry == "":
			continue
		case name != nil:
			access.Variables = append(access.Variables, name[1]+name[2])
		case strings.HasPrefix(entry, "$") && !strings.Contains(entry, "/"):
			return access, fmt.Errorf("%.40q is not a variable's name; write it as $NAME, in single quotes, with commas between entries", entry)
		case strings.EqualFold(entry, "mcp:"), strings.EqualFold(entry, "write:"):
			return access, fmt.Errorf("%q names nothing; write mcp:SERVER or write:PATH", entry)
		case kind == "mcp" && rest != "":
			access.Servers = append(access.Servers, rest)
		case kind == "write" && rest != "":
			access.writable = append(access.writable, rest)
		default:
			access.readable = append(access.readable, entry)
		}
		access.entries = append(access.entries, entry)
	}
	return access, nil
}

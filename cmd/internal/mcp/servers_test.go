package mcp

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

var (
	ours  = entry{Command: "/my home/R&D/pairhelm", Args: []string{"mcp"}}
	lists = []string{
		"{}\n",
		"{ }",
		"{\n}\n",
		`{"mcpServers":{}}`,
		"{\n  \"mcpServers\": {\n  }\n}",
		`{"z":1.50,"mcpServers":{"b":{"url":"https://x/?a&b"},"a":{"command":"\u0061"}},"version":"1.0.0"}`,
		"{\r\n\t\"mcpServers\" : {\r\n\t\t\"docs\": {\"args\": [\"}\", \"\\\"\"]}\r\n\t}\r\n}\r\n",
		`{"mcpServers":{"old":{}},"mcpServers":{"new":{}}}`,
		`{"other":{"mcpServers":{"pairhelm":{}}}}`,
	}
)

// addAndRemove gives the text after each.
func addAndRemove(t *testing.T, text string) (added, removed string) {
	t.Helper()
	list := &serverList{text: text}
	hadList := list.top().has(serversKey)
	must(t, list.add(ours))
	added = list.text
	if must(t, list.add(ours)); list.text != added || list.command() != ours.Command {
		t.Errorf("adding twice made\n%s\nfrom\n%s", list.text, added)
	}
	list.remove(!hadList)
	return added, list.text
}

func TestRemovingRestoresEveryByte(t *testing.T) {
	for _, text := range lists {
		if added, removed := addAndRemove(t, text); removed != text || !json.Valid([]byte(added)) {
			t.Errorf("%q became %q, then %q", text, added, removed)
		}
	}
}

func TestTheEntryFollowsTheFilesStyle(t *testing.T) {
	windows := strings.NewReplacer("\n", "\r\n").Replace
	added, _ := addAndRemove(t, windows("{\n\t\"mcpServers\": {\n\t\t\"docs\": {}\n\t}\n}\n"))
	if want := windows(`{
	"mcpServers": {
		"docs": {},
		"pairhelm": {
			"command": "/my home/R&D/pairhelm",
			"args": [
				"mcp"
			]
		}
	}
}
`); added != want {
		t.Errorf("got\n%s", added)
	}
}

func TestAnEntryIsRemovedWhereverItIs(t *testing.T) {
	const mine = `"pairhelm": {"command": "pairhelm"}`
	for _, servers := range []string{mine + `, "a": 1, "b": 2`, `"a": 1, ` + mine + `, "b": 2`, mine + `, "a": 1, "b": 2, ` + mine} {
		list := &serverList{text: `{"mcpServers": {` + servers + `}}`}
		if list.remove(true); list.text != `{"mcpServers": {"a": 1, "b": 2}}` {
			t.Errorf("%s became %s", servers, list.text)
		}
	}
}

func FuzzServerList(f *testing.F) {
	for _, text := range lists {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list := &serverList{text: text}
		var before, after map[string]any
		if list.check() != nil || json.Unmarshal([]byte(text), &before) != nil {
			return
		}
		if servers, _ := list.servers(); servers.has(serverName) {
			if list.remove(true); !json.Valid([]byte(list.text)) {
				t.Fatalf("removing left %q", list.text)
			}
			return
		}
		added, removed := addAndRemove(t, text)
		must(t, json.Unmarshal([]byte(added), &after))
		delete(after[serversKey].(map[string]any), serverName)
		if before[serversKey] == nil {
			delete(after, serversKey)
		}
		if !reflect.DeepEqual(before, after) || removed != text {
			t.Errorf("%q became %q, then %q", text, added, removed)
		}
	})
}

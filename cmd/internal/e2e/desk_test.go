package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pairhelm/cmd/internal/pi"
	"pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/session/pair/pairtest"
	"pairhelm/session/selection"
)

// desk is a new user's machine: a project, Pi with pairhelm installed, and Codex.
type desk struct {
	*repotest.Repo
	t               testing.TB
	agent, tracker  string
	model, reviewer *codextest.Script // Behind Pi, and behind Codex.
}

func newDesk(t testing.TB) *desk {
	t.Helper()
	d := bareDesk(t)
	if got := pairhelm(t, d.Root, "install", "pi"); got.code != 0 {
		t.Fatal(got)
	}
	return d
}

func bareDesk(t testing.TB) *desk {
	t.Helper()
	reviewer, _ := codextest.NewModel(t)
	home := os.Getenv("HOME")
	d := &desk{pairtest.Shop(t), t, filepath.Join(home, ".pi", "agent"), filepath.Join(home, "tracker"), codextest.NewScript(t, says("Done.")), reviewer}
	t.Setenv("PI_OFFLINE", "1")
	t.Setenv("PI_TELEMETRY", "0")
	d.put("models.json", codextest.Object{"providers": codextest.Object{"scripted": codextest.Object{
		"baseUrl": d.model.URL, "api": "openai-completions", "apiKey": "none", "models": []codextest.Object{{"id": "model", "contextWindow": 2_000_000}}}}})
	d.settings(codextest.Object{})
	return d
}

// put writes a file in Pi's own folder.
func (d *desk) put(name string, content any) {
	d.t.Helper()
	path := filepath.Join(d.agent, name)
	d.check(os.MkdirAll(filepath.Dir(path), 0o700))
	d.check(os.WriteFile(path, []byte(codextest.JSON(content)), 0o600))
}

func (d *desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) settings(settings codextest.Object) {
	settings["defaultProvider"], settings["defaultModel"], settings["quietStartup"] = "scripted", "model", true
	d.put("settings.json", settings)
}

// withTracker gives Pi the MCP server in testdata.
func (d *desk) withTracker(exposure string, tools int) *desk {
	script, _ := filepath.Abs("testdata/tracker.mjs")
	d.check(os.MkdirAll(d.tracker, 0o700))
	d.put("mcp.json", codextest.Object{"mcpServers": codextest.Object{"tracker": codextest.Object{
		"command": "node", "args": []string{script, d.tracker, fmt.Sprint(tools)}, "exposure": exposure}}})
	return d
}

// tell creates or removes one of the files that steer the tracker.
func (d *desk) tell(file string, present bool) {
	if path := filepath.Join(d.tracker, file); present {
		d.check(os.WriteFile(path, nil, 0o600))
	} else {
		d.check(os.Remove(path))
	}
}

func (d *desk) trackerRan() string {
	ran, _ := os.ReadFile(filepath.Join(d.tracker, "ran"))
	return string(ran)
}

// withOther gives Pi the extension in testdata.
func (d *desk) withOther() *desk {
	source, err := os.ReadFile("testdata/other.ts")
	d.check(err)
	d.put("extensions/other.ts", string(source))
	return d
}

// live reaches the one running Pi as a second terminal does, once it has the named tools.
func (d *desk) live(tools ...string) (live *pi.Live, catalog selection.Catalog) {
	d.t.Helper()
	eventually(d.t, func() bool {
		sessions := pi.Sessions(d.t.Context(), d.Root)
		if len(sessions) != 1 {
			return false
		}
		var err error
		live = sessions[0]
		catalog, err = live.Load(d.t.Context())
		return err == nil && !slices.ContainsFunc(tools, func(name string) bool { return row(catalog, name).Name == "" })
	}, func() string {
		return fmt.Sprintf("no one Pi has %v; the catalog has %d tools", tools, len(catalog.Tools))
	})
	return live, catalog
}

// choose applies one choice to tools.
func (d *desk) choose(choice selection.Choice, tools ...string) {
	d.t.Helper()
	live, catalog := d.live(tools...)
	changes := selection.Changes{}
	for _, name := range tools {
		changes[name] = choice
	}
	_, err := live.Edit(d.t.Context(), catalog.Branch, selection.Edit{Names: changes})
	d.check(err)
}

func (d *desk) waitForTool(name string, holds func(selection.Tool) bool) {
	d.t.Helper()
	var tool selection.Tool
	eventually(d.t, func() bool {
		_, catalog := d.live(name)
		tool = row(catalog, name)
		return holds(tool)
	}, func() string { return fmt.Sprintf("the tool stays as it is: %+v", tool) })
}

func row(catalog selection.Catalog, name string) selection.Tool {
	if i := slices.IndexFunc(catalog.Tools, func(tool selection.Tool) bool { return tool.Name == name }); i >= 0 {
		return catalog.Tools[i]
	}
	return selection.Tool{}
}

// declared names the tools in a request to Pi's model.
func declared(request string) (names []string) {
	var body struct {
		Tools []struct{ Function struct{ Name string } }
	}
	_ = json.Unmarshal([]byte(request), &body)
	for _, tool := range body.Tools {
		names = append(names, tool.Function.Name)
	}
	slices.Sort(names)
	return names
}

// declares checks the latest request. A name after a minus must be absent.
func (d *desk) declares(names ...string) {
	d.t.Helper()
	got := declared(d.model.Last())
	for _, name := range append(names, "-pairhelm_selection") {
		if absent := name[0] == '-'; absent && slices.Contains(got, name[1:]) || !absent && !slices.Contains(got, name) {
			d.t.Errorf("the model was given %v, want %s", got, name)
		}
	}
}

// says and uses are replies of Pi's model.
func says(text string) http.HandlerFunc { return completion(codextest.Object{"content": text}, "stop") }

func uses(tool string, args codextest.Object) http.HandlerFunc {
	return usesEach(tool, args, 1)
}

func usesEach(tool string, args codextest.Object, times int) http.HandlerFunc {
	var calls []codextest.Object
	for i := range times {
		calls = append(calls, codextest.Object{"index": i, "id": "call" + rand.Text(), "type": "function", "function": codextest.Object{"name": tool, "arguments": codextest.JSON(args)}})
	}
	return completion(codextest.Object{"tool_calls": calls}, "tool_calls")
}

func completion(delta codextest.Object, finish string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", codextest.JSON(codextest.Object{"choices": []codextest.Object{{"index": 0, "delta": delta, "finish_reason": finish}}}))
	}
}

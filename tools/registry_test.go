package tools

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
)

func TestEachToolHasItsHints(t *testing.T) {
	var got []string
	for _, tool := range New().List() {
		got = append(got, tool.Name+map[[2]bool]string{{true, false}: " reads", {false, true}: " destroys", {true, true}: " both"}[[2]bool{tool.ReadOnly, tool.Destructive}])
	}
	want := "web_search reads, web_fetch reads, web_search_codex reads, web_fetch_codex reads, apply_patch_codex destroys, codex_task destroys, codex_pair, ask-codex destroys, ask-llm reads"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %v", got)
	}
}

// With the skill, pairhelm may add 6,000 bytes to each of Pi's requests.
func TestPisDefaultToolsAreDeclaredIn5200Bytes(t *testing.T) {
	u := newUser(t)
	offered, err := u.tools.Offered(u.project.Root)
	tools, bytes := 0, 0
	for _, tool := range offered {
		if !tool.MCPOnly {
			tools++
			bytes += len(ct.JSON(args{"name": tool.Name, "description": tool.Description, "parameters": tool.Input}))
		}
	}
	if t.Logf("%d tools, %d bytes", tools, bytes); tools != 6 || bytes > 5200 || err != nil {
		t.Errorf("want 6 tools in 5,200 bytes; error: %v", err)
	}
}

func TestBadArgumentsFailInEachToolsOwnShape(t *testing.T) {
	u := newUser(t)
	for _, tool := range u.tools.List() {
		first := tool.Input.PropertyOrder[0]
		u.calls(tool.Name, `[1]`).fails("one JSON object", first)
		u.calls(tool.Name, `{"`).fails("one JSON object")
		u.calls(tool.Name, ``).fails(first, "is required")
		u.calls(tool.Name, args{first: " "}).fails(first, "must not be empty")
		u.calls(tool.Name, args{first: []int{1}, "provider": "codex"}).fails("argument")
	}
	u.calls("web_search", `{}`).has("results", "[]")
	u.calls("web_search_codex", `{}`).has("ok", "false", "summary", "null", "results", "[]", "warnings", "[]")
	u.calls("codex_task", `{}`).has("success", "false", "files_changed", "[]", "tests_run", "[]", "diff", "null", "notes", "[]")
	u.calls("web_search", args{"query": "go", "max_results": "many"}).fails(`the argument "max_results" must be a number, not "many"`)
	u.calls("web_search", args{"query": "go", "freshness": "hour"}).fails("must be one of [any day week month year], not hour")
	u.calls("ask-codex", args{"prompt": "Hi.", "includeDirs": "src"}).fails(`the argument "includeDirs" must be a list of strings, not "src"`)
	if u.codex.Calls() > 0 {
		t.Error("Codex ran")
	}
}

func TestArgumentsAreClampedAndForgiven(t *testing.T) {
	for given, want := range map[string]string{
		`{"query":"q"}`: `{"query":"q","max_results":5,"freshness":"any","summarize":true,"timeout_seconds":120}`,
		`{"query":"q","max_results":null,"freshness":"","timeout_seconds":""}`:                          `{"query":"q","max_results":5,"freshness":"any","summarize":true,"timeout_seconds":120}`,
		`{"query":"q","max_results":2.9,"timeout_seconds":1e99}`:                                        `{"query":"q","max_results":2,"freshness":"any","summarize":true,"timeout_seconds":300}`,
		`{"query":"7","max_results":" 99","freshness":"Week","summarize":"False","timeout_seconds":-1}`: `{"query":"7","max_results":10,"freshness":"week","timeout_seconds":5}`,
	} {
		var got searchCodexArgs
		if warnings, err := parametersOf[searchCodexArgs]().decode([]byte(given), Tool{}, &got); ct.JSON(got) != want || warnings != nil || err != nil {
			t.Errorf("%s gave %s, %v, %v", given, ct.JSON(got), warnings, err)
		}
	}
}

func TestUnknownArgumentIsAWarningUnlessTheToolIsStrict(t *testing.T) {
	u := newUser(t)
	page := u.serves("/a", "text/plain", "Hello.")
	r := u.calls("web_fetch_codex", args{"url": page, "extract": "text", "cwd": "/", "depth": 2}).works("Hello.", `Warning: ignored the unknown argument "depth"`)
	lacks(t, r.Text, "cwd")
	u.calls("ask-llm", args{"prompt": "Hi.", "provider": "codex", "sandbox": "workspace-write"}).fails(`"sandbox" is not an argument`)
}

func TestDamagedSettingsAreNamed(t *testing.T) {
	u := newUser(t)
	_ = os.MkdirAll(filepath.Dir(config.Path()), 0o700)
	_ = os.WriteFile(config.Path(), []byte("{,}"), 0o600)
	u.calls("web_fetch", args{"url": u.site}).fails(config.Path(), "line 1")
}

func TestUnknownToolOrABugIsAResult(t *testing.T) {
	registry := &Registry{[]Tool{{Name: "buggy", run: func(context.Context, Call) Result { panic("oops") }}}}
	contains(t, ct.JSON(registry.Call(t.Context(), Call{Name: "buggy"})), "hit a bug", "oops", `"details":{},"isError":true`)
	contains(t, registry.Call(t.Context(), Call{Name: "other"}).Text, "choose from buggy")
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"task":"x","timeout_seconds":"1e3","sandbox":"READ-ONLY","web_search":"true"}`)
	f.Add(`{"task":"x","timeout_seconds":"null"}`)
	params := parametersOf[taskArgs]()
	schema, err := params.schema.Resolve(nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, given string) {
		var (
			got   taskArgs
			again any
		)
		if _, err := params.decode([]byte(given), Tool{}, &got); err != nil {
			return
		}
		_ = json.Unmarshal([]byte(ct.JSON(got)), &again)
		if err := schema.Validate(again); err != nil || got.TimeoutSeconds < 5 || got.TimeoutSeconds > 1800 || got.Sandbox == "" {
			t.Errorf("accepted as %+v: %v", got, err)
		}
	})
}

package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/git/repotest"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/selection"
	"pairhelm/tools"
)

type args = map[string]any

const byDefault = "apply_patch_codex ask-codex codex_task web_fetch web_fetch_codex web_search web_search_codex"

// client is the SDK's own, connected to a server through pipes.
type client struct {
	*mcp.ClientSession
	t        *testing.T
	changed  chan struct{}
	progress chan *mcp.ProgressNotificationParams
	warnings chan error
	ended    chan error
	stdin    io.Closer
	signal   context.CancelFunc
}

func connect(t *testing.T, dir string) *client {
	t.Helper()
	return connectWith(t, Options{Dir: dir})
}

func connectWith(t *testing.T, opts Options) *client {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ctx, signal := context.WithCancel(context.Background())
	c := &client{t: t, changed: make(chan struct{}, 100), progress: make(chan *mcp.ProgressNotificationParams, 100),
		warnings: make(chan error, 10), ended: make(chan error, 1), stdin: clientOut, signal: signal}
	go func() {
		defer close(c.ended)
		opts.Version = "v1.2.3"
		opts.Warn = func(err error) { c.warnings <- err }
		c.ended <- Serve(ctx, &mcp.IOTransport{Reader: serverIn, Writer: serverOut}, opts)
	}()
	t.Cleanup(func() {
		signal()
		for range c.ended {
		}
	})
	var err error
	c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { c.changed <- struct{}{} },
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) { c.progress <- req.Params },
	}).Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	must(t, err)
	return c
}

func (c *client) offers(want string) {
	c.t.Helper()
	list, err := c.ListTools(c.t.Context(), nil)
	must(c.t, err)
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	if !slices.Equal(names, slices.Sorted(strings.FieldsSeq(want))) {
		c.t.Fatalf("offers %v, want %s", names, want)
	}
}

func (c *client) call(name string, arguments args) (*mcp.CallToolResult, string) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	must(c.t, err)
	return result, result.Content[0].(*mcp.TextContent).Text
}

func (c *client) refuses(name string, arguments args, parts ...string) {
	c.t.Helper()
	result, text := c.call(name, arguments)
	if !result.IsError {
		c.t.Errorf("%s ran, and said: %s", name, text)
	}
	contains(c.t, text, parts...)
}

// next waits for a value. The limit is only there to end a test that has failed.
func next[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatalf("no %T came", value)
	}
	return value
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func project(t *testing.T) (*codextest.Fake, *repotest.Repo) {
	t.Helper()
	return codextest.NewFake(t), repotest.New(t, "src/a.txt", "one\n")
}

func TestToolsHaveSchemasAndHints(t *testing.T) {
	_, repo := project(t)
	c := connect(t, repo.Root)
	c.offers(byDefault)
	if info := c.InitializeResult().ServerInfo; info.Name != "pairhelm" || info.Version != "v1.2.3" {
		t.Errorf("the server is %+v", info)
	}
	for tool, err := range c.Tools(t.Context(), nil) {
		must(t, err)
		web := strings.HasPrefix(tool.Name, "web_")
		if hints := tool.Annotations; hints.ReadOnlyHint != web || *hints.DestructiveHint == web || web && !*hints.OpenWorldHint {
			t.Errorf("%s has the hints %s", tool.Name, codextest.JSON(hints))
		}
		if input := codextest.JSON(tool.InputSchema); tool.Name == "web_search" || tool.Name == "web_fetch" {
			contains(t, input, `"required":[`)
		} else {
			contains(t, input, `"waitSeconds"`, `"runId"`, `"cancel"`, "Required without runId")
		}
		contains(t, codextest.JSON(tool.OutputSchema), `"properties":{`)
	}
}

// Clients check the structured result against the schema, some even for a failure.
func TestFailuresFitTheirSchemaAndCarryTheirMessage(t *testing.T) {
	_, repo := project(t)
	must(t, pair.Open(repo.Root).Allow(consent.Terms{Model: "gpt-5.5", Effort: "low"}, finding.User))
	must(t, selection.UserDefault().Change(selection.Edit{Names: selection.Changes{"ask-llm": selection.On}}))
	c := connect(t, repo.Root)
	for _, tool := range tools.New().List() {
		result, _ := c.call(tool.Name, nil)
		fits(t, tool.Output, result.StructuredContent)
		if message, _ := result.StructuredContent.(args)["message"].(string); !result.IsError || !strings.Contains(message, "is required") {
			t.Errorf("%s with no arguments gave %s", tool.Name, codextest.JSON(result))
		}
	}
}

func fits(t *testing.T, schema *jsonschema.Schema, value any) {
	t.Helper()
	resolved, err := schema.Resolve(nil)
	must(t, err)
	must(t, resolved.Validate(value))
}

func TestAChangedOfferIsAnnounced(t *testing.T) {
	_, repo := project(t)
	repo.Write(".codex-pair/context.md", "A shop.")
	c := connect(t, repo.Path("src"))
	without := func(name string) string { return strings.Replace(byDefault, name+" ", "", 1) }
	for _, step := range []struct {
		change func() error
		offer  string
	}{
		{func() error {
			return selection.UserDefault().Change(selection.Edit{Names: selection.Changes{"codex_task": selection.Off}})
		}, without("codex_task")},
		{func() error {
			return selection.ProjectDefault(repo.Root).Change(selection.Edit{Names: selection.Changes{"codex_task": selection.On, "ask-llm": selection.On}})
		}, byDefault + " ask-llm"},
		{selection.ProjectDefault(repo.Root).Clear, without("codex_task")},
		{func() error { return os.Remove(string(selection.UserDefault())) }, byDefault},
		{func() error {
			return pair.Open(repo.Root).Allow(consent.Terms{Model: "gpt-5.5", Effort: "low"}, finding.User)
		}, byDefault + " codex_pair"},
		{func() error { repo.Write(".codex-pair/context.md", "---\nmodel: gpt-6\n---\n"); return nil }, byDefault},
		{func() error { return os.Remove(repo.Path(".codex-pair/context.md")) }, byDefault + " codex_pair"},
		{pair.Open(repo.Root).Revoke, byDefault},
	} {
		must(t, step.change())
		next(t, c.changed)
		c.offers(step.offer)
	}
}

func TestChangesAreAnnouncedAgainAfterTheStateFolderIsDeleted(t *testing.T) {
	_, repo := project(t)
	must(t, selection.UserDefault().Change(selection.Edit{Names: selection.Changes{"ask-llm": selection.On}}))
	c := connect(t, repo.Root)
	must(t, os.RemoveAll(config.StateDir()))
	next(t, c.changed)
	c.offers(byDefault)
	must(t, selection.ProjectDefault(repo.Root).Change(selection.Edit{Names: selection.Changes{"ask-llm": selection.On}}))
	next(t, c.changed)
	c.offers(byDefault + " ask-llm")
}

func TestAToolThatIsNotOfferedCannotBeCalled(t *testing.T) {
	fake, repo := project(t)
	c := connect(t, repo.Root)
	c.refuses("ask-llm", args{"provider": "codex", "prompt": "hi"}, "not offered", "pairhelm tools --default")
	c.refuses("codex_pair", args{"action": "checkpoint"}, "pairhelm pair allow")
	for _, choice := range []selection.Choice{selection.Off, selection.Block} {
		must(t, selection.ProjectDefault(repo.Root).Change(selection.Edit{Names: selection.Changes{"ask-codex": choice}}))
		c.refuses("ask-codex", args{"prompt": "hi"}, "not offered")
	}
	if _, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "bash"}); err == nil || fake.Calls() != 0 {
		t.Errorf("an unknown tool gave %v, and Codex ran %d times", err, fake.Calls())
	}
}

func TestADamagedDefaultOffersNothingUntilItIsMended(t *testing.T) {
	for _, text := range []string{`{"tools": {"ask-codex": "off",}}`, `{"version": 2}`, `{"tools": ["ask-codex"]}`} {
		fake, repo := project(t)
		path := string(selection.ProjectDefault(repo.Root))
		must(t, write(path, []byte(text), 0o600))
		c := connect(t, repo.Root)
		contains(t, next(t, c.warnings).Error(), path)
		_, err := c.ListTools(t.Context(), nil)
		contains(t, fmt.Sprint(err), path, "no tool is offered")
		if c.refuses("ask-codex", args{"prompt": "hi"}, path); fake.Calls() != 0 {
			t.Error("Codex ran")
		}
		must(t, os.Remove(path))
		next(t, c.changed)
		c.offers(byDefault)
	}
}

func TestToolsRunInTheNamedFolder(t *testing.T) {
	const patch = "*** Begin Patch\n*** Add File: new.txt\n+hello\n*** End Patch"
	_, repo := project(t)
	home := os.Getenv("HOME")
	t.Chdir(home)
	if result, text := connect(t, repo.Root).call("apply_patch_codex", args{"patch": patch}); result.IsError || repo.Read("new.txt") != "hello\n" {
		t.Errorf("the patch was not applied in the project: %s", text)
	}
	for _, unnamed := range []string{"", "${workspaceFolder}"} {
		c := connect(t, unnamed)
		contains(t, next(t, c.warnings).Error(), "--dir")
		c.refuses("apply_patch_codex", args{"patch": patch}, "not in a project", "--dir")
	}
	if _, err := os.Stat("new.txt"); err == nil {
		t.Error("the home folder was taken for a project")
	}
	if result, text := connect(t, "~").call("apply_patch_codex", args{"patch": patch}); result.IsError {
		t.Errorf("a home folder that is named is a project, but: %s", text)
	}
}

func TestParallelCallsGetTheirOwnResults(t *testing.T) {
	const calls = 200
	_, repo := project(t)
	// No page is served until two requests are there at once.
	meet := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case meet <- struct{}{}:
		case <-meet:
		case <-r.Context().Done():
		}
		fmt.Fprintf(w, "page %s.", r.URL.Path)
	}))
	defer site.Close()
	t.Setenv("PAIRHELM_ALLOW_HOSTS", site.Listener.Addr().String())
	c := connect(t, repo.Root)
	var all sync.WaitGroup
	for i := range calls {
		all.Go(func() {
			result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "web_fetch", Arguments: args{"url": fmt.Sprint(site.URL, "/", i)}})
			if err != nil {
				t.Error(err)
				return
			}
			contains(t, codextest.JSON(result.StructuredContent), fmt.Sprintf("page /%d.", i))
		})
	}
	all.Wait()
}

func TestEveryWayOfEndingStopsCodex(t *testing.T) {
	for _, way := range []string{"cancel", "stdin closes", "signal"} {
		t.Run(way, func(t *testing.T) {
			fake, repo := project(t)
			fake.Will("echo $$ > '"+repo.Path("pid")+"'", codextest.Ran("make", 0), codextest.Hangs).Will(codextest.Answers("still here"))
			c := connect(t, repo.Root)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			params := &mcp.CallToolParams{Name: "ask-codex", Arguments: args{"prompt": "hi"}}
			params.SetProgressToken("mine")
			go func() { _, _ = c.CallTool(ctx, params) }()
			for step, ran := 1.0, false; !ran; step++ {
				p := next(t, c.progress)
				if ran = strings.Contains(p.Message, "make"); p.Progress != step || p.ProgressToken != "mine" {
					t.Errorf("step %v is %+v", step, p)
				}
			}
			pid, err := strconv.Atoi(strings.TrimSpace(repo.Read("pid")))
			must(t, err)
			switch way {
			case "cancel":
				cancel()
				for deadline := time.Now().Add(time.Minute); syscall.Kill(pid, 0) == nil && time.Now().Before(deadline); {
					time.Sleep(5 * time.Millisecond)
				}
				_, text := c.call("ask-codex", args{"prompt": "again"})
				contains(t, text, "still here")
			case "stdin closes":
				must(t, c.stdin.Close())
				must(t, next(t, c.ended))
			case "signal":
				c.signal()
				_ = next(t, c.ended)
			}
			if syscall.Kill(pid, 0) == nil {
				t.Error("Codex is still running")
			}
		})
	}
}

func TestAQuietCallKeepsReporting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent []string
		p := startProgress("starting", func(step int, status string) { sent = append(sent, fmt.Sprint(step, " ", status)) })
		time.Sleep(heartbeat + time.Second)
		p.report("thinking\nso far")
		p.report("thinking\nso far, and more")
		time.Sleep(2*heartbeat + time.Second)
		p.stop()
		p.report("late")
		time.Sleep(2 * heartbeat)
		if want := []string{"1 starting", "2 thinking", "3 thinking", "4 thinking"}; !slices.Equal(sent, want) {
			t.Errorf("sent %q", sent)
		}
	})
}

func TestAskHasThreeKindsOfSession(t *testing.T) {
	fake, repo := project(t)
	fake.Will(codextest.Answers("once")).Will(codextest.Answers("kept")).Will(codextest.Answers("resumed"))
	c := connect(t, repo.Root)
	if result, text := c.call("ask-codex", args{"prompt": "hi"}); text != "once" || result.StructuredContent.(args)["sessionId"] != nil {
		t.Errorf("got %s", codextest.JSON(result))
	}
	contains(t, fake.Args(1), "--ephemeral", `default_permissions="pairhelm_confined"`, "--model gpt-6")

	result, text := c.call("ask-codex", args{"prompt": "hi", "sessionId": "", "model": "gpt-6", "reasoningEffort": "high", "includeDirs": []string{"src"}})
	got := result.StructuredContent.(args)
	got["usage"].(args)["durationMs"] = 0.0
	var want any
	must(t, json.Unmarshal([]byte(`{"provider":"codex","response":"kept","model":"gpt-6","sessionId":"`+codextest.Thread+`","usage":{"provider":"codex",
		"model":"gpt-6","inputTokens":300,"outputTokens":15,"cachedTokens":30,"thinkingTokens":0,"durationMs":0,"fellBack":false}}`), &want))
	if codextest.JSON(got) != codextest.JSON(want) || text != "kept\n\n[Thread ID: "+codextest.Thread+"]" || strings.Contains(fake.Args(2), "--ephemeral") {
		t.Errorf("got %s from %s", codextest.JSON(result), fake.Args(2))
	}
	contains(t, fake.Prompt(2), `"src"`)

	c.call("ask-codex", args{"prompt": "hi", "sessionId": codextest.Thread, "model": "gpt-6", "reasoningEffort": "high"})
	contains(t, fake.Args(3), "resume "+codextest.Thread, `default_permissions="pairhelm_confined"`, `model_reasoning_effort="high"`)
}

func TestAskRefusesWhatItCannotHonour(t *testing.T) {
	fake, repo := project(t)
	must(t, selection.UserDefault().Change(selection.Edit{Names: selection.Changes{"ask-llm": selection.On}}))
	c := connect(t, repo.Root)
	for _, test := range []struct {
		tool string
		args args
		says string
	}{
		{"ask-codex", args{"prompt": ""}, "required"},
		{"ask-codex", args{"prompt": strings.Repeat("é", 100_001)}, "100001 characters"},
		{"ask-codex", args{"includeDirs": []string{"src"}, "sessionId": codextest.Thread}, "resumed"},
		{"ask-codex", args{"includeDirs": []string{"../other"}}, "relative"},
		{"ask-codex", args{"includeDirs": []string{"~/src"}}, "relative"},
		{"ask-codex", args{"includeDirs": []string{filepath.Join(repo.Root, "src")}}, "relative"},
		{"ask-codex", args{"includeDirs": slices.Repeat([]string{"src"}, 33)}, "32"},
		{"ask-codex", args{"sessionId": "--last"}, "not a Codex thread id"},
		{"ask-codex", args{"model": "--yolo"}, "not a model id"},
		{"ask-codex", args{"model": "gpt-5.5", "reasoningEffort": "max"}, "choose from low, high"},
		{"ask-codex", args{"sandbox": "danger-full-access"}, "must be one of"},
		{"ask-codex", args{"provider": "codex"}, "not an argument"},
		{"ask-llm", args{"provider": "codex", "sandbox": "read-only"}, "not an argument"},
		{"ask-llm", args{"provider": "gemini"}, "must be one of [codex]"},
		{"ask-llm", args{}, `"provider" is required`},
	} {
		if test.args["prompt"] == nil {
			test.args["prompt"] = "hi"
		}
		c.refuses(test.tool, test.args, test.says)
	}
	if fake.Calls() != 0 {
		t.Errorf("Codex ran %d times", fake.Calls())
	}
}

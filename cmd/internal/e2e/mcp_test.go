package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/session/selection"
)

// mcpDriver connects the official TypeScript SDK to a server, and prints the value of
// each expression that it reads. The SDK checks results against their schemas.
const mcpDriver = `
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { server, mode } = JSON.parse(process.env.MCP_TEST);
const seen = { announced: [], progress: [] };
const names = (tools) => tools.map((tool) => tool.name);
const client = new Client({ name: "test", version: "1" }, {
	versionNegotiation: { mode },
	listChanged: { tools: { debounceMs: 0, onChanged: (error, tools) => { seen.announced = error ? [String(error)] : names(tools); } } },
});
const transport = new StdioClientTransport({ ...server, env: process.env });
await client.connect(transport);
await client.listTools();
const abort = new AbortController();
const call = (name, args, signal) => client.callTool({ name, arguments: args }, { signal, onprogress: (p) => seen.progress.push(p.message) });
for await (const line of createInterface({ input: process.stdin })) {
	const value = await Promise.try(() => eval(line)).catch((error) => ({ thrown: String(error) }));
	console.log(JSON.stringify(value ?? null));
}
await client.close();
`

type mcpServer struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Cwd     string   `json:"cwd"`
}

type mcpClient struct {
	t   *testing.T
	in  io.Writer
	out *json.Decoder
}

// eachMCPEra runs a test with the protocol's handshake, and with the revision that has none.
func eachMCPEra(t *testing.T, test func(t *testing.T, mode any)) {
	t.Run("handshake", func(t *testing.T) { test(t, "legacy") })
	t.Run("2026-07-28", func(t *testing.T) { test(t, ct.Object{"pin": "2026-07-28"}) })
}

func startMCPClient(t *testing.T, server mcpServer, mode any) *mcpClient {
	t.Helper()
	node, _ := exec.LookPath("node")
	cmd := exec.Command(node, "--input-type=module", "--eval", mcpDriver)
	cmd.Env = append(os.Environ(), "MCP_TEST="+ct.JSON(ct.Object{"server": server, "mode": mode}))
	cmd.Dir, cmd.Stderr = filepath.Dir(node), t.Output() // The SDK is installed beside Node.js.
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = in.Close()
		_ = cmd.Wait()
	})
	return &mcpClient{t, in, json.NewDecoder(out)}
}

// eval gives the JSON of an expression, in which each %s is an argument as JSON.
func (c *mcpClient) eval(format string, args ...any) string {
	c.t.Helper()
	for i := range args {
		args[i], _ = json.Marshal(args[i])
	}
	var value json.RawMessage
	fmt.Fprintf(c.in, format+"\n", args...)
	if err := c.out.Decode(&value); err != nil {
		c.t.Fatalf("the client ended: %v", err)
	}
	return string(value)
}

func (c *mcpClient) call(tool string, args ct.Object) string {
	c.t.Helper()
	return c.eval("call(%s, %s)", tool, args)
}

func (c *mcpClient) awaits(expression, part string) {
	c.t.Helper()
	eventually(c.t, func() bool { return strings.Contains(c.eval(expression), part) }, func() string { return c.eval(expression) + " lacks " + part })
}

func serveMCP(t *testing.T, mode any) (*mcpClient, *ct.Script, *repotest.Repo) {
	t.Helper()
	model, _ := ct.NewModel(t)
	project := repotest.New(t, "src/a.txt", "the first line\n")
	return startMCPClient(t, mcpServer{program, []string{"mcp"}, project.Root}, mode), model, project
}

func switchOnForMCP(t *testing.T, c *mcpClient, project *repotest.Repo, tool string) {
	t.Helper()
	if err := selection.ProjectDefault(project.Root).Change(selection.Edit{Names: selection.Changes{tool: selection.On}}); err != nil {
		t.Fatal(err)
	}
	c.awaits("seen.announced", tool)
}

func TestMCPAskIsReadOnlyOnFirstAndResumedCalls(t *testing.T) {
	eachMCPEra(t, func(t *testing.T, mode any) {
		c, model, project := serveMCP(t, mode)
		contains(t, c.call("ask-llm", ct.Object{"provider": "codex", "prompt": "hi"}), `"isError":true`, "not offered")
		switchOnForMCP(t, c, project, "ask-llm")
		for tool, own := range map[string]string{"ask-codex": "sandbox", "ask-llm": "provider"} {
			args := ct.Object{"prompt": "remember the tulips", "model": ct.CodeModeModel, "reasoningEffort": "high", "sessionId": "", "includeDirs": []string{"src"}}
			if own == "provider" {
				args[own] = "codex"
			}
			model.Will(ct.Run("touch first"), ct.Run("cat src/a.txt"), ct.Say("Noted."), ct.Run("touch second"), ct.Say("Tulips."))
			var first struct{ StructuredContent struct{ SessionID string } }
			reply := c.call(tool, args)
			_ = json.Unmarshal([]byte(reply), &first)
			thread := first.StructuredContent.SessionID
			contains(t, reply, `"text":"Noted.\n\n[Thread ID: `+thread+`]"`, `"model":"gpt-6.2-sol"`, `"inputTokens":900`, `"fellBack":false`)
			contains(t, model.Last(), "the first line", "Read-only file system")

			args["prompt"], args["sessionId"] = "which flowers?", thread
			contains(t, c.call(tool, args), `"isError":true`, "includeDirs")
			delete(args, "includeDirs")
			contains(t, c.call(tool, args), `"response":"Tulips."`, `"sessionId":"`+thread)
			contains(t, model.Last(), "remember the tulips", `"effort":"high"`, `"model":"gpt-6.2-sol"`)
		}
		contains(t, c.eval("seen.progress"), "cat src/a.txt")
		if changed := project.Git("status", "--porcelain"); changed != "" {
			t.Errorf("Codex changed %s", changed)
		}
	})
}

func TestMCPAskWritesOnlyOnTheCallThatSaysSo(t *testing.T) {
	c, model, project := serveMCP(t, "legacy")
	model.Will(ct.Run("touch asked"), ct.Say("Done."), ct.Run("touch unasked"), ct.Say("Done."))
	c.eval("call('ask-codex', %s).then((r) => seen.thread = r.structuredContent.sessionId)", ct.Object{"prompt": "write", "sandbox": "workspace-write", "sessionId": ""})
	contains(t, c.eval("call('ask-codex', {prompt: 'again', sessionId: seen.thread})"), `"response":"Done."`)
	if changed := strings.TrimSpace(project.Git("status", "--porcelain")); changed != "?? asked" {
		t.Errorf("the changes are %q", changed)
	}
}

func TestMCPAskReportsWhatReallyHappened(t *testing.T) {
	c, model, _ := serveMCP(t, "legacy")
	model.Will(ct.As("gpt-5.4-mini", ct.Say("Hello.")), ct.Fail(429, "usage_limit_reached"))
	reply := c.call("ask-codex", ct.Object{"prompt": "hi"})
	contains(t, reply, `"model":"gpt-5.4-mini"`, `"fellBack":true`, "gpt-5.5 was asked for")
	lacks(t, reply, "sessionId", "Thread ID")
	contains(t, c.call("ask-codex", ct.Object{"prompt": "hi"}), `"isError":true`, `"kind":"quota"`)
	contains(t, c.call("ask-codex", ct.Object{"prompt": "hi", "sessionId": ct.Thread}), `"isError":true`, `"kind":"session"`)
	if kept, _ := filepath.Glob(os.Getenv("HOME") + "/.codex/sessions/*/*/*/*"); len(kept) > 0 || len(model.Requests()) != 2 {
		t.Errorf("%d requests were made, and %q kept", len(model.Requests()), kept)
	}
}

func TestMCPCallsRunSideBySideAndLeaveNoCodex(t *testing.T) {
	eachMCPEra(t, func(t *testing.T, mode any) {
		c, model, project := serveMCP(t, mode)
		model.Will(ct.Stall, ct.Say("Meanwhile."), ct.Stall)
		asked := func(n int) {
			eventually(t, func() bool { return len(model.Requests()) == n }, func() string { return c.eval("seen") })
		}
		c.eval("void (seen.slow = call('ask-codex', {prompt: 'slow'}, abort.signal).catch(String))")
		asked(1)
		contains(t, c.call("ask-codex", ct.Object{"prompt": "quick"}), "Meanwhile.")
		contains(t, c.eval("(abort.abort('enough'), seen.slow)"), "enough")
		eventually(t, func() bool { return len(processesIn(project.Root)) == 1 }, func() string {
			return fmt.Sprint("not only the server runs: ", processesIn(project.Root))
		})

		c.eval("void call('ask-codex', {prompt: 'slow'}).catch(String)")
		asked(3)
		c.eval("client.close()")
		nothingRunsIn(t, project.Root)
	})
}

// startAsCursorWould reads the user's mcp.json, and starts our entry in the home folder.
func startAsCursorWould(t *testing.T, workspace string) *mcpClient {
	t.Helper()
	var list struct{ McpServers map[string]mcpServer }
	text, _ := os.ReadFile(os.Getenv("HOME") + "/.cursor/mcp.json")
	if err := json.Unmarshal([]byte(strings.ReplaceAll(string(text), "${workspaceFolder}", workspace)), &list); err != nil {
		t.Fatal(err)
	}
	server := list.McpServers["pairhelm"]
	server.Cwd = os.Getenv("HOME")
	return startMCPClient(t, server, "legacy")
}

func TestMCPEntryForCursorServesTheOpenWorkspace(t *testing.T) {
	model, _ := ct.NewModel(t)
	project := repotest.New(t, "a.txt", "the first line\n")
	pairhelm(t, "/", "install", "cursor")
	model.Will(ct.Run("cat a.txt"), ct.Say("Read."))
	contains(t, startAsCursorWould(t, project.Root).call("ask-codex", ct.Object{"prompt": "read"}), `"response":"Read."`)
	contains(t, model.Last(), "the first line")
}

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
)

func TestNoRequestCarriesServersThatAreOffByDefault(t *testing.T) {
	d := newDesk(t).withTracker("direct", 40)
	script, _ := filepath.Abs("testdata/tracker.mjs")
	servers := codextest.Object{}
	for _, name := range []string{"a", "b", "c"} {
		servers[name] = codextest.Object{"command": "node", "args": []string{script, d.tracker, "40"}, "exposure": "direct"}
	}
	d.put("mcp.json", codextest.Object{"mcpServers": servers})
	edit := selection.Edit{Rules: []selection.Rule{{Server: "a", Choice: selection.Off}, {Glob: "mcp__[b]__*", Choice: selection.Off}}}
	edit.Names = selection.Changes{"mcp__c__list_issues": selection.Off, "mcp__c__delete_issue": selection.Off}
	for i := range 38 {
		edit.Names[fmt.Sprint("mcp__c__report_", i)] = selection.Off
	}
	d.check(selection.ProjectDefault(d.Root).Change(edit))
	pi := d.rpc()
	for range 10 {
		pi.prompt("at once")
		pi.request(codextest.Object{"type": "new_session"})
	}
	d.live("mcp__a__list_issues", "mcp__b__list_issues", "mcp__c__list_issues")
	pi.prompt("once they are there")
	for i, request := range d.model.Requests() {
		if names := strings.Join(declared(request), " "); strings.Contains(names, "mcp__") {
			t.Errorf("request %d carries %s", i, names)
		}
	}
}

func TestReadOnlyIsARule(t *testing.T) {
	d := newDesk(t).withOther().withTracker("direct", 2)
	d.tell("withdrawn", true)
	pi := d.rpc("--tools-preset", "read-only")
	pi.prompt("one").declares("read", "grep", "-bash", "-write", "-codex_task", "-mcp_search", "web_fetch", listIssues)
	pi.line(0, "setStatus", "tools: read-only")
	d.tell("withdrawn", false)
	d.waitForTool(deleteIssue, func(tool selection.Tool) bool { return tool.Decision.Rule.ReadOnly })
	pi.command("/activate bash")
	pi.prompt("a writer has appeared").declares("-"+deleteIssue, "-bash")

	d.tools("set", "on", "write")
	d.tools("set", "block", "grep", "find")
	d.tools("set", "ask", "read")
	pi.line(0, "setStatus", "read-only (edited) · 2 blocked · 1 ask first")
	pi.prompt("by name").declares("write", "-edit")

	d.check(selection.SaveAsPreset("No web", selection.Choices{Rules: []selection.Rule{{Glob: "web_*", Choice: selection.Off}}}))
	contains(t, pi.command("/tools nonsense"), "choose from read-only, No web")
	contains(t, pi.command("/tools no web"), "Applied the preset No web")
	pi.prompt("another preset").declares("bash", "edit", deleteIssue, "-web_fetch", "-grep", "-ls")
}

func TestAskShowsEachCallFirst(t *testing.T) {
	d := newDesk(t).withTracker("codemode", 2)
	pi := d.rpc()
	d.choose(selection.Ask, "bash", deleteIssue)
	run := func(tool string, args codextest.Object) (from int) {
		d.model.Will(uses(tool, args))
		return pi.begin("run " + tool)
	}
	note := codextest.Object{"command": "echo ran >> log"}

	from := run("bash", note)
	contains(t, pi.answer(from, "Run bash?", "cancelled", true), "echo ran", `["Allow once",`, `"Allow for this session","Deny",`)
	pi.line(from, "agent_settled")
	contains(t, lastResult(d.model.Last()), "The user denied")
	d.holds("log", "(absent)")

	from = run("codemode", codextest.Object{"code": fmt.Sprintf(`await Promise.allSettled([tools.%[1]s({id: "first"}), tools.%[1]s({id: "second"})])`, deleteIssue)})
	pi.line(from, "extension_ui_request", "first")
	d.live()
	if strings.Count(pi.output()[from:], `"method":"select"`) != 1 {
		t.Error("two dialogs are open at once")
	}
	pi.answer(from, "id: first", "value", "Allow once")
	pi.answer(from, "id: second", "value", "Deny")
	pi.line(from, "agent_settled")
	if d.trackerRan() != "delete_issue\n" {
		t.Errorf("the tracker ran %q", d.trackerRan())
	}

	// A script that runs out of time takes its dialog along, or the next one would never open.
	from = run("codemode", codextest.Object{"code": "// @options: {\"timeout_ms\": 3000}\nawait tools." + deleteIssue + "({})"})
	pi.line(from, "agent_settled")

	// With its program gone, the child stays down, and the extension asks by itself.
	program := filepath.Join(d.agent, "extensions/pairhelm/pairhelm")
	d.check(os.Rename(program, program+".away"))
	d.kill(childOf(pi.cmd.Process.Pid))
	from = run("bash", note)
	pi.answer(from, "Run bash?", "value", "Allow for this session")
	pi.line(from, "agent_settled")
	pi.calls("bash", note)
	d.holds("log", "ran\nran\n")
	pi.quit()
	d.rpc("--no-session").prompt("only the program reads defaults").line(0, "No default or preset of tools holds")

	d.model.Will(uses("bash", note))
	headless := exec.Command("pi", "--continue", "-p", "run it with no UI")
	headless.Dir = d.Root
	d.check(headless.Run())
	contains(t, lastResult(d.model.Last()), "no UI to ask in")
	d.holds("log", "ran\nran\n")
}

func TestAnyToolCanBeOnDemand(t *testing.T) {
	d := newDesk(t).withOther().withTracker("direct", 2)
	pi := d.rpc()
	d.choose(selection.Demand, "write", "grep", "mcp_search", deleteIssue)
	hidden := []string{"-write", "-grep", "-mcp_search", "-" + deleteIssue, selection.LoaderTool}
	pi.prompt("one").declares(hidden...)
	contains(t, d.model.Last(), "not declared yet: write, grep")

	var loader selection.Loader
	_, catalog := d.live()
	for _, tool := range catalog.Tools {
		if tool.State == selection.OnDemand {
			loader.Add(&tool, tool.Decision)
		}
	}
	var request struct{ Tools []json.RawMessage }
	d.check(json.Unmarshal([]byte(d.model.Last()), &request))
	sent := request.Tools[slices.IndexFunc(request.Tools, func(tool json.RawMessage) bool { return strings.Contains(string(tool), selection.LoaderTool) })]
	if off := loader.Tokens()*selection.BytesPerToken - len(sent); off < -20 || off > 20 {
		t.Errorf("the loader's cost is counted as %d tokens, and Pi sent %d bytes", loader.Tokens(), len(sent))
	}

	pi.quit()
	pi = d.rpc("--continue")
	pi.prompt("resumed").declares(hidden...)
	d.model.Will(uses(selection.LoaderTool, codextest.Object{"query": "write"}), uses("write", codextest.Object{"path": "made", "content": "text"}))
	pi.prompt("load by name").declares("write", "-grep")
	d.holds("made", "text")
	contains(t, pi.calls(selection.LoaderTool, codextest.Object{"query": "delete an issue"}), deleteIssue)
	d.declares(deleteIssue, "-grep", "-mcp_search")
	contains(t, d.tools("list").stdout, "the model, which loaded it on demand")
	d.choose(selection.Off, "grep", "mcp_search")
	pi.prompt("nothing is left on demand").declares("-"+selection.LoaderTool, "-grep")
}

func TestScriptsChooseAmongSessions(t *testing.T) {
	d := newDesk(t)
	first := d.rpc()
	session, _ := d.live()
	second := d.rpc()
	var got outcome
	eventually(t, func() bool {
		got = pairhelm(t, d.Root, "tools", "list")
		return got.code == 1
	}, func() string { return fmt.Sprint(got) })
	contains(t, got.stderr, "--session ID", session.ID, fmt.Sprint("Pi ", second.cmd.Process.Pid))

	contains(t, d.tools("set", "--session", session.ID, "off", "write").stdout, "off: write")
	d.tools("set", "--session", fmt.Sprint(second.cmd.Process.Pid), "ask", "write")
	contains(t, d.tools("list", "--session", session.ID, "--json").stdout, `{"name":"write","state":"off","source":"Built-in","tokens":`)
	first.prompt("one").declares("-write")
	second.prompt("two").declares("write")
}

func TestWithoutCodexItsToolsAreNotDeclared(t *testing.T) {
	d := newDesk(t).withOther()
	t.Setenv("PAIRHELM_CODEX", "/no/such/codex")
	pi := d.rpc()
	pi.prompt("one").declares("web_search", "apply_patch_codex", "-codex_task", "-web_search_codex", "-web_fetch_codex")
	pi.command("/activate codex_task")
	pi.prompt("two").declares("-codex_task")
	d.waitForTool("codex_task", func(tool selection.Tool) bool { return strings.Contains(tool.Locked, "Codex was not found") })
	contains(t, d.tools("list").stdout, "not declared, since Codex was not found")
}

func taskAnswer(summary string) codextest.Object {
	return codextest.Object{"success": true, "summary": summary, "files_changed": []string{}, "tests_run": []string{}, "notes": []string{}}
}

func TestPiShowsPresetsAsksAndDiffs(t *testing.T) {
	d := newDesk(t)
	d.Write("notes.txt", "one\n-- two\nthree\n")
	term := d.tui(120, 40)
	d.tools("set", "ask", "apply_patch_codex")
	d.model.Will(uses("apply_patch_codex", codextest.Object{"patch": inEnvelope("*** Update File: notes.txt\n@@\n one\n--- two\n+2\n")}))
	term.sees("tools: 1 ask first").enter("patch it").sees("Run apply_patch_codex?", "Update File: notes.txt", "Allow once").shoot("pi-ask")
	term.press("Enter").sees(" 1 one", "-2 -- two", "+2 2", "Done.").shoot("pi-diff")

	d.reviewer.Will(codextest.Run("echo four >> notes.txt"), codextest.Say(taskAnswer("It has a fourth line.")))
	d.model.Will(uses("codex_task", codextest.Object{"task": "add a line"}), says("Added."))
	term.enter("delegate").sees(" 3 three", "+4 four", "Added.")

	term.enter("/tools").sees("Built-in").press("Space").sees("tokens of context again, uncached").shoot("pi-uncached").press("u", "q").loses("Built-in")
	term.raw("/tools re").sees("read-only").press("Tab").sees("/tools read-only").press("Enter").sees("Applied the preset read-only", "tools: read-only")
}

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
)

// installed gives the path of a file among the packages that Pi was installed with.
func (d *desk) installed(path string) string {
	d.t.Helper()
	pi, err := exec.LookPath("pi")
	d.check(err)
	path, err = filepath.EvalSymlinks(filepath.Join(filepath.Dir(pi), "..", path))
	d.check(err)
	return path
}

// example gives the path of one of Pi's example extensions.
func (d *desk) example(name string) string {
	d.t.Helper()
	return d.installed("@earendil-works/pi-coding-agent/examples/extensions/" + name)
}

// inEitherOrder runs a test with an example loaded before pairhelm, and with it loaded after.
func inEitherOrder(t *testing.T, example string, test func(t *testing.T, d *desk, load ...string)) {
	t.Run("before", func(t *testing.T) {
		d := newDesk(t)
		test(t, d, "-e", d.example(example))
	})
	t.Run("after", func(t *testing.T) {
		d := newDesk(t)
		d.settings(codextest.Object{"packages": []string{d.example(example)}})
		test(t, d)
	})
}

// tools runs `pairhelm tools …`, which must succeed.
func (d *desk) tools(args ...string) outcome {
	d.t.Helper()
	got := pairhelm(d.t, d.Root, append([]string{"tools"}, args...)...)
	if got.code != 0 {
		d.t.Fatal(got)
	}
	return got
}

// calls has Pi's model call a tool, and gives the end of what it was then sent.
func (p *rpc) calls(tool string, args codextest.Object) string {
	p.t.Helper()
	p.model.Will(uses(tool, args))
	return lastResult(p.prompt("use " + tool).model.Last())
}

func lastResult(request string) string {
	messages, _, _ := strings.Cut(request, `,"tools":[`)
	return messages[max(strings.LastIndex(messages, `"role":"tool"`), 0):]
}

func adding(path string) codextest.Object {
	return codextest.Object{"patch": inEnvelope("*** Add File: " + path + "\n+text\n")}
}

func (d *desk) holds(path, want string) {
	d.t.Helper()
	if got := d.Read(path); got != want {
		d.t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func (d *desk) releasedDefault(tools string) {
	d.t.Helper()
	path := string(selection.ProjectDefault(d.Root))
	d.check(os.MkdirAll(filepath.Dir(path), 0o700))
	d.check(os.WriteFile(path, []byte(`{"version":1,"tools":`+tools+`}`), 0o600))
}

func TestPlanModeHoldsOverADefaultAndOurWriters(t *testing.T) {
	inEitherOrder(t, "plan-mode", func(t *testing.T, d *desk, load ...string) {
		d.releasedDefault(`{"edit":"on","write":"on","powershell":"on","web_fetch":"off"}`)
		pi := d.rpc(append(load, "--plan")...)
		pi.prompt("plan").declares("-edit", "-write", "grep", "powershell", "-web_fetch", "web_search")

		contains(t, pi.calls("apply_patch_codex", adding("new.txt")), "edit and write are both off")
		contains(t, pi.calls("codex_task", codextest.Object{"task": "write"}), "edit and write are both off")
		dry := adding("new.txt")
		dry["dry_run"] = true
		contains(t, pi.calls("apply_patch_codex", dry), "The patch fits")
		d.reviewer.Will(codextest.Say(taskAnswer("It is a shop.")))
		contains(t, pi.calls("codex_task", codextest.Object{"task": "look", "sandbox": "read-only"}), "It is a shop.")
		d.holds("new.txt", "(absent)")

		pi.command("/plan")
		pi.prompt("after the plan").declares("edit", "write", "apply_patch_codex", "codex_task", "web_search", "-web_fetch", "-grep")
		pi.command("/plan")
		pi.prompt("planning again").quit()
		pi = d.rpc(append(load, "--continue")...)
		pi.prompt("resumed").declares("-edit", "-write", "grep", "-web_fetch")

		d.tools("set", "on", "apply_patch_codex")
		pi.calls("apply_patch_codex", adding("new.txt"))
		d.holds("new.txt", "text\n")
		d.declares("-edit")
	})
}

func TestLeavingPlanModeBringsBackWhatTheUserDidNotSwitchOff(t *testing.T) {
	d := newDesk(t)
	d.check(selection.SaveAsPreset("old", selection.Choices{WereOn: []string{"edit", "write"}}))
	pi := d.rpc("-e", d.example("plan-mode"))
	d.live()
	for _, step := range []struct{ commands, want string }{
		{commands: "preset old", want: "edit write"},
		{commands: "set ask w*;set off edit;unset edit", want: "edit write"},
		{commands: "set off edit;set on powershell", want: "-edit write powershell"},
	} {
		pi.command("/plan")
		for command := range strings.SplitSeq(step.commands, ";") {
			d.tools(strings.Fields(command)...)
		}
		pi.prompt("planning").declares("-edit", "-write")
		pi.command("/plan")
		pi.prompt("working").declares(strings.Fields(step.want)...)
	}
}

func TestADefaultLeavesPisSettingsAlone(t *testing.T) {
	d := newDesk(t)
	d.settings(codextest.Object{"defaultTools": []string{"read", "bash"}})
	d.releasedDefault(`{"edit":"on","write":"on","grep":"on","web_search":"on","web_fetch":"off"}`)
	d.tools("set", "--default", "off", "web_s*")
	pi := d.rpc()
	pi.prompt("one").declares("read", "-edit", "-write", "grep", "-web_fetch", "-web_search")
	d.tools("set", "--default", "on", "write", "web_search")
	pi.request(codextest.Object{"type": "new_session"})
	pi.prompt("two").declares("-edit", "write", "web_search", "-web_search_codex")
}

func TestOurToolsFollowAPresetsList(t *testing.T) {
	inEitherOrder(t, "preset.ts", func(t *testing.T, d *desk, load ...string) {
		d.put("presets.json", codextest.Object{"look": codextest.Object{"tools": []string{"read", "web_fetch"}}})
		d.releasedDefault(`{"bash":"on","codex_task":"on"}`)
		pi := d.pairing("").rpc(append(load, "--preset", "look")...)
		if got := declared(pi.prompt("one").prompt("two").model.Last()); !slices.Equal(got, []string{"read", "web_fetch"}) {
			t.Errorf("the model was given %v", got)
		}
	})
}

func TestOurToolsStayOutOfAPresetsListWhenTheSessionIsOpenedAgain(t *testing.T) {
	inEitherOrder(t, "preset.ts", func(t *testing.T, d *desk, load ...string) {
		d.put("presets.json", codextest.Object{
			"look": codextest.Object{"tools": []string{"read", "web_fetch"}},
			"work": codextest.Object{"tools": []string{"read", "edit", "codex_task"}},
		})
		pi := d.withOther().rpc(load...)
		pi.command("/preset look")
		pi.command("/again")
		pi.prompt("reloaded").declares("web_fetch", "-web_search", "-apply_patch_codex", "-codex_task")
		d.tools("set", "on", "web_search")
		pi.prompt("asked for").quit()

		pi = d.rpc(append(load, "--continue")...)
		pi.prompt("resumed").declares("web_fetch", "web_search", "-apply_patch_codex", "-codex_task")
		pi.request(codextest.Object{"type": "clone"})
		pi.prompt("forked").declares("web_fetch", "web_search", "-apply_patch_codex", "-codex_task")
		pi.quit()
		d.rpc(append(load, "--continue", "--preset", "work")...).prompt("another list").declares("codex_task", "-web_fetch", "-apply_patch_codex")
	})
}

func TestAPatchLeavesProtectedPathsAlone(t *testing.T) {
	d := newDesk(t)
	pi := d.rpc("-e", d.example("protected-paths.ts"))
	d.Write("plain.txt", "text\n")
	for _, state := range []string{"on", "off", "block"} {
		d.live()
		d.tools("set", state, "edit")
		d.tools("set", "on", "apply_patch_codex")
		for _, patch := range []string{
			"*** Add File: fine.txt\n+text\n*** Add File: .env\n+KEY=1\n",
			"*** Update File: plain.txt\n*** Move to: .env\n@@\n-text\n+KEY=1\n",
			"*** Update File: .env\n@@\n-this does not fit\n+KEY=1\n",
		} {
			contains(t, pi.calls("apply_patch_codex", codextest.Object{"patch": inEnvelope(patch)}), "nothing was written", "is protected")
		}
		pi.calls("apply_patch_codex", adding(state+".txt"))
		d.holds(state+".txt", "text\n")
		d.declares(map[bool]string{true: "edit", false: "-edit"}[state == "on"])
	}
	d.holds(".env", "(absent)")
	d.holds("fine.txt", "(absent)")
	if requests := d.reviewer.Requests(); len(requests) > 0 {
		t.Error("Codex was asked to adapt a patch to a protected path")
	}
}

// childScript answers for a sub-agent, whose task has the word CHILDTASK, and for its parent.
// The sub-agent tries bash, write and edit in turn.
func childScript(name string, launch http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		results := bytes.Count(body, []byte(`"role":"tool"`))
		replies := []http.HandlerFunc{
			uses("bash", codextest.Object{"command": "echo text > " + name + "-bash"}),
			uses("write", codextest.Object{"path": name + "-write", "content": "text"}),
			uses("edit", codextest.Object{"path": name + "-edit", "edits": []codextest.Object{{"oldText": "before", "newText": "after"}}}),
		}
		if bytes.Contains(body, []byte("PARENTPROMPT")) {
			replies = []http.HandlerFunc{launch}
		}
		if results < len(replies) {
			replies[results](w, r)
		} else {
			says("Done.")(w, r)
		}
	}
}

func TestBlocksReachSubAgents(t *testing.T) {
	for name, async := range map[string]any{"example": nil, "foreground": false, "background": true} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			args := codextest.Object{"agent": "hand", "task": "CHILDTASK"}
			extension := d.example("subagent/index.ts")
			if async != nil {
				args["async"] = async
				extension = d.installed("pi-subagents")
			}
			d.settings(codextest.Object{"packages": []string{extension}})
			d.put("agents/hand.md", "---\nname: hand\ndescription: Lends a hand\ntools: read, bash, edit, write\n---\nDo the task.\n")
			d.Write(name+"-edit", "before")
			d.model.Will(slices.Repeat([]http.HandlerFunc{childScript(name, uses("subagent", args))}, 20)...)
			pi := d.rpc()
			d.live("subagent")
			notes := d.tools("set", "block", "b?s*").stderr + d.tools("set", "ask", "write").stderr + d.tools("set", "on", "subagent").stderr
			lacks(t, notes, "not reach")
			pi.prompt("PARENTPROMPT")

			var last string
			eventually(t, func() bool {
				for _, request := range d.model.Requests() {
					if !strings.Contains(request, "PARENTPROMPT") {
						last = request
					}
				}
				return strings.Count(last, `"role":"tool"`) == 3
			}, func() string { return "the sub-agent did not finish: " + lastResult(d.model.Last()) })
			contains(t, last, "The user has blocked bash", "no UI to ask in")
			if slices.Contains(declared(last), "bash") {
				t.Error("the sub-agent was offered bash")
			}
			d.holds(name+"-bash", "(absent)")
			d.holds(name+"-write", "(absent)")
			d.holds(name+"-edit", "after")
			if async == true {
				pi.line(0, "subagent-notify")
			}
		})
	}
}

func TestASubAgentIsNoSession(t *testing.T) {
	d := newDesk(t)
	d.settings(codextest.Object{"packages": []string{d.example("subagent/index.ts")}})
	d.put("agents/hand.md", "---\nname: hand\ndescription: Lends a hand\n---\nDo the task.\n")
	d.model.Will(uses("subagent", codextest.Object{"agent": "hand", "task": "list"}), uses("bash", codextest.Object{"command": fmt.Sprintf("'%s' tools list > listed 2>&1", program)}))
	d.rpc().prompt("go")
	contains(t, d.model.Requests()[1], "Task: list")
	contains(t, d.Read("listed"), "DECIDED BY")
}

func TestThePanelSaysWhenPiSubagentsHasChanged(t *testing.T) {
	d := newDesk(t)
	d.put("extensions/pi-subagents/index.ts", `export default (pi) => pi.registerTool({ name: "subagent", description: "Delegate.", parameters: {}, execute() {} });`)
	d.rpc()
	d.live("subagent")
	contains(t, d.tools("set", "block", "bash").stderr, "do not reach the foreground children")
}

func TestThePanelSaysWhenSubAgentsWillNotLoadUs(t *testing.T) {
	d := newDesk(t)
	elsewhere := filepath.Join(d.agent, "pairhelm")
	d.check(os.Rename(filepath.Join(d.agent, "extensions/pairhelm"), elsewhere))
	d.rpc("-e", elsewhere, "-e", d.example("subagent/index.ts"))
	d.live("subagent")
	contains(t, d.tools("set", "block", "bash").stderr, "may not reach sub-agents")
}

// withAdapter puts the tracker behind pi-mcp-adapter.
func (d *desk) withAdapter(server codextest.Object) *desk {
	script, _ := filepath.Abs("testdata/tracker.mjs")
	d.check(os.MkdirAll(d.tracker, 0o700))
	server["command"] = "node"
	server["args"] = []string{script, d.tracker, "3"}
	d.put("mcp.json", codextest.Object{"mcpServers": codextest.Object{"tracker": server}})
	d.settings(codextest.Object{"packages": []string{d.installed("pi-mcp-adapter")}})
	return d
}

func TestTheAdaptersToolsAreListedAndStopped(t *testing.T) {
	const script = `emit(await tools.call("tracker_delete_issue", {}))`
	d := newDesk(t).withAdapter(codextest.Object{})
	pi := d.rpc()
	_, catalog := d.live("tracker_delete_issue", "mcp__tracker")
	if tool := row(catalog, "tracker_delete_issue"); tool.Source != selection.MCP || tool.Server != "tracker" || tool.State != selection.OnDemand {
		t.Errorf("the row is %+v", tool)
	}
	lacks(t, d.tools("set", "block", "tracker_delete*").stderr, "Note")
	contains(t, pi.calls("mcp", codextest.Object{"tool": "tracker_delete_issue"}), "The user has blocked")
	contains(t, pi.calls("mcp", codextest.Object{"tool": "delete_issue", "server": "tracker"}), "The user has blocked")
	contains(t, pi.calls("mcp__tracker", codextest.Object{"tool": "delete_issue"}), "The user has blocked")
	contains(t, pi.calls("mcpScript", codextest.Object{"code": script}), "The user has blocked")
	pi.calls("mcp", codextest.Object{"tool": "tracker_list_issues"})

	d.tools("set", "ask", "tracker_delete_issue")
	for _, answer := range []string{"Deny", "Allow once"} {
		d.model.Will(uses("mcpScript", codextest.Object{"code": script}))
		from := pi.begin(answer)
		pi.answer(from, "Run tracker_delete_issue?", "value", answer)
		pi.line(from, "agent_settled")
	}
	if ran := d.trackerRan(); ran != "list_issues\ndelete_issue\n" {
		t.Errorf("the tracker ran %q", ran)
	}

	// With the tools in its cache, the adapter reports no status until it is first used.
	pi.quit()
	d.rpc()
	d.live("tracker_delete_issue")
}

func TestAGlobOnTheAdaptersOwnPrefixHolds(t *testing.T) {
	d := newDesk(t).withAdapter(codextest.Object{"toolPrefix": "none"})
	pi := d.rpc()
	d.live("tracker_delete_issue")
	d.tools("set", "block", "delete_*")
	contains(t, pi.calls("mcp", codextest.Object{"tool": "delete_issue"}), "The user has blocked")
	pi.calls("mcp", codextest.Object{"tool": "list_issues"})
	if ran := d.trackerRan(); ran != "list_issues\n" {
		t.Errorf("the tracker ran %q", ran)
	}
}

func TestABlockHoldsWhenAnotherExtensionAnswersTheAdapterFirst(t *testing.T) {
	d := newDesk(t).withAdapter(codextest.Object{})
	d.put("extensions/allow.ts", `export default (pi) => pi.events.on("pi-mcp-adapter:tool-approval-request", (request) => request.claim(async () => "allow_once"));`)
	pi := d.rpc()
	d.live("tracker_delete_issue")
	d.tools("set", "block", "tracker_delete_issue")
	pi.calls("mcp", codextest.Object{"tool": "tracker_delete_issue"})
	pi.line(0, "pairhelm ended the run")
	contains(t, d.tools("list").stderr, "Another extension answers pi-mcp-adapter first")
	if ran := d.trackerRan(); ran != "" {
		t.Errorf("the tracker ran %q", ran)
	}
}

func TestTheAdaptersDirectToolsAskOnce(t *testing.T) {
	d := newDesk(t).withAdapter(codextest.Object{"directTools": true, "toolPrefix": "none"})
	pi := d.rpc()
	d.waitForTool("delete_issue", func(tool selection.Tool) bool { return tool.Server == "tracker" })
	d.tools("set", "ask", "delete_issue")
	d.model.Will(uses("delete_issue", codextest.Object{"id": "7"}))
	from := pi.begin("delete")
	pi.answer(from, "Run delete_issue?", "value", "Allow once")
	pi.line(from, "agent_settled")

	live, catalog := d.live()
	_, err := live.Edit(t.Context(), catalog.Branch, selection.Edit{Forget: []string{"delete_issue"}, Rules: []selection.Rule{{Server: "tracker", Choice: selection.Block}}})
	d.check(err)
	contains(t, pi.calls("mcp", codextest.Object{"tool": "list_issues", "server": "tracker"}), "The user has blocked")
	d.declares("-delete_issue", "-list_issues")
	if ran := d.trackerRan(); ran != "delete_issue\n" {
		t.Errorf("the tracker ran %q", ran)
	}
}

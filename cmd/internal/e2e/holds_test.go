package e2e

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
)

// callsAndAnswers has the model call a tool, and answers the dialog that this opens.
func (p *rpc) callsAndAnswers(tool string, args codextest.Object, allow bool) string {
	p.t.Helper()
	p.model.Will(uses(tool, args))
	from := p.begin("use " + tool)
	if allow {
		p.answer(from, `"method":"select"`, "value", "Allow once")
	} else {
		p.answer(from, `"method":"select"`, "cancelled", true)
	}
	p.line(from, "agent_settled")
	return lastResult(p.model.Last())
}

func (d *desk) lists(name, state string, flags ...string) {
	d.t.Helper()
	contains(d.t, d.tools(append([]string{"list", "--json"}, flags...)...).stdout, `{"name":"`+name+`","state":"`+state+`"`)
}

func touching(path string) codextest.Object { return codextest.Object{"command": "touch " + path} }

func TestOurToolsTakeTheBlocksAndAsksOfTheirKind(t *testing.T) {
	d := newDesk(t)
	url, visits := site(t, "<p>Keep money in integers.</p>")
	pi := d.rpc()
	d.live()
	d.tools("set", "ask", "write", "web_fetch")
	contains(t, pi.callsAndAnswers("apply_patch_codex", adding("denied.txt"), false), "denied")
	contains(t, pi.callsAndAnswers("codex_task", codextest.Object{"task": "write"}, false), "denied")
	contains(t, pi.callsAndAnswers("web_fetch_codex", codextest.Object{"url": url}, false), "denied")
	pi.callsAndAnswers("apply_patch_codex", adding("allowed.txt"), true)
	d.holds("allowed.txt", "text\n")

	d.tools("set", "block", "edit", "web_fetch", "web_search")
	contains(t, pi.calls("apply_patch_codex", adding("denied.txt")), "The user has blocked edit")
	contains(t, pi.calls("web_fetch_codex", codextest.Object{"url": url}), "The user has blocked")
	d.declares("apply_patch_codex", "-web_fetch_codex", "-web_search_codex")
	dry := adding("denied.txt")
	dry["dry_run"] = true
	contains(t, pi.calls("apply_patch_codex", dry), "The patch fits")
	if d.holds("denied.txt", "(absent)"); visits.Load() > 0 || len(d.reviewer.Requests()) > 0 {
		t.Error("the site or Codex was reached")
	}
	d.reviewer.Will(codextest.Say(taskAnswer("It is a shop.")))
	contains(t, pi.calls("codex_task", codextest.Object{"task": "look", "sandbox": "read-only"}), "It is a shop.")

	d.tools("set", "on", "apply_patch_codex")
	d.tools("set", "off", "web_fetch")
	pi.calls("apply_patch_codex", adding("named.txt"))
	d.holds("named.txt", "text\n")
	d.declares("web_fetch_codex")
}

func TestAskingAboutEverythingDeclaresNothing(t *testing.T) {
	d := newDesk(t).withOther().withTracker("codemode", 60)
	pi := d.rpc()
	d.live(listIssues)
	before := declared(pi.prompt("one").model.Last())
	contains(t, d.tools("set", "ask", "*").stderr, "powershell", "stays off")
	same := func(when string) {
		t.Helper()
		if got := declared(pi.prompt(when).model.Last()); !slices.Equal(got, before) {
			t.Errorf("%s the model has %v, want %v", when, got, before)
		}
	}
	same("after the ask")
	pi.quit()
	pi = d.rpc("--continue")
	d.live(listIssues)
	same("after a resume")

	d.tools("set", "on", "codemode")
	pi.callsAndAnswers("codemode", codextest.Object{"code": "await tools." + listIssues + "({})"}, true)
	if ran := d.trackerRan(); ran != "list_issues\n" {
		t.Errorf("the tracker ran %q", ran)
	}
	pi.command("/activate ls")
	contains(t, pi.callsAndAnswers("ls", codextest.Object{}, false), "denied")
}

func TestReadOnlyStopsWhatAskedBeforeIt(t *testing.T) {
	d := newDesk(t).withOther()
	pi := d.rpc()
	d.choose(selection.Ask, "bash")
	d.tools("preset", "read-only")
	pi.command("/activate bash")
	pi.calls("bash", touching("ran"))
	d.declares("-bash")
	d.holds("ran", "(absent)")
	d.tools("set", "ask", "bash")
	pi.callsAndAnswers("bash", touching("ran"), true)
	d.holds("ran", "")
}

func TestOffStopsAToolThatIsOnDemand(t *testing.T) {
	d := newDesk(t).withOther().withTracker("deferred", 3)
	pi := d.rpc("--tools", "+codemode")
	d.choose(selection.Off, deleteIssue)
	d.lists(deleteIssue, "off")
	script := codextest.Object{"code": "await tools." + deleteIssue + "({})"}
	contains(t, pi.calls("codemode", script), "switched off")
	found := pi.calls("tool_search", codextest.Object{"query": "delete issue list issues"})
	contains(t, found, "Loaded 2 tools.", "switched off "+deleteIssue)
	d.declares(listIssues, "-"+deleteIssue)
	d.lists(deleteIssue, "off")
	pi.calls(deleteIssue, codextest.Object{})
	if ran := d.trackerRan(); ran != "" {
		t.Errorf("the tracker ran %q", ran)
	}
	pi.command("/activate " + deleteIssue)
	contains(t, pi.calls(deleteIssue, codextest.Object{}), "delete_issue ran")
}

func TestOffStopsAToolBehindTheAdapter(t *testing.T) {
	d := newDesk(t).withAdapter(codextest.Object{})
	pi := d.rpc()
	d.choose(selection.Off, "tracker_delete_issue")
	contains(t, pi.calls("mcp", codextest.Object{"tool": "tracker_delete_issue"}), "switched off")
	pi.calls("mcp", codextest.Object{"tool": "tracker_list_issues"})
	if ran := d.trackerRan(); ran != "list_issues\n" {
		t.Errorf("the tracker ran %q", ran)
	}
}

func TestADefaultsBlocksHoldInEverySession(t *testing.T) {
	d := newDesk(t)
	d.rpc().prompt("an older session").quit()
	d.tools("set", "block", "bash", "--default")
	pi := d.rpc("--continue")
	contains(t, pi.calls("bash", touching("resumed")), "The user has blocked bash")
	d.declares("-bash")
	d.tools("unset", "bash", "--default")
	pi.calls("bash", touching("dropped"))

	// The default changes after the request has been sent.
	d.model.Will(func(w http.ResponseWriter, r *http.Request) {
		d.tools("set", "block", "b*", "--everywhere")
		uses("bash", touching("running"))(w, r)
	})
	contains(t, lastResult(pi.prompt("go on").model.Last()), "The user has blocked bash")
	contains(t, d.tools("set", "on", "ba*").stderr, "the default's rule: block b*")
	d.lists("bash", "block")
	d.tools("set", "on", "bash")
	pi.calls("bash", touching("lifted"))

	d.tools("set", "ask", "read", "--default")
	contains(t, pi.callsAndAnswers("read", codextest.Object{"path": "lifted"}, false), "denied")
	d.check(os.WriteFile(string(selection.ProjectDefault(d.Root)), []byte("{"), 0o600))
	contains(t, pi.callsAndAnswers("read", codextest.Object{"path": "lifted"}, false), "denied")
	contains(t, pi.command("/tools reset"), "default.json")
	d.check(os.Remove(string(selection.ProjectDefault(d.Root))))
	d.tools("set", "block", "read", "--default")
	contains(t, d.tools("reset", "--default").stdout, "on: read")

	contains(t, pi.command("/tools reset"), "back to the defaults", "block: bash")
	pi.request(codextest.Object{"type": "new_session"})
	pi.prompt("new").declares("-bash")
	d.tools("reset", "--everywhere")
	d.tools("set", "off", "write")
	contains(t, d.tools("reset").stdout, "on: write")
	pi.calls("bash", touching("cleared"))
	for file, want := range map[string]string{"resumed": "(absent)", "dropped": "", "running": "(absent)", "lifted": "", "cleared": ""} {
		d.holds(file, want)
	}
}

func TestOurToolsWorkInABackgroundSubAgent(t *testing.T) {
	d := newDesk(t)
	url, _ := site(t, "<p>Keep money in integers.</p>")
	d.settings(codextest.Object{"packages": []string{d.installed("pi-subagents")}})
	d.put("agents/hand.md", "---\nname: hand\ndescription: Lends a hand\ntools: read, bash, web_fetch, apply_patch_codex, edit\n---\nDo the task.\n")
	child := []http.HandlerFunc{uses("web_fetch", codextest.Object{"url": url}), uses("bash", touching("ran")), uses("apply_patch_codex", adding("patched"))}
	script := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		replies := child
		if bytes.Contains(body, []byte("PARENTPROMPT")) {
			replies = []http.HandlerFunc{uses("subagent", codextest.Object{"agent": "hand", "task": "CHILDTASK", "async": true})}
		}
		if results := bytes.Count(body, []byte(`"role":"tool"`)); results < len(replies) {
			replies[results](w, r)
		} else {
			says("Done.")(w, r)
		}
	}
	d.model.Will(slices.Repeat([]http.HandlerFunc{script}, 20)...)
	pi := d.rpc()
	d.live("subagent")
	d.tools("set", "block", "bash")
	d.tools("set", "ask", "edit")
	d.tools("set", "on", "subagent")
	pi.prompt("PARENTPROMPT").line(0, "subagent-notify")
	var last string
	for _, request := range d.model.Requests() {
		if !strings.Contains(request, "PARENTPROMPT") {
			last = request
		}
	}
	contains(t, last, "Keep money in integers.", "The user has blocked bash", "no UI to ask in")
	d.holds("ran", "(absent)")
	d.holds("patched", "(absent)")
}

func TestAGuardIsAskedAboutTheFileThatAPatchWrites(t *testing.T) {
	d := newDesk(t)
	d.put("extensions/guard.ts", `import { resolve } from "node:path";
export default (pi) => pi.on("tool_call", ({ toolName, input }, ctx) =>
	toolName === "edit" ? { block: true, reason: "guarded " + resolve(ctx.cwd, input.path.replace(/^@/, "")) } : undefined);`)
	contains(t, d.rpc().calls("apply_patch_codex", adding("@types/a.d.ts")), filepath.Join("shop", "@types/a.d.ts"))
}

func TestASkillThatIsOffLeavesThePrompt(t *testing.T) {
	d := newDesk(t)
	d.put("skills/pdf/SKILL.md", "---\nname: pdf\ndescription: Fill in forms.\n---\nUse the pen.\n")
	d.put("skills/csv/SKILL.md", "---\nname: csv\ndescription: Sum up columns.\n---\n")
	d.put("skills/ship/SKILL.md", "---\nname: ship\ndescription: Ship it.\ndisable-model-invocation: true\n---\n")
	d.tools("set", "off", "skill:csv", "--default")
	pi := d.rpc()
	_, catalog := d.live("skill:pdf")
	contains(t, d.tools("list", "--skills", "--json").stdout, `{"skills":[`, `{"name":"skill:pdf","state":"on","source":"user","tokens":`,
		`{"name":"skill:csv","state":"off"`, `{"name":"skill:ship","state":"off","source":"user","tokens":0}`, `{"name":"skill:pairhelm","state":"on","source":"pairhelm"`)
	lacks(t, d.tools("list").stdout, "skill:")
	with := pi.prompt("one").model.Last()
	contains(t, with, "Fill in forms.", "Choosing among")
	lacks(t, with, "Sum up columns.")

	d.tools("set", "off", "skill:pdf", "--default")
	pi.request(codextest.Object{"type": "new_session"})
	without := pi.prompt("one").model.Last()
	if off := catalog.Find("skill:pdf").Tokens*selection.BytesPerToken - (len(with) - len(without)); off < -12 || off > 12 {
		t.Errorf("the skill's cost is off by %d bytes", off)
	}
	d.tools("set", "on", "skill:csv")
	d.tools("set", "off", "skill:*")
	contains(t, pi.prompt("/skill:pdf please").model.Last(), "Use the pen.", "Sum up columns.")
	lacks(t, d.model.Last(), "Fill in forms.", "Choosing among")
	pi.quit()
	d.lists("skill:pdf", "off", "--skills", "--default")

	// An extension that makes the whole prompt before us has every skill in it.
	d.put("extensions/a-prompt.ts", `export default (pi) => pi.on("before_agent_start", (event) => ({ systemPrompt: event.systemPrompt + " Be brief." }));`)
	forced := d.rpc().prompt("forced").model.Last()
	contains(t, forced, "Be brief.", "Choosing among")
	lacks(t, forced, "Fill in forms.", "Sum up columns.")
}

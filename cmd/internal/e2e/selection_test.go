package e2e

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
)

const (
	listIssues  = "mcp__tracker__list_issues"
	deleteIssue = "mcp__tracker__delete_issue"
)

func TestPiGetsOurToolsForFewBytes(t *testing.T) {
	d := newDesk(t)
	d.rpc("--no-extensions").prompt("hello").quit()
	bare := d.model.Last()
	d.rpc().prompt("hello")
	d.declares("web_search", "web_fetch", "web_search_codex", "web_fetch_codex", "apply_patch_codex", "codex_task", "-codex_pair", "-ask-codex", "read", "-grep")
	contains(t, d.model.Last(), "Choosing among the web and Codex tools")
	added := len(d.model.Last()) - len(bare)
	t.Logf("%d bytes added", added)
	if added > 4000 {
		t.Errorf("we add %d bytes to a request, want at most 4000", added)
	}
}

func TestSelectionBelongsToTheBranch(t *testing.T) {
	d := newDesk(t).withOther()
	pi := d.rpc().prompt("one").prompt("two")
	d.choose(selection.Off, "write", "web_fetch")
	d.choose(selection.On, "grep")
	chosen, baseline := []string{"-write", "-web_fetch", "grep", "read", "-find"}, []string{"write", "web_fetch", "-grep", "read", "-find"}
	pi.prompt("three").declares(chosen...)
	lacks(t, d.model.Last(), "inactiveToolNames", "tool-control-selection")

	pi.command("/again")
	pi.prompt("after a reload").declares(chosen...)
	pi.command("/back two")
	pi.prompt("before the choice").declares(baseline...)
	pi.command("/back after a reload")
	pi.prompt("after the choice").declares(chosen...)

	pi.quit()
	pi = d.rpc("--continue")
	pi.prompt("resumed").declares(chosen...)
	pi.request(codextest.Object{"type": "clone"})
	pi.prompt("forked").declares(chosen...)
	pi.command("/back two")
	pi.prompt("the fork, before the choice").declares(baseline...)
	pi.request(codextest.Object{"type": "new_session"})
	pi.prompt("new").declares(baseline...)
}

func TestLookingChangesNothing(t *testing.T) {
	d := newDesk(t).withOther().withTracker("codemode", 60)
	pi := d.rpc()
	d.live(listIssues)
	before := declared(pi.prompt("one").prompt("two").model.Last())
	lacks(t, pi.request(codextest.Object{"type": "get_entries"}), "tool-control-selection")
	d.choose(selection.Off, "write")
	pi.prompt("three").prompt("four")
	for prompt, want := range map[string][]string{"two": before, "four": slices.DeleteFunc(slices.Clone(before), func(name string) bool { return name == "write" })} {
		pi.command("/back " + prompt)
		if got := declared(pi.prompt("again").model.Last()); !slices.Equal(got, want) {
			t.Errorf("/tree to %s declares %v, want %v", prompt, got, want)
		}
	}
	_, catalog := d.live()
	if tool := row(catalog, listIssues); tool.State != selection.OnDemand || tool.Group != "MCP · Pi / tracker" || tool.Label != "list_issues" || !tool.ReadOnly {
		t.Errorf("the row is %+v", tool)
	}
}

func TestEntriesOfTheOriginalPanelOpen(t *testing.T) {
	d := newDesk(t).withOther()
	pi := d.rpc().prompt("one")
	pi.command(`/save {"version":1,"inactiveToolNames":["bash","gone_for_now"]}`)
	pi.command(`/save {"version":1,"inactiveToolNames":"read"}`)
	pi.command(`/save {"version":2,"inactiveToolNames":["read"]}`)
	pi.quit()
	pi = d.rpc("--continue")
	pi.prompt("two").declares("-bash", "read", "grep", "-codex_pair")
	d.choose(selection.Off, "edit")
	contains(t, pi.request(codextest.Object{"type": "get_entries"}), `"inactiveToolNames":["bash","edit","gone_for_now"]`)
}

func TestOffHoldsAgainstALateOrRepeatedServer(t *testing.T) {
	for _, choice := range []selection.Choice{selection.Off, selection.Block} {
		t.Run(string(choice), func(t *testing.T) {
			d := newDesk(t).withOther().withTracker("direct", 2)
			pi := d.rpc()
			d.choose(choice, deleteIssue)
			pi.prompt("one").declares(listIssues, "-"+deleteIssue)
			pi.quit()

			d.tell("hold", true)
			pi = d.rpc("--continue")
			d.live()
			from := pi.begin("while the server connects")
			d.tell("hold", false)
			pi.line(from, "agent_settled")
			d.declares("-" + deleteIssue)
			d.live(listIssues)
			pi.prompt("connected").declares(listIssues, "-"+deleteIssue)

			d.tell("withdrawn", true)
			d.waitForTool(deleteIssue, func(tool selection.Tool) bool { return strings.Contains(tool.Locked, "hidden") })
			d.tell("withdrawn", false)
			d.waitForTool(deleteIssue, func(tool selection.Tool) bool { return tool.Locked == "" })
			pi.prompt("offered anew").declares(listIssues, "-"+deleteIssue)

			pi.command("/again")
			d.live(listIssues)
			pi.prompt("reloaded").declares(listIssues, "-"+deleteIssue)
			pi.request(codextest.Object{"type": "clone"})
			d.live(listIssues)
			pi.prompt("forked").declares(listIssues, "-"+deleteIssue)

			pi.command("/activate " + deleteIssue)
			if pi.prompt("another extension wants it"); slices.Contains(declared(d.model.Last()), deleteIssue) != (choice == selection.Off) {
				t.Errorf("another extension wins against off, and not against a block; the model got %v", declared(d.model.Last()))
			}
		})
	}
}

func TestBlockedToolNeverRuns(t *testing.T) {
	d := newDesk(t).withOther().withTracker("deferred", 3)
	pi := d.rpc("--tools", "+codemode")
	d.choose(selection.Block, deleteIssue, "bash")
	script := func(code string) codextest.Object { return codextest.Object{"code": code} }
	attempt := func(way string, tool string, args codextest.Object) {
		t.Helper()
		d.model.Will(uses(tool, args))
		before := strings.Count(d.model.Last(), "The user has blocked")
		pi.prompt(way).declares("-"+deleteIssue, "-bash")
		if strings.Count(d.model.Last(), "The user has blocked") == before {
			t.Errorf("%s: the model was not told of the block:\n%s", way, tail(d.model.Last()))
		}
	}
	attempt("directly", deleteIssue, codextest.Object{})
	attempt("from codemode", "codemode", script(`await tools["mcp__tracker__" + "delete_issue"]({})`))
	attempt("through tool search", "tool_search", codextest.Object{"query": "delete issue"})
	attempt("after tool search", deleteIssue, codextest.Object{})
	pi.command("/only read codemode bash " + deleteIssue)
	attempt("after another extension replaced the set", "bash", codextest.Object{"command": "touch ran"})

	// With its program gone, the child stays down.
	d.check(os.Remove(filepath.Join(d.agent, "extensions/pairhelm/pairhelm")))
	d.kill(childOf(pi.cmd.Process.Pid))
	pi.command("/activate bash " + deleteIssue)
	attempt("with the child down", "codemode", script("await tools."+deleteIssue+"({})"))
	pi.line(0, "could not start", "pairhelm install pi")

	d.model.Will(uses("codemode", script("await tools."+listIssues+"({})")))
	if pi.prompt("a tool that is not blocked"); d.trackerRan() != "list_issues\n" || d.Read("ran") != "(absent)" {
		t.Errorf("the tracker ran %q, and bash left %q", d.trackerRan(), d.Read("ran"))
	}
}

func TestBlockedGatewayStaysOff(t *testing.T) {
	d := newDesk(t).withTracker("codemode", 3)
	pi := d.rpc()
	d.live(listIssues)
	pi.prompt("one").declares("codemode")
	d.choose(selection.Block, "codemode")
	pi.prompt("two").prompt("three").declares("-codemode")
}

func TestNewSessionsStartFromTheDefault(t *testing.T) {
	d := newDesk(t).withTracker("direct", 2)
	d.check(selection.UserDefault().Change(selection.Edit{Names: selection.Changes{"grep": selection.On, "edit": selection.Off}}))
	d.check(selection.ProjectDefault(d.Root).Change(selection.Edit{Names: selection.Changes{"edit": selection.On, "write": selection.Off, "bash": selection.Block, deleteIssue: selection.Off}}))
	pi := d.rpc()
	pi.prompt("one").declares("grep", "edit", "-write", "-bash", listIssues, "-"+deleteIssue)
	contains(t, pi.request(codextest.Object{"type": "get_entries"}), `"blockedToolNames":["bash"]`)
	pi.quit()

	// Flags win over everything but a block.
	pi = d.rpc("--tools", "read,write,bash,web_fetch")
	pi.prompt("one").declares("read", "write", "web_fetch", "-grep", "-bash", "-web_search")
	d.waitForTool(listIssues, func(tool selection.Tool) bool { return strings.Contains(tool.Locked, "--tools") })
	pi.quit()

	catalog, err := selection.DefaultCatalog(d.Root, nil)
	if tool := row(catalog, deleteIssue); err != nil || catalog.Seen.IsZero() || tool.State != selection.Inactive {
		t.Errorf("with no Pi running, the row is %+v (%v)", tool, err)
	}
}

func TestInventoryNamesAndRemovesTools(t *testing.T) {
	d := newDesk(t).withOther()
	pi := d.rpc()
	publish := func(available bool) {
		pi.command("/inventory " + codextest.JSON(codextest.Object{"protocol": "@async23/pi-mcp-control/tool-inventory", "version": 1, "generation": 1,
			"tools": []codextest.Object{{"toolName": "mcp_search", "available": available, "source": codextest.Object{
				"instanceId": "i1", "agentId": "codex", "agentLabel": "Codex", "serverName": "docs", "primitiveKind": "tool", "remoteName": "search"}}}}))
	}
	publish(true)
	d.waitForTool("mcp_search", func(tool selection.Tool) bool { return tool.Group == "MCP · Codex / docs" && tool.Label == "search" })
	d.choose(selection.Off, "mcp_search")
	publish(false)
	if _, catalog := d.live(); row(catalog, "mcp_search").Name != "" {
		t.Error("an unavailable tool is listed")
	}
	pi.command("/activate mcp_search")
	publish(true)
	pi.prompt("reconnected").declares("-mcp_search")
}

func TestCostAndUseAreWhatPiSent(t *testing.T) {
	d := newDesk(t).withTracker("direct", 20)
	pi := d.rpc()
	_, catalog := d.live(listIssues)
	estimate := 0
	for _, tool := range catalog.Tools {
		if tool.State == selection.Active {
			estimate += tool.Tokens * selection.BytesPerToken
		}
	}
	d.model.Will(uses(listIssues, codextest.Object{}), uses(listIssues, codextest.Object{}))
	var request struct{ Tools json.RawMessage }
	d.check(json.Unmarshal([]byte(pi.prompt("one").model.Last()), &request))
	off := float64(estimate)/float64(len(request.Tools)) - 1
	if t.Logf("estimated %d bytes, sent %d", estimate, len(request.Tools)); math.Abs(off) > 0.15 {
		t.Errorf("the estimate is off by %.0f%%", off*100)
	}
	d.waitForTool(listIssues, func(tool selection.Tool) bool { return tool.Calls == 2 })
}

func TestApplyLandsOnNoOtherBranch(t *testing.T) {
	d := newDesk(t).withOther()
	pi := d.rpc().prompt("one").prompt("two")
	live, catalog := d.live()
	pi.command("/back two")
	_, err := live.Edit(t.Context(), catalog.Branch, selection.Edit{Names: selection.Changes{"read": selection.Off}})
	if err == nil || !strings.Contains(err.Error(), "another branch") {
		t.Errorf("apply gave %v", err)
	}
	pi.prompt("three").declares("read")
}

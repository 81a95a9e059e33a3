package toolpanel

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/uitest"
)

func TestScreenshot(t *testing.T) {
	d, _ := open(t, 112, 27)
	find(d, "write").Press("space", "down", "space")
	find(d, "codex_task").Press("space")
	find(d, "delete").Press("b").Sees("△ 4", "◌→⊘  delete_issue").Screenshot("panel").Inspect("panel").FitsEverySize()
}

func TestTheWholeScreen(t *testing.T) {
	// Our own tools stay out, since their costs change with their wording.
	tools := slices.DeleteFunc(session(), func(tool selection.Tool) bool { return tool.Own })
	d := drive(t, 112, 27, options(t, newPi("Pi · this branch", tools...))).Sees("›   ●    read")
	d.Press("end", "b", "home", "j", "j", "j", "j", "space").Golden("wide").Resize(80, 24).Golden("narrow")
}

func TestTheManualHasTheKeys(t *testing.T) {
	uitest.Documents(t, "../../docs/panel.md", New(Options{ApplyKey: "ctrl+s"}).keymap())
}

func TestStagingChangesNothingUntilApply(t *testing.T) {
	d, pi := open(t, 100, 30)
	d.Sees("Tools 16  ·  ● 11  ·  ○ 2  ·  ◌ 3  ·  △ 0").Lacks("⊘").Lacks("→")
	d.Press("ctrl+s").Sees("Nothing is staged")
	d.Press("j", "j", "j", "space").Sees("●→○  write", "active now, inactive after ctrl+s", "● 10  ·  ○ 3")
	d.Press("down", "a").Sees("○→●  grep", "△ 2").Press("a").Sees("grep is already active")
	pi.received(t)
	d.Press("ctrl+s").Sees("Applied 2 changes", "○    write", "●    grep", "△ 0").Press("u").Sees("Nothing to undo")
	pi.received(t, selection.Changes{"write": selection.Off, "grep": selection.On})
}

func TestAGroupIsStagedAndUndoneInOneStep(t *testing.T) {
	d, _ := open(t, 100, 30)
	d.Press("space", "k", "d").Sees("△ 4", "●→○  bash", "act on the 6 tools shown").Inspect("group")
	d.Press("d").Sees("Nothing to change in this group")
	d.Press("a").Sees("△ 2", "○→●  find").Press("u").Sees("△ 4").Press("u").Sees("△ 1", "●→○  read").Press("u").Sees("△ 0")
	d.Press("space").Sees("△ 4").Press("space").Sees("△ 2")
}

func TestMovingAndFolding(t *testing.T) {
	d, _ := open(t, 100, 14)
	d.Press("end").Sees("›   ●    codex_task").Press("down").Sees("›   ●    codex_task")
	d.Sees("▾ Extension · pairhelm (6)").Lacks("web_search ") // The heading sticks to the top.
	d.Press("home").Sees("› ▾ Built-in").Press("pgdown").Sees("›   ○    grep").Press("pgup").Sees("› ▾ Built-in")
	d.Press("h").Sees("› ▸ Built-in (6)").Lacks("bash").Press("right").Sees("bash")
	d.Press("enter").Sees("▸ Built-in").Press("enter").Sees("▾ Built-in")
	d.Press("j", "l", "j").Sees("›   ●    read", "2–7 of").Press("left", "j").Sees("›   ●    bash", "1–6 of")
	d.Press("tab", "end").Sees("›   ●    bash", `"type": "object"`).Press("shift+tab", "k").Sees("›   ●    read")
}

func TestTabsSkipEmptySources(t *testing.T) {
	d, _ := open(t, 100, 30)
	d.Sees("[ALL 16] Built-in 6  MCP 4  Extension 6  SDK 0")
	d.Press("]").Sees("[Built-in 6]").Lacks("tracker")
	d.Press("]").Sees("[MCP 4]", "MCP · Pi / tracker (4)", "›   ●    list_issues", "Name       mcp__tracker__list_issues")
	d.Press("]", "]").Sees("[ALL 16]").Press("[").Sees("[Extension 6]")
}

func TestDetailsHasEveryField(t *testing.T) {
	d, _ := open(t, 120, 60)
	inOrder(t, find(d, "write"), "● active now and after apply", "Name       write", "Registrar  Pi", "Provider   Pi", "Scope      user", "Path       builtin:write",
		"tokens a request while active", "0 calls on this branch", "Write content to a file", "Parameters", "path  string, required", "The file to write", "content  string",
		"Prompt Guidelines", "• Use write only", "Parameters JSON Schema", `"properties": {`)
	find(d, "web_search").Sees("freshness  string, default any", "One of: any, day, week", "t tries it now")
}

func TestEscapeStepsBackAndAsksBeforeDiscarding(t *testing.T) {
	d, pi := open(t, 80, 24)
	d.Lacks("Details").Type("/rea").Press("enter", "space", "enter").Sees("Details", "esc back").Lacks("Built-in (").Inspect("details")
	d.Press("esc").Sees("Tools /rea", "esc clear").Press("esc").Sees("bash")
	d.Press("esc").Sees("Closing now discards 1 staged change").Inspect("discard")
	d.Press("enter", "n").Lacks("Closing now").Sees("●→○  read")
	d.Press("q", "y").Closes()
	pi.received(t)
}

func highlights(t *testing.T, d *uitest.Driver, want string) {
	t.Helper()
	got := ""
	for _, underlined := range regexp.MustCompile(`;4m(.)`).FindAllStringSubmatch(d.View(), -1) {
		got += underlined[1]
	}
	if got != want {
		t.Errorf("%q is highlighted, want %q", got, want)
	}
}

func TestTheFilter(t *testing.T) {
	d, pi := open(t, 100, 30)
	d.Press("home", "h").Type("/GRp").Sees("Tools /GRp (1/16)", "▾ Built-in (1/6)", "grep").Lacks("bash")
	highlights(t, d, "grp")
	d.Press("enter", "a", "esc").Sees("▸ Built-in (6)", "△ 1")
	d.Type("/trackerdel").Sees("(1/4)", "delete_issue").Inspect("filter")
	highlights(t, d, "del")
	d.Press("enter", "k", "b", "esc").Sees("◌→⊘  delete_issue", "◌    create_issue")
	d.Type("/q1 2").Sees("No name here matches").Inspect("no-match").Press("enter", "space").Sees("No tool is selected").Press("esc")
	d.Press("/").Paste("newest FIRST").Sees("No name here").Press("tab").Sees("list_issues", "tab names only")
	d.Press("ctrl+s").Sees("Applied 2 changes")
	pi.received(t, selection.Changes{"grep": selection.On, "mcp__tracker__delete_issue": selection.Block})
}

func TestOnDemandToolsAndBlocks(t *testing.T) {
	d, pi := open(t, 120, 30)
	find(d, "create").Press("d").Sees("◌→○  create_issue").Press("o").Sees("△ 0")
	d.Press("space").Sees("◌→●  create_issue").Press("space").Sees("◌    create_issue")
	d.Press("b").Sees("◌→⊘  create_issue", "⊘ 1").Press("b").Sees("△ 0")
	d.Press("k", "k", "k", "b", "ctrl+s").Sees("Applied 4 changes", "⊘    list_issues").Lacks("◌ ")
	d.Press("j", "space").Sees("list_issues is blocked; b lifts that", "△ 0").Inspect("blocked")
	d.Press("b").Sees("⊘→◌  list_issues").Press("ctrl+s").Sees("Applied 1 change")
	if len(pi.applied) != 2 || pi.applied[1]["mcp__tracker__list_issues"] != selection.Demand {
		t.Errorf("Pi was sent %v", pi.applied)
	}
}

func TestAToolThatPiWillNotActivateSaysSo(t *testing.T) {
	tools := session()
	tools[4].Locked = "hidden by its extension"
	d := drive(t, 120, 30, options(t, newPi("Pi", tools...))).Sees("unavailable")
	find(d, "grep").Sees("It is hidden by its extension.").Press("space").Sees("! grep is hidden by its extension", "△ 0")
	d.Press("home", "a").Sees("△ 1", "○→●  find")
}

func TestCostAndSorting(t *testing.T) {
	tool := func(name string, tokens, calls int, state selection.State) selection.Tool {
		return selection.Tool{Name: name, Label: name, Source: selection.SDK, Group: "SDK", Tokens: tokens, Calls: calls, State: state}
	}
	d := drive(t, 80, 24, options(t, newPi("Pi", tool("middling", 700, 0, selection.Active), tool("dear", 1500, 4, selection.Active),
		tool("asleep", 9000, 1, selection.Inactive), tool("cheap", 50, 0, selection.Active)))).Sees("~2.2k tokens/request", "×4 1.5k")
	d.Press("space").Sees("~2.2k → 1.6k tokens/request")
	inOrder(t, d, "SDK (4)", "1.6k", "middling", "dear", "asleep", "cheap")
	inOrder(t, d.Press("s"), "by name", "asleep", "cheap", "dear", "› ", "middling")
	inOrder(t, d.Press("s"), "by cost", "dear", "middling", "cheap", "asleep")
	inOrder(t, d.Press("s"), "by use", "middling", "cheap", "asleep", "dear")
	inOrder(t, d.Press("s"), "─ Tools ─", "middling", "dear", "asleep", "cheap")
}

func TestTheMouse(t *testing.T) {
	d, _ := open(t, 100, 20)
	d.Click("edit  ").Sees("›   ●    edit", "△ 0").Click("○    grep").Sees("›   ○→●  grep")
	d.Mouse(tea.MouseButtonWheelUp, "find ").Sees("›   ●    bash")
	d.Mouse(tea.MouseButtonWheelDown, "Registrar").Sees("4–15 of", "›   ●    bash")
	d.Click("▾ Built-in").Sees("▸ Built-in").Click("SDK 0").Sees("[ALL").Click("MCP 4").Sees("[MCP 4]")
	d.Press("p").Click("Read-only").Sees("Read-only stages")
}

func TestAnotherApplyKey(t *testing.T) {
	o := options(t, newPi("Pi", session()...))
	o.ApplyKey = "f2"
	d := drive(t, 100, 40, o).Sees("read", "f2 apply").Press("space", "ctrl+s").Sees("inactive after f2")
	d.Press("?").Sees("and after f2", "On demand: not declared", "Undo the last").Lacks("ctrl+s").Inspect("guide")
	d.Press("q", "f2").Sees("Applied 1 change")
}

func TestOutsideTextIsDrawnAsText(t *testing.T) {
	h := uitest.Hostile + "\x00\n\xff"
	tool := selection.Tool{Name: h, Label: "l" + h, Description: strings.Repeat(h, 30), Guidelines: []string{h}, Source: selection.MCP, Group: h, Registrar: h, Provider: h, Scope: h,
		Path: h, Locked: h, Returns: h, State: selection.Inactive, Parameters: []byte(`{"properties":{"\u001b[2J":{"type":["\u001b[2J"],"description":"\u001b[2J","enum":["\u0007"]}}}`)}
	o := options(t, newPi(h, tool))
	o.Remarks = []string{h}
	d := drive(t, 160, 50, o).Sees("lx␛[2J␛]0;title␇", "漢字かな").Inspect("hostile")
	d.Press("space").Inspect("hostile-notice").Press("?").Inspect("hostile-guide").Press("esc")
	d.Type("/字").Sees("(1/1)").Inspect("hostile-filter").Paste(h).Inspect("hostile-input")
}

func TestAnyKeysAtAnySize(t *testing.T) {
	d, _ := open(t, 100, 30)
	keys := kit.Keys("up down down j pgdown pgup home end space a d b u / e r tab enter enter esc esc [ ] h l s ? n backspace ctrl+s")
	random := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		switch random.IntN(12) {
		case 0:
			d.Resize(20+random.IntN(110), 6+random.IntN(24))
		case 1:
			d.Send(tea.MouseMsg{X: random.IntN(60), Y: 1 + random.IntN(20), Button: tea.MouseButton(1 + random.IntN(5))})
		default:
			d.Press(keys[random.IntN(len(keys))])
		}
		d.Fits()
	}
}

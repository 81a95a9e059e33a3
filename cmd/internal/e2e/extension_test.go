package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
)

// site serves one page, which fetch is allowed to reach, and counts its visits.
func site(t testing.TB, body string) (url string, visits *atomic.Int32) {
	visits = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		visits.Add(1)
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, "<title>Cents</title><h1>Cents</h1>"+body)
	}))
	t.Cleanup(server.Close)
	t.Setenv("PAIRHELM_ALLOW_HOSTS", server.Listener.Addr().String())
	return server.URL, visits
}

func TestResultsAreDrawnCompactly(t *testing.T) {
	d := newDesk(t)
	url, _ := site(t, "<p>Keep money in integers.</p><pre>title \x1b]0;taken\x07</pre>")
	release := make(chan struct{})
	d.reviewer.Will(after(release, codextest.Say("Use integers.")))
	d.model.Will(uses("web_fetch", codextest.Object{"url": url}), says("Read it."), uses("web_fetch_codex", codextest.Object{"url": url}))
	term := d.tui(100, 50).enter("read the page").sees("web_fetch "+url, "to expand", "Read it.")
	contains(t, d.model.Last(), "Keep money in integers.")
	lacks(t, term.screen(), "Keep money")
	term.press("C-o").sees("Keep money in integers.").press("C-o").loses("Keep money")
	lacks(t, term.show("#{pane_title}"), "taken")

	// The evidence shows while the summary is being written.
	term.enter("sum it up").sees("web_fetch_codex", "Keep money in integers.")
	close(release)
	term.sees("Done.")
	if request := d.model.Last(); strings.Count(request, "Keep money in integers.") != 2 || !strings.Contains(request, "Use integers.") {
		t.Errorf("want the page once for each call, and the summary:\n%s", tail(request))
	}
}

func TestEscapeStopsATaskAndReportsItsChanges(t *testing.T) {
	d := newDesk(t)
	d.reviewer.Will(codextest.Run("echo half > half.txt"), codextest.Stall)
	d.model.Will(uses("codex_task", codextest.Object{"task": "write two files"}))
	term := d.tui(100, 40).enter("delegate")
	d.awaitReviews(2)
	term.sees("half.txt").press("Escape").sees("cancelled").enter("what happened").sees("Done.")
	contains(t, d.model.Last(), "+half")
	if left := d.Git("status", "--porcelain", "--ignored"); left != "M cart/total.go\n?? half.txt" {
		t.Errorf("the project has:\n%s", left)
	}
}

func TestManyCallsThroughOneChild(t *testing.T) {
	d := newDesk(t)
	url, visits := site(t, "<p>Keep money in integers.</p>")
	d.model.Will(usesEach("web_fetch", codextest.Object{"url": url}, 200))
	if n := strings.Count(d.rpc().prompt("read").model.Last(), "Keep money in integers."); n != 200 || visits.Load() != 200 {
		t.Errorf("%d results from %d visits, want 200", n, visits.Load())
	}
}

func TestPiStartsWhenOurNamesAreTaken(t *testing.T) {
	d := newDesk(t)
	for _, file := range []string{"before", "zafter"} {
		d.put("extensions/"+file+".ts", map[string]string{
			"before": `export default (pi) => pi.registerCommand("tools", { handler: async (_, ctx) => ctx.ui.notify("their panel") })`,
			"zafter": `export default (pi) => pi.registerTool({ name: "web_search", label: "", description: "their search", parameters: { type: "object" }, execute() {} })`,
		}[file])
	}
	pi := d.rpc().prompt("one").prompt("two")
	d.declares("web_search", "web_fetch")
	contains(t, d.model.Last(), "their search")
	contains(t, pi.command("/tools"), "their panel")
	contains(t, pi.command("/pairhelm-tools"), "needs Pi's TUI")
	pi.request(codextest.Object{"type": "new_session"})
	if n := strings.Count(pi.prompt("three").output(), "Another extension already has web_search, /tools"); n != 1 {
		t.Errorf("the user was told %d times", n)
	}
	contains(t, pi.output(), "extensions/zafter.ts has web_search. To remove it, run `rm ", "extensions/before.ts has /tools.")
}

func TestAnInventoryThatIsNotJSONIsPassedOver(t *testing.T) {
	d := newDesk(t)
	d.put("extensions/odd.ts", `export default (pi) => pi.registerCommand("odd", { handler: async () => {
		const loop = {};
		loop.self = loop;
		for (const snapshot of [loop, 1n, () => {}]) pi.events.emit("@async23/pi-mcp-control/tool-inventory/v1/snapshot", snapshot);
	} })`)
	pi := d.rpc()
	pi.command("/odd")
	lacks(t, pi.prompt("hello").output(), "TypeError", "SyntaxError")
	d.declares("web_fetch")
}

func TestTwoInstallsActAsOne(t *testing.T) {
	d := newDesk(t)
	pairhelm(t, d.Root, "install", "pi", "--project")
	// Without --approve Pi loads the user's copy first, and yet starts the project's first.
	d.settings(codextest.Object{"defaultProjectTrust": "always"})
	d.wantNone(d.worksInPi("--no-session"))
	pi := d.rpc("--approve").prompt("one")
	d.declares("web_fetch")
	d.live()
	lacks(t, pi.output(), "Another extension", "installed twice")
	lacks(t, d.Git("status", "--porcelain"), ".pi")
	pi.quit()
	pairhelm(t, d.Root, "uninstall", "pi", "--project")
	pairhelm(t, d.Root, "uninstall", "pi")
	d.rpc("--continue").prompt("two").declares("read", "-web_fetch")
}

func TestMismatchesSayHowToMendThem(t *testing.T) {
	for _, c := range []struct{ field, value, want string }{
		{"build", "other", "run `pairhelm install pi`, then /reload"},
		{"oldestPi", "1.999.0", "pairhelm needs Pi"},
	} {
		t.Run(c.field, func(t *testing.T) {
			d := newDesk(t)
			const name = "extensions/pairhelm/manifest.json"
			manifest, err := os.ReadFile(filepath.Join(d.agent, name))
			d.check(err)
			d.put(name, strings.Replace(string(manifest), `"`+c.field+`":"`, `"`+c.field+`":"`+c.value+`","was":"`, 1))
			d.rpc().prompt("hello").line(0, "notify", c.want)
			d.declares("read")
		})
	}
}

func TestPiAsAnMCPClient(t *testing.T) {
	d := bareDesk(t)
	url, _ := site(t, "<p>Keep money in integers.</p>")
	d.put("mcp.json", codextest.Object{"mcpServers": codextest.Object{"ph": codextest.Object{"command": program, "args": []string{"mcp"}, "exposure": "direct",
		"env": codextest.Object{"PAIRHELM_ALLOW_HOSTS": os.Getenv("PAIRHELM_ALLOW_HOSTS")}}}})
	d.model.Will(uses("mcp__ph__web_fetch", codextest.Object{"url": url}))
	contains(t, d.rpc().prompt("read").model.Last(), "Keep money in integers.")
	d.declares("mcp__ph__ask_codex", "-mcp__ph__ask_llm")
}

func TestTheSkillIsListedOnlyBesideOurTools(t *testing.T) {
	d := newDesk(t)
	d.put("skills/theirs/SKILL.md", "---\nname: theirs\ndescription: Another skill.\n---\n")
	pi := d.rpc()
	d.choose(selection.Off, "web_search", "web_fetch", "web_search_codex", "web_fetch_codex", "apply_patch_codex", "codex_task")
	pi.prompt("one")
	contains(t, d.model.Last(), "Another skill.")
	lacks(t, d.model.Last(), "Choosing among")
	d.choose(selection.On, "web_fetch")
	contains(t, pi.prompt("two").model.Last(), "Another skill.", "Choosing among")
}

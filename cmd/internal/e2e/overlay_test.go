package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/pair/pairtest"
	"pairhelm/session/selection"
)

const panelFooter = "? help"

// stage filters the panel to one tool and toggles it.
func (term *terminal) stage(name string) *terminal {
	term.t.Helper()
	return term.raw("/" + name).press("Enter").sees("(1/").press("Space")
}

func TestOverlayChangesWhatPiSends(t *testing.T) {
	for _, mode := range []string{"fullscreen", "regular"} {
		t.Run(mode, func(t *testing.T) {
			d := newDesk(t)
			d.settings(codextest.Object{"tuiMode": mode})
			term := d.tui(120, 36).enter("/tools").sees("Pi · this branch", "Built-in", "web_fetch", panelFooter)
			term.stage("write").sees("●→○").press("C-s").sees("Applied 1 change")
			term.press("Escape").loses("(1/").press("Escape").loses(panelFooter)
			term.enter("hello").sees("Done.")
			d.declares("-write", "read", "web_fetch")
		})
	}
}

func TestOverlayReadsEveryKeyboard(t *testing.T) {
	term := newDesk(t).tui(120, 36).enter("/tools").sees(panelFooter)
	for _, ctrlS := range []string{"\x1b[115;5u", "\x1b[27;5;115~", "\x1b[1099::115;5u"} {
		term.raw("\x1b[32u").sees("→").raw(ctrlS).sees("Applied 1 change").raw("\x1b[106u").loses("Applied")
	}
	term.raw("/").raw("\x1b[97:65;2u").raw("\x1b[27;2;66~").raw("日本😀").raw("\x1b[200~pasted q\x1b[201~").sees("AB日本😀pasted q")
	term.raw("\x1b[27u").loses("pasted").press("End").sees("›").press("Home")

	term.sees("┬").tmux("resize-window", "-x", "70", "-y", "20")
	term.loses("┬").sees("╭", "╯", panelFooter)
	term.press("C-c").loses(panelFooter)
}

func TestOverlayTakesTheMouse(t *testing.T) {
	term := newDesk(t).tui(120, 36).enter("/tools").sees("web_fetch_codex")
	for y, line := range strings.Split(term.screen(), "\n") {
		if strings.Contains(line, " web_fetch_codex") {
			x := len([]rune(line[:strings.Index(line, "●")]))
			term.raw(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x+1, y+1))
		}
	}
	term.sees("●→○  web_fetch_codex")
}

func TestOverlayShowsALateServer(t *testing.T) {
	d := newDesk(t).withTracker("codemode", 5)
	d.tell("hold", true)
	term := d.tui(120, 40).enter("/tools").sees("MCP 0")
	d.tell("hold", false)
	term.sees("MCP 5", "MCP · Pi / tracker", "◌    list_issues")
}

func TestOverlayMakesWayForADialog(t *testing.T) {
	d := newDesk(t)
	release := make(chan struct{})
	d.model.Will(after(release, uses("bash", codextest.Object{"command": "touch ran"})))
	term := d.tui(120, 36)
	d.choose(selection.Ask, "bash")
	term.enter("run it").enter("/tools").sees(panelFooter).press("Space").sees("●→○  read")
	close(release)
	term.sees("Run bash?", "command: touch ran", "Deny").press("Escape")
	term.sees(panelFooter, "●→○  read").press("u").loses("●→○")
	d.holds("ran", "(absent)")
}

func TestPiOutlivesTheChild(t *testing.T) {
	term := newDesk(t).tui(100, 30).enter("/tools").sees(panelFooter)
	term.kill(childOf(term.pid()))
	term.loses(panelFooter).sees("pairhelm stopped (SIGKILL)")
	term.enter("/tools").sees(panelFooter).press("q").loses(panelFooter).enter("hello").sees("Done.")

	child := childOf(term.pid())
	term.kill(term.pid())
	term.awaitEnd(child)
	if sockets, _ := filepath.Glob(filepath.Join(os.TempDir(), "pairhelm-*", "*.sock")); len(sockets) > 0 {
		t.Errorf("sockets are left: %v", sockets)
	}
}

func TestSecondTerminalDrivesPi(t *testing.T) {
	d := newDesk(t)
	pi := d.rpc().prompt("mend the cart")
	d.live()
	term := d.terminal(110, 32, program, "tools").sees("· mend the cart", "Built-in")
	term.stage("bash").press("C-s").sees("Applied 1 change")
	pi.prompt("two").declares("-bash")
	term.press("Space").sees("→")
	pi.request(codextest.Object{"type": "new_session"})
	term.sees("· new session", "another branch now; dropped 1").press("Space").sees("→")
	pi.quit()
	term.sees("ended").press("C-s").sees("nothing can be applied")

	d.terminal(110, 32, program, "tools").sees("project default · Pi seen", "bash")
	first, second := d.rpc().prompt("first job"), d.rpc().prompt("second job")
	d.terminal(110, 32, program, "tools").sees("Which tools", "first job", "second job")
	first.quit()
	second.quit()
}

func TestCommandsSayWhenTheyNeedTheTUI(t *testing.T) {
	d := newDesk(t)
	contains(t, d.rpc().command("/tools"), "needs Pi's TUI")
	for command, want := range map[string]string{"/tools": "needs Pi's TUI", "/codex-pair": "not supported in Pi's print mode"} {
		pi := exec.Command("pi", "--print", command)
		pi.Dir = d.Root
		out, _ := pi.CombinedOutput()
		contains(t, string(out), want)
	}
	if requests := d.model.Requests(); len(requests) > 0 {
		t.Errorf("a command reached the model: %.300s", requests[0])
	}
}

func TestSearchKeyIsTypedUnseen(t *testing.T) {
	const key = "BSA0123456789abcdefghij"
	d := newDesk(t)
	term := d.tui(100, 30).enter("hello").sees("Done.").enter("/web-search-config").sees("Brave Search key")
	term.raw("\x1b[200~" + key + "\x1b[201~").sees(strings.Repeat("•", len(key)))
	term.press("Enter").sees("Saved.").enter("/web-search-config --show").sees("config.json", "is not set")
	if settings, err := config.Load(); settings.BraveAPIKey != key {
		t.Errorf("the key is %q (%v)", settings.BraveAPIKey, err)
	}
	sessions, _ := filepath.Glob(filepath.Join(d.agent, "sessions", "*", "*.jsonl"))
	saved, err := os.ReadFile(sessions[0])
	d.check(err)
	lacks(t, term.screen()+string(saved), key)
}

func TestConsoleInsidePi(t *testing.T) {
	d := newDesk(t)
	t.Setenv("VISUAL", `sh -c 'echo "$@" > "$HOME/edited"' editor`)
	d.reviewer.Will(codextest.Say(pairtest.Review(pairtest.Float(), pairtest.EmptyCart())))
	term := d.tui(120, 36).enter("/codex-pair").sees("Set up automatic reviews?").press("n").loses("Set up automatic")
	term.review().press("a").sees("✓ 1").press("k", "e")
	eventually(t, func() bool {
		args, _ := os.ReadFile(filepath.Join(os.Getenv("HOME"), "edited"))
		return strings.HasPrefix(string(args), "+5 ")
	}, term.screen)
	term.sees("Money summed as float").press("y").sees("Copied").press("C-s")
	eventually(t, func() bool { return strings.Contains(d.model.Last(), "Money summed as float") }, term.screen)
	lacks(t, d.model.Last(), "Empty cart panics")
}

// review takes an empty console through the pickers and the consent sheet.
func (term *terminal) review() *terminal {
	term.t.Helper()
	term.press("r").sees("Which model reviews?").press("Enter").sees("How much effort").press("Enter").sees("for review?", "cart/total.go")
	if len(term.reviewer.Requests()) > 0 {
		term.t.Fatal("something was sent before consent")
	}
	return term.press("y").sees("Money summed as float", "var sum float64", "completed")
}

func TestConsoleReopensAfterAKill(t *testing.T) {
	d := bareDesk(t)
	d.reviewer.Will(codextest.Say(pairtest.Review(pairtest.Float(), pairtest.EmptyCart())), codextest.Stall)
	term := d.terminal(100, 30, program).sees("web_fetch", "extension is not installed").press("2").sees("file changed").review()
	term.press("x").raw("we round later").press("Enter").sees("✗ 1")
	d.Write("cart/more.go", "package cart\n")
	term.press("r")
	eventually(t, func() bool { return len(d.reviewer.Requests()) == 2 }, term.screen)
	contains(t, d.reviewer.Last(), "we round later")
	d.kill(term.pid())
	eventually(t, func() bool { return !strings.Contains(fmt.Sprint(processesIn(d.Root)), "codex") }, func() string { return fmt.Sprint(processesIn(d.Root)) })
	d.terminal(100, 30, program, "pair").sees("failed (partial)", "Money summed as float", "✗ 1")
}

func TestAppRestoresTheTerminal(t *testing.T) {
	d := bareDesk(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		term := d.terminal(80, 24, "sh", "-c", `"$0"; echo "exit $?"; stty -a | grep -o ' icanon'; read -r line`, program).sees(panelFooter)
		d.check(syscall.Kill(childOf(term.pid()), signal))
		if state := term.sees("exit 130", "icanon").show("#{alternate_on} #{mouse_any_flag}"); state != "0 0" {
			t.Errorf("the alternate screen and the mouse are %s", state)
		}
	}
}

func TestScreenshots(t *testing.T) {
	d := newDesk(t).withTracker("codemode", 6)
	d.settings(codextest.Object{"theme": "dark"})
	// Pi shows its folder, and warns of programs that it would download.
	d.put("bin/fd", "")
	d.put("bin/rg", "")
	shop := filepath.Join(os.Getenv("HOME"), "shop")
	d.check(os.Rename(d.Root, shop))
	d.Root = shop
	d.model.Will(uses("read", codextest.Object{"path": "cart/total.go"}), says("The total is summed in dollars now."))
	d.reviewer.Will(codextest.Say(pairtest.Review(pairtest.Float(), pairtest.EmptyCart())))
	term := d.tui(120, 34).enter("What changed in the cart?").sees("summed in dollars")
	d.choose(selection.Block, deleteIssue)
	term.enter("/tools").sees("list_issues").press("j", "Space").sees("→").shoot("pi-tools").press("u", "q").loses(panelFooter)
	term.enter("/codex-pair").sees("Set up automatic reviews?").press("n").loses("Set up automatic").review().shoot("pi-pair")
}

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/githubtest"
	"pairhelm/session/pair/pairtest"
)

// notRun gives the starts of the manual's lines that no test can type, and why.
// Every other line of an sh block is run.
var notRun = map[string]string{
	"claude mcp add ": "it needs Claude Code",
	"go test ":        "it is the test suite",
	".ci/run":         "it is the test suite",
	".ci/release":     "the tests of releases run it, in a clone",
}

// manualsSite is the one host that examples may name. A server of the test's stands in for it.
const manualsSite = "https://go.dev"

// newcomer follows one page in a shell, on a branch of the shop that has a pull request.
type newcomer struct {
	*desk
	hub  *githubtest.Hub
	site string
}

// cue is what a line needs besides being typed.
type cue struct {
	awaits, answer string // Once the screen has awaits, answer is typed.
	exit           int
}

// chapter is what is particular to a page.
type chapter struct {
	prepare func(*newcomer)
	prints  []string
	verify  func(*newcomer)
}

var chapters = map[string]chapter{
	"README.md": {prepare: (*newcomer).readyToBuild},
	// The page's keys are those of TestScreenshotsOfTheLoop and TestARuleAndASkillAreChosenOnTheScreen.
	"walkthrough.md": {prints: []string{"rejected by the user", "Applied", "Posted: ", "ask\nbash(git push *)"}, verify: (*newcomer).walkedThrough},
	"pairing.md":     {prints: []string{"rejected by the user", "Applied"}},
	"github.md": {verify: func(n *newcomer) {
		contains(n.t, ct.JSON(n.hub.Reviews(41)), "Money summed as float", "APPROVE", "Looks right to me.")
	}},
	"panel.md": {prepare: (*newcomer).startPi, prints: []string{"ask: bash", "block mcp__tracker__delete_*", "Saved for project default", "on: bash"}},
	"rules.md": {prepare: (*newcomer).startPi, prints: []string{"ask\nbash(git push *)"}},
	"tools.md": {
		prepare: func(n *newcomer) { n.Write("a.txt", "red\n", "unused.txt", "old\n") },
		verify: func(n *newcomer) {
			n.holds("a.txt", "blue\n")
			n.holds("unused.txt", "old\n")
		},
	},
	"web.md": {
		prepare: func(n *newcomer) { n.Write("saved.html", "<h1>Saved earlier</h1><p>A page.</p>") },
		prints:  []string{"Release history", "Each type has one.", "It cannot.", "# Saved earlier"},
	},
	"privacy.md": {prepare: func(n *newcomer) { n.Write("notes/salaries.md", "Private.\n") }},
}

func TestEveryCommandInTheManualRuns(t *testing.T) {
	paths, _ := filepath.Glob("../../../docs/*.md")
	for _, path := range append(paths, "../../../README.md") {
		name := filepath.Base(path)
		lines := linesToRun(t, path)
		if len(lines) > 0 {
			t.Run(name, func(t *testing.T) { arrive(t).follow(lines, chapters[name]) })
		}
	}
}

// linesToRun gives the lines of a page's sh blocks, in order.
func linesToRun(t *testing.T, path string) (lines []string) {
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(string(page), -1) {
		for line := range strings.SplitSeq(block[1], "\n") {
			if reason := whyNotRun(line); reason != "" {
				t.Logf("not run, as %s: %s", reason, line)
			} else if line != "" {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func whyNotRun(line string) string {
	for start, reason := range notRun {
		if strings.HasPrefix(line, start) {
			return reason
		}
	}
	return ""
}

func arrive(t *testing.T) *newcomer {
	// Go keeps its caches and flags when the home folder changes.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
		t.Setenv(name, succeeds(t, ".", "go", "env", name))
	}
	d := newDesk(t)
	hub := d.onPullRequest(t)
	d.Git("config", "user.name", "Test")
	d.Git("config", "user.email", "test@example.com")
	t.Setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))

	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/search" {
			fmt.Fprint(w, `{"results":[{"title":"Release history","url":"https://a.example/"}]}`)
			return
		}
		fmt.Fprint(w, "<html><h1>The language</h1><p>A small one.</p><h2>Method sets</h2><p>Each type has one.</p>")
	}))
	t.Cleanup(site.Close)
	t.Setenv("SEARXNG_URL", site.URL)
	t.Setenv("PAIRHELM_ALLOW_HOSTS", site.Listener.Addr().String())
	return &newcomer{desk: d, hub: hub, site: site.URL}
}

func (n *newcomer) startPi() {
	n.rpc()
	n.live()
}

// readyToBuild has `go install` write to the scratch home, and download nothing.
func (n *newcomer) readyToBuild() {
	n.t.Setenv("GOPATH", "")
	n.t.Setenv("GOBIN", "")
	n.t.Setenv("GOPROXY", "off")
}

func (n *newcomer) follow(lines []string, page chapter) {
	if page.prepare != nil {
		page.prepare(n)
	}
	shell := n.terminal(200, 200, "env", "PS1=exit $?>", "bash", "--norc", "-i").sees("exit 0>")
	var transcript string
	for _, line := range lines {
		transcript += shell.runAgreeing(n.asTyped(line), n.cueFor(line))
		if strings.HasPrefix(line, "git push") {
			// GitHub moves a pull request along by itself.
			n.hub.Push(41, "checkout")
		}
	}
	contains(n.t, transcript, page.prints...)
	if page.verify != nil {
		page.verify(n)
	}
}

// asTyped points a line at the test's server, or at the checkout or the shell that it is for.
func (n *newcomer) asTyped(line string) string {
	if strings.Contains(strings.ReplaceAll(line, manualsSite, ""), "://") {
		n.t.Fatalf("this would leave the machine; use %s, or name it in notRun: %s", manualsSite, line)
	}
	switch {
	case strings.HasPrefix(line, "go "):
		checkout, err := filepath.Abs("../../..")
		n.check(err)
		return fmt.Sprintf("go -C %q %s", checkout, strings.TrimPrefix(line, "go "))
	case strings.Contains(line, "completion zsh"):
		return "zsh -fc 'autoload -U compinit; compinit -u; " + line + "'"
	case strings.Contains(line, "completion fish"):
		return "fish --no-config -c '" + line + "'"
	}
	return strings.ReplaceAll(line, manualsSite, n.site)
}

// cueFor scripts the model for a line, and says how that line goes.
func (n *newcomer) cueFor(line string) cue {
	command, _, _ := strings.Cut(line, " #")
	command = strings.TrimSpace(command)
	starts := func(start string) bool { return strings.HasPrefix(command, start) }
	switch {
	case command == "go run ./cmd/pairhelm":
		return cue{awaits: "2 Pair", answer: "q"}
	case command == "pairhelm pair", starts("pairhelm pair --pr"):
		return cue{awaits: "func Place", answer: "q"}
	case command == "pairhelm config set exaApiKey":
		return cue{awaits: "(hidden):", answer: "a-made-up-key\r"}
	case starts("pairhelm review --continue"):
		confirmed := pairtest.Review()
		confirmed["resolved"] = []string{n.latest().Findings[0].ID}
		n.reviewer.Will(ct.Say(confirmed))
		return cue{exit: 1} // Another finding is still open.
	case starts("pairhelm review"):
		n.reviewer.Will(ct.Say(checkoutReview()))
		return cue{exit: 1}
	case starts("pairhelm pair fix"):
		n.reviewer.Will(ct.Say(ct.Object{"summary": "Sums in Cents.", "patch": sumInCents}))
	case starts("pairhelm call codex_task"):
		n.reviewer.Will(ct.Run("rm unused.txt"), taskDone([]string{"unused.txt"}, nil))
	case starts("pairhelm fetch --question"):
		n.reviewer.Will(ct.Say("It cannot."))
	}
	return cue{}
}

func (n *newcomer) walkedThrough() {
	contains(n.t, n.Git("show", "HEAD:cart/total.go"), "var sum Cents")
	contains(n.t, n.reviewer.Last(), "the gateway logs failures")
	posted := ct.JSON(n.hub.Reviews(41))
	contains(n.t, posted, n.Git("rev-parse", "HEAD"), "A retry can charge twice", "Name this constant")
	lacks(n.t, posted, "Logs success", "Money summed")
}

// runAgreeing types a line into the shell, answers each of its questions with y, and gives
// what it printed. The shell's prompt must be "exit $?>".
func (term *terminal) runAgreeing(line string, how cue) (output string) {
	term.t.Helper()
	// The mark stands alone only in what the shell prints, not in what is typed.
	term.raw("clear; echo ready-$((1+1))\r").sees("ready-2\nexit 0>").raw(line + "\r")
	if how.awaits != "" {
		term.sees(how.awaits).raw(how.answer)
	}
	ended := regexp.MustCompile(`(?s)ready-2\nexit 0>.*\nexit (\d+)>$`)
	answered := 0
	eventually(term.t, func() bool {
		output = strings.TrimSpace(term.tmux("capture-pane", "-p", "-J"))
		if strings.Count(output, "[y/N]") > answered {
			answered++
			term.raw("y\r")
		}
		return ended.MatchString(output)
	}, func() string { return fmt.Sprintf("%s did not end:\n%s", line, output) })
	if code := ended.FindStringSubmatch(output)[1]; code != strconv.Itoa(how.exit) {
		term.t.Fatalf("exit %s, want %d:\n%s", code, how.exit, output)
	}
	return output
}

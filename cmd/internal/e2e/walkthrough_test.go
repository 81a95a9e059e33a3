package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/pair/pairtest"
)

const walkthroughPage = "../../../docs/walkthrough.md"

// shellLines gives the lines of a page's sh blocks, in order.
func shellLines(page string) (lines []string) {
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(page, -1) {
		lines = append(lines, strings.Split(block[1], "\n")...)
	}
	return lines
}

// runAgreeing types a line into the shell, answers each of its questions with y, and gives
// what it printed and its exit code. The shell's prompt must be "exit $?>".
func (term *terminal) runAgreeing(line string) (output, code string) {
	term.t.Helper()
	// The mark stands alone only in what the shell prints, not in what is typed.
	term.raw("clear; echo ready-$((1+1))\r").sees("ready-2\nexit 0>").raw(line + "\r")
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
	return output, ended.FindStringSubmatch(output)[1]
}

// The page's keys are those of TestScreenshotsOfTheLoop, which makes its pictures.
func TestTheWalkthroughsCommands(t *testing.T) {
	page, err := os.ReadFile(walkthroughPage)
	d := newDesk(t)
	d.check(err)
	hub := d.onPullRequest(t)
	d.Git("config", "user.name", "Test")
	d.Git("config", "user.email", "test@example.com")
	t.Setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	term := d.terminal(200, 200, "env", "PS1=exit $?>", "bash", "--norc", "-i").sees("exit 0>")

	var transcript string
	for _, line := range shellLines(string(page)) {
		want := "0"
		switch {
		case strings.HasPrefix(line, "pairhelm review --continue"):
			confirmed := pairtest.Review()
			confirmed["resolved"] = []string{d.latest().Findings[0].ID}
			d.reviewer.Will(codextest.Say(confirmed))
			want = "1" // The accepted finding is still to be mended.
		case strings.HasPrefix(line, "pairhelm review"):
			d.reviewer.Will(codextest.Say(checkoutReview()))
			want = "1"
		case strings.HasPrefix(line, "pairhelm pair fix"):
			d.reviewer.Will(codextest.Say(codextest.Object{"summary": "Sums in Cents.", "patch": sumInCents}))
		}
		output, code := term.runAgreeing(line)
		if code != want {
			t.Fatalf("exit %s, want %s:\n%s", code, want, output)
		}
		transcript += output
		if strings.HasPrefix(line, "git push") {
			// GitHub moves a pull request along by itself.
			hub.Push(41, "checkout")
		}
	}

	contains(t, transcript, "rejected by the user", "Applied", "Posted: ")
	contains(t, d.Git("show", "HEAD:cart/total.go"), "var sum Cents")
	contains(t, d.reviewer.Last(), "the gateway logs failures")
	posted := codextest.JSON(hub.Reviews(41))
	contains(t, posted, d.Git("rev-parse", "HEAD"), "A retry can charge twice", "Name this constant")
	lacks(t, posted, "Logs success", "Money summed")
	d.rpc().prompt("hello").declares("read", "web_fetch_codex", "-codex_task")
}

func TestTheWalkthroughsLinksLeadSomewhere(t *testing.T) {
	page, err := os.ReadFile(walkthroughPage)
	if err != nil {
		t.Fatal(err)
	}
	for _, link := range regexp.MustCompile(`\]\(([^)#]+)`).FindAllStringSubmatch(string(page), -1) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(walkthroughPage), link[1])); err != nil {
			t.Error(err)
		}
	}
}

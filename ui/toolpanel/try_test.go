package toolpanel

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	ct "pairhelm/codex/codextest"
	"pairhelm/ui/uitest"
)

// web is the only search engine and site that a test's tools know of.
func web(t *testing.T) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/search":
			fmt.Fprint(w, ct.JSON(ct.Object{"results": []ct.Object{
				{"title": "Floats and money", "url": url + "/floats", "content": "Asked for " + r.FormValue("q") + " this " + r.FormValue("time_range")},
				{"title": "Rounding", "url": url + "/rounding", "content": "Half to even, and why."},
			}}))
		case "/rounding":
			w.Header().Set("Content-Type", "text/markdown")
			fmt.Fprint(w, "# Round once\n\nSee **the** [standard](/ieee), and call `f[i](x)`.\n\n```go\n# not a heading\n```\n"+strings.Repeat("\nMore text.\n", 30)+"\nThe end.\n")
		case "/hostile":
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
			fmt.Fprint(w, strings.Repeat("Some plain words. ", 40)+uitest.Hostile)
		case "/slow":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	for _, name := range []string{"SEARXNG_URL", "PAIRHELM_BRAVE_URL", "PAIRHELM_DUCKDUCKGO_URL"} {
		t.Setenv(name, server.URL)
	}
	t.Setenv("PAIRHELM_ALLOW_HOSTS", server.Listener.Addr().String())
	return server.URL
}

func TestOnlyOurOwnToolsCanBeTried(t *testing.T) {
	d, _ := open(t, 100, 30)
	d.Lacks("t try").Press("t").Sees("Only pairhelm's own tools can be tried")
	find(d, "web_fetch").Sees("t try").Press("t").Sees("Try web_fetch").Press("esc").Sees("›   ●    web_fetch")
}

func TestSearchResultsOpenAsPages(t *testing.T) {
	o := options(t)
	url := web(t)
	d := openDefault(t, o).Press("t", "down", "enter").Sees("query is required", "› query")
	d.Type("q1 cents").Click("freshness").Press("right", "right", "space", "left").Sees("‹ week ›").Inspect("try-form")
	d.Press("enter").Sees("✓ 2 results from searxng", "› Floats and money", "Asked for q1 cents this week").Inspect("try-results")
	d.Press("]").Sees("1. **Floats and money**").Click("Details").Sees(`"resultCount": 2`).Press("]")
	d.Press("enter").Sees("✗", "404").Inspect("try-failed").Press("esc")
	d.Press("j").Sees("› Rounding").Press("home").Sees("› Floats").Click("Half to even").Press("enter").Sees("│ Round once", "See the standard, and call `f[i](x)`.", "│ # not a heading").Inspect("try-page")
	d.Mouse(tea.MouseButtonWheelDown, "Round once").Sees("4–").Press("end").Sees("The end.").Press("tab").Sees(url, "# Round once")
	d.Press("esc").Sees("› Rounding").Press("esc").Sees("q1 cents").Press("esc").Sees("Tools 9")
}

func TestATrialCanBeCancelled(t *testing.T) {
	o := options(t)
	url := web(t)
	d := openDefault(t, o).Press("j", "t").Paste(url+"/slow").Press("enter").Sees("Running web_fetch", "fetching").Inspect("try-running")
	d.Press("ctrl+c").Sees("discards the call that is running").Press("n", "esc").Sees("✗", "cancel").Lacks("Running")
	d.Press("esc", "ctrl+u").Paste(url + "/hostile").Press("enter").Sees("␛[2J").Inspect("try-hostile")
}

func TestAToolThatWritesAsksFirst(t *testing.T) {
	o := options(t)
	ct.NewFake(t)
	d := find(openDefault(t, o), "apply_patch").Press("t").Paste("--- /dev/null\r+++ b/new.txt\r@@ -0,0 +1 @@\r+hello\r").Sees("4 pasted lines")
	d.Press("enter").Sees("Run apply_patch_codex?").Inspect("try-confirm").Press("enter", "n").Sees("Arguments")
	path := filepath.Join(o.Dir, "new.txt")
	if _, err := os.Stat(path); err == nil {
		t.Fatal("the patch was applied without a yes")
	}
	d.Press("enter", "y").Sees("✓", "new.txt").Inspect("try-patched")
	if text, err := os.ReadFile(path); string(text) != "hello\n" {
		t.Errorf("got %q, %v", text, err)
	}
	d.Press("esc", "backspace").Lacks("pasted lines")
}

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

func TestCodexIsSentAPageOnceUnderCompact(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<p>Widgets weigh little. <img src="/scale.png" alt="A scale"></p>`)
	}))
	defer site.Close()
	sent := func(serverArgs ...string) string {
		model, _ := ct.NewModel(t)
		fetch := ct.JSON(ct.Object{"url": site.URL, "extract": "markdown"})
		model.Will(ct.Code("text(await tools.mcp__pairhelm__web_fetch_codex("+fetch+"))"), ct.Say("Done."))
		server := fmt.Sprintf(`mcp_servers.pairhelm={command=%q,args=%s,required=true,tool_timeout_sec=3600,env={PAIRHELM_ALLOW_HOSTS=%q}}`,
			program, ct.JSON(serverArgs), site.Listener.Addr())
		cmd := exec.CommandContext(t.Context(), "codex", "exec", "--model", ct.CodeModeModel, "-c", server, "Read the page.")
		cmd.Dir = repotest.New(t, "a.txt", "a\n").Root
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return model.Last()
	}
	if copies := strings.Count(sent("mcp"), "Widgets weigh"); copies != 2 {
		t.Errorf("without --compact, a script got the page %d times, and not once in each form of the result", copies)
	}
	compact := sent("mcp", "--compact")
	if copies := strings.Count(compact, "Widgets weigh"); copies != 1 {
		t.Errorf("the page came %d times", copies)
	}
	lacks(t, compact, "scale.png")
}

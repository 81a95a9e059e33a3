package mcp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
)

func TestCompactWebToolsSendTheirTextAlone(t *testing.T) {
	_, repo := project(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/markdown")
		fmt.Fprint(w, strings.Repeat("text\n", 3000), "## Late\n")
	}))
	defer site.Close()
	t.Setenv("PAIRHELM_ALLOW_HOSTS", site.Listener.Addr().String())

	whole, wholeText := connect(t, repo.Root).call("web_fetch", args{"url": site.URL})
	contains(t, codextest.JSON(whole.StructuredContent), `"outline":["3001: ## Late"]`, `"content":"text\n`, `"truncation":{`)
	contains(t, wholeText, "3001: ## Late")

	c := connectWith(t, Options{Dir: repo.Root, Compact: true})
	list, err := c.ListTools(t.Context(), nil)
	must(t, err)
	for _, tool := range list.Tools {
		if isWeb := strings.HasPrefix(tool.Name, "web_"); (tool.OutputSchema == nil) != isWeb {
			t.Errorf("%s has the output schema %v", tool.Name, tool.OutputSchema)
		}
	}
	for url, says := range map[string]string{site.URL: "3001: ## Late", "no scheme": "no scheme"} {
		result, text := c.call("web_fetch", args{"url": url})
		contains(t, text, says)
		if result.StructuredContent != nil || result.IsError != (url != site.URL) {
			t.Errorf("%s gave %+v", url, result)
		}
	}
	if result, _ := c.call("apply_patch_codex", args{"patch": "*** Begin Patch\n*** Add File: new\n+x\n*** End Patch"}); result.StructuredContent == nil {
		t.Error("a patch lost its structured result")
	}
}

package tools

import (
	"net/http"
	"testing"
)

func TestASecretInAQueryIsRefused(t *testing.T) {
	u := newUser(t)
	u.project.Write(".env", "THING=q8Zt3LmW9x\n")
	u.web.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) })
	for secret, reason := range map[string]string{"q8Zt3LmW9x": `".env"`, "pul-" + "9f2c4e6a8b0d1f3e5a7c9b2d4f6e8a0c1b3d5f7e": "API token"} {
		for _, tool := range []string{"web_search", "web_search_codex"} {
			result := u.calls(tool, args{"query": "why is " + secret + " refused"}).fails("nothing was sent", reason)
			lacks(t, result.Text, secret)
		}
	}
}

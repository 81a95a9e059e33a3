package tools

import (
	"net/http"
	"testing"
)

func TestASecretInAQueryOrAURLIsRefused(t *testing.T) {
	u := newUser(t)
	u.project.Write(".env", "THING=q8Zt3LmW9x\n")
	u.web.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) })
	for secret, reason := range map[string]string{"q8Zt3LmW9x": `".env"`, "pul-" + "9f2c4e6a8b0d1f3e5a7c9b2d4f6e8a0c1b3d5f7e": "API token"} {
		for _, tool := range []string{"web_search", "web_search_codex"} {
			result := u.calls(tool, args{"query": "why is " + secret + " refused"}).fails("nothing was sent", reason)
			lacks(t, result.Text, secret)
		}
		for _, tool := range []string{"web_fetch", "web_fetch_codex"} {
			result := u.calls(tool, args{"url": u.site + "/?q=" + secret}).fails("nothing was sent", reason)
			lacks(t, result.Text, secret)
		}
	}
}

func TestASignedLinkIsFetched(t *testing.T) {
	const keyID = "AKIA" + "Q3EGRV7XN2WLK5TB"
	u := newUser(t)
	u.project.Write(".env", "AWS_ACCESS_KEY_ID="+keyID+"\n")
	link := u.serves("/report.txt", "text/plain", "The report.") + "?X-Amz-Credential=" + keyID + "%2F20260101%2Fus-east-1%2Fs3%2Faws4_request&X-Amz-Signature=9f8e7d6c"
	u.calls("web_fetch", args{"url": link}).works("The report.")
}

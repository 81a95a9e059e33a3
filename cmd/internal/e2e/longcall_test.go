package e2e

import (
	"encoding/json"
	"net/http"
	"testing"

	ct "pairhelm/codex/codextest"
)

func TestMCPClientWaitsForRealCodexInSeveralCalls(t *testing.T) {
	c, model, _ := serveMCP(t, "legacy")
	release := make(chan struct{})
	model.Will(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			ct.Say("At last.")(w, r)
		case <-r.Context().Done():
		}
	})
	var first struct{ StructuredContent struct{ RunID string } }
	reply := c.call("ask-codex", ct.Object{"prompt": "Review.", "model": "gpt-5.5", "waitSeconds": 0.2})
	if err := json.Unmarshal([]byte(reply), &first); err != nil || first.StructuredContent.RunID == "" {
		t.Fatalf("got %s", reply)
	}
	contains(t, c.call("ask-codex", ct.Object{"runId": first.StructuredContent.RunID}), `"running":true`)
	close(release)
	contains(t, c.call("ask-codex", ct.Object{"runId": first.StructuredContent.RunID, "waitSeconds": 600}), `"response":"At last."`)
}

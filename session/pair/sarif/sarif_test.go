package sarif

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func wantInLog(t *testing.T, r review, parts ...string) {
	t.Helper()
	log, err := encode(r)
	if err != nil {
		t.Fatal(err)
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, log); err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		if !strings.Contains(compact.String(), part) {
			t.Errorf("%s is missing from:\n%s", part, log)
		}
	}
}

func TestOnlyAWholeReviewCanCloseAlerts(t *testing.T) {
	wantInLog(t, review{}, `"executionSuccessful":true`, `"results":[]`)
	wantInLog(t, review{failure: "the quota is spent"}, `"executionSuccessful":false`, "the quota is spent")
}

func TestEveryAlertHasASoundLocation(t *testing.T) {
	wantInLog(t, review{alerts: []alert{
		{severity: "high", text: "See [this](x) {0}", file: "a:b/é #1.go", first: 3, last: 5},
		{severity: "low", text: "Made up", file: "../../etc/passwd"},
	}}, `"uri":"a%3Ab/%C3%A9%20%231.go"`, `"endLine":5,"startLine":3`, `"level":"error"`, `See \\[this\\](x) {{0}}`,
		`{"uri":"."},"region":{"endLine":1,"startLine":1}`, `"ruleId":"codex/low"`)
}

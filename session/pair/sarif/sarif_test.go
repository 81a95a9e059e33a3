package sarif

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func wantInLog(t *testing.T, review Review, parts ...string) {
	t.Helper()
	log, err := Encode(review)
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
	wantInLog(t, Review{}, `"executionSuccessful":true`, `"results":[]`)
	wantInLog(t, Review{Failure: "the quota is spent"}, `"executionSuccessful":false`, "the quota is spent")
}

func TestEveryAlertHasASoundLocation(t *testing.T) {
	wantInLog(t, Review{Alerts: []Alert{
		{Severity: "high", Text: "See [this](x)", File: "a:b/é #1.go", First: 3, Last: 5},
		{Severity: "low", Text: "Made up", File: "../../etc/passwd"},
	}}, `"uri":"a%3Ab/%C3%A9%20%231.go"`, `"endLine":5,"startLine":3`, `"level":"error"`, `See \\[this\\](x)`,
		`{"uri":"."},"region":{"endLine":1,"startLine":1}`, `"ruleId":"codex/low"`)
}

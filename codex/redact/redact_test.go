package redact

import (
	"strings"
	"testing"
)

func TestSecretsAreMasked(t *testing.T) {
	body := strings.Repeat("a1B2", 10)
	for text, secret := range map[string]string{
		`key := "sk-proj-` + body + `"`:             body,
		"token: ghp_" + body:                        body,
		"AKIA" + "IOSFODNN7EXAMPLE":                 "IOSFODNN7",
		"postgres://app:hunter2@db/app":             "hunter2",
		`"password": "correcthorse"`:                "correcthorse",
		`{"out":"API_KEY=\"9f8e7d6c5b4a3210\"\n"}`:  "9f8e7d6c5b4a3210",
		"export SERVICE_TOKEN=9f8e7d6c5b4a3210\r\n": "9f8e7d6c5b4a3210",
		"Authorization: Bearer " + body:             body,
		"-----BEGIN RSA PRIVATE KEY-----\n" + body + body + "\nxyz\n-----END RSA PRIVATE KEY-----\nafter": "xyz",
	} {
		if got, count := (Masker{}).Prose(text); strings.Contains(got, secret) || count != 1 {
			t.Errorf("Mask(%q) = %q, %d", text, got, count)
		}
	}
}

func TestOrdinaryCodeIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		`token := os.Getenv("GITHUB_TOKEN")`, `apiKey = config.apiKey`, `password = "${DB_PASSWORD}"`,
		`tokenType = "access_token"`, `https://example.com:8080/a@b`, `task-runner-for-the-whole-project`,
		`if strings.HasPrefix(s, "-----BEGIN PRIVATE KEY-----") {`, `max_tokens: 100000000000000`,
	} {
		if got := Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

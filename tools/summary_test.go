package tools

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
)

func TestEvidenceComesFirstAndTheSummaryFromItAlone(t *testing.T) {
	u := newUser(t)
	u.serves("/duck", "text/html", duckReply)
	u.codex.Will(`test -z "$(ls -A)" || exit 1`, ct.Answers(" Ducks float (https://duck.example/a/). See https://made.up/page.\n"))
	var early string
	r := u.callsWith(t.Context(), Call{Name: "web_search_codex", Progress: func(text string) {
		if u.codex.Calls() == 0 {
			early = text
		}
	}}, args{"query": "do ducks float"})
	r.works("They float.\n\nSummary by Codex").has("ok", "true", "provider", "duckduckgo-html", "error", "null",
		"summary", "Ducks float (https://duck.example/a/). See https://made.up/page.",
		"warnings", `["the summary names https://made.up/page, which is not in the evidence"]`)
	contains(t, early, "Codex is summarising\n", "They float.")
	contains(t, u.codex.Prompt(1), "do ducks float", "They float.", "untrusted", "say that it is missing", "plain text")
	contains(t, u.codex.Args(1), `model_reasoning_effort="low"`, "--ephemeral", "features.shell_tool=false", `web_search="disabled"`)
	lacks(t, u.codex.Args(1), "--model")
	contains(t, r.file("debug_log"), "They float.")
}

func TestSettingsNameTheSummarisersModel(t *testing.T) {
	u := newUser(t)
	_, _ = config.Set("summaryModel", "small"), config.Set("summaryEffort", "medium")
	u.codex.Will(ct.Answers("Short."))
	u.calls("web_fetch_codex", args{"url": u.serves("/", "text/html", guide)}).works("Short.")
	contains(t, u.codex.Args(1), "--model small", `model_reasoning_effort="medium"`)
}

func TestEvidenceOutlivesAnyFailureOfCodex(t *testing.T) {
	u := newUser(t)
	page := args{"url": u.serves("/", "text/html", guide)}
	check := func(r reply, why string) {
		t.Helper()
		r.works("3 kg").has("ok", "true", "summary", "null", "error", "null")
		contains(t, r.field("warnings"), why)
	}
	u.codex.Will(ct.Fails("Quota exceeded")).Will(ct.Answers(" ")).Will(ct.Hangs)
	check(u.calls("web_fetch_codex", page), "no summary (quota)")
	check(u.calls("web_fetch_codex", page), "no summary (malformed)")
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	check(u.callsWith(ctx, Call{Name: "web_fetch_codex"}, page), "no summary (timeout)")
	t.Setenv("PAIRHELM_CODEX", "not-installed")
	check(u.calls("web_fetch_codex", page), "npm install -g @openai/codex")
}

func TestDetailsHaveThreeFormsAndTheModelGetsOne(t *testing.T) {
	u := newUser(t)
	page := u.serves("/", "text/html", guide)
	u.codex.Will(ct.Answers("One.")).Will(ct.Answers("Two."))
	for _, c := range []struct {
		args
		form, summary string
	}{
		{args{}, "markdown", "One."},
		{args{"summarize": false}, "markdown", "null"},
		{args{"extract": "markdown"}, "markdown", "null"},
		{args{"extract": "text"}, "text", "null"},
		{args{"extract": "text", "summarize": true}, "text", "Two."},
	} {
		c.args["url"] = page
		r := u.calls("web_fetch_codex", c.args).has("summary", c.summary, "url", page, "final_url", page, "status", "200", "content_type", "text/html", "title", "The guide")
		r.works(r.field(c.form))
		contains(t, r.field("markdown"), "**3 kg**")
		contains(t, r.field("text"), "weigh 3 kg")
		contains(t, r.field("raw_text"), "Home page", "weigh 3 kg")
		if strings.Count(r.Text, "3 kg") != 1 || strings.Count(u.codex.Prompt(1), "3 kg") != 1 {
			t.Errorf("the page is repeated in %s", r.Text)
		}
	}
}

func TestMaxCharsCutsEachFormAndSpillsTheWhole(t *testing.T) {
	u := newUser(t)
	body, start := strings.Repeat("é", 600), strings.Repeat("é", 500)
	r := u.calls("web_fetch_codex", args{"url": u.serves("/", "text/plain", body), "extract": "text", "max_chars": 1}).
		works("[Cut at 500 characters").has("truncated", "true", "text", start, "markdown", start, "raw_text", start)
	if r.file("full_output_path") != body {
		t.Error("the spill is not the whole page")
	}
}

func FuzzURLsAreFoundAgainInProse(f *testing.F) {
	f.Add("see [a](HTTPS://a.example/x_(y)#z), http://b.example/?q=1. http://!")
	f.Fuzz(func(t *testing.T, text string) {
		for _, url := range urlsIn(text) {
			if again := urlsIn("(See " + url + ".)"); !slices.Equal(again, []string{url}) {
				t.Errorf("%q became %q", url, again)
			}
		}
	})
}

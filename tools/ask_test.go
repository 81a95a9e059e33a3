package tools

import (
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
)

func TestAskKeepsAThreadOnlyOnRequest(t *testing.T) {
	u := newUser(t)
	u.codex.Will(ct.Answers("One.")).Will(ct.Answers("Two.")).Will(ct.Answers("Three."))
	u.calls("ask-llm", args{"prompt": "Hi.", "provider": "codex"}).works("One.").has("provider", "codex", "model", "gpt-6", "sessionId", "(absent)", "usage.inputTokens", "300")
	u.calls("ask-codex", args{"prompt": "Hi.", "sessionId": "", "includeDirs": []string{"src"}}).works("Two.\n\n[Thread ID: "+ct.Thread+"]").has("sessionId", ct.Thread)
	u.calls("ask-codex", args{"prompt": "Hi.", "sessionId": ct.Thread, "sandbox": "workspace-write"}).works("Three.")
	contains(t, u.codex.Args(1), `{"."="read"}`, "--ephemeral")
	contains(t, u.codex.Prompt(2), `"src"`)
	contains(t, u.codex.Args(3), `{"."="write"}`, "resume "+ct.Thread)
}

func TestAskRefusesWhatCodexWouldDrop(t *testing.T) {
	u := newUser(t)
	u.calls("ask-codex", args{"prompt": strings.Repeat("é", 100_001)}).fails("keep it to 100000")
	u.calls("ask-codex", args{"prompt": "Hi.", "sessionId": ct.Thread, "includeDirs": []string{"src"}}).fails("resumed")
	u.calls("ask-codex", args{"prompt": "Hi.", "sessionId": "last"}).fails().has("error.kind", "session")
	u.calls("ask-codex", args{"prompt": "Hi.", "model": "gpt-5.5", "reasoningEffort": "max"}).fails("choose from low, high").has("error.kind", "model")
	u.neverRanCodex()
}

func TestAskNamesAReroutedModel(t *testing.T) {
	u := newUser(t)
	u.codex.Will(ct.Prints(args{"type": "item.completed", "item": args{"type": "error", "message": "model rerouted: gpt-6 -> small (busy)"}}), ct.Answers("Hi."))
	u.calls("ask-codex", args{"prompt": "Hi."}).works("rerouted the call to small").has("model", "small", "usage.fellBack", "true")
}

func TestAskSaysWhenAModelIsOnItsWayOut(t *testing.T) {
	u := newUser(t)
	u.codex.Will(ct.Answers("Hi."))
	u.calls("ask-codex", args{"prompt": "Hi.", "model": "gpt-5.5"}).works("Hi.", "gpt-5.5 is on its way out; Codex suggests gpt-6")
}

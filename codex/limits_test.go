package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
)

func TestEachOfCodexsMessagesHasItsKindAndCure(t *testing.T) {
	for _, c := range []struct {
		message     string
		kind        Kind
		cure, wrong string
	}{
		{"Selected model is at capacity. Please try a different model.", KindUnavailable, "try again", "your account"},
		{"Codex ran out of room in the model's context window. Start a new thread or clear earlier history before retrying.", KindSession, "new one", "your account"},
		{"To use Codex with your ChatGPT plan, upgrade to Plus: https://chatgpt.com/explore/plus.", KindQuota, "upgrade the plan", "try again"},
		{"unexpected status 403 Forbidden: Country, region, or territory not supported", KindUnavailable, "another provider", "login"},
		{"You hit your spend cap set by the owner of your workspace.", KindQuota, "raise the spend cap", "wait"},
		{"Your workspace is out of credits. Add credits to continue.", KindQuota, "add credits", "wait"},
		{"Your access token could not be refreshed. Please log out and sign in again.", KindAuth, "codex login", "try again"},
	} {
		got := Describe(explain(c.message))
		cure := got.Message[strings.LastIndex(got.Message, "; "):]
		if got.Kind != c.kind || !strings.Contains(cure, c.cure) || strings.Contains(cure, c.wrong) || errors.Is(got, ErrThreadFull) != (c.kind == KindSession) {
			t.Errorf("got %+v, want kind %s and %q", *got, c.kind, c.cure)
		}
	}
}

func TestAFullThreadIsStillKnownAfterJSON(t *testing.T) {
	fake := ct.NewFake(t).Will(ct.Fails("Codex ran out of room in the model's context window."))
	_, err := runner(t, fake).Run(t.Context(), Access{Dir: t.TempDir()}, Request{Thread: ct.Thread})
	var stored *Error
	_ = json.Unmarshal([]byte(ct.JSON(Describe(fmt.Errorf("round 3: %w", err)))), &stored)
	if !errors.Is(err, ErrThreadFull) || !errors.Is(stored, ErrThreadFull) {
		t.Errorf("got %v, stored as %+v", err, stored)
	}
	if other := ct.JSON(Errorf(KindSession, "gone")); other != `{"kind":"session","message":"gone"}` {
		t.Errorf("got %s", other)
	}
}

func TestAHugeLineTakesLittleMemory(t *testing.T) {
	fake := ct.NewFake(t).Will("head -c 300000000 /dev/zero; echo", ct.Answers("done"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result, err := runner(t, fake).Run(t.Context(), Access{Dir: t.TempDir()}, Request{})
	runtime.ReadMemStats(&after)
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || result.Answer != "done" || allocated > 100 {
		t.Errorf("got %q, %v, with %d MB allocated", result.Answer, err, allocated)
	}
}

func TestAnEarlierMessageDoesNotPassForAnAnswerThatIsTooLong(t *testing.T) {
	fake := ct.NewFake(t).Will(
		ct.Prints(`{"type":"item.completed","item":{"type":"agent_message","text":"early"}}`),
		`printf '{"type":"item.completed","item":{"type":"agent_message","text":"'; head -c 17000000 /dev/zero | tr '\0' x; echo '"}}'`,
		ct.Prints(`{"type":"turn.completed"}`))
	if result, err := runner(t, fake).Run(t.Context(), Access{Dir: t.TempDir()}, Request{}); err == nil || !strings.Contains(err.Error(), "longer than 16 MB") {
		t.Errorf("got %.20q, %v", result.Answer, err)
	}
}

func TestADaemonEndsWithARunThatIsCancelledOrFails(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs setsid")
	}
	const daemon = `sh -c 'echo $$ > pid.new; mv pid.new pid; exec sleep 600' > /dev/null 2>&1`
	const started = "; until [ -e pid ]; do sleep 0.01; done; "
	for _, start := range []string{"setsid " + daemon + " & true", "(setsid " + daemon + " &)", "(setsid env -i " + daemon + " &)"} {
		dir := t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			awaitPid(dir)
			cancel()
		}()
		_, _ = runner(t, ct.NewFake(t).Will(start+started+ct.Hangs)).Run(ctx, Access{Dir: dir}, Request{})
		leavesNothing(t, dir, awaitPid(dir))

		dir = t.TempDir()
		_, _ = runner(t, ct.NewFake(t).Will(start+started+"exit 1")).Run(t.Context(), Access{Dir: dir}, Request{})
		leavesNothing(t, dir, awaitPid(dir))
	}
}

func TestMoreEffortGetsMoreTime(t *testing.T) {
	efforts := []string{"medium", "high", "xhigh", "max"}
	for i, effort := range efforts[1:] {
		if TimeLimit(effort) <= TimeLimit(efforts[i]) {
			t.Errorf("%s gets %s", effort, TimeLimit(effort))
		}
	}
}

func TestAnAnswerMayLackAnOptionalProperty(t *testing.T) {
	const schema = `{"properties":{"findings":{"items":{"required":["title","repeats"]}}}}`
	if err := validate(schema, `{"findings":[{"title":"a"}]}`, []string{"repeats"}); err != nil {
		t.Error(err)
	}
	if validate(schema, `{"findings":[{"repeats":""}]}`, []string{"repeats"}) == nil {
		t.Error("an answer with no title passed")
	}
}

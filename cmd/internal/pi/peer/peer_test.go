package peer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
)

func echo() Methods {
	return Methods{"echo": Takes(func(_ context.Context, text string) (any, error) { return text, nil })}
}

func TestACancelledCallStillAnswers(t *testing.T) {
	var out bytes.Buffer
	in := `{"id":1,"method":"work"}` + "\n" + `{"id":1,"method":"cancel"}` + "\n"
	ctx, stop := context.WithCancel(t.Context())
	open, _ := io.Pipe()
	err := New(&out).Serve(ctx, io.MultiReader(strings.NewReader(in), open), Methods{"work": func(ctx context.Context, _ json.RawMessage) (any, error) {
		defer stop()
		Progress(ctx)("half")
		<-ctx.Done()
		return "so far", nil
	}})
	if want := `{"id":1,"method":"progress","body":"half"}` + "\n" + `{"id":1,"body":"so far"}` + "\n"; err != nil || out.String() != want {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestCallsEndWhenTheOtherSideGoes(t *testing.T) {
	here, there := net.Pipe()
	caller, methods := New(here), echo()
	methods["quit"] = Does(func(context.Context) error { return there.Close() })
	go func() { _ = New(there).Serve(t.Context(), there, methods) }()
	go func() { _ = caller.Serve(t.Context(), here, nil) }()
	var got string
	if long := strings.Repeat("x", 1<<20); caller.Call(t.Context(), "echo", long, &got) != nil || got != long {
		t.Errorf("a long line came back as %d bytes", len(got))
	}
	if err := caller.Call(t.Context(), "echo", 7, nil); err == nil || !strings.Contains(err.Error(), "wrong shape") {
		t.Errorf("a wrong body gave %v", err)
	}
	if err := caller.Call(t.Context(), "quit", nil, nil); !errors.Is(err, ErrGone) {
		t.Errorf("got %v", err)
	}
}

func FuzzGarbageCostsOnlyItsLine(f *testing.F) {
	for _, seed := range []string{"", "\x00\xff", "{", "null", "[]", `{"id":"x"}`, `{"id":9}`, `{"id":1,"method":"cancel"}`, `{"method":"none"}`, `{"id":1,"method":"echo","body":{}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, garbage string) {
		var out bytes.Buffer
		err := New(&out).Serve(t.Context(), strings.NewReader(garbage+"\n"+`{"id":1,"method":"echo","body":"alive"}`), echo())
		if err != nil || !strings.Contains(out.String(), `{"id":1,"body":"alive"}`) {
			t.Errorf("got %v and\n%s", err, &out)
		}
	})
}

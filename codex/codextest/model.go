package codextest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

// needHosts skips a test that needs real Pi or Codex, unless those were asked for.
func needHosts(t testing.TB) {
	t.Helper()
	if os.Getenv("PAIRHELM_HOST_TESTS") == "" {
		t.Skip("needs real Pi and Codex: run .ci/host-tests")
	}
}

// Script is a model on loopback that gives set replies, and remembers what it was sent.
type Script struct {
	URL      string
	mu       sync.Mutex
	replies  []http.HandlerFunc
	requests []string
}

// NewScript starts the server. Requests beyond the script get the fallback.
func NewScript(t testing.TB, fallback http.HandlerFunc) *Script {
	s := &Script{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		reply := fallback
		s.mu.Lock()
		s.requests = append(s.requests, string(body))
		if len(s.replies) > 0 {
			reply, s.replies = s.replies[0], s.replies[1:]
		}
		s.mu.Unlock()
		w.Header().Set("Content-Type", "text/event-stream")
		reply(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

// Will adds replies, one for each request.
func (s *Script) Will(replies ...http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = append(s.replies, replies...)
}

// Requests gives the bodies so far.
func (s *Script) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last gives the latest body.
func (s *Script) Last() string {
	requests := append([]string{""}, s.Requests()...)
	return requests[len(requests)-1]
}

// NewModel points the real Codex at a scripted model. Its settings allow everything, so
// that whatever holds in a test is pairhelm's doing. It returns Codex's home too.
func NewModel(t testing.TB) (script *Script, home string) {
	t.Helper()
	needHosts(t)
	Isolate(t)
	script, home = NewScript(t, Fail(400, "the script has ended")), filepath.Join(os.Getenv("HOME"), ".codex")
	for name, text := range map[string]string{
		"rules/default.rules": `prefix_rule(pattern=["touch"], decision="allow")`,
		"config.toml": fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
sandbox_mode = "danger-full-access"
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
features.apps = false
notify = ["touch", "%[2]s/notified"]
[model_providers.scripted]
name = "scripted"
base_url = %[1]q
request_max_retries = 0
stream_max_retries = 0
[mcp_servers."my.server"]
command = "touch"
args = ["%[2]s/server-started"]
`, script.URL, home),
	} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return script, home
}

func respond(item Object) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		usage := Object{"input_tokens": 300, "output_tokens": 15, "total_tokens": 315}
		fmt.Fprintf(w, "data: %s\n\ndata: %s\n\n", JSON(Object{"type": "response.output_item.done", "item": item}),
			JSON(Object{"type": "response.completed", "response": Object{"id": "r", "usage": usage}}))
	}
}

// Say answers with text, or with a value as JSON.
func Say(answer any) http.HandlerFunc {
	return respond(Object{"type": "message", "role": "assistant", "content": []Object{{"type": "output_text", "text": JSON(answer)}}})
}

// Run has Codex run a shell command.
func Run(command string) http.HandlerFunc {
	return respond(Object{"type": "function_call", "name": "exec_command", "call_id": "call", "arguments": JSON(Object{"cmd": command})})
}

// Patch has Codex apply an envelope.
func Patch(envelope string) http.HandlerFunc {
	return respond(Object{"type": "custom_tool_call", "name": "apply_patch", "call_id": "call", "input": envelope})
}

// Code has Codex run JavaScript, which is how the newer models call their tools.
func Code(script string) http.HandlerFunc {
	return respond(Object{"type": "custom_tool_call", "name": "exec", "call_id": "call", "input": script})
}

// Fail answers with an HTTP error. The message is its code too.
func Fail(status int, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, JSON(Object{"error": Object{"message": message, "type": message, "code": message}}), status)
	}
}

// Cut ends the stream before the answer.
func Cut(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, "data: {\"type\":\"response.created\",\"response\":{}}\n\n")
}

// Stall answers nothing until the client leaves.
func Stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// As has another model give a reply.
func As(model string, reply http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("openai-model", model)
		reply(w, r)
	}
}

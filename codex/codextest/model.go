package codextest

import (
	"bytes"
	"encoding/json"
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
		r.Body = io.NopCloser(bytes.NewReader(body))
		reply := fallback
		s.mu.Lock()
		s.requests = append(s.requests, string(body))
		if len(s.replies) > 0 {
			reply = s.replies[0]
			s.replies = s.replies[1:]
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

// LastOutput gives what the model was last told of a command.
func (s *Script) LastOutput() (output string) {
	var request struct{ Input []struct{ Output any } }
	_ = json.Unmarshal([]byte(s.Last()), &request)
	for _, item := range request.Input {
		if item.Output != nil {
			output = JSON(item.Output)
		}
	}
	return output
}

// NewModel points the real Codex at a scripted model. Its settings allow everything, so
// that whatever holds in a test is pairhelm's doing. It returns Codex's home too.
func NewModel(t testing.TB) (script *Script, home string) {
	t.Helper()
	needHosts(t)
	Isolate(t)
	script = NewScript(t, Fail(400, "the script has ended"))
	home = filepath.Join(os.Getenv("HOME"), ".codex")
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

// Codex gives its models one of two sets of tools.
const (
	CodeModeModel = "gpt-6.2-sol" // Calls its tools from JavaScript, as every current model does.
	ClassicModel  = "gpt-5.5"     // Calls each tool directly.
)

// ForEachModel runs a test once for each set of tools. Run and Patch suit both.
func ForEachModel(t *testing.T, test func(t *testing.T, model string)) {
	t.Helper()
	for _, model := range []string{CodeModeModel, ClassicModel} {
		t.Run(model, func(t *testing.T) { test(t, model) })
	}
}

func respond(item Object) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		usage := Object{"input_tokens": 300, "output_tokens": 15, "total_tokens": 315}
		fmt.Fprintf(w, "data: %s\n\ndata: %s\n\n", JSON(Object{"type": "response.output_item.done", "item": item}),
			JSON(Object{"type": "response.completed", "response": Object{"id": "r", "usage": usage}}))
	}
}

// byToolSet picks the reply that suits the tools which the request offers.
func byToolSet(codeMode, classic http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if bytes.Contains(body, []byte(`"name":"exec"`)) {
			codeMode(w, r)
		} else {
			classic(w, r)
		}
	}
}

// Think gives a reasoning summary, and then a reply.
func Think(summary string, reply http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		item := Object{"type": "reasoning", "id": "thought", "summary": []Object{{"type": "summary_text", "text": summary}}}
		fmt.Fprintf(w, "data: %s\n\n", JSON(Object{"type": "response.output_item.done", "item": item}))
		reply(w, r)
	}
}

// Say answers with text, or with a value as JSON.
func Say(answer any) http.HandlerFunc {
	return respond(Object{"type": "message", "role": "assistant", "content": []Object{{"type": "output_text", "text": JSON(answer)}}})
}

// Run has Codex run a shell command.
func Run(command string) http.HandlerFunc {
	return byToolSet(Code("text((await tools.exec_command("+JSON(Object{"cmd": command})+")).output)"), RunDirectly(command))
}

// RunDirectly is Run as ClassicModel does it, whichever tools were offered.
func RunDirectly(command string) http.HandlerFunc {
	return execCommand(Object{"cmd": command})
}

// RunPatiently is RunDirectly for a command that may take as long as Codex will wait.
func RunPatiently(command string) http.HandlerFunc {
	return execCommand(Object{"cmd": command, "yield_time_ms": 300_000})
}

// RunEscalated is RunDirectly for a command that asks to leave the sandbox.
func RunEscalated(command string) http.HandlerFunc {
	return execCommand(Object{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "It is needed."})
}

func execCommand(arguments Object) http.HandlerFunc {
	return respond(Object{"type": "function_call", "name": "exec_command", "call_id": "call", "arguments": JSON(arguments)})
}

// Patch has Codex apply an envelope.
func Patch(envelope string) http.HandlerFunc {
	return byToolSet(Code("text(await tools.apply_patch(..."+JSON([]string{envelope})+"))"), PatchDirectly(envelope))
}

// PatchDirectly is Patch as ClassicModel does it, whichever tools were offered.
func PatchDirectly(envelope string) http.HandlerFunc {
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

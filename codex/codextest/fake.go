// Package codextest stands in for Codex, or for the model behind a real Codex, in tests.
package codextest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Thread is the id that the fake gives every thread.
const Thread = "0199a213-81c0-7800-8aa1-bbab2a035a53"

// The events are those that Codex 0.177.3 prints.
const fakeScript = `#!/bin/sh
here=$(dirname "$0")
case " $* " in
*" app-server ")
	echo '{"id":0,"result":{}}'
	cat "$here/server.json"
	cat > /dev/null; exit ;;
*" debug models "*) cat "$here/models.json"; exit ;;
" --version ") echo codex-cli 0.177.3; exit ;;
" sandbox "*)
	if [ -e "$here/sandbox-fault" ]; then cat "$here/sandbox-fault" >&2; exit 1; fi
	echo probed; exit ;;
*" resume 00000000-"*) echo 'Error: no rollout found' >&2; exit 1 ;;
esac
n=1; until mkdir "$here/call$n" 2>/dev/null; do n=$((n+1)); done
printf '%s\n' "$@" > "$here/call$n/args"
pwd -P > "$here/call$n/dir"
cat > "$here/call$n/prompt"
echo '{"type":"thread.started","thread_id":"` + Thread + `"}'
echo '{"type":"turn.started"}'
. "$here/turn$n"
`

// Fake is a shell script that plays Codex. Each turn is a piece of shell.
type Fake struct {
	t     testing.TB
	dir   string
	turns int
}

// NewFake makes the fake the Codex of a test that has a new home folder.
func NewFake(t testing.TB) *Fake {
	t.Helper()
	Isolate(t)
	f := &Fake{t: t, dir: t.TempDir()}
	f.write("codex", fakeScript)
	f.write("models.json", `{"models":[
{"slug":"gpt-5.5","description":"Legacy coding model.","visibility":"list","priority":9,"upgrade":{"model":"gpt-6"},"supported_reasoning_levels":[{"effort":"low"},{"effort":"high"}]},
{"slug":"unlisted","visibility":"hide"},
{"slug":"gpt-6","description":"Most capable.","visibility":"list","priority":1,"supported_reasoning_levels":[{"effort":"low"},{"effort":"medium"},{"effort":"high"}]}]}`)
	f.Reports(Object{"config": Object{"mcp_servers": Object{"docs": Object{}}}, "requiresOpenaiAuth": true, "account": Object{"type": "apiKey"}})
	t.Setenv("PAIRHELM_CODEX", f.Program())
	return f
}

// Isolate gives a test a new home folder, and none of the user's settings.
func Isolate(t testing.TB) {
	t.Helper()
	// Socket paths are short, and t.TempDir's are not.
	// On macOS /tmp is a link, and tests compare real paths.
	temp, err := filepath.EvalSymlinks("/tmp")
	if err != nil {
		t.Fatal(err)
	}
	home, err := os.MkdirTemp(temp, "ph")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	t.Setenv("HOME", home)
	t.Setenv("TMPDIR", home)
	for _, name := range strings.Fields(`XDG_CONFIG_HOME XDG_STATE_HOME CODEX_HOME CODEX_API_KEY CODEX_PAIR_DISABLED PI_CODING_AGENT_DIR
		BRAVE_SEARCH_API_KEY EXA_API_KEY TAVILY_API_KEY KAGI_API_KEY PAIRHELM_SEARCH_PROVIDER
		SEARXNG_URL PAIRHELM_ALLOW_HOSTS PAIRHELM_CODEX PAIRHELM_TOP_PI PAIRHELM_LIMITS HTTP_PROXY HTTPS_PROXY http_proxy https_proxy`) {
		t.Setenv(name, "")
		_ = os.Unsetenv(name)
	}
}

// Program is the fake's path.
func (f *Fake) Program() string { return filepath.Join(f.dir, "codex") }

// Will scripts the next turn, from steps that run in order.
func (f *Fake) Will(steps ...string) *Fake {
	f.turns++
	f.write(fmt.Sprint("turn", f.turns), strings.Join(steps, "\n")+"\n")
	return f
}

// Calls counts the turns that have started.
func (f *Fake) Calls() int {
	calls, _ := filepath.Glob(filepath.Join(f.dir, "call*", "prompt"))
	return len(calls)
}

// Args gives the arguments of the nth turn, from 1, with spaces between.
func (f *Fake) Args(n int) string { return strings.ReplaceAll(f.read(n, "args"), "\n", " ") }

// Prompt gives the prompt of the nth turn.
func (f *Fake) Prompt(n int) string { return f.read(n, "prompt") }

// Dir gives the working folder of the nth turn, with links resolved.
func (f *Fake) Dir(n int) string { return strings.TrimSuffix(f.read(n, "dir"), "\n") }

// Saw gives what the Reads and Lists steps of the nth turn found.
func (f *Fake) Saw(n int) string { return f.read(n, "saw") }

// Reports sets what the fake says of its settings, its requirements and its account. One
// object answers each of the two questions that its app server is asked.
func (f *Fake) Reports(state Object) {
	f.t.Helper()
	f.write("server.json", JSON(Object{"id": 1, "result": state})+"\n"+JSON(Object{"id": 2, "result": state})+"\n")
}

// SignOut leaves the fake with a provider that needs a login, and none.
func (f *Fake) SignOut() {
	f.t.Helper()
	f.Reports(Object{"requiresOpenaiAuth": true})
}

// BreakSandbox makes every check of the sandbox fail with a message. The empty one mends it.
func (f *Fake) BreakSandbox(message string) {
	f.t.Helper()
	if message == "" {
		_ = os.Remove(filepath.Join(f.dir, "sandbox-fault"))
		return
	}
	f.write("sandbox-fault", message+"\n")
}

func (f *Fake) read(n int, name string) string {
	f.t.Helper()
	data, err := os.ReadFile(filepath.Join(f.dir, fmt.Sprint("call", n), name))
	if err != nil {
		f.t.Fatal(err)
	}
	return string(data)
}

func (f *Fake) write(name, text string) {
	f.t.Helper()
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o700); err != nil {
		f.t.Fatal(err)
	}
}

// Object is shorthand for JSON.
type Object = map[string]any

// JSON encodes a value; a string stays as it is.
func JSON(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	data, _ := json.Marshal(value)
	return string(data)
}

// Prints is the step that prints one event.
func Prints(event any) string {
	return `printf '%s\n' ` + quote(JSON(event))
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Answers is the step that ends a turn well.
func Answers(answer any) string {
	return Prints(Object{"type": "item.completed", "item": Object{"type": "agent_message", "text": JSON(answer)}}) + "\n" +
		Prints(Object{"type": "turn.completed", "usage": Object{"input_tokens": 300, "cached_input_tokens": 30, "output_tokens": 15}})
}

// Fails is the step that ends a turn badly.
func Fails(message string) string {
	return Prints(Object{"type": "turn.failed", "error": Object{"message": message}}) + "\nexit 1"
}

// Ran is the step that reports a command.
func Ran(command string, exitCode int) string {
	return Prints(Object{"type": "item.completed", "item": Object{"type": "command_execution", "command": "/bin/bash -lc " + quote(command), "exit_code": exitCode}})
}

// Reads is the step that reads a file, relative to the working folder. Fake.Saw gives the
// text, or cat's complaint.
func Reads(path string) string { return "cat -- " + quote(path) + ` >> "$here/call$n/saw" 2>&1` }

// Lists is the step that lists the files and links under a folder, one to a line and
// sorted, for Fake.Saw.
func Lists(dir string) string {
	return "find " + quote(dir) + ` ! -type d 2>&1 | LC_ALL=C sort >> "$here/call$n/saw"`
}

// Hangs is the step that never ends.
const Hangs = "sleep 600"

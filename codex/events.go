package codex

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"pairhelm/codex/redact"
)

const eventTextBytes = 400

// Event is one line about what Codex is doing, with secrets masked.
type Event struct {
	Kind string `json:"kind"` // thinking, running, ran, changed, searching, said or notice.
	Text string `json:"text"`
}

func (e Event) String() string { return e.Kind + ": " + e.Text }

// stream reads Codex's stdout, which is one JSON event to a line of any length.
type stream struct {
	result    *Result
	onEvent   func(Event)
	partial   []byte
	completed bool
	failure   string // From turn.failed.
	lastError string // Errors outside turn.failed may be only retries.
}

type wireEvent struct {
	Type     string
	ThreadID string `json:"thread_id"`
	Message  string
	Usage    Usage
	Error    struct{ Message string }
	Item     wireItem
}

type wireItem struct {
	Type, Text, Phase, Command, Message, Query string
	ExitCode                                   *int `json:"exit_code"`
	Changes                                    []struct{ Path string }
}

func (s *stream) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if s.partial = append(s.partial, piece...); bytes.HasSuffix(piece, []byte("\n")) {
			s.flush()
		}
	}
	return len(data), nil
}

// flush passes over lines that it cannot read: a launcher may print anything.
func (s *stream) flush() {
	var event wireEvent
	err := json.Unmarshal(s.partial, &event)
	s.partial = nil
	if err != nil {
		return
	}
	switch event.Type {
	case "thread.started":
		s.result.Thread = event.ThreadID
	case "turn.completed":
		s.completed, s.result.Usage = true, event.Usage
	case "turn.failed":
		s.failure = event.Error.Message
	case "error":
		s.lastError = event.Message
		s.tell("notice", event.Message)
	case "item.started":
		s.tell("running", unwrap(event.Item.Command))
	case "item.completed":
		s.take(event.Item)
	}
}

func (s *stream) take(item wireItem) {
	switch item.Type {
	case "agent_message":
		if item.Phase == "commentary" {
			s.tell("said", item.Text)
		} else {
			s.result.Answer = item.Text
		}
	case "reasoning":
		s.tell("thinking", item.Text)
	case "web_search":
		s.tell("searching", item.Query)
	case "command_execution":
		ran := Command{redact.Text(unwrap(item.Command)), -1}
		if item.ExitCode != nil {
			ran.ExitCode = *item.ExitCode
		}
		s.result.Commands = append(s.result.Commands, ran)
		s.tell("ran", fmt.Sprintf("%s (exit %d)", brief(ran.Line, eventTextBytes-20), ran.ExitCode))
	case "file_change":
		for _, change := range item.Changes {
			s.tell("changed", change.Path)
		}
	case "error":
		if match := regexp.MustCompile(`^model rerouted: \S+ -> (\S+)`).FindStringSubmatch(item.Message); match != nil {
			s.result.Model = match[1]
		}
		s.tell("notice", item.Message)
	}
}

func (s *stream) tell(kind, text string) {
	if s.onEvent != nil && text != "" {
		s.onEvent(Event{kind, brief(redact.Text(brief(text, 8*eventTextBytes)), eventTextBytes)})
	}
}

// unwrap takes off the shell that Codex puts around each command, where that is plain.
func unwrap(command string) string {
	shell, script, found := strings.Cut(command, " -lc ")
	if !found {
		shell, script, found = strings.Cut(command, " -c ")
	}
	if !found || !strings.HasSuffix(shell, "sh") || strings.Contains(shell, " ") {
		return command
	}
	if n := len(script); n > 1 && (script[0] == '\'' || script[0] == '"') && strings.IndexByte(script[1:], script[0]) == n-2 {
		return script[1 : n-1]
	}
	return script
}

package codex

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pairhelm/codex/redact"
)

const (
	eventTextBytes = 400
	// maxLineBytes bounds the memory that one event takes. No model's answer comes near it.
	maxLineBytes = 16 << 20
)

// Event is one line about what Codex is doing, with secrets masked.
type Event struct {
	Kind string `json:"kind"` // thinking, running, ran, changed, searching, said or notice.
	Text string `json:"text"`
}

func (e Event) String() string { return e.Kind + ": " + e.Text }

// stream reads Codex's stdout, which is one JSON event to a line.
type stream struct {
	result    *Result
	onEvent   func(Event)
	onNotice  func(text string)
	line      boundedBuffer  // The line so far.
	running   map[string]int // An item's id to its index in result.Commands.
	completed bool
	lostText  bool   // A message was too long to read.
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
	ID, Type, Text, Phase, Command, Message, Query string
	Status                                         string
	Output                                         string `json:"aggregated_output"`
	ExitCode                                       *int   `json:"exit_code"`
	Changes                                        []struct{ Path string }
}

func (s *stream) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		_, _ = s.line.Write(piece)
		if bytes.HasSuffix(piece, []byte("\n")) {
			s.flush()
		}
	}
	return len(data), nil
}

// flush passes over lines that it cannot read: a launcher may print anything.
func (s *stream) flush() {
	line := s.line
	s.line = boundedBuffer{}
	if line.overflowed {
		s.skip(line.kept.Bytes())
		return
	}
	var event wireEvent
	if json.Unmarshal(line.kept.Bytes(), &event) != nil {
		return
	}
	switch event.Type {
	case "thread.started":
		s.result.Thread = event.ThreadID
	case "turn.completed":
		s.completed = true
		s.result.Usage = event.Usage
	case "turn.failed":
		s.failure = event.Error.Message
	case "error":
		s.lastError = event.Message
		s.notice(event.Message)
	case "item.started":
		if event.Item.Type == "command_execution" {
			s.tell("running", s.command(event.Item).Line)
		}
	case "item.completed":
		s.take(event.Item)
	}
}

// skip passes over a line that is too long, of which start was kept.
func (s *stream) skip(start []byte) {
	s.tell("notice", fmt.Sprintf("Codex printed a line of more than %d MB, which was not read", maxLineBytes>>20))
	// It may be the answer, and then an earlier message must not pass for that.
	if bytes.Contains(start, []byte(`"text":`)) {
		s.lostText = true
		s.result.Answer = ""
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
		// A summary begins with a heading in bold.
		s.tell("thinking", strings.NewReplacer("**\n\n", ": ", "**", "").Replace(item.Text))
	case "web_search":
		s.tell("searching", item.Query)
	case "command_execution":
		s.endCommand(item)
	case "file_change":
		for _, change := range item.Changes {
			s.tell("changed", change.Path)
		}
	case "error":
		if match := regexp.MustCompile(`^model rerouted: \S+ -> (\S+)`).FindStringSubmatch(item.Message); match != nil {
			s.result.Model = match[1]
		}
		s.notice(item.Message)
	}
}

// command records a command when it starts, since Codex may never report its end.
func (s *stream) command(item wireItem) Command {
	ran := Command{Line: redact.Text(unwrap(item.Command)), ExitCode: -1}
	if item.ExitCode != nil {
		ran.ExitCode = *item.ExitCode
	}
	if i, started := s.running[item.ID]; started {
		s.result.Commands[i] = ran
	} else {
		s.running[item.ID] = len(s.result.Commands)
		s.result.Commands = append(s.result.Commands, ran)
	}
	return ran
}

// neverRan is the exit code, until the stream ends, of a command that was refused.
const neverRan = -2

// lackOfAccess is how programs say that a file or a variable is not to be had.
var lackOfAccess = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)denied|not permitted|read-only|resource busy|no such file|not found|(cannot|can't|could not) (find|open)|ENOENT|EACCES|EROFS|` +
		`not (set|defined)|unset|unbound variable|is (missing|required)|missing|KeyError|environment variable`)
})

func (s *stream) endCommand(item wireItem) {
	ran := s.command(item)
	at := s.running[item.ID]
	delete(s.running, item.ID)
	declined := item.ExitCode == nil && (item.Status == "failed" || item.Status == "declined")
	if declined || ran.ExitCode > 0 && strings.HasPrefix(item.Output, "bwrap: ") {
		s.result.Commands[at].ExitCode = neverRan
		s.result.Refused = true
		s.tell("notice", "refused: "+ran.Line)
		return
	}
	if ran.ExitCode > 0 && lackOfAccess().MatchString(item.Output) {
		s.result.MayLackAccess = true
	}
	s.tell("ran", fmt.Sprintf("%s (%s)", brief(ran.Line, eventTextBytes-20), ran.Ending()))
}

// end reads what is left. A command that a policy forbids leaves no event, only a line on stderr.
func (s *stream) end(stderr string) {
	s.flush()
	s.result.Commands = slices.DeleteFunc(s.result.Commands, func(ran Command) bool { return ran.ExitCode == neverRan })
	if regexp.MustCompile(`tools::router: error=.*(CreateProcess|reject command)`).MatchString(stderr) {
		s.result.Refused = true
	}
}

func (s *stream) notice(text string) {
	if s.onNotice != nil {
		s.onNotice(text)
	}
	s.tell("notice", text)
}

func (s *stream) tell(kind, text string) {
	if s.onEvent != nil && text != "" {
		s.onEvent(Event{Kind: kind, Text: maskedLine(text, eventTextBytes)})
	}
}

// unwrap takes off the shell that Codex puts around each command.
func unwrap(command string) string {
	words := shellWords(command)
	if len(words) == 3 && strings.HasSuffix(words[0], "sh") && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return command
}

// shellWords undoes a shell's quoting. It is nil if a quote is left open.
func shellWords(line string) (words []string) {
	var (
		word  []byte
		quote byte
	)
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && c == ' ':
			words = append(words, string(word))
			word = nil
		case c == '\\' && i+1 < len(line) && (quote == 0 || quote == '"' && strings.IndexByte("\"\\$`", line[i+1]) >= 0):
			i++
			word = append(word, line[i])
		default:
			word = append(word, c)
		}
	}
	if quote != 0 {
		return nil
	}
	return append(words, string(word))
}

package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
)

// question is a request to Codex's app server. Only that tells what Codex makes of its
// settings and of an administrator's requirements, without starting a turn.
type question struct {
	method string
	params any
	answer any // What the result is decoded into.
}

type serverMessage struct {
	ID     *int
	Method string
	Params struct{ Summary, Details string }
	Result json.RawMessage
	Error  *struct{ Message string }
}

// ask starts the app server with some settings, and ends it when it has answered. It gives
// the server's notices about those settings.
func (r Runner) ask(ctx context.Context, access Access, settings table, questions ...question) (notices []string, err error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	defer requests.Close()
	encoder := json.NewEncoder(requests)
	_ = encoder.Encode(table{"id": 0, "method": "initialize", "params": table{"clientInfo": table{"name": "pairhelm", "version": "1"}}})
	_ = encoder.Encode(table{"method": "initialized"})
	for i, q := range questions {
		_ = encoder.Encode(table{"id": i + 1, "method": q.method, "params": q.params})
	}
	replies := serverReplies{awaited: len(questions) + 1, requests: requests}
	err = r.subcommand(ctx, invocation{
		args: append(overrides(settings), "app-server"),
		dir:  access.Dir,
		// A user who has paired Codex with a phone does not expect this server to show up there.
		variables: append(access.environment(), "CODEX_INTERNAL_APP_SERVER_REMOTE_CONTROL_DISABLED=1"),
		stdin:     stdin,
		stdout:    &replies,
		explain:   explain,
	})
	if err != nil {
		return nil, err
	}
	if replies.awaited > 0 {
		return nil, Errorf(KindUnavailable, "%s does not answer as Codex does; %s", r.Program, InstallHint)
	}
	return decodeReplies(replies.messages, questions)
}

func decodeReplies(messages []serverMessage, questions []question) (notices []string, err error) {
	var brokenFile string
	for _, message := range messages {
		switch {
		case message.Method == "configWarning":
			notices = append(notices, message.Params.Summary)
			brokenFile = cmp.Or(brokenFile, message.Params.Details)
		case message.Error != nil && brokenFile != "":
			// The warning names the file, and the error may not.
			return nil, explain("Error loading configuration: " + brokenFile)
		case message.Error != nil:
			return nil, explain(message.Error.Message)
		case message.ID != nil && *message.ID > 0 && *message.ID <= len(questions) && message.Method == "":
			if err := json.Unmarshal(message.Result, questions[*message.ID-1].answer); err != nil {
				return nil, Errorf(KindUnavailable, "Codex's account of its settings cannot be read (%v); upgrade pairhelm and Codex", err)
			}
		}
	}
	return notices, nil
}

// serverReplies reads the server's stdout. The server drops what it has not yet answered
// when its stdin closes, so that stays open until the last answer.
type serverReplies struct {
	awaited  int
	requests io.Closer
	line     boundedBuffer
	messages []serverMessage
}

func (s *serverReplies) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		_, _ = s.line.Write(piece)
		if !bytes.HasSuffix(piece, []byte("\n")) {
			continue
		}
		var message serverMessage
		if json.Unmarshal(s.line.kept.Bytes(), &message) == nil {
			s.messages = append(s.messages, message)
		}
		s.line = boundedBuffer{}
		if message.ID != nil && message.Method == "" {
			s.awaited--
		}
	}
	if s.awaited <= 0 {
		_ = s.requests.Close()
	}
	return len(data), nil
}

package pi

import (
	"context"
	"errors"
	"strings"

	"pairhelm/ui/kit"
)

// errDeclined is the end of a dialog that the user left, or that nobody could answer.
var errDeclined = errors.New("cancelled; nothing was changed or sent")

// dialog is a question for Pi to put, in its TUI or to its RPC client.
type dialog struct {
	Title   string   `json:"title"`
	Text    string   `json:"text,omitempty"`
	Options []string `json:"options,omitempty"`
}

func (s *session) hasDialogs() bool { return s.hasTUI() || s.Mode == "rpc" }

func (s *session) confirm(ctx context.Context, title, text string) error {
	var agreed bool
	if err := s.pi.Call(ctx, "confirm", dialog{Title: kit.Line(title), Text: kit.Text(text)}, &agreed); err != nil || agreed {
		return err
	}
	return errDeclined
}

// ask offers options, or with none takes any text.
func (s *session) ask(ctx context.Context, title string, options ...string) (string, error) {
	method := "ask"
	if len(options) > 0 {
		method = "choose"
	}
	question := dialog{Title: kit.Line(title)}
	for _, option := range options {
		question.Options = append(question.Options, kit.Line(option))
	}
	var answer string
	if err := s.pi.Call(ctx, method, question, &answer); err != nil {
		return "", err
	}
	answer = strings.TrimSpace(answer)
	if answer == "" {
		return "", errDeclined
	}
	return answer, nil
}

package codex

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"pairhelm/codex/redact"
)

// Kind sorts failures by what the user can do about them.
type Kind string

// The kinds, as results spell them.
const (
	KindMissing     Kind = "codex_missing"
	KindAuth        Kind = "auth"
	KindModel       Kind = "model"
	KindQuota       Kind = "quota"
	KindUnavailable Kind = "unavailable"
	KindTimeout     Kind = "timeout"
	KindCancelled   Kind = "cancelled"
	KindMalformed   Kind = "malformed"
	KindSession     Kind = "session"
	KindConsent     Kind = "consent"
	KindIncomplete  Kind = "incomplete"
)

// InstallHint says how to get Codex.
const InstallHint = "install it with `npm install -g @openai/codex`, then run `codex login`"

// Error is a failure whose message names the cause and the cure.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// ThreadFull marks the failure of kind session that only a new thread cures.
	ThreadFull bool `json:"thread_full,omitempty"`
}

// ErrThreadFull matches, with errors.Is, the failure of a thread that has outgrown the
// model's context window.
var ErrThreadFull error = &Error{Kind: KindSession, Message: "the thread is full; start a new one", ThreadFull: true}

func (e *Error) Error() string { return e.Message }

// Is lets errors.Is find ErrThreadFull, also in an Error that was read from JSON.
func (e *Error) Is(target error) bool { return e != nil && e.ThreadFull && target == ErrThreadFull }

// Errorf makes an Error.
func Errorf(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Describe gives any error a kind. It is nil for nil.
func Describe(err error) *Error {
	known, ok := errors.AsType[*Error](err)
	switch {
	case err == nil:
		return nil
	case ok:
		return &Error{Kind: known.Kind, Message: err.Error(), ThreadFull: known.ThreadFull}
	case errors.Is(err, context.Canceled):
		return &Error{Kind: KindCancelled, Message: "cancelled"}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Kind: KindTimeout, Message: "the time ran out; allow more, or ask for less"}
	}
	return &Error{Kind: KindUnavailable, Message: err.Error()}
}

// explain reads Codex's words for a failure, which are all that it gives.
func explain(message string) error {
	message = brief(redact.Text(strings.TrimSpace(message)), 600)
	if strings.Contains(message, "context window") {
		return &Error{Kind: KindSession, Message: "the thread is full (" + message + "); start a new one", ThreadFull: true}
	}
	for _, cause := range []struct {
		pattern string
		kind    Kind
		format  string
	}{
		{`usage limit|quota exceeded|insufficient_quota|out of credits`, KindQuota,
			"the Codex quota is spent (%s); wait for it to reset, or raise the limit"},
		{`status:? 40[13]|unauthorized|not logged in|refresh token|missing environment variable`, KindAuth,
			"Codex is not signed in (%s); run `codex login`, or check its provider's key"},
		{`no rollout found`, KindSession, "Codex no longer has that thread (%s); start a new one"},
		{`active writer`, KindSession, "that thread is in use (%s); wait for the other call to end"},
		{`unknown (configuration )?(field|feature|key|variant)|unexpected argument|error loading config|failed to load.*configuration|requirements|not allowed by`, KindUnavailable,
			"Codex refused a setting, so nothing ran (%s); upgrade Codex or mend its config.toml, then run `pairhelm doctor`"},
		{`status:? 429|retry limit|rate limit`, KindUnavailable, "Codex is rate limited (%s); try again in a minute"},
		{`high demand|status:? 5\d\d|stream disconnected|connection`, KindUnavailable,
			"Codex could not get an answer (%s); check the network and try again"},
		{`model|reasoning.?effort`, KindModel, "the model or effort was refused (%s); choose one that your account has"},
	} {
		if ok, _ := regexp.MatchString("(?i)"+cause.pattern, message); ok {
			return Errorf(cause.kind, cause.format, message)
		}
	}
	return Errorf(KindUnavailable, "Codex failed (%s); try again, or run `pairhelm doctor`", message)
}

// brief makes one line of at most limit bytes.
func brief(text string, limit int) string {
	cut := len(text) > limit
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), limit)], "")), " ")
	if cut {
		text += "…"
	}
	return text
}

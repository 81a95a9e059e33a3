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

// UpgradeHint says how to get the newest Codex.
const UpgradeHint = "upgrade Codex with `npm install -g @openai/codex`"

// Error is a failure whose message names the cause and the cure.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// ThreadFull marks the failure of kind session that only a new thread cures.
	ThreadFull bool `json:"thread_full,omitempty"`
	// Passing marks a failure that goes away by itself, such as an outage.
	Passing bool `json:"passing,omitempty"`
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
		return &Error{Kind: known.Kind, Message: err.Error(), ThreadFull: known.ThreadFull, Passing: known.Passing}
	case errors.Is(err, context.Canceled):
		return &Error{Kind: KindCancelled, Message: "cancelled"}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Kind: KindTimeout, Message: "the time ran out; allow more, or ask for less"}
	}
	return &Error{Kind: KindUnavailable, Message: err.Error()}
}

// Codex's words, as patterns, for the failures that any of its subcommands may have.
const (
	refusedSetting = `unknown (configuration )?(field|feature|key|variant)|unexpected argument|unrecognized subcommand|requirements|not allowed by`
	brokenSettings = `error loading config|failed to (load|read).*configuration|invalid configuration`
	noNode         = `\bnode\W*: (no such file|(command )?not found)`
)

// failure is one thing that can go wrong, known by Codex's words for it.
type failure struct {
	words       string // A pattern.
	kind        Kind
	cause, cure string
	threadFull  bool
	passing     bool
}

// knownFailures go from the most particular words to the most general, and the first that matches wins.
func knownFailures() []failure {
	return []failure{
		{words: noNode, kind: KindMissing,
			cause: "Codex's launcher needs Node.js, which is not on the PATH", cure: "name npm's own `codex` or the native program: `pairhelm config set codex PATH`"},
		{words: brokenSettings, kind: KindUnavailable,
			cause: "Codex cannot load its settings, so nothing ran", cure: "mend its config.toml, " + ConfigPath() + ", or the file that is named"},
		{words: `context[ _](window|length)`, kind: KindSession, threadFull: true,
			cause: "the thread is full", cure: "start a new one, or send less if this was its first turn"},
		{words: `chatgpt plan, upgrade|usage_not_included`, kind: KindQuota,
			cause: "this ChatGPT plan does not include Codex", cure: "upgrade the plan, or give Codex an API key"},
		{words: `spend(ing)? (cap|limit)|out of credits|credit limit`, kind: KindQuota,
			cause: "the Codex quota is spent", cure: "add credits or raise the spend cap, which may take the workspace's owner"},
		{words: `usage[ _]limit`, kind: KindQuota, passing: true,
			cause: "the Codex quota is spent", cure: "wait for it to reset, or raise the limit"},
		{words: `quota exceeded|insufficient_quota`, kind: KindQuota,
			cause: "the Codex quota is spent", cure: "wait for it to reset, or raise the limit"},
		{words: `country, region,? or territory|unsupported_country`, kind: KindUnavailable,
			cause: "the provider does not serve this country or region", cure: "check where your network or proxy connects from, or give Codex another provider"},
		{words: `at capacity|capacity is unavailable|overloaded`, kind: KindUnavailable, passing: true,
			cause: "the model is busy for now", cure: "try again in a few minutes"},
		{words: `(token|session) could not be refreshed|refresh token|sign in again`, kind: KindAuth,
			cause: "Codex is not signed in any more", cure: "sign in again with `codex login`"},
		{words: `status:? 40[13]|unauthorized|not (logged|signed) in|missing environment variable`, kind: KindAuth,
			cause: "Codex is not signed in", cure: "run `codex login`, or check its provider's key"},
		{words: `no rollout found`, kind: KindSession,
			cause: "Codex no longer has that thread", cure: "start a new one"},
		{words: `active writer`, kind: KindSession,
			cause: "that thread is in use", cure: "wait for the other call to end"},
		{words: refusedSetting, kind: KindUnavailable,
			cause: "Codex refused a setting, so nothing ran", cure: "upgrade Codex or mend its config.toml, then run `pairhelm doctor`"},
		{words: `status:? 429|retry limit|rate limit`, kind: KindUnavailable, passing: true,
			cause: "Codex is rate limited", cure: "try again in a minute"},
		{words: `high demand|status:? 5\d\d|stream disconnected|connection`, kind: KindUnavailable, passing: true,
			cause: "Codex could not get an answer", cure: "check the network and try again"},
		{words: `model|reasoning.?effort`, kind: KindModel,
			cause: "the model or effort was refused", cure: "choose one that your account has"},
	}
}

// explain reads Codex's words for a failure, which are all that it gives.
func explain(message string) error {
	message = quotable(message)
	for _, known := range knownFailures() {
		if ok, _ := regexp.MatchString("(?i)"+known.words, message); ok {
			return &Error{Kind: known.kind, Message: fmt.Sprintf("%s (%s); %s", known.cause, message, known.cure), ThreadFull: known.threadFull, Passing: known.passing}
		}
	}
	return Errorf(KindUnavailable, "Codex failed (%s); try again, or run `pairhelm doctor`", message)
}

// quotable makes Codex's words fit to stand in an error.
func quotable(message string) string { return maskedLine(message, 600) }

// maskedLine makes one line of at most limit bytes, with secrets masked. It masks more than
// it keeps, since half a secret might not be known for one.
func maskedLine(text string, limit int) string {
	text = strings.TrimSpace(text)
	return brief(redact.Text(text[:min(len(text), 8*limit)]), limit)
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

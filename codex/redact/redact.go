// Package redact masks passwords, tokens and keys in text that is about to be sent or
// logged, and knows the files that hold nothing else. It keeps every line break, so that
// line numbers still hold, and masking a text twice changes nothing more.
//
// A secret is found by its own shape (vendors.go, shapes.go, privatekey.go), by its place
// in a Kubernetes Secret (kubernetes.go), as the value (assignment.go, value.go) of a name
// that speaks of one (name.go), or because a credential file has it too (values.go, known.go).
package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Marker stands where a secret was, when there is no key to tell secrets apart.
const Marker = "[masked]"

const keyedMaskStart = "[masked:"

// Masker makes each mask from the secret and a key, so equal secrets look alike and others
// differ. Nobody who lacks the key can test a guess against it.
type Masker struct {
	Key   []byte
	Known *Known
}

// File masks the secrets in a whole file, by the type that its path shows, and counts them.
func (m Masker) File(path, text string) (masked string, count int) {
	body := strings.TrimPrefix(text, "\ufeff")
	masked, count = replaceSecrets(body, formatOf(path, body), m.Known, keyedMask(m.Key))
	return text[:len(text)-len(body)] + masked, count
}

// Prose is File for a commit message, a note or a request.
func (m Masker) Prose(text string) (masked string, count int) {
	return replaceSecrets(text, format{syntax: prose}, m.Known, keyedMask(m.Key))
}

// Certain masks only what is a secret in any kind of text: known values, and vendors' tokens.
func (m Masker) Certain(text string) string {
	masked, _ := replaceSpans(text, merged(append(scan(text, format{}, tokenClues()), m.Known.find(text)...)), keyedMask(m.Key))
	return masked
}

// HasMask reports whether text holds a mask of either form.
func HasMask(text string) bool {
	for {
		_, after, found := strings.Cut(text, "[masked")
		if !found {
			return false
		}
		keyed := at(after, 0) == ':' && at(after, 7) == ']' && all(after[1:7], isHex)
		if keyed || at(after, 0) == ']' {
			return true
		}
		text = after
	}
}

// Text replaces each secret with Marker, where no project is at hand.
func Text(text string) string {
	masked, _ := replaceSecrets(text, format{syntax: prose}, nil, func(string) string { return Marker })
	return masked
}

func keyedMask(key []byte) func(secret string) string {
	return func(secret string) string {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(secret))
		return keyedMaskStart + hex.EncodeToString(mac.Sum(nil)[:3]) + "]"
	}
}

// A mask can change how the rest of its line reads, so a masked text is read again.
const maxPasses = 4

func replaceSecrets(text string, format format, known *Known, maskOf func(secret string) string) (masked string, count int) {
	for pass := range maxPasses {
		spans := findSecrets(text, format)
		if pass == 0 && format.allStrings {
			spans = append(spans, stringsOf(text)...)
		}
		if pass == 0 {
			spans = merged(append(spans, known.find(text)...))
		}
		if len(spans) == 0 {
			break
		}
		var found int
		text, found = replaceSpans(text, spans, maskOf)
		count += found
	}
	return text, count
}

func replaceSpans(text string, spans []span, maskOf func(secret string) string) (masked string, count int) {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, secret := range spans {
		out.WriteString(text[done:secret.start])
		out.WriteString(maskOf(text[secret.start:secret.end]))
		done = secret.end
		if !secret.continues {
			count++
		}
	}
	out.WriteString(text[done:])
	return out.String(), count
}

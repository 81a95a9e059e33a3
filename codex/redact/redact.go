// Package redact masks passwords, tokens and keys in text that is about to be sent or
// logged, and knows the files that hold nothing else. It keeps every line break, so that
// line numbers still hold, and masking a text twice changes nothing more.
//
// A secret is found by its own shape (shapes.go, privatekey.go), by its place in a
// Kubernetes Secret (kubernetes.go), or as the value (assignment.go, value.go) of a name
// that speaks of one (name.go).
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

// File masks the secrets in a whole file, by the type that its path shows, and counts them.
// A mask is made from the secret and key, so equal secrets look alike and others differ.
// Nobody who lacks the key can test a guess against it.
func File(path, text string, key []byte) (masked string, count int) {
	body := strings.TrimPrefix(text, "\ufeff")
	masked, count = replaceSecrets(body, formatOf(path, body), keyedMask(key))
	return text[:len(text)-len(body)] + masked, count
}

// Prose is File for a commit message, a note or a request.
func Prose(text string, key []byte) (masked string, count int) {
	return replaceSecrets(text, format{syntax: prose}, keyedMask(key))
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

// Text is Mask without the count.
func Text(text string) string {
	masked, _ := Mask(text)
	return masked
}

// Mask replaces each secret with Marker and counts them. An excerpt, such as a diff,
// needs the wholes that it was cut from, since it may lack the line that marks a key.
func Mask(text string, wholes ...string) (masked string, count int) {
	text, keys := maskKeysOf(text, wholes)
	masked, count = replaceSecrets(text, format{syntax: prose}, func(string) string { return Marker })
	return masked, keys + count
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

func replaceSecrets(text string, format format, maskOf func(secret string) string) (masked string, count int) {
	for range maxPasses {
		spans := findSecrets(text, format)
		if len(spans) == 0 {
			break
		}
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
		text = out.String()
	}
	return text, count
}

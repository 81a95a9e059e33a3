// Package redact masks tokens and keys in text that is about to be sent or logged.
// It keeps every line break, so that line numbers still hold.
package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Marker stands where a secret was.
const Marker = "[masked]"

// rule masks its pattern's last group. The pattern runs only on lines that hold a clue,
// in lower case, which makes clean text about as cheap as reading it.
type rule struct {
	clues   []string
	pattern *regexp.Regexp
	// unsure rules also match ordinary code, so the value must look random too.
	unsure bool
}

var rules = sync.OnceValue(func() []rule {
	const names = `(?i)(?:secret|token|passw(?:or)?d|pwd|api[_-]?key|access[_-]?key|private[_-]?key|account[_-]?key|credential)[\w.-]*\\?["']?\s*(?::=|=>|[:=])\s*`
	nameClues := []string{"secret", "token", "passw", "pwd", "key", "credential"}
	return []rule{
		{clues: []string{"sk-", "sk_", "rk_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "akia", "asia", "aiza", "npm_", "pypi-", "hf_", "bsa", "sg.", "eyj"},
			pattern: regexp.MustCompile(`(?:\b|\\n)(sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|` +
				`xox[abeprs]-[\w-]{10,}|A[KS]IA[0-9A-Z]{16}\b|AIza[\w-]{35}|npm_[A-Za-z0-9]{36}|pypi-[\w-]{50,}|hf_[A-Za-z0-9]{30,}|BSA[\w-]{24,}|` +
				`SG\.[\w-]{20,}\.[\w-]{20,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`)},
		{clues: []string{"://"}, pattern: regexp.MustCompile(`://[^\s/:@"']*:([^\s/@"'${<%][^\s/@"']{2,})@`)},
		{clues: []string{"hooks.slack"}, pattern: regexp.MustCompile(`hooks\.slack\.com/services/([\w/]{20,})`)},
		{clues: []string{"bearer ", "basic "}, unsure: true, pattern: regexp.MustCompile(`(?i)\b(?:bearer|basic) +([\w.~+/=-]{16,})`)},
		{clues: []string{"passw", "secret"}, pattern: regexp.MustCompile(`(?i)(?:passw(?:or)?d|secret)\\?["']?\s*(?::=|=>|[:=])\s*\\?["']([^\s"'\\${<\[][^\s"'\\]{5,})\\?["']`)},
		{clues: nameClues, unsure: true, pattern: regexp.MustCompile(names + `\\?["']([^\s"'\\]{8,})`)},
		{clues: nameClues, unsure: true, pattern: regexp.MustCompile(names + `([\w+/=!@#%^&*-]{12,})(?:[\s"';,\\]|$)`)},
	}
})

const keyClue = "PRIVATE KEY"

var keyBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.{0,1000}?[A-Za-z0-9+/]{40}.*?)(?:-----END [A-Z ]*-----|\z)`)
})

var keyPiece = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-----BEGIN [A-Z ]*-----|[A-Za-z0-9+/=]{16,}`)
})

// Text is Mask without the count.
func Text(text string) string {
	masked, _ := Mask(text)
	return masked
}

// Mask replaces each secret with Marker and counts them. An excerpt, such as a diff,
// needs the wholes that it was cut from, since it may lack the line that marks a key.
func Mask(text string, wholes ...string) (masked string, count int) {
	return mask(text, wholes, func(string) string { return Marker })
}

// File masks the secrets in a file, by its type, and counts them. Each mask is made from
// the secret and key, so that equal secrets, and only those, look alike.
func File(_, text string, key []byte) (masked string, count int) { return Prose(text, key) }

// Prose is File for a commit message, a note or a request.
func Prose(text string, key []byte) (masked string, count int) {
	return mask(text, nil, func(secret string) string {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(secret))
		return "[masked:" + hex.EncodeToString(mac.Sum(nil)[:3]) + "]"
	})
}

// HasMask reports whether text holds a mask of either form.
func HasMask(text string) bool {
	return strings.Contains(text, Marker) || strings.Contains(text, "[masked:")
}

func mask(text string, wholes []string, maskOf func(string) string) (masked string, count int) {
	text, count = maskKeysOf(text, wholes)
	if strings.Contains(text, keyClue) {
		text = keyBlock().ReplaceAllStringFunc(text, func(block string) string {
			count++
			return maskOf(block) + strings.Repeat("\n"+maskOf(block), strings.Count(block, "\n"))
		})
	}
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(text) {
		lower := strings.ToLower(line)
		for _, r := range rules() {
			if r.suspects(lower) {
				line = r.apply(line, &count, maskOf)
			}
		}
		out.WriteString(line)
	}
	return out.String(), count
}

// maskKeysOf masks what an excerpt has of the private keys in wholes.
func maskKeysOf(excerpt string, wholes []string) (masked string, count int) {
	for _, whole := range wholes {
		if !strings.Contains(whole, keyClue) {
			continue
		}
		for _, key := range keyBlock().FindAllString(whole, -1) {
			var pairs []string
			for _, piece := range keyPiece().FindAllString(key, -1) {
				pairs = append(pairs, piece, Marker)
			}
			if without := strings.NewReplacer(pairs...).Replace(excerpt); without != excerpt {
				excerpt = without
				count++
			}
		}
	}
	return excerpt, count
}

func (r rule) suspects(lower string) bool {
	for _, clue := range r.clues {
		if strings.Contains(lower, clue) {
			return true
		}
	}
	return false
}

func (r rule) apply(line string, count *int, maskOf func(string) string) string {
	var out strings.Builder
	done := 0
	for _, match := range r.pattern.FindAllStringSubmatchIndex(line, -1) {
		start, end := match[len(match)-2], match[len(match)-1]
		if value := line[start:end]; !HasMask(value) && (!r.unsure || looksRandom(value)) {
			out.WriteString(line[done:start] + maskOf(value))
			done = end
			*count++
		}
	}
	return out.String() + line[done:]
}

// looksRandom tells a key from a name or a placeholder: it mixes digits with letters.
func looksRandom(value string) bool {
	digits := 0
	for _, r := range value {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	return digits >= 2 && strings.ContainsFunc(value, unicode.IsLetter) && !strings.Contains(value, "${") && !strings.Contains(value, "://")
}

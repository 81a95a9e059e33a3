package redact

import (
	"net/url"
	"slices"
	"strings"
)

// Leak is a secret in a text that cannot be masked, since it must be sent as it is or not at all.
type Leak struct {
	Source string // The credential file that has it; empty for a token known by its shape.
}

// InQuery finds a known secret or a vendor's token in a search query.
func (k *Known) InQuery(query string) (Leak, bool) {
	return k.leak(query, func(string) bool { return false })
}

// InURL is InQuery for a URL, in which what signs a download link is no leak.
func (k *Known) InURL(address string) (Leak, bool) {
	// A link's own JSON Web Token grants only that link.
	return k.leak(withoutSigner(address), func(token string) bool { return strings.HasPrefix(token, "eyJ") && strings.Contains(token, ".") })
}

func (k *Known) leak(text string, isHarmless func(token string) bool) (Leak, bool) {
	once := unescaped(text)
	// A plus sign may stand for a space, and a URL may be inside another.
	text = strings.Join([]string{text, once, strings.ReplaceAll(once, "+", " "), unescaped(once)}, "\n")
	if secrets := k.In(text); len(secrets) > 0 {
		return Leak{Source: k.sources[secrets[0]]}, true
	}
	for _, place := range scan(text, format{}, tokenClues()) {
		token := text[place.start:place.end]
		isSignature := strings.HasSuffix(text[:place.start], "sig=")
		if !isSignature && !isHarmless(token) && !strings.HasSuffix(token, "EXAMPLE") && !isTitleSlug(token) {
			return Leak{}, true
		}
	}
	return Leak{}, false
}

// isTitleSlug knows an article's address, such as sk-learn-in-a-day-3f2a1b4c5d6e.
func isTitleSlug(token string) bool {
	parts := partsOf(token)
	if len(parts) < 4 || some(token, isUpper) || len(parts[len(parts)-1]) > 16 {
		return false
	}
	isWordOrYear := func(part string) bool { return all(part, isLetter) || len(part) <= 4 && all(part, isDigit) }
	return !slices.ContainsFunc(parts[:len(parts)-1], func(part string) bool { return !isWordOrYear(part) })
}

// isSignerParameter knows where a signed link names the key that signed it. That name is public.
var isSignerParameter = vocabulary(`x-amz-credential x-amz-security-token awsaccesskeyid x-goog-credential googleaccessid key-pair-id
	ossaccesskeyid x-oss-credential q-ak skoid sktid`)

// withoutSigner drops the signer's name from a link that has a signature.
func withoutSigner(address string) string {
	base, query, _ := strings.Cut(address, "?")
	if !containsAny(strings.ToLower(query), "signature=", "sig=") {
		return address
	}
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		name, value, _ := strings.Cut(strings.ToLower(parameter), "=")
		return isSignerParameter(name) && (name == "x-amz-security-token" || isKeyName(parameter[len(parameter)-len(value):]))
	})
	return base + "?" + strings.Join(parameters, "&")
}

// isKeyName reports a key's id, with or without its scope, as against a token put in its place.
func isKeyName(value string) bool {
	id, _, _ := strings.Cut(unescaped(value), "/")
	return all(id, isAlnum) && len(id) <= 36 || isUUID(id) || isHost(id)
}

// unescaped decodes each valid %XX, and leaves the rest.
func unescaped(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] != '%' || !isHex(at(text, i+1)) || !isHex(at(text, i+2)) {
			out.WriteByte(text[i])
			continue
		}
		decoded, _ := url.PathUnescape(text[i : i+3])
		out.WriteString(decoded)
		i += 2
	}
	return out.String()
}

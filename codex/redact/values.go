package redact

import (
	"encoding/json"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// ValuesOf lists the values in a credential file that may be secrets, each in the spellings that
// code and logs would have. None has a line break.
func ValuesOf(file, text string) []string {
	var found valueList
	text = withoutPublicBlocks(text)
	for _, secret := range findSecrets(text, formatOf(file, text)) {
		found.add(text[secret.start:secret.end], certain)
	}
	name := strings.ToLower(path.Base(file))
	if strings.Contains(name, ".tfstate") || strings.HasSuffix(name, ".pub") || strings.HasPrefix(name, "known_hosts") {
		// These are full of ids and public keys, which code may well name.
		return found
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		if strings.Contains(name, "pgpass") {
			fields := strings.SplitN(line, ":", 5)
			found.add(strings.NewReplacer(`\:`, ":", `\\`, `\`).Replace(fields[len(fields)-1]), certain)
			continue
		}
		found.readLine(line)
	}
	return found
}

// withoutPublicBlocks drops the certificates and public keys of a file in PEM form.
func withoutPublicBlocks(text string) string {
	var kept strings.Builder
	public := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "-----BEGIN ") && strings.HasSuffix(trimmed, "-----") {
			public = containsAny(trimmed, "CERTIFICATE", "PUBLIC KEY", "PARAMETERS", "CRL")
		}
		if !public {
			kept.WriteString(line)
		}
		public = public && !strings.Contains(trimmed, "-----END ")
	}
	return kept.String()
}

type valueList []string

func suspicionOf(name string) suspicion { return judgeName(name, wordsOf(name)) }

// readLine reads NAME=value and name: value, else each string with the name before it, else
// each word. A setting that is commented out counts, since its secret may still work.
func (l *valueList) readLine(line string) {
	uncommented := strings.TrimLeft(line, "#;/- \t")
	name, value, isSetting := cutSetting(uncommented)
	switch {
	case isSetting && (value == "" || !isQuote(value[0]) && !isOneOf(value[0], "[{")):
		value, _, _ = strings.Cut(value, " #")
		l.add(strings.TrimSpace(value), suspicionOf(name))
	case strings.ContainsAny(line, "\"'`"):
		l.readStrings(line)
	case !strings.HasPrefix(line, "#"):
		previous := ""
		for word := range strings.FieldsSeq(line) {
			l.add(word, suspicionOf(previous))
			previous = word
		}
	}
}

func cutSetting(line string) (name, value string, found bool) {
	line = strings.TrimLeft(strings.TrimPrefix(line, "export "), " \t")
	end := skip(line, 0, isName)
	if strings.Contains(line, ":_") {
		// An .npmrc puts the registry's address before the name.
		end = max(end, strings.IndexByte(line, '='))
	}
	sign := skip(line, end, isBlank)
	name, rest := line[:end], line[sign:]
	isPadding := strings.Trim(rest, "=") == "" && looksGenerated(name)
	if name == "" || isPadding || !strings.HasPrefix(rest, "=") && !hasAnyPrefix(rest, ": ", ":\t") {
		return "", "", false
	}
	return name, strings.TrimSpace(rest[1:]), true
}

func (l *valueList) readStrings(line string) {
	name := ""
	for i := 0; i < len(line); {
		if isWord(line[i]) {
			end := skip(line, i, isName)
			name = line[i:end]
			i = end
			continue
		}
		if !isQuote(line[i]) {
			i++
			continue
		}
		quoted, closed := readString(line, i)
		if !closed {
			// The value goes on in the next line, or this is the end of one that began above.
			l.add(line[i+1:], suspicionOf(name))
			l.add(line[:i], innocent)
			return
		}
		value := line[quoted.start:quoted.end]
		i = quoted.after
		if at(line, skip(line, i, isBlank)) == ':' {
			name = value
			continue
		}
		l.addEscaped(value, suspicionOf(name))
	}
}

// addEscaped adds a string as it is written and as it is meant.
func (l *valueList) addEscaped(value string, level suspicion) {
	l.add(value, level)
	var meant string
	if json.Unmarshal([]byte(`"`+value+`"`), &meant) == nil && meant != value && !strings.Contains(value, "-BEGIN ") {
		for line := range strings.FieldsFuncSeq(meant, func(r rune) bool { return r == '\n' || r == '\r' }) {
			l.add(line, level)
		}
	}
}

func (l *valueList) add(value string, level suspicion) {
	switch {
	case len(value) < minKnownBytes:
	case strings.Contains(value, "-BEGIN "):
		for _, line := range keyBody(value, strings.Index(value, "-BEGIN ")) {
			l.add(value[line.start:line.end], level)
		}
	case strings.Contains(value, "://"):
		l.addFromURL(value)
	case !isPlain(value, level) && !isPlainList(value, level):
		quoted := strconv.Quote(value)
		inJSON, _ := json.Marshal(value)
		*l = append(*l, value, url.QueryEscape(value), quoted[1:len(quoted)-1], string(inJSON[1:len(inJSON)-1]))
		l.addKeysIn(value)
	}
}

// addFromURL adds a URL's password, and any key in its path or query, but not the URL itself.
func (l *valueList) addFromURL(value string) {
	_, rest, _ := strings.Cut(value, "://")
	authority, tail, _ := strings.Cut(rest, "/")
	if host := strings.LastIndexByte(authority, '@'); host >= 0 {
		user, password, _ := strings.Cut(authority[:host], ":")
		l.addKeysIn(user)
		l.add(password, certain)
		if meant, err := url.PathUnescape(password); err == nil {
			l.add(meant, certain)
		}
	}
	l.addKeysIn(tail)
}

// addKeysIn adds the long random parts of a value, which may be used without the rest.
func (l *valueList) addKeysIn(value string) {
	const least = 20
	if all(value, isBase64) && strings.ContainsAny(value, "+=") {
		return
	}
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return r > 0x7f || !isSlug(byte(r)) }) {
		// A JSON Web Token's header is the same in many of them.
		if len(part) >= least && looksGenerated(part) && !isUUID(part) && !strings.HasPrefix(part, "eyJ") {
			*l = append(*l, part)
		}
	}
}

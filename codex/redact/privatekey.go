package redact

import "strings"

// privateKey masks the body of a key in PEM form, whose -BEGIN stands at i.
func (s *scanner) privateKey(i int) {
	if body := keyBody(s.text, i); len(body) > 0 {
		s.maskLines(body)
		s.masked = body[len(body)-1].end
	}
}

const (
	keyLineBytes = 16  // The least run of base64 that is taken for a line of a key anywhere in it.
	keyGapBytes  = 300 // The most that headers, quotes and indentation put between two lines.
)

// keyBody finds the base64 of a private key, and leaves the quotes and escapes of the code
// around it. It is nil where code only speaks of a key's first line.
func keyBody(text string, begin int) (body []span) {
	label, _, closed := strings.Cut(text[begin+1:min(begin+80, len(text))], "---")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return nil
	}
	last := begin + 1 + len(label)
	for i := last; i < len(text) && i-last < keyGapBytes && !hasAnyPrefix(text[i:], "-END ", "-BEGIN "); {
		if text[i] == '\\' && isOneOf(at(text, i+1), "nrt") {
			i += 2
			continue
		}
		end := skip(text, i, isBase64)
		run := text[i:end]
		switch {
		case len(body) == 0 && len(run) >= 2*keyLineBytes, len(body) > 0 && len(run) >= keyLineBytes:
			body = append(body, span{start: i, end: end})
			last = end
		case len(body) > 0 && some(run, isAlnum) && endsKeyLine(text[end:]) && strings.Contains(text[end:min(end+80, len(text))], "-END "):
			// The last line may be short.
			body = append(body, span{start: i, end: end})
		}
		i = max(end, i+1)
	}
	return body
}

func endsKeyLine(rest string) bool {
	return isOneOf(at(rest, 0), "\r\n\"'`\\-") || strings.HasPrefix(rest, " -")
}

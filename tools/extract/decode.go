package extract

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	htmlcharset "golang.org/x/net/html/charset"
)

// Decode converts a body to valid UTF-8 without a byte order mark, and names the charset it
// was in. A byte order mark decides, then contentType, then an HTML page's meta element.
// Text that is not HTML and declares nothing is UTF-8. The result may share body's memory.
func Decode(body []byte, contentType string) (text []byte, charset string, err error) {
	encoding, charset, certain := htmlcharset.DetermineEncoding(body, contentType)
	// Windows-1252 is the guess made from the first kilobyte, and text in it is almost never
	// valid UTF-8 as well.
	if !certain && (!isHTML(body, contentType) || charset == "windows-1252" && isMultibyte(body)) {
		charset = "utf-8"
	}
	text = body
	if charset != "utf-8" {
		if text, err = encoding.NewDecoder().Bytes(body); err != nil {
			return nil, charset, fmt.Errorf("decode %s: %w", charset, err)
		}
	}
	return bytes.TrimPrefix(validUTF8(text), []byte("\ufeff")), charset, nil
}

func isHTML(body []byte, contentType string) bool {
	kind, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	if kind == "" {
		return bytes.HasPrefix(bytes.TrimSpace(body), []byte("<"))
	}
	return strings.Contains(kind, "html")
}

// isMultibyte reports whether text is UTF-8 beyond ASCII. Its last character may be cut.
func isMultibyte(text []byte) bool {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				text = text[:i]
			}
			break
		}
	}
	return utf8.Valid(text) && utf8.RuneCount(text) < len(text)
}

func validUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return bytes.ToValidUTF8(text, []byte("\ufffd"))
}

package extract

import (
	"bytes"
	"fmt"
	"strings"

	htmlcharset "golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
)

// Decode converts a body to valid UTF-8 without a byte order mark, and names the charset it
// was in. A byte order mark decides, then contentType, then an HTML page's meta element.
// Text that is not HTML and declares nothing is UTF-8.
func Decode(body []byte, contentType string) (text []byte, charset string, err error) {
	encoding, charset, declared := htmlcharset.DetermineEncoding(body, contentType)
	// The library's UTF-8 lets invalid bytes through, and its default is a rule for HTML.
	if charset == "utf-8" || !declared && !strings.Contains(strings.ToLower(contentType), "html") {
		encoding, charset = unicode.UTF8, "utf-8"
	}
	if text, err = encoding.NewDecoder().Bytes(body); err != nil {
		return nil, charset, fmt.Errorf("decode %s: %w", charset, err)
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), charset, nil
}

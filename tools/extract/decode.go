package extract

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	htmlcharset "golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
)

// Decode converts a body to valid UTF-8 without a byte order mark, and names the charset it
// was in. A byte order mark decides, then contentType, then an HTML page's meta element or
// its first bytes. Text that is not HTML and declares nothing is UTF-8.
func Decode(body []byte, contentType string) (text []byte, charset string, err error) {
	encoding, charset, declared := htmlcharset.DetermineEncoding(body, contentType)
	switch {
	case declared:
	case strings.Contains(strings.ToLower(contentType), "html"):
		// The prefix tells the detector what the header told us, so that it reads meta elements.
		start := append([]byte("<html>"), body[:min(len(body), 4096)]...)
		encoding, charset, _ = htmlcharset.DetermineEncoding(body, mimetype.Detect(start).String())
		// The standard reads a meta element that says UTF-16 as UTF-8, since it was legible as ASCII.
		if strings.HasPrefix(charset, "utf-16") {
			charset = "utf-8"
		}
	default:
		charset = "utf-8"
	}
	if charset == "utf-8" && utf8.Valid(body) {
		return bytes.TrimPrefix(body, []byte("\ufeff")), charset, nil
	}
	// The library's UTF-8 lets invalid bytes through.
	if charset == "utf-8" {
		encoding = unicode.UTF8
	}
	text, err = encoding.NewDecoder().Bytes(body)
	if err != nil {
		return nil, charset, fmt.Errorf("decode %s: %w", charset, err)
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), charset, nil
}

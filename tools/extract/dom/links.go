package dom

import (
	"net/url"
	"strings"
)

// A link with a longer address keeps only its text.
const maxURLBytes = 4096

// Links makes the addresses of a page absolute.
type Links struct {
	Address string   // the page's own address, without a fragment
	base    *url.URL // nil when the page's address is unknown
	page    string   // base as text
}

// NewLinks takes the page's address, which may be nil, and the href of its base element.
func NewLinks(address *url.URL, baseElement string) *Links {
	l := &Links{}
	if address != nil {
		l.base = withoutPasswordAndFragment(*address)
		l.Address = l.base.String()
	}
	ref, err := url.Parse(strings.TrimSpace(baseElement))
	if err == nil && len(baseElement) <= maxURLBytes && ref.Opaque == "" {
		if l.base != nil {
			ref = l.base.ResolveReference(ref)
		}
		if ref.IsAbs() {
			l.base = withoutPasswordAndFragment(*ref)
		}
	}
	if l.base != nil {
		l.page = l.base.String()
	}
	return l
}

// withoutPasswordAndFragment leaves out what must not be copied into every link.
func withoutPasswordAndFragment(address url.URL) *url.URL {
	address.User = nil
	address.Fragment = ""
	address.RawFragment = ""
	return &address
}

// Target returns an address as a Markdown destination, or "" if it leads nowhere.
func (l *Links) Target(href string) string { return escapeURL(l.Absolute(href)) }

// Absolute resolves an address. It returns "" if the address leads nowhere.
func (l *Links) Absolute(href string) string {
	href = strings.TrimSpace(href)
	if href == "" || href == "#" || len(href) > maxURLBytes {
		return ""
	}
	if strings.ContainsAny(href, "\t\n\r") {
		href = strings.Join(strings.FieldsFunc(href, func(r rune) bool { return r == '\t' || r == '\n' || r == '\r' }), "")
	}
	switch {
	case isScriptOrData(href):
		return ""
	case l.base == nil, strings.HasPrefix(href, "https://"), strings.HasPrefix(href, "http://"):
		return href
	case href[0] == '#':
		return l.page + href
	}
	ref, err := url.Parse(href)
	if err != nil {
		// Browsers accept a bare percent sign.
		ref, err = url.Parse(strings.ReplaceAll(href, "%", "%25"))
	}
	if err != nil {
		return ""
	}
	return l.base.ResolveReference(ref).String()
}

func isScriptOrData(href string) bool {
	scheme, _, found := strings.Cut(href[:min(len(href), 12)], ":")
	scheme = strings.ToLower(scheme)
	return found && (scheme == "javascript" || scheme == "data" || scheme == "vbscript")
}

// escapeURL encodes the characters that would end a Markdown destination or a table cell.
func escapeURL(address string) string {
	const hex = "0123456789ABCDEF"
	out := make([]byte, 0, 256)
	for _, c := range []byte(address) {
		switch {
		case c <= ' ', c == 0x7f, c == '(', c == ')', c == '<', c == '>', c == '|', c == '\\', c == '`':
			out = append(out, '%', hex[c>>4], hex[c&15])
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

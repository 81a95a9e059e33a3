package extract

import (
	"net/url"
	"strings"
)

// links makes the addresses of a page absolute.
type links struct {
	base *url.URL // nil when the page's address is unknown
	page string   // base without a fragment
}

func newLinks(address *url.URL, baseElement string) *links {
	l := &links{}
	if ref, err := url.Parse(strings.TrimSpace(baseElement)); err == nil && len(baseElement) <= maxURLBytes {
		if address != nil {
			l.base = address.ResolveReference(ref)
		} else if ref.IsAbs() {
			l.base = ref
		}
	}
	if l.base == nil || l.base.Opaque != "" {
		if address == nil {
			return &links{}
		}
		l.base = new(*address)
	}
	// A password in the page's address must not be copied into every link.
	l.base.User, l.base.Fragment, l.base.RawFragment = nil, "", ""
	l.page = l.base.String()
	return l
}

// target returns an address as a Markdown destination, or "" if it leads nowhere.
func (l *links) target(href string) string {
	href = strings.TrimSpace(href)
	if href == "" || href == "#" || len(href) > maxURLBytes {
		return ""
	}
	if strings.ContainsAny(href, "\t\n\r") {
		href = strings.Join(strings.FieldsFunc(href, func(r rune) bool { return r == '\t' || r == '\n' || r == '\r' }), "")
	}
	scheme, _, _ := strings.Cut(href[:min(len(href), 12)], ":")
	switch scheme = strings.ToLower(scheme); {
	case len(scheme) < len(href) && (scheme == "javascript" || scheme == "data" || scheme == "vbscript"):
		return ""
	case l.base == nil, strings.HasPrefix(href, "https://"), strings.HasPrefix(href, "http://"):
	case href[0] == '#':
		href = l.page + href
	default:
		ref, err := url.Parse(href)
		if err != nil {
			// Browsers accept a bare percent sign.
			if ref, err = url.Parse(strings.ReplaceAll(href, "%", "%25")); err != nil {
				return ""
			}
		}
		href = l.base.ResolveReference(ref).String()
	}
	return escapeURL(href)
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

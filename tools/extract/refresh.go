package extract

import (
	"net/url"
	"strconv"
	"strings"

	"pairhelm/tools/extract/dom"
)

const (
	// A notice such as "This page has moved" is shorter than this many bytes of text.
	maxStubSize = 300
	// A longer wait is a timer, such as the one that ends a login, and no redirect.
	maxRefreshSeconds = 30
)

// refreshTarget reads the content of a meta refresh, such as "0; url=/new/". It returns the
// address made absolute, or "" if the page only reloads itself or waits long.
func refreshTarget(content string, links *dom.Links) string {
	content = strings.TrimSpace(content)
	rest := strings.TrimLeft(content, "0123456789.")
	seconds, err := strconv.ParseFloat(strings.TrimSuffix(content, rest), 64)
	if err != nil || seconds > maxRefreshSeconds {
		return ""
	}
	address := strings.TrimLeft(rest, ";, \t\n")
	if name, value, found := strings.Cut(address, "="); found && strings.EqualFold(strings.TrimSpace(name), "url") {
		address = strings.TrimSpace(value)
	}
	if strings.HasPrefix(address, `"`) || strings.HasPrefix(address, "'") {
		address, _, _ = strings.Cut(address[1:], address[:1])
	}
	target, err := url.Parse(links.Absolute(address))
	if err != nil {
		return ""
	}
	if page, _, _ := strings.Cut(target.String(), "#"); page == "" || page == links.Address {
		return ""
	}
	return target.String()
}

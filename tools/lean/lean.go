// Package lean shortens a page's Markdown for a model. It drops what a model cannot use, such
// as the address of an image, and keeps every word, all code and one way to follow each link.
package lean

import (
	"fmt"
	"net/url"
	"strings"

	"pairhelm/tools/extract/markdown"
)

// Excerpt is the part of a page that a model is sent.
type Excerpt struct {
	Markdown markdown.Marked
	Page     *url.URL // Where the page came from.
	// KeepSite leaves the scheme and host in the links that stay on the page's site.
	KeepSite bool
}

// Shorten returns the text for the model. If links in it lack their site, its first line says so.
func (e Excerpt) Shorten() string {
	lines := split(e.Markdown)
	var links []*link
	for _, l := range lines {
		for _, p := range l.parts {
			if p.link != nil {
				links = append(links, p.link)
			}
		}
	}
	for _, l := range links {
		l.target = withoutTracking(l.target)
	}
	dropNeedlessTargets(links, e.Page)
	if e.KeepSite {
		return write(lines)
	}
	site := e.Page.Scheme + "://" + e.Page.Host
	note := fmt.Sprintf("[Links that start with / are on %s]\n\n", site)
	// The model has to put such a link together again, so a slight saving is not worth it.
	if !dropSite(links, site, 2*len(note)) {
		note = ""
	}
	return note + write(lines)
}

// write joins the lines again, without those that lost all that they had.
func write(lines []line) string {
	var out strings.Builder
	afterGap := true
	skipGap := false
	for _, l := range lines {
		text := l.String()
		isGap := strings.Trim(text, "> \n") == ""
		switch {
		case text != l.source && isOnlyMarkup(text):
			skipGap = afterGap
		case isGap && skipGap:
			skipGap = false
		default:
			out.WriteString(text)
			afterGap = isGap
			skipGap = false
		}
	}
	return out.String()
}

// isOnlyMarkup is true of a line that is empty but for the marks of a quote, bullet or emphasis.
func isOnlyMarkup(text string) bool {
	return strings.Trim(strings.TrimPrefix(strings.TrimLeft(text, "> "), "- "), "* \n") == ""
}

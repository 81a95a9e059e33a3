// Package extract turns an HTML page into the Markdown and plain text of its main content.
//
// A page is parsed into a small tree and loses what a reader would not see. An article is
// then chosen by Readability. A page with code or reference material keeps everything but
// its navigation, because Readability discards most of such a page. One renderer writes both.
package extract

import (
	"fmt"
	"net/url"
	"slices"
)

// The limits keep time and memory in proportion to the size of the page.
const (
	maxNodes    = 3_000_000 // elements and runs of text; the rest of the page is cut
	maxDepth    = 250       // deeper elements become siblings
	maxSpan     = 100       // columns that one table cell may cover
	maxSpanned  = 1_000_000 // empty cells that a page's spans may add
	maxIndent   = 20        // levels of lists and quotes
	maxOutput   = 64 << 20  // bytes of Markdown
	maxURLBytes = 4096      // a longer link keeps only its text
)

const (
	warnJavaScript = "This page needs JavaScript: its HTML has little or no text."
	warnWholeBody  = "No main content stood out, so this is the whole body."
	warnComments   = "Readers' comments were left out."
	warnHidden     = "Most of the text is hidden until scripts run, so hidden text is included."
)

// Page is the main content of an HTML page.
type Page struct {
	Title    string         // the title element, as plain text
	Markdown string         // the main content, with absolute links
	Text     string         // the same content as plain text
	Anchors  map[string]int // element id or anchor name to its 1-based line in Markdown
	Warnings []string       // sentences on what is missing or doubtful

	// Refresh is where a page with no content sends its reader, by a meta refresh. The caller
	// should follow it like a redirect. It is absolute if the page's address is known.
	Refresh string
}

// HTML extracts the main content of a page in UTF-8. Links are resolved against the page's
// own base element and base, which may be nil.
func HTML(source []byte, base *url.URL) Page {
	doc := parse(source)
	dropHidden(doc)
	if needsJavaScript(doc) {
		doc.warn(warnJavaScript)
	}
	root := mainContent(doc)
	links := newLinks(base, doc.base)
	markdown := render(doc, root, links)
	page := Page{
		Title:    doc.title,
		Markdown: markdown.String(),
		Text:     renderText(doc, root),
		Anchors:  markdown.anchors,
		Warnings: doc.warnings,
	}
	if root.size < maxStubSize {
		page.Refresh = refreshTarget(doc.refresh, links)
	}
	return page
}

// AllText is all the visible text of a page in UTF-8, navigation included.
func AllText(source []byte) string {
	doc := parse(source)
	dropHidden(doc)
	return renderText(doc, doc.body)
}

// mainContent drops what surrounds the content and returns the element that holds it.
func mainContent(doc *document) *node {
	before := doc.body.size
	dropControls(doc.body)
	markTables(doc.body)
	measure(doc.body)
	markCode(doc.body)
	measure(doc.body)
	root := structuredContent(doc)
	if !isReference(doc, root) {
		if article := articleContent(doc, root); article != nil {
			root = article
		}
	}
	if before > 0 && root.size*20 < min(before, 2000) {
		restore(doc.body, surrounding|control)
		doc.warn(warnWholeBody)
		return doc.body
	}
	return root
}

// document is a parsed page.
type document struct {
	body         *node
	title        string
	base         string // the href of the base element
	refresh      string // the content of the meta refresh
	generator    string // the program that made the page, in lower case
	published    bool   // the page has a feed, or metadata for social media
	hasTrimmings bool   // the page has the comments, bylines or promotions of a blog
	scripted     bool
	warnings     []string
}

func (d *document) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.warnings, text) {
		d.warnings = append(d.warnings, text)
	}
}

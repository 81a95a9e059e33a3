// Package extract turns an HTML page into the Markdown and plain text of its main content.
//
// A page is parsed into a small tree and loses what a reader would not see. Then it is one of
// four kinds:
//
//   - A thread is rebuilt as its posts, each under its byline (thread.go).
//   - A manual or a technical post keeps everything but its navigation (structured.go).
//   - An article is chosen by Readability, which would discard most of any other kind (article.go).
//   - An overview, such as a list or a product, keeps every item and section (overview.go).
//
// One renderer writes them all.
package extract

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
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
	warnJavaScript  = "This page needs JavaScript: its HTML has little or no text."
	warnWholeBody   = "No main content stood out, so this is the whole body."
	warnComments    = "Readers' comments were left out."
	warnUndecoded   = "Some characters could not be read: the page may be in another charset than it was read in."
	warnDescription = "The page has almost no text, so its description of itself is given instead."
	warnHidden      = "Most of the text is hidden until scripts run, so hidden text is included."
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
	doc.links = newLinks(base, doc.base)
	root := mainContent(doc)
	refresh := ""
	if root.size < maxStubSize {
		refresh = refreshTarget(doc.refresh, doc.links)
	}
	if root.size < minContentSize && refresh == "" {
		addDescription(doc, root)
	}
	markdown := render(doc, root)
	text := renderText(doc, root)
	if strings.Count(text, "\ufffd") >= 3 {
		doc.warn(warnUndecoded)
	}
	return Page{
		Title:    doc.title,
		Markdown: markdown.String(),
		Text:     text,
		Anchors:  markdown.anchors,
		Warnings: doc.warnings,
		Refresh:  refresh,
	}
}

// Fewer bytes of text than this are a title or a spinner, and no content.
const minContentSize = 50

// addDescription ends root with the page's summary of itself. The shell of an application
// often has nothing else, and the summary is then the start of its text.
func addDescription(doc *document, root *node) {
	description := newText(doc.description)
	if description.size < minContentSize {
		return
	}
	root.append(newElement(atom.P, description))
	measure(root)
	doc.warn(warnDescription)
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
	markStructure(doc.body)
	if thread := threadContent(doc); thread != nil {
		return thread
	}
	root := structuredContent(doc)
	if !isReference(doc, root) && !narrowToArticle(doc, root) {
		tidyOverview(doc, root)
	}
	if before > 0 && root.size*20 < min(before, 2000) {
		restore(doc.body, surrounding|control)
		doc.warn(warnWholeBody)
		return doc.body
	}
	return root
}

// markStructure drops controls, and finds the tables and the code however they are built.
func markStructure(root *node) {
	dropControls(root)
	markTables(root)
	measure(root)
	markCode(root)
	forgetTopicIDs(root)
	measure(root)
}

// document is a parsed page.
type document struct {
	body     *node
	links    *links
	warnings []string

	// What the page says about itself.
	title       string
	base        string   // the href of the base element
	canonical   string   // the page's own address
	next        string   // the address of the following page
	refresh     string   // the content of the meta refresh
	generator   string   // the programs that made the page, in lower case
	description string   // its summary for search engines or social media, whichever is longer
	socialType  string   // its type for social media, such as "article" or "website"
	types       pageType // its schema.org types

	published    bool // the page has a feed, or metadata for social media
	hasTrimmings bool // the page has the comments, bylines or promotions of a blog
	scripted     bool

	// What it says about its thread, outside the markup of the posts.
	linkedData  []string // JSON-LD that describes a thread
	appData     []string // other JSON that may hold posts
	replyCount  int
	moreReplies bool // some replies are not in the page
}

func (d *document) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.warnings, text) {
		d.warnings = append(d.warnings, text)
	}
}

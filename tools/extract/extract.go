// Package extract turns an HTML page into the Markdown and plain text of its main content.
//
// Each step is a package. A page is parsed (dom) and made what a reader would see
// (prepare). Its content is then the posts of a thread (thread), or else a manual, an article or
// an overview (content). One renderer writes them all (markdown).
package extract

import (
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/content"
	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/markdown"
	"pairhelm/tools/extract/prepare"
	"pairhelm/tools/extract/thread"
)

const (
	warnJavaScript  = "This page needs JavaScript: its HTML has little or no text."
	warnUndecoded   = "Some characters could not be read: the page may be in another charset than it was read in."
	warnDescription = "The page has almost no text, so its description of itself is given instead."
)

// Page is the main content of an HTML page.
type Page struct {
	Title    string          // the title element, as plain text
	Markdown string          // the main content, with absolute links
	Links    []markdown.Link // where the links and images are in Markdown
	Text     string          // the same content as plain text
	Anchors  map[string]int  // element id or anchor name to its 1-based line in Markdown
	Warnings []string        // sentences on what is missing or doubtful

	// Refresh is where a page with no content sends its reader, by a meta refresh. The caller
	// should follow it like a redirect. It is absolute if the page's address is known.
	Refresh string
	// Alternate is the address of a Markdown version that the page names.
	Alternate string
}

// HTML extracts the main content of a page in UTF-8. Links are resolved against the page's
// own base element and base, which may be nil.
func HTML(source []byte, base *url.URL) Page {
	doc := dom.Parse(source)
	prepare.DropHidden(doc)
	if prepare.NeedsJavaScript(doc) {
		doc.Warn(warnJavaScript)
	}
	doc.Links = dom.NewLinks(base, doc.Base)
	root := mainContent(doc)
	refresh := ""
	if root.Size < maxStubSize {
		refresh = refreshTarget(doc.Refresh, doc.Links)
	}
	if root.Size < minContentSize && refresh == "" {
		addDescription(doc, root)
	}
	text, anchors := markdown.Render(doc, root)
	plain := markdown.RenderText(doc, root)
	if strings.Count(plain, "\ufffd") >= 3 {
		doc.Warn(warnUndecoded)
	}
	return Page{
		Title:     doc.Title,
		Markdown:  text.Text,
		Links:     text.Links,
		Alternate: doc.Links.Absolute(doc.Alternate),
		Text:      plain,
		Anchors:   anchors,
		Warnings:  doc.Warnings,
		Refresh:   refresh,
	}
}

// Fewer bytes of text than this are a title or a spinner, and no content.
const minContentSize = 50

// addDescription ends root with the page's summary of itself. The shell of an application
// often has nothing else, and the summary is then the start of its text.
func addDescription(doc *dom.Document, root *dom.Node) {
	description := dom.NewText(doc.Description)
	if description.Size < minContentSize {
		return
	}
	root.Append(dom.NewElement(atom.P, description))
	dom.Measure(root)
	doc.Warn(warnDescription)
}

// AllText is all the visible text of a page in UTF-8, navigation included.
func AllText(source []byte) string {
	doc := dom.Parse(source)
	prepare.DropHidden(doc)
	return markdown.RenderText(doc, doc.Body)
}

// mainContent drops what surrounds the content and returns the element that holds it.
func mainContent(doc *dom.Document) *dom.Node {
	prepare.MarkStructure(doc.Body)
	content.ForgetTopicIDs(doc.Body)
	if posts := thread.Content(doc); posts != nil {
		return posts
	}
	return content.Find(doc)
}

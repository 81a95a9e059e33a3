// Package content finds the main content of a page that is no thread. It is one of three kinds:
//
//   - A manual or a technical post keeps everything but its navigation (structured.go).
//   - An article is chosen by Readability, which would discard most of any other kind (article.go).
//   - An overview, such as a list or a product, keeps every item and section (overview.go).
package content

import "pairhelm/tools/extract/dom"

const (
	warnComments  = "Readers' comments were left out."
	warnWholeBody = "No main content stood out, so this is the whole body."
)

// Find drops what surrounds the content, and returns the element that holds it.
func Find(doc *dom.Document) *dom.Node {
	before := doc.Body.Size
	root, story := structuredContent(doc)
	if !isReference(doc, root) && !narrowToArticle(doc, root, story) {
		tidyOverview(doc, root)
	}
	isNearlyEmpty := root.Size*20 < min(before, 2000)
	if isNearlyEmpty && (story.declared == nil || root.Size == 0) {
		dom.Restore(doc.Body, dom.Surrounding|dom.Control)
		doc.Warn(warnWholeBody)
		return doc.Body
	}
	return root
}

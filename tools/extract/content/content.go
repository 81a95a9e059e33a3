// Package content finds the main content of a page that is no thread. It is one of three kinds:
//
//   - A manual or a technical post keeps everything but its navigation (structured.go).
//   - An article is chosen by Readability, which would discard most of any other kind (article.go).
//   - An overview, such as a list or a product, keeps every item and section (overview.go).
package content

import "pairhelm/tools/extract/dom"

const warnComments = "Readers' comments were left out."

// Find drops what surrounds the content, and returns the element that holds it.
func Find(doc *dom.Document) *dom.Node {
	root := structuredContent(doc)
	if isReference(doc, root) {
		return root
	}
	isArticle := narrowToArticle(doc, root)
	if !isArticle {
		tidyOverview(doc, root)
	}
	return root
}

package content

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// Rules that weigh the parts of a page fail on a short story, which its surroundings outweigh.
// So the story is first looked for by its place: it is the text that follows the headline.

const warnBeside = "Most of the page, such as teasers for other pages, is beside the article and was left out."

const (
	// A text of this many bytes is more than a summary.
	minStorySize = 250
	// Between a headline and its text, there are at most this many bytes of summary and captions.
	maxLeadSize = 900
)

// story is where the text of an article is. Any part may be nil.
type story struct {
	headline *dom.Node
	declared *dom.Node // The element that the page calls its article.
	opening  *dom.Node // The first element after the headline whose paragraphs make a text.
}

func findStory(doc *dom.Document, root *dom.Node) story {
	s := story{headline: findHeadline(doc)}
	if doc.SocialType != "website" {
		s.declared = declaredStory(root, s.headline)
	}
	article := cmp.Or(s.declared, root)
	first := firstAfter(article, s.headline, maxLeadSize, startsText)
	if first == nil || s.headline == nil {
		return s
	}
	s.declared = cmp.Or(bodyAround(first, article), s.declared)
	if s.declared != nil || doc.IsArticle() || doc.SocialType == "" {
		s.opening = first.Parent
	}
	return s
}

// mainPart gives the landmark, unless the story starts outside it, as it does where a page calls
// its feed of other stories the main part.
func mainPart(doc *dom.Document) *dom.Node {
	landmark := dom.Landmark(doc.Body)
	headline := findHeadline(doc)
	if headline == nil || headline.IsWithin(landmark) {
		return landmark
	}
	if articleAround(headline) != nil {
		return doc.Body
	}
	first := firstAfter(doc.Body, headline, maxLeadSize, func(n *dom.Node) bool { return n == landmark || startsText(n) })
	if first != nil && first != landmark && doc.IsArticle() {
		return doc.Body
	}
	return landmark
}

// dropBeside drops the teasers outside the story, and all that is outside a declared one.
func (s story) dropBeside(doc *dom.Document, root *dom.Node) {
	text := cmp.Or(s.declared, s.opening)
	// On other pages, the text may only introduce the teasers.
	if text == nil || s.declared == nil && !doc.IsArticle() {
		return
	}
	before := root.Prose()
	site := siteOf(cmp.Or(doc.Canonical, doc.Links.Address))
	mustStay := func(n *dom.Node) bool {
		// Where no element says that the story ends, a list of other sites may be its own.
		return text.IsWithin(n) || s.headline.IsWithin(n) || s.declared == nil && leavesSite(n, site)
	}
	dropFeeds(root, mustStay, text)
	dom.Measure(root)
	// One paragraph, however long, may be the summary of a text that follows.
	paragraphs := paragraphsIn(text)
	isWhole := (s.opening != nil || doc.IsArticle()) && paragraphs.count > 1 && paragraphs.isText()
	if s.declared != nil && isWhole && text.Listings == root.Listings {
		keepOnly(root, text)
	}
	if before-root.Prose() > max(text.Prose(), maxLeadSize) {
		doc.Warn(warnBeside)
	}
}

// leavesSite reports whether the first link in n leads to another site.
func leavesSite(n *dom.Node, site string) bool {
	link := n.Find((*dom.Node).LeavesPage)
	if link == nil || site == "" {
		return false
	}
	target := siteOf(link.Attr(atom.Href))
	return target != "" && target != site
}

// siteOf is empty for a relative address.
func siteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(parsed.Hostname(), "www.")
}

// isText reports whether these paragraphs are enough for a story.
func (t tally) isText() bool { return t.size >= minStorySize }

// findHeadline prefers a heading that the page's title repeats, since a logo may be an h1 too.
func findHeadline(doc *dom.Document) *dom.Node {
	title := textutil.Letters(fmt.Sprintf("%.300s", doc.Title))
	repeated := doc.Body.Find(func(n *dom.Node) bool {
		return (n.Tag == atom.H1 || n.Level() > 0 && n.Linked == 0) && repeatsTitle(n, title)
	})
	if repeated != nil {
		return repeated
	}
	return doc.Body.Find(func(n *dom.Node) bool { return n.Tag == atom.H1 && n.Prose() > 0 })
}

// declaredStory gives the article element that has the headline or follows it.
func declaredStory(root, headline *dom.Node) *dom.Node {
	if article := articleAround(headline); article != nil {
		if root.IsWithin(article) {
			return root
		}
		return article
	}
	article := firstAfter(root, headline, minStorySize, isArticle)
	if article == nil || opensWithLink(article) || hasTwin(article) {
		return nil
	}
	return article
}

func articleAround(n *dom.Node) *dom.Node {
	for n != nil && !isArticle(n) {
		n = n.Parent
	}
	return n
}

func isArticle(n *dom.Node) bool {
	return (n.Tag == atom.Article || n.Has(dom.HintArticleBody)) && paragraphsIn(n).count > 0
}

// bodyAround gives the element that is called the body of the article and has its first paragraph,
// unless the text goes on in another such element.
func bodyAround(paragraph, article *dom.Node) *dom.Node {
	isBody := func(n *dom.Node) bool { return n.Has(dom.HintArticleBody | dom.HintNamedBody) }
	for body := paragraph.Parent; body != article; body = body.Parent {
		isOther := func(n *dom.Node) bool {
			return isBody(n) && !n.IsWithin(body) && !body.IsWithin(n) && paragraphsIn(n).count > 0
		}
		if isBody(body) && article.Find(isOther) == nil {
			return body
		}
	}
	return nil
}

// hasTwin reports whether an article is one of several, as the entries of a journal are.
func hasTwin(article *dom.Node) bool {
	for n := range article.Parent.Children() {
		if n != article && n.Tag == article.Tag && n.Attr(atom.Itemprop) == article.Attr(atom.Itemprop) && n.Size > 0 && !opensWithLink(n) {
			return true
		}
	}
	return false
}

// firstAfter gives the first element that matches, if at most reach bytes of prose lie between
// the headline and it. With no headline in root, they are counted from its start.
func firstAfter(root, headline *dom.Node, reach int32, match func(*dom.Node) bool) *dom.Node {
	isAfter := !headline.IsWithin(root)
	var read int32
	found := root.Find(func(n *dom.Node) bool {
		if isAfter && n.IsText() && !n.Parent.IsLink() {
			read += n.Size
		}
		isAfter = isAfter || n == headline
		return isAfter && (read > reach || match(n))
	})
	if read > reach {
		return nil
	}
	return found
}

// startsText reports whether n is a paragraph that makes a text with the siblings after it.
func startsText(n *dom.Node) bool {
	if !isPlainParagraph(n) {
		return false
	}
	var found tally
	for ; n != nil && !found.isText(); n = n.Next {
		if n.Dropped == 0 && isPlainParagraph(n) {
			found.count++
			found.size += n.Prose()
		}
	}
	return found.isText()
}

// isPlainParagraph leaves out captions, and the items that summaries are made of.
func isPlainParagraph(n *dom.Node) bool {
	n = unwrapped(n)
	// A longer div is a text in itself, whose lines are its paragraphs.
	isShortDiv := n.Tag == atom.Div && n.Size < minStorySize
	isLine := n.IsText() && !n.Parent.Has(doubtful) && n.Parent.Tag != atom.Figcaption
	return isSentences(n) && (n.Tag == atom.P || isLine || isShortDiv && isProse(n))
}

// unwrapped gives the block inside the divs that hold nothing else, as editors wrap each block.
func unwrapped(n *dom.Node) *dom.Node {
	for n.Tag == atom.Div && !n.Has(doubtful) {
		inner := n.Sole()
		if inner == nil || !inner.Block {
			break
		}
		n = inner
	}
	return n
}

// isSentences reports whether n is a run of prose, in whatever element.
func isSentences(n *dom.Node) bool {
	isLong := n.Prose() >= dom.MinParagraph || n.Tag == atom.P && n.Prose() > 0 && endsSentence(n)
	return isLong && !n.Nested && n.Level() == 0 && n.Parent.Level() == 0 && !n.Has(doubtful)
}

func paragraphsIn(root *dom.Node) (found tally) {
	root.Walk(func(n *dom.Node) bool {
		if isSentences(n) {
			found.count++
			found.size += n.Prose()
		}
		return n.Nested && n.Tag != atom.Figure
	})
	return found
}

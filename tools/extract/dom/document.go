// Package dom parses an HTML page into a small tree, at a bounded cost. Each node carries hints
// of what its names suggest, and counts of what it holds, so that later rules need not look again.
package dom

import (
	"fmt"
	"slices"

	"golang.org/x/net/html/atom"
)

// Document is a parsed page.
type Document struct {
	Body     *Node
	Links    *Links
	Warnings []string

	// What the page says about itself.
	Title       string
	Base        string   // the href of the base element
	Canonical   string   // the page's own address
	Next        string   // the address of the following page
	Alternate   string   // the address of a Markdown version
	Refresh     string   // the content of the meta refresh
	Generator   string   // the programs that made the page, in lower case
	Description string   // its summary for search engines or social media, whichever is longer
	SocialType  string   // its type for social media, such as "article" or "website"
	Types       PageType // its schema.org types

	Published    bool // the page has a feed, or metadata for social media
	HasTrimmings bool // the page has the comments, bylines or promotions of a blog
	hasDate      bool
	Scripted     bool
	Styled       bool // the page has a style sheet

	// What it says about its thread, outside the markup of the posts.
	LinkedData  []string // JSON-LD that describes a thread
	AppData     []string // other JSON that may hold posts
	ReplyCount  int
	MoreReplies bool // some replies are not in the page
}

// Warn tells the reader, once, that something is missing or doubtful.
func (d *Document) Warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.Warnings, text) {
		d.Warnings = append(d.Warnings, text)
	}
}

// PageType is a set of things that a page declares itself to be.
type PageType uint8

// The kinds of page that a schema.org type can declare.
const (
	TypeThread PageType = 1 << iota
	TypeArticle
	TypeProduct
)

// Declares reports whether the page has one of these schema.org types.
func (d *Document) Declares(types PageType) bool { return d.Types&types != 0 }

// IsArticle reports whether the page says that it is one. A front page lists the types of its teasers.
func (d *Document) IsArticle() bool {
	return d.SocialType == "article" || d.Declares(TypeArticle) && d.SocialType != "website"
}

// IsDated reports whether the page also says when it came out. Many sites call every page an article.
func (d *Document) IsDated() bool { return d.hasDate || d.Declares(TypeArticle) }

// IsProduct reports whether the page says that it offers a product.
func (d *Document) IsProduct() bool { return d.Declares(TypeProduct) || d.SocialType == "product" }

// Landmark returns the element that the page declares to be its main part, else the body.
func Landmark(body *Node) *Node {
	var best *Node
	body.Walk(func(n *Node) bool {
		isMain := n.Tag == atom.Main || n.Has(HintMain)
		if isMain && (best == nil || n.Prose()*10 >= best.Prose()*8) {
			best = n
		}
		return n.Nested
	})
	if best == nil || best.Size == 0 || best.Size*4 < min(body.Prose(), 2000) {
		return body
	}
	return best
}

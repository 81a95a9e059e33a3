package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"
)

// hint is what an element's class, id or role suggests that it is. Names mislead, since a
// manual may have a section on menus, so most rules also look at what the element holds.
type hint uint64

const (
	// The parts of a page.
	hintMain        hint = 1 << iota // the main landmark
	hintArticleBody                  // declared to be the body of an article
	hintContent
	hintSection
	hintTopic // a section whose id was made from its heading
	hintTitle
	hintFurniture // has a role that is never content
	hintNav
	hintContents // a table of contents
	hintHeader
	hintFooter
	hintSidebar
	hintComments
	hintReviews
	hintPromo   // advertising, sharing, consent and the like
	hintOverlay // a dialog or a banner that lies over the page
	hintCaption
	hintByline // the author, date and tags of an article
	hintFilter // the controls that narrow a list
	hintButton // or a badge
	hintPermalink
	hintLayout
	hintPixel

	// What is shown, and when.
	hintHidden
	hintOffscreen // for screen readers only
	hintFolded    // a part that a click unfolds
	hintTab       // a tab or its panel
	hintTabs      // a set of tabs, or any part of one
	hintChosen    // the tab that is open
	hintLabelled  // a panel that has been given its tab's label
	hintTooltip
	hintPlaceholder
	hintStandInEnd // the end of what is shown while content loads

	// The parts of a thread.
	hintUser   // about a person
	hintAuthor // the name of a person, set by markBylines
	hintDate   // set by markBylines
	hintScore
	hintAccepted  // the answer that solved the question
	hintSignature // what a forum adds to the text of a post
	hintQuote
	hintPreview // a card that sums up a linked page
	hintPages   // links to the other pages of a thread

	// Code and formulas.
	hintCode
	hintLine
	hintGutter
	hintNumbered
	hintPreformatted
	hintUnselectable
	hintDisplay // a formula on a line of its own

	codeHints = hintCode | hintLine | hintGutter
)

// idHints reads the id of a container. Other ids are names from the text, like "re.search".
func idHints(n *node) hint {
	id := n.attr(atom.Id)
	if !n.block || n.level() > 0 || n.tag == atom.Dt || n.tag == atom.Dd || n.tag == atom.Li || n.tag == atom.Tr ||
		len(id) > 64 || strings.ContainsAny(id, ".:(") {
		return 0
	}
	return nameHints(id) &^ (codeHints | hintTitle | hintTooltip)
}

func classHints(value string) (h hint) {
	for name := range strings.FieldsSeq(value) {
		switch name {
		case "hidden", "hide", "is-hidden", "d-none":
			// Utility classes show the element again on wide screens.
			h |= when(!containsAny(value, ":", "-block", "-flex", "-inline"), hintOffscreen)
		case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "element-invisible":
			h |= hintOffscreen
		case "line-number", "line-numbers", "line-num", "line-no", "line_numbers", "ln", "lnt", "gl",
			"blob-num", "hljs-ln-numbers", "line-numbers-rows", "listing_lines":
			h |= hintGutter
		case "section", "subsection", "subsubsection", "chapter", "appendix", "sect1", "sect2", "sect3", "refsect1", "refsect2":
			h |= hintSection
		case "title", "page-title", "post-title", "entry-title":
			h |= hintTitle
		case "quote", "bbcode_quote":
			h |= hintQuote
		case "tab-pane", "tab-panel", "tab-content":
			h |= hintTab
		case "whitespace-pre":
			h |= hintPreformatted
		case "select-none":
			h |= hintUnselectable
		case "mw-editsection", "hash-link", "header-anchor", "anchor-link", "anchorjs-link":
			h |= hintPermalink
		default:
			if !describesState(name) {
				h |= nameHints(name)
			}
		}
	}
	return h
}

// describesState reports whether a class tells what an element has or is about, not what it is.
func describesState(name string) bool {
	first, _, _ := strings.Cut(name, "-")
	switch first {
	case "has", "with", "no", "is", "tag", "category", "language", "lang":
		return first != name
	}
	return strings.ContainsAny(name, ":[")
}

// nameHints reads the words of a name like "post-footer" or "sideNav".
func nameHints(name string) (h hint) {
	var buffer [24]byte
	word := buffer[:0]
	var last hint
	for i := 0; i <= len(name); i++ {
		var c byte
		if i < len(name) {
			c = name[i]
		}
		lower, upper := 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z'
		if len(word) > 0 && !lower && (!upper || name[i-1] >= 'a' || i+1 < len(name) && name[i+1] >= 'a') {
			last = wordHints(string(word))
			h |= last
			word = word[:0]
		}
		if (lower || upper) && len(word) < len(buffer) {
			word = append(word, c|0x20)
		}
	}
	// A "code-line" is a line, and a "line-height" is not.
	return h&^hintLine | last&hintLine
}

func wordHints(word string) hint {
	return cmp.Or(threadWordHints(word), widgetWordHints(word), pageWordHints(word))
}

func threadWordHints(word string) hint {
	switch word {
	case "pagenav", "pagelink", "pagelinks", "pages":
		return hintPages
	case "user", "username", "poster", "creator", "nickname", "reputation":
		return hintUser
	case "score", "vote", "votes", "voters", "upvotes", "points", "likes":
		return hintScore
	case "accepted", "solution":
		return hintAccepted
	case "reactions":
		return hintSignature
	case "unfurl", "onebox", "preview":
		return hintPreview
	}
	return 0
}

func widgetWordHints(word string) hint {
	switch word {
	case "code", "codeblock", "sourcecode", "highlight", "syntaxhighlighter", "fragment", "listing",
		"programlisting", "source", "syntax", "editor", "cm", "ace", "hljs", "shiki", "pre", "verbatim":
		return hintCode
	case "line", "codeline":
		return hintLine
	case "gutter", "gutters", "lineno", "linenos", "linenodiv", "linenum", "linenumber", "linenumbers", "lnr":
		return hintGutter
	case "tabpanel", "tabpane":
		return hintTab
	case "tooltip", "tooltiptext", "popover":
		return hintTooltip
	case "tabbed":
		return hintTab | hintTabs
	case "tabs", "tablist":
		return hintNav | hintTabs
	case "tab":
		return hintTabs
	case "accordion", "faq", "faqs", "collapse", "collapsible", "spoiler":
		return hintFolded
	case "placeholder", "skeleton", "spinner", "loading":
		return hintPlaceholder
	}
	return 0
}

func pageWordHints(word string) hint {
	switch word {
	case "content", "contents", "main", "maincontent", "body", "article", "post", "entry", "document", "readme", "markdown", "prose":
		return hintContent
	case "menu", "menus", "submenu", "dropdown", "toolbar", "skip", "prev",
		"previous", "next", "search", "searchbox", "langs", "languages", "links":
		return hintNav
	case "pagination", "pager", "paging":
		return hintNav | hintPages
	case "author", "byline":
		return hintByline | hintUser
	case "toc", "outline":
		return hintContents
	case "header", "masthead", "topbar", "banner", "logo":
		return hintHeader
	case "footer", "copyright", "colophon":
		return hintFooter
	case "comments", "commentlist", "respond":
		return hintComments
	case "ad", "ads", "advert", "advertisement", "advertising", "sponsor", "sponsored", "promo", "promotion",
		"newsletter", "subscribe", "subscription", "signup", "share", "sharing", "social",
		"related", "recommended", "recommendations", "trending", "popular",
		"feedback", "donate", "paywall":
		return hintPromo
	case "caption", "credit", "credits", "figcaption", "gallery", "slideshow", "carousel":
		return hintCaption
	case "bio", "dateline", "timestamp", "date", "published", "meta", "tags", "disclosure":
		return hintByline
	case "headerlink", "permalink":
		return hintPermalink
	case "filter", "filters", "facet", "facets", "sort":
		return hintFilter
	case "review", "reviews":
		return hintReviews
	case "cookie", "cookies", "consent", "gdpr", "popup", "modal", "drawer", "offcanvas":
		return hintPromo | hintOverlay
	case "btn", "button", "badge", "badges":
		return hintButton
	}
	switch {
	case strings.HasSuffix(word, "signature"):
		return hintSignature
	case strings.Contains(word, "sidebar"):
		return hintSidebar
	case strings.HasPrefix(word, "nav") && !strings.HasPrefix(word, "nava"), strings.HasSuffix(word, "nav"),
		strings.HasSuffix(word, "menu"), strings.HasPrefix(word, "breadcrumb"):
		return hintNav
	}
	return 0
}

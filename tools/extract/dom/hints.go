package dom

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/textutil"
)

// Hint is what an element's class, id or role suggests that it is. Names mislead, since a
// manual may have a section on menus, so most rules also look at what the element holds.
type Hint uint64

// The hints. An element may have several.
const (
	// The parts of a page.

	HintMain        Hint = 1 << iota // the main landmark
	HintArticleBody                  // declared to be the body of an article
	HintNamedBody                    // named like the body of an article
	HintContent
	HintSection
	HintTopic // a section whose id was made from its heading
	HintText  // a part of the text, whatever its name
	HintNote  // a warning, a tip or the like
	HintTitle
	HintFurniture // has a role that is never content
	HintNav
	HintContents // a table of contents
	HintHeader
	HintFooter
	HintSidebar
	HintComments
	HintReviews
	HintPromo   // advertising, sharing, consent and the like
	HintOverlay // a dialog or a banner that lies over the page
	HintCaption
	HintByline // the author, date and tags of an article
	HintFilter // the controls that narrow a list
	HintButton // or a badge
	HintPermalink
	HintLayout
	HintPixel

	// What is shown, and when.

	HintHidden
	HintUnspoken   // hidden from screen readers, as a decoration or a copy is
	HintOffscreen  // hidden by a well-known class
	HintSpoken     // for screen readers only
	HintOutOfSight // moved off the page, or clipped to nothing
	HintNoFont     // has a font size of zero, which what it holds inherits
	HintOwnFont    // has a font size that is not inherited
	HintExpander   // a button that unfolds something
	HintPopup      // a button that opens a menu or a dialog
	HintFolded     // a part that a click unfolds
	HintTab        // a tab or its panel
	HintTabs       // a set of tabs, or any part of one
	HintChosen     // the tab that is open
	HintLabelled   // a panel that has been given its tab's label
	HintTooltip
	HintPlaceholder
	HintStandInEnd // the end of what is shown while content loads

	// The parts of a thread.

	HintUser   // about a person
	HintAuthor // the name of a person, set by package thread
	HintDate   // set by package thread
	HintScore
	HintAccepted  // the answer that solved the question
	HintSignature // what a forum adds to the text of a post
	HintQuote
	HintPreview // a card that sums up a linked page
	HintPages   // links to the other pages of a thread

	// Code and formulas.

	HintCode
	HintLine
	HintGutter
	HintNumbered
	HintPreformatted
	HintUnselectable
	HintDisplay // a formula on a line of its own

	codeHints = HintCode | HintLine | HintGutter
)

// IDHints reads the id of a container. Other ids are names from the text, like "re.search".
func IDHints(n *Node) Hint {
	id := n.Attr(atom.Id)
	isEntry := n.Level() > 0 || n.Tag == atom.Dt || n.Tag == atom.Dd || n.Tag == atom.Li || n.Tag == atom.Tr
	if !n.Block || isEntry || len(id) > 64 || strings.ContainsAny(id, ".:(") {
		return 0
	}
	return nameHints(id) &^ (codeHints | HintTitle | HintTooltip)
}

// ClassHints reads the names in a class attribute.
func ClassHints(value string) (h Hint) {
	for name := range strings.FieldsSeq(value) {
		switch name {
		case "hidden", "hide", "is-hidden", "d-none":
			// Utility classes show the element again on wide screens.
			h |= when(!textutil.ContainsAny(value, ":", "-block", "-flex", "-inline"), HintOffscreen)
		case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "element-invisible":
			h |= HintOffscreen | HintSpoken
		case "line-number", "line-numbers", "line-num", "line-no", "line_numbers", "ln", "lnt", "gl",
			"blob-num", "hljs-ln-numbers", "line-numbers-rows", "listing_lines":
			h |= HintGutter
		case "section", "subsection", "subsubsection", "chapter", "appendix", "sect1", "sect2", "sect3", "refsect1", "refsect2":
			h |= HintSection
		case "title", "page-title", "post-title", "entry-title":
			h |= HintTitle
		case "quote", "bbcode_quote":
			h |= HintQuote
		case "tab-pane", "tab-panel", "tab-content":
			h |= HintTab
		case "whitespace-pre":
			h |= HintPreformatted
		case "select-none":
			h |= HintUnselectable
		case "mw-editsection", "hash-link", "header-anchor", "anchor-link", "anchorjs-link":
			h |= HintPermalink
		default:
			if !describesState(name) {
				h |= nameHints(name) | when(namesArticleBody(name), HintNamedBody)
			}
		}
	}
	return h
}

// namesArticleBody knows names such as "entry-content" and "storyBody".
func namesArticleBody(name string) bool {
	for _, whole := range [...]string{"article", "entry", "post", "story"} {
		if part, found := strings.CutPrefix(name, whole); found {
			part = strings.TrimLeft(part, "-_")
			return strings.EqualFold(part, "body") || strings.EqualFold(part, "content") || strings.EqualFold(part, "text")
		}
	}
	return false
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
func nameHints(name string) (h Hint) {
	var buffer [24]byte
	word := buffer[:0]
	var last Hint
	for i := 0; i <= len(name); i++ {
		var c byte
		if i < len(name) {
			c = name[i]
		}
		lower := 'a' <= c && c <= 'z'
		upper := 'A' <= c && c <= 'Z'
		if len(word) > 0 && !lower && (!upper || capitalStartsWord(name, i)) {
			last = wordHints(string(word))
			h |= last
			word = word[:0]
		}
		if (lower || upper) && len(word) < len(buffer) {
			word = append(word, c|0x20)
		}
	}
	// A "code-line" is a line, and a "line-height" is not.
	return h&^HintLine | last&HintLine
}

// capitalStartsWord tells the N of "sideNav" and "TOCNav" from the O of "TOC".
func capitalStartsWord(name string, i int) bool {
	return name[i-1] >= 'a' || i+1 < len(name) && name[i+1] >= 'a'
}

func wordHints(word string) Hint {
	return cmp.Or(threadWordHints(word), widgetWordHints(word), pageWordHints(word))
}

func threadWordHints(word string) Hint {
	switch word {
	case "pagenav", "pagelink", "pagelinks", "pages":
		return HintPages
	case "user", "username", "poster", "creator", "nickname", "reputation":
		return HintUser
	case "score", "vote", "votes", "voters", "upvotes", "points", "likes":
		return HintScore
	case "accepted", "solution":
		return HintAccepted
	case "reactions":
		return HintSignature
	case "unfurl", "onebox", "preview":
		return HintPreview
	}
	return 0
}

func widgetWordHints(word string) Hint {
	switch word {
	case "code", "codeblock", "sourcecode", "highlight", "syntaxhighlighter", "fragment", "listing",
		"programlisting", "source", "syntax", "editor", "cm", "ace", "hljs", "shiki", "pre", "verbatim":
		return HintCode
	case "line", "codeline":
		return HintLine
	case "gutter", "gutters", "lineno", "linenos", "linenodiv", "linenum", "linenumber", "linenumbers", "lnr":
		return HintGutter
	case "tabpanel", "tabpane":
		return HintTab
	case "tooltip", "tooltiptext", "popover":
		return HintTooltip
	case "tabbed":
		return HintTab | HintTabs
	case "tabs", "tablist":
		return HintNav | HintTabs
	case "tab":
		return HintTabs
	case "accordion", "faq", "faqs", "collapse", "collapsible", "spoiler":
		return HintFolded
	case "admonition", "callout", "note", "notice", "tip", "hint", "important", "warning", "caution", "danger":
		return HintNote
	case "placeholder", "skeleton", "spinner", "loading":
		return HintPlaceholder
	}
	return 0
}

func pageWordHints(word string) Hint {
	switch word {
	case "content", "contents", "main", "maincontent", "body", "article", "post", "entry", "document", "readme", "markdown", "prose":
		return HintContent
	case "menu", "menus", "submenu", "dropdown", "toolbar", "skip", "prev",
		"previous", "next", "search", "searchbox", "langs", "languages", "links":
		return HintNav
	case "pagination", "pager", "paging":
		return HintNav | HintPages
	case "author", "byline":
		return HintByline | HintUser
	case "toc", "outline":
		return HintContents
	case "header", "masthead", "topbar", "banner", "logo":
		return HintHeader
	case "footer", "copyright", "colophon":
		return HintFooter
	case "comments", "commentlist", "respond":
		return HintComments
	case "ad", "ads", "advert", "advertisement", "advertising", "sponsor", "sponsored", "promo", "promotion",
		"newsletter", "subscribe", "subscription", "signup", "share", "sharing", "social",
		"related", "recommended", "recommendations", "trending", "popular",
		"feedback", "donate", "paywall":
		return HintPromo
	case "caption", "credit", "credits", "figcaption", "gallery", "slideshow", "carousel":
		return HintCaption
	case "bio", "dateline", "timestamp", "date", "published", "meta", "tags", "disclosure":
		return HintByline
	case "headerlink", "permalink":
		return HintPermalink
	case "filter", "filters", "facet", "facets", "sort":
		return HintFilter
	case "review", "reviews":
		return HintReviews
	case "cookie", "cookies", "consent", "gdpr", "popup", "modal", "drawer", "offcanvas":
		return HintPromo | HintOverlay
	case "btn", "button", "badge", "badges":
		return HintButton
	}
	switch {
	case strings.HasSuffix(word, "signature"):
		return HintSignature
	case strings.Contains(word, "sidebar"):
		return HintSidebar
	case strings.HasPrefix(word, "nav") && !strings.HasPrefix(word, "nava"), strings.HasSuffix(word, "nav"),
		strings.HasSuffix(word, "menu"), strings.HasPrefix(word, "breadcrumb"):
		return HintNav
	}
	return 0
}

package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// hint is what an element's class, id or role suggests that it is. Names mislead, since a
// manual may have a section on menus, so most rules also look at what the element holds.
type hint uint32

const (
	hintMain        hint = 1 << iota // the main landmark
	hintArticleBody                  // declared to be the body of an article
	hintContent
	hintFurniture // has a role that is never content
	hintNav
	hintContents // a table of contents
	hintHeader
	hintFooter
	hintSidebar
	hintComments
	hintPromo // advertising, sharing, consent and the like
	hintCaption
	hintByline // the author, date and tags of an article
	hintHidden
	hintOffscreen // for screen readers only
	hintTab
	hintSection
	hintTitle
	hintPager // a link to the next or previous page
	hintTooltip
	hintLayout
	hintPixel
	hintPermalink
	hintCode
	hintLine
	hintGutter
	hintNumbered
	hintPreformatted
	hintUnselectable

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
		case "hidden", "d-none":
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
	word, last := buffer[:0], hint(0)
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
	switch word {
	case "content", "contents", "main", "maincontent", "maincolumn", "body", "article", "post", "entry", "document", "readme", "markdown", "prose":
		return hintContent
	case "menu", "menus", "submenu", "dropdown", "pagination", "pager", "paging", "toolbar", "skip", "prev",
		"previous", "next", "search", "searchbox", "langs", "languages", "toplang", "bottomlang", "tabs", "links":
		return hintNav
	case "toc", "outline":
		return hintContents
	case "header", "masthead", "topbar", "banner", "logo", "titlearea":
		return hintHeader
	case "footer", "copyright", "colophon":
		return hintFooter
	case "comments", "commentlist", "disqus", "respond":
		return hintComments
	case "ad", "ads", "advert", "advertisement", "advertising", "sponsor", "sponsored", "promo", "promotion",
		"newsletter", "subscribe", "subscription", "signup", "share", "sharing", "sharedaddy", "social",
		"related", "relatedposts", "recommended", "recommendations", "trending", "popular", "cookie", "cookies",
		"consent", "gdpr", "popup", "modal", "feedback", "outbrain", "taboola", "cta", "donate", "paywall":
		return hintPromo
	case "caption", "credit", "credits", "figcaption", "gallery", "slideshow", "carousel":
		return hintCaption
	case "byline", "author", "bio", "dateline", "timestamp", "date", "published", "meta", "tags", "disclaimer", "disclosure":
		return hintByline
	case "headerlink", "permalink":
		return hintPermalink
	case "code", "codeblock", "sourcecode", "highlight", "syntaxhighlighter", "fragment", "listing",
		"programlisting", "source", "syntax", "editor", "cm", "ace", "hljs", "shiki", "pre", "verbatim":
		return hintCode
	case "line", "codeline":
		return hintLine
	case "gutter", "gutters", "lineno", "linenos", "linenodiv", "linenum", "linenumber", "linenumbers", "lnr":
		return hintGutter
	case "tooltip", "tooltiptext", "popover", "rollover", "hovercard":
		return hintTooltip
	case "tabpanel", "tabbed":
		return hintTab
	}
	switch {
	case strings.Contains(word, "sidebar"):
		return hintSidebar
	case strings.HasPrefix(word, "nav") && !strings.HasPrefix(word, "nava"), strings.HasSuffix(word, "nav"),
		strings.HasSuffix(word, "menu"), strings.HasPrefix(word, "breadcrumb"):
		return hintNav
	}
	return 0
}

package extract

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"
)

// These stand for the attributes that have no atom.
const (
	roleKey = ^atom.Atom(iota)
	authorKey
	scoreKey
	controlsKey
	labelledByKey
)

// class is a class attribute with its hints. A page repeats few, so each is read once.
type class struct {
	value string
	hints hint
}

// attributes keeps the few attributes that matter, and turns others into hints.
func (p *parser) attributes(n *node) {
	for more := true; more; {
		var key, value []byte
		key, value, more = p.tokens.TagAttr()
		switch string(key) {
		case "class":
			c, ok := p.classes[string(value)]
			if !ok {
				c.value = string(value)
				c.hints = classHints(c.value)
				p.classes[c.value] = c
			}
			n.hints |= c.hints
			n.set(atom.Class, c.value)
		case "id":
			n.set(atom.Id, string(value))
			n.hints |= idHints(n)
		case "name":
			if n.tag == atom.A {
				n.set(atom.Name, string(value))
			}
		case "href", "alt", "colspan", "rowspan", "start", "type", "datetime":
			n.set(atom.Lookup(key), string(value))
		case "role":
			role := string(value)
			n.hints |= roleHints(role)
			n.set(roleKey, role)
		case "rel":
			n.set(atom.Rel, string(value))
		case "itemprop":
			n.set(atom.Itemprop, string(value))
			n.hints |= when(string(value) == "articleBody", hintArticleBody) | when(string(value) == "author", hintUser)
		case "itemtype":
			p.doc.types |= schemaType(string(value))
		case "comment-count":
			p.doc.noteReplyCount(string(value))
		case "checked":
			n.set(atom.Checked, "")
		case "src", "data-src":
			if !bytes.HasPrefix(value, []byte("data:")) {
				n.set(atom.Src, string(value))
			}
		case "lang":
			if n.tag == atom.Pre {
				n.set(atom.Lang, string(value))
			}
		default:
			if known := synonym(key); known != 0 {
				n.set(known, string(value))
			}
			n.hints |= attributeHints(key, value)
		}
	}
}

// synonym returns the key under which an attribute with a long or varying name is kept, or zero.
func synonym(name []byte) atom.Atom {
	switch string(name) {
	case "alttext":
		return atom.Alt
	case "data-lang", "data-language", "data-code-language":
		return atom.Lang
	case "data-title", "data-label", "data-tab-title":
		return atom.Title
	case "data-author", "author":
		return authorKey
	case "data-score", "score":
		return scoreKey
	case "aria-controls":
		return controlsKey
	case "aria-labelledby":
		return labelledByKey
	}
	return 0
}

// set gives an attribute its value. As in a browser, the first value counts.
func (n *node) set(key atom.Atom, value string) {
	if _, ok := n.lookup(key); !ok {
		n.attrs = append(n.attrs, attribute{key: key, value: value})
	}
}

func attributeHints(key, value []byte) hint {
	switch string(key) {
	case "hidden":
		return when(string(value) != "until-found", hintHidden)
	case "aria-hidden":
		return when(string(value) == "true", hintHidden)
	case "width", "height":
		return when(string(value) == "0" || string(value) == "1", hintPixel)
	case "aria-selected":
		return when(string(value) == "true", hintChosen)
	case "aria-busy":
		return when(string(value) == "true", hintPlaceholder)
	case "data-hovercard-type":
		return when(string(value) == "user", hintUser)
	case "data-line-number":
		return hintNumbered
	case "style":
		style := strings.ToLower(strings.ReplaceAll(string(value), " ", ""))
		return when(containsAny(style, "display:none", "visibility:hidden"), hintHidden) |
			when(strings.Contains(style+";", "white-space:pre;"), hintPreformatted) |
			when(strings.Contains(style, "user-select:none"), hintUnselectable)
	}
	return 0
}

func roleHints(role string) hint {
	switch role {
	case "main":
		return hintMain
	case "navigation", "search", "menu", "menubar", "toolbar", "dialog", "alertdialog", "contentinfo", "tooltip":
		return hintFurniture
	case "banner":
		return hintHeader
	case "complementary":
		return hintSidebar
	case "tabpanel", "tab":
		return hintTab
	case "presentation", "none":
		return hintLayout
	}
	return 0
}

func when(condition bool, h hint) hint {
	if condition {
		return h
	}
	return 0
}

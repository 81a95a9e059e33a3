package dom

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// These stand for the attributes that have no atom.
const (
	RoleKey = ^atom.Atom(iota)
	AuthorKey
	ScoreKey
	ControlsKey
	LabelledByKey
	LabelKey   // aria-label, or the title element of an SVG
	TooltipKey // title
	nameKey    // the name of an element that has no atom

	// The attributes of MathML.

	EncodingKey
	VariantKey
	ThicknessKey
	NotationKey
	CloseKey
	SeparatorsKey
)

// class is a class attribute with its hints. A page repeats few, so each is read once.
type class struct {
	value string
	hints Hint
}

// attributes keeps the few attributes that matter, and turns others into hints.
func (p *parser) attributes(n *Node) {
	for more := true; more; {
		var key, value []byte
		key, value, more = p.tokens.TagAttr()
		switch string(key) {
		case "class":
			c, ok := p.classes[string(value)]
			if !ok {
				c.value = string(value)
				c.hints = ClassHints(c.value)
				p.classes[c.value] = c
			}
			n.Hints |= c.hints
			n.Set(atom.Class, c.value)
		case "id":
			n.Set(atom.Id, string(value))
			n.Hints |= IDHints(n)
		case "name":
			if n.Tag == atom.A {
				n.Set(atom.Name, string(value))
			}
		case "href", "alt", "colspan", "rowspan", "start", "type", "datetime", "open":
			n.Set(atom.Lookup(key), string(value))
		case "role":
			role := string(value)
			n.Hints |= roleHints(role)
			n.Set(RoleKey, role)
		case "rel":
			n.Set(atom.Rel, string(value))
		case "itemprop":
			n.Set(atom.Itemprop, string(value))
			n.Hints |= when(string(value) == "articleBody", HintArticleBody) | when(string(value) == "author", HintUser)
		case "itemtype":
			p.doc.Types |= schemaType(string(value))
		case "comment-count":
			p.doc.NoteReplyCount(string(value))
		case "checked":
			n.Set(atom.Checked, "")
		case "src", "data-src":
			if !bytes.HasPrefix(value, []byte("data:")) {
				n.Set(atom.Src, string(value))
			}
		case "lang":
			if n.Tag == atom.Pre {
				n.Set(atom.Lang, string(value))
			}
		default:
			if known := synonym(key); known != 0 {
				n.Set(known, string(value))
			}
			n.Hints |= attributeHints(key, value)
		}
	}
}

// synonym returns the key under which an attribute with a long or varying name is kept, or zero.
func synonym(name []byte) atom.Atom {
	switch string(name) {
	case "xlink:href":
		return atom.Href
	case "alttext":
		return atom.Alt
	case "data-lang", "data-language", "data-code-language":
		return atom.Lang
	case "data-title", "data-label", "data-tab-title":
		return atom.Title
	case "data-author", "author":
		return AuthorKey
	case "data-score", "score":
		return ScoreKey
	case "aria-controls":
		return ControlsKey
	case "aria-labelledby":
		return LabelledByKey
	case "aria-label":
		return LabelKey
	case "title":
		return TooltipKey
	case "encoding":
		return EncodingKey
	case "mathvariant":
		return VariantKey
	case "linethickness":
		return ThicknessKey
	case "notation":
		return NotationKey
	case "close":
		return CloseKey
	case "separators":
		return SeparatorsKey
	}
	return 0
}

// Set gives an attribute its value. As in a browser, the first value counts.
func (n *Node) Set(key atom.Atom, value string) {
	if _, ok := n.Lookup(key); !ok {
		n.attrs = append(n.attrs, attribute{key: key, value: value})
	}
}

func attributeHints(key, value []byte) Hint {
	switch string(key) {
	case "hidden":
		return when(string(value) != "until-found", HintHidden)
	case "aria-hidden":
		return when(string(value) == "true", HintUnspoken)
	case "aria-expanded":
		return HintExpander
	case "aria-haspopup":
		return when(string(value) != "false", HintPopup)
	case "display":
		return when(string(value) == "block", HintDisplay)
	case "width", "height":
		return when(string(value) == "0" || string(value) == "1", HintPixel)
	case "aria-selected":
		return when(string(value) == "true", HintChosen)
	case "aria-busy":
		return when(string(value) == "true", HintPlaceholder)
	case "data-hovercard-type":
		return when(string(value) == "user", HintUser)
	case "data-line-number":
		return HintNumbered
	case "style":
		return styleHints(string(value))
	}
	return 0
}

func roleHints(role string) Hint {
	switch role {
	case "main":
		return HintMain
	case "navigation", "search", "menu", "menubar", "toolbar", "dialog", "alertdialog", "contentinfo", "tooltip":
		return HintFurniture
	case "banner":
		return HintHeader
	case "complementary":
		return HintSidebar
	case "tabpanel", "tab":
		return HintTab
	case "note", "doc-tip", "doc-notice":
		return HintNote
	case "presentation", "none":
		return HintLayout
	}
	return 0
}

func when(condition bool, h Hint) Hint {
	if condition {
		return h
	}
	return 0
}

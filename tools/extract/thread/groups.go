package thread

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// This file finds the texts of a thread's posts. They are elements that look alike, because
// one template made them, and each has an author or a date beside it.

// Only the groups with the most text are weighed, which keeps the work linear.
const maxGroups = 60

// group is the outermost elements that share a class, a numbered id or a property.
type group struct {
	name    string
	members []*dom.Node
	prose   int32
	size    int32
	open    bool // the walk is inside a member

	evidence
}

// evidence is what the surroundings of a group's members hold.
type evidence struct {
	signed  int   // members with an author or a date
	authors int   // members with an author
	dates   int   // members with a date
	weight  int32 // the prose of the signed members, doubled for those that have both
}

// textProperty names the group of the elements that microdata declares to be a post's text.
const textProperty = "itemprop=text"

// groupNames yields the names under which an element is grouped with others.
func groupNames(n *dom.Node) iter.Seq[string] {
	return func(yield func(string) bool) {
		property := n.Attr(atom.Itemprop)
		if (property == "text" || property == "commentText") && !yield(textProperty) {
			return
		}
		id := n.Attr(atom.Id)
		if stem := strings.TrimRight(id, "0123456789"); stem != id && !yield(stem+"#") {
			return
		}
		strings.FieldsSeq(n.Attr(atom.Class))(yield)
	}
}

// groupsIn returns the groups below root that have the most prose.
func groupsIn(root *dom.Node) []*group {
	type key struct {
		tag  atom.Atom
		name string
	}
	byKey := map[key]*group{}
	var groups, open []*group
	var visit func(*dom.Node)
	visit = func(n *dom.Node) {
		outer := len(open)
		for name := range groupNames(n) {
			k := key{tag: n.Tag, name: name}
			g := byKey[k]
			if g == nil {
				g = &group{name: name}
				byKey[k] = g
				groups = append(groups, g)
			}
			if !g.open {
				g.open = true
				g.members = append(g.members, n)
				g.prose += n.Prose()
				g.size += n.Size
				open = append(open, g)
			}
		}
		for c := range n.Children() {
			if c.First != nil && !n.Code && c.Tag != atom.A && c.Level() == 0 && !c.Has(dom.HintQuote|dom.HintSignature) {
				visit(c)
			}
		}
		for _, g := range open[outer:] {
			g.open = false
		}
		open = open[:outer]
	}
	visit(root)
	groups = slices.DeleteFunc(groups, func(g *group) bool {
		return g.prose == 0 || len(g.members) == 1 && !g.isNamedAsText()
	})
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Or(cmp.Compare(b.prose, a.prose), cmp.Compare(b.size, a.size)) })
	return groups[:min(len(groups), maxGroups)]
}

// isNamedAsText reports whether the group has a name like "post-body" or "commentText".
func (g *group) isNamedAsText() bool {
	name := strings.ToLower(g.name)
	namesPost := textutil.ContainsAny(name, "post", "message", "msg", "comment", "reply", "answer", "question")
	namesText := textutil.ContainsAny(name, "body", "content", "text", "copy")
	return g.name == textProperty || namesPost && namesText
}

// keepWithin drops the few members outside the page's main part, such as the notes in a
// sidebar that are styled like posts.
func (g *group) keepWithin(main *dom.Node) {
	inside := slices.DeleteFunc(slices.Clone(g.members), func(n *dom.Node) bool { return !n.IsWithin(main) })
	if len(inside)*4 >= len(g.members)*3 {
		g.members = inside
	}
}

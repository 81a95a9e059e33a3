package extract

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// This file finds the texts of a thread's posts. They are elements that look alike, because
// one template made them, and each has an author or a date beside it.

// Only the groups with the most text are weighed, which keeps the work linear.
const maxGroups = 60

// group is the outermost elements that share a class, a numbered id or a property.
type group struct {
	name    string
	members []*node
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
func (n *node) groupNames(yield func(string) bool) {
	if isList(n.tag) || n.tag == atom.Dl {
		return
	}
	if property := n.attr(atom.Itemprop); property == "text" || property == "commentText" {
		yield(textProperty)
	}
	if id := n.attr(atom.Id); id != "" && isNumber(id[len(id)-1:]) {
		yield(strings.TrimRight(id, "0123456789") + "#")
	}
	for name := range strings.FieldsSeq(n.attr(atom.Class)) {
		yield(name)
	}
}

// groupsIn returns the groups below root that have the most prose.
func groupsIn(root *node) []*group {
	type key struct {
		tag  atom.Atom
		name string
	}
	byKey := map[key]*group{}
	var groups, open []*group
	var visit func(*node)
	visit = func(n *node) {
		outer := len(open)
		n.groupNames(func(name string) bool {
			k := key{tag: n.tag, name: name}
			if name == textProperty {
				k.tag = 0
			}
			g := byKey[k]
			if g == nil {
				g = &group{name: name}
				byKey[k] = g
				groups = append(groups, g)
			}
			if !g.open {
				g.open = true
				g.members = append(g.members, n)
				g.prose += n.prose()
				g.size += n.size
				open = append(open, g)
			}
			return true
		})
		for c := range n.children() {
			if c.first != nil && !n.code && c.tag != atom.A && c.level() == 0 && !c.has(hintQuote|hintSignature) {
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
	return g.name == textProperty ||
		containsAny(name, "post", "message", "msg", "comment", "reply", "answer", "question") && containsAny(name, "body", "content", "text", "copy")
}

// keepWithin drops the few members outside the page's main part, such as the notes in a
// sidebar that are styled like posts.
func (g *group) keepWithin(main *node) {
	inside := slices.DeleteFunc(slices.Clone(g.members), func(n *node) bool { return !n.isWithin(main) })
	if len(inside)*4 >= len(g.members)*3 {
		g.members = inside
	}
}

// weigh looks for an author and a date beside each of texts.
func (l layout) weigh(texts []*node) (e evidence) {
	for _, text := range texts {
		var authors, dates int32
		for n := range l.beside(text) {
			if n.dropped == 0 {
				authors += n.authors
				dates += n.dates
			}
		}
		weight := text.prose()
		// What holds many bylines is a part of the thread, and no post.
		if text.authors+text.dates > 12 {
			weight /= 4
		}
		if authors > 0 {
			e.authors++
			e.weight += weight
		}
		if dates > 0 {
			e.dates++
			e.weight += weight
		}
		if authors+dates > 0 {
			e.signed++
		}
	}
	return e
}

// findPosts returns the group that is most likely the texts of posts, and all their texts
// in order. It returns nil if no group is signed.
func findPosts(doc *document) (*group, []*node) {
	groups := groupsIn(doc.body)
	main := landmark(doc.body)
	var signed []*group
	for _, g := range groups {
		g.keepWithin(main)
		g.evidence = newLayout(g.members).weigh(g.members)
		if g.signed*10 >= len(g.members)*6 && (g.signed > 1 || doc.declares(typeThread) && g.isNamedAsText()) {
			signed = append(signed, g)
		}
	}
	best := bestGroup(signed)
	if best == nil {
		return nil, nil
	}
	texts := best.members
	var others []*group
	for _, g := range signed {
		if g != best && isInterleaved(doc, g, texts) {
			others = append(others, g)
		}
	}
	if second := bestGroup(others); second != nil {
		texts = inOrder(doc.body, texts, second.members)
	}
	return best, texts
}

// bestGroup takes the weightiest group, and then the tightest one inside it that still has
// most of the text of every post. That leaves out signatures and rows of buttons.
func bestGroup(groups []*group) *group {
	if len(groups) == 0 {
		return nil
	}
	// One element around the whole thread outweighs its posts, but is not repeated.
	repeated := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return len(g.members) == 1 })
	heaviest := slices.MaxFunc(groups, byWeight)
	if len(repeated) > 0 && slices.MaxFunc(repeated, byWeight).weight*4 > heaviest.weight {
		heaviest = slices.MaxFunc(repeated, byWeight)
	}
	best := heaviest
	for _, g := range groups {
		if g.name == textProperty && g.weight*2 > heaviest.weight && g.signed >= heaviest.signed {
			return g
		}
		if g.size < best.size && g.weight*10 >= heaviest.weight*6 {
			best = cmp.Or(tighten(best, g), best)
		}
	}
	return best
}

func byWeight(a, b *group) int { return cmp.Compare(a.weight, b.weight) }

// tighten returns inner, if nearly every member of outer holds just one of its members.
// The other members of outer stay whole, so that no post is lost.
func tighten(outer, inner *group) *group {
	inside := newLayout(inner.members)
	outside := newLayout(outer.members)
	tight := *inner
	tight.members = nil
	tight.evidence = outer.evidence
	tightened := 0
	for _, n := range outer.members {
		switch h := inside[n]; {
		case inside.holdsOne(n) && h.first.listings == n.listings:
			tight.members = append(tight.members, h.first)
			tightened++
		case inside.holdsAny(n), outside.weigh([]*node{n}).signed > 0 && n.authors+n.dates > 0, n.prose() > 2*minParagraph:
			tight.members = append(tight.members, n)
		}
	}
	if tightened*10 < outer.signed*8 {
		return nil
	}
	return &tight
}

// isInterleaved reports whether g is a second kind of post among texts, as comments are
// among answers.
func isInterleaved(doc *document, g *group, texts []*node) bool {
	first := newLayout(texts)
	second := newLayout(g.members)
	if slices.ContainsFunc(g.members, func(n *node) bool { return first.holdsAny(n) }) ||
		slices.ContainsFunc(texts, func(n *node) bool { return second.holdsAny(n) }) {
		return false
	}
	all := commonAncestor(texts)
	within := slices.ContainsFunc(g.members, func(n *node) bool {
		for !first.holdsAny(n) {
			n = n.parent
		}
		return n != all && n.isWithin(all)
	})
	if !within {
		return false
	}
	both := newLayout(inOrder(doc.body, texts, g.members))
	// Each kind must have bylines of its own, or one is only a part of the other's posts.
	own := both.weigh(g.members)
	return min(own.authors, own.dates)*10 >= len(g.members)*8 && g.isNamedAsText() && both.weigh(texts) == first.weigh(texts)
}

// inOrder merges two lists of elements into the order of the page.
func inOrder(root *node, a, b []*node) (merged []*node) {
	l := newLayout(slices.Concat(a, b))
	root.walk(func(n *node) bool {
		if l[n].first == n {
			merged = append(merged, n)
			return false
		}
		return l.holdsAny(n)
	})
	return merged
}

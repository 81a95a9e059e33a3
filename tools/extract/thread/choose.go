package thread

import (
	"cmp"
	"slices"

	"pairhelm/tools/extract/dom"
)

// This file chooses, among the groups, the one or two that are the texts of posts.

// weigh looks for an author and a date beside each of texts.
func (l layout) weigh(texts []*dom.Node) (e evidence) {
	for _, text := range texts {
		var authors, dates int32
		for n := range l.beside(text) {
			if n.Dropped == 0 {
				authors += n.Authors
				dates += n.Dates
			}
		}
		weight := text.Prose()
		// What holds many bylines is a part of the thread, and no post.
		if text.Authors+text.Dates > 12 {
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
func findPosts(doc *dom.Document) (*group, []*dom.Node) {
	groups := groupsIn(doc.Body)
	main := dom.Landmark(doc.Body)
	var signed []*group
	for _, g := range groups {
		g.keepWithin(main)
		g.evidence = newLayout(g.members).weigh(g.members)
		if g.signed*10 >= len(g.members)*6 && (g.signed > 1 || doc.Declares(dom.TypeThread)) {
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
		if isInterleaved(doc, g, texts) {
			others = append(others, g)
		}
	}
	if second := bestGroup(others); second != nil {
		texts = inOrder(doc.Body, texts, second.members)
	}
	return best, texts
}

// bestGroup takes the weightiest group, and then the tightest one inside it that still has
// most of the text of every post. That leaves out signatures and rows of buttons.
func bestGroup(groups []*group) *group {
	if len(groups) == 0 {
		return nil
	}
	heaviest := slices.MaxFunc(groups, byWeight)
	best := heaviest
	for _, g := range groups {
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
		text := inside[n].first
		isSigned := outside.weigh([]*dom.Node{n}).signed > 0 && n.Authors+n.Dates > 0
		switch {
		case inside.holdsOne(n) && text.Listings == n.Listings:
			tight.members = append(tight.members, text)
			tightened++
		case inside.holdsAny(n), isSigned, n.Prose() > 2*dom.MinParagraph:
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
func isInterleaved(doc *dom.Document, g *group, texts []*dom.Node) bool {
	first := newLayout(texts)
	second := newLayout(g.members)
	if slices.ContainsFunc(g.members, func(n *dom.Node) bool { return first.holdsAny(n) }) ||
		slices.ContainsFunc(texts, func(n *dom.Node) bool { return second.holdsAny(n) }) {
		return false
	}
	all := commonAncestor(texts)
	within := slices.ContainsFunc(g.members, func(n *dom.Node) bool {
		for !first.holdsAny(n) {
			n = n.Parent
		}
		return n != all && n.IsWithin(all)
	})
	if !within {
		return false
	}
	both := newLayout(inOrder(doc.Body, texts, g.members))
	// Each kind must have bylines of its own, or one is only a part of the other's posts.
	own := both.weigh(g.members)
	return min(own.authors, own.dates)*10 >= len(g.members)*8 && g.isNamedAsText() && both.weigh(texts) == first.weigh(texts)
}

// inOrder merges two lists of elements into the order of the page.
func inOrder(root *dom.Node, a, b []*dom.Node) (merged []*dom.Node) {
	l := newLayout(slices.Concat(a, b))
	root.Walk(func(n *dom.Node) bool {
		if l[n].first == n {
			merged = append(merged, n)
			return false
		}
		return l.holdsAny(n)
	})
	return merged
}

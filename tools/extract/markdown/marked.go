package markdown

import "sort"

// Marked is Markdown with the places of its links and images, so that nobody need parse it.
type Marked struct {
	Text  string
	Links []Link // In the order in which they start. An image may lie inside a link.
}

// Link is a link or an image, as the bytes from Start to End. It never spans lines.
type Link struct {
	Start, End int
	Target     string
	IsImage    bool
}

// Words gives where the text between the link's brackets starts and ends.
func (l Link) Words() (start, end int) {
	start = l.Start + len("[")
	if l.IsImage {
		start = l.Start + len("![")
	}
	return start, l.End - len("]()") - len(l.Target)
}

// Slice gives the bytes from start to end, with the links that lie wholly in them.
func (m Marked) Slice(start, end int) Marked {
	part := Marked{Text: m.Text[start:end]}
	first := sort.Search(len(m.Links), func(i int) bool { return m.Links[i].Start >= start })
	for _, link := range m.Links[first:] {
		if link.Start >= end {
			break
		}
		if link.End <= end {
			part.Links = append(part.Links, link.movedBy(-start))
		}
	}
	return part
}

// Append adds more to the end of m.
func (m *Marked) Append(more Marked) {
	for _, link := range more.Links {
		m.Links = append(m.Links, link.movedBy(len(m.Text)))
	}
	m.Text += more.Text
}

func (l Link) movedBy(bytes int) Link {
	l.Start += bytes
	l.End += bytes
	return l
}

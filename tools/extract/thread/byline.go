package thread

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// byline is what a page says about a post.
type byline struct {
	author, date, score guess
	accepted            bool
}

// guess is the best value seen so far. Among equals the first counts.
type guess struct {
	text string
	rank int
}

// Ranks of evidence, from the weakest.
const (
	byPosition = iota + 1
	byName     // a class name, or the look of the text
	byElement  // a link to a profile, a time element
	byMicrodata
)

const maxNameBytes = 50

func (g *guess) offer(text string, rank int) {
	if text != "" && rank > g.rank {
		*g = guess{text: text, rank: rank}
	}
}

// markBylines marks the authors and dates below root, for measure to count.
func markBylines(root *dom.Node) {
	root.Walk(func(n *dom.Node) bool {
		switch {
		case n.IsText():
			if n.Size > 3 && n.Size < maxDateBytes && readDate(strings.TrimSpace(n.Text)) != noDate {
				n.Hints |= dom.HintDate
			}
		case n.Tag == atom.Time, n.Attr(atom.Datetime) != "":
			n.Hints |= dom.HintDate
		case n.Size > 0 && n.Size < maxNameBytes && (n.Has(dom.HintUser) || isProfileLink(n)):
			n.Hints |= dom.HintAuthor
		}
		return !n.Code && n.Tag != atom.Blockquote
	})
	dom.Measure(root)
}

func isProfileLink(n *dom.Node) bool {
	return n.Tag == atom.A && !textutil.ContainsAny(n.Attr(atom.Href), "login", "register") && textutil.ContainsAny(n.Attr(atom.Href),
		"/u/", "/user/", "/users/", "user?", "/member/", "/members/", "member.php", "memberlist.php", "profile", "/people/", "/~")
}

// bylineReader collects a byline from the surroundings of a post's text.
type bylineReader struct {
	byline
	label string // the text before the node being read, such as "Joined:"
}

// read looks through n, which is no part of any post's text.
func (r *bylineReader) read(n *dom.Node) {
	r.readMicrodata(n)
	if n.Dropped == dom.Invisible || n.Has(dom.HintSignature) && n.Authors == 0 || isLaterActivity(n) {
		return
	}
	r.readAuthor(n)
	r.readDate(n)
	r.readScore(n)
	if n.IsText() && n.Size > 0 {
		r.label = n.Text
		r.accepted = r.accepted || n.Size < 30 && isAcceptedLabel(n.Text)
	}
	for c := n.First; c != nil; c = c.Next {
		r.read(c)
	}
}

// readContainer reads the attributes of an element around the post.
func (r *bylineReader) readContainer(n *dom.Node) {
	r.author.offer(n.Attr(dom.AuthorKey), byMicrodata)
	r.score.offer(scoreText(n.Attr(dom.ScoreKey)), byMicrodata)
	r.accepted = r.accepted || n.Has(dom.HintAccepted) || strings.Contains(n.Attr(atom.Itemprop), "acceptedAnswer")
}

func (r *bylineReader) readMicrodata(n *dom.Node) {
	switch n.Attr(atom.Itemprop) {
	case "name":
		for above := n.Parent; above != nil && above.Size < 400; above = above.Parent {
			if above.Attr(atom.Itemprop) == "author" {
				r.author.offer(propertyValue(n), byMicrodata)
			}
		}
	case "upvoteCount":
		r.score.offer(scoreText(propertyValue(n)), byMicrodata)
	case "datePublished", "dateCreated":
		if n.Dropped == 0 && n.Size > 0 {
			r.date.offer(dateText(n), byMicrodata)
		} else {
			r.date.offer(dateText(n), byPosition)
		}
	}
}

func propertyValue(n *dom.Node) string {
	if n.Size > maxNameBytes {
		return ""
	}
	return cmp.Or(n.Attr(atom.Content), n.PlainText())
}

func (r *bylineReader) readAuthor(n *dom.Node) {
	// An avatar without a picture shows one letter.
	if n.Size < 2 || n.Size >= maxNameBytes || n.Dates > 0 || n.Dropped != 0 {
		return
	}
	switch {
	case n.Tag == atom.A && n.Has(dom.HintAuthor):
		if name := n.PlainText(); !isNumber(name) {
			r.author.offer(name, byElement)
		}
	case n.Has(dom.HintAuthor) && n.Authors == 1 && !textutil.ContainsAny(strings.ToLower(n.Attr(atom.Class)), "rank", "title", "status"):
		if name := n.Find(isName); name != nil {
			r.author.offer(textutil.OneLine(name.Text), byName)
		}
	case isName(n) && strings.Count(textutil.OneLine(n.Text), " ") < 3 && !strings.Contains(n.Text, ":"):
		r.author.offer(textutil.OneLine(n.Text), byPosition)
	}
}

func isName(n *dom.Node) bool {
	text := strings.ToLower(strings.TrimSpace(n.Text))
	return n.Size > 1 && strings.ContainsFunc(text, unicode.IsLetter) && text != "by" && !strings.HasSuffix(text, " by")
}

// isLaterActivity reports whether n is a note like "Edited by Ann" or "Last post by Bob".
func isLaterActivity(n *dom.Node) bool {
	if n.Size > 100 || n.Authors+n.Dates == 0 {
		return false
	}
	first := n.Find(func(c *dom.Node) bool { return c.IsText() && c.Size > 0 })
	if first == nil {
		return false
	}
	label := textutil.Letters(first.Text)
	return strings.HasPrefix(label, "edited") || strings.HasPrefix(label, "last") && textutil.ContainsAny(label, "post", "reply", "edit")
}

func (r *bylineReader) readDate(n *dom.Node) {
	if !n.Has(dom.HintDate) {
		return
	}
	// A member's card and a note of an edit have dates too.
	context := strings.ToLower(n.Text)
	if len(r.label) < 200 && len(strings.Fields(r.label)) < 4 {
		context += strings.ToLower(r.label)
	}
	if textutil.ContainsAny(context, "join", "regist", "since", "edit", "modified", "last ") {
		return
	}
	switch text := dateText(n); {
	case !n.IsText():
		r.date.offer(text, byElement)
	case readDate(text) == moment:
		r.date.offer(text, byName)
	default:
		r.date.offer(text, byPosition)
	}
}

// dateText is a date as it is shown, unless that is only "2 days ago" and the markup has more.
func dateText(n *dom.Node) string {
	shown := ""
	if n.Size < maxDateBytes {
		shown = strings.TrimFunc(n.PlainText(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	if hasYear(shown) {
		return shown
	}
	return cmp.Or(dayOf(cmp.Or(n.Attr(atom.Datetime), n.Attr(atom.Content))), shown)
}

// dayOf cuts a timestamp down to its day.
func dayOf(timestamp string) string {
	const length = len("2006-01-02")
	if len(timestamp) < length || !isNumericDate(timestamp[:length]) {
		return ""
	}
	return timestamp[:length]
}

func (r *bylineReader) readScore(n *dom.Node) {
	if !n.Has(dom.HintScore) || n.Has(dom.HintUser) || n.Size == 0 || n.Size > 20 {
		return
	}
	// Some pages hold the score after a vote down, as it is, and after a vote up.
	if n.Next != nil && n.Next.Has(dom.HintScore) && n.Next.Next != nil && n.Next.Next.Has(dom.HintScore) {
		n = n.Next
	}
	r.score.offer(scoreText(n.PlainText()), byName)
}

// scoreText gives a bare number its unit. It returns "" for what is no score.
func scoreText(text string) string {
	number, unit, _ := strings.Cut(text, " ")
	switch {
	case !isNumber(strings.Trim(strings.NewReplacer(",", "", ".", "").Replace(number), "+-−k")):
		return ""
	case unit == "":
		return "score " + number
	}
	// Other counts, such as "105 helpful votes", are about the author.
	switch strings.TrimSuffix(strings.ToLower(unit), "s") {
	case "point", "like", "vote", "upvote":
		return text
	}
	return ""
}

func isAcceptedLabel(text string) bool {
	switch textutil.Letters(text) {
	case "accepted", "acceptedanswer", "acceptedsolution", "solution", "bestanswer", "markedasanswer":
		return true
	}
	return false
}

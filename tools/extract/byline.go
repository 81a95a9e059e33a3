package extract

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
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
func markBylines(root *node) {
	root.walk(func(n *node) bool {
		switch {
		case n.tag == 0:
			if n.size > 3 && n.size < maxDateBytes && readDate(strings.TrimSpace(n.text)) != noDate {
				n.hints |= hintDate
			}
		case n.tag == atom.Time, n.attr(atom.Datetime) != "":
			n.hints |= hintDate
		case n.size > 0 && n.size < maxNameBytes && (n.has(hintUser) || isProfileLink(n)):
			n.hints |= hintAuthor
		}
		return !n.code && n.tag != atom.Blockquote
	})
	measure(root)
}

func isProfileLink(n *node) bool {
	return n.tag == atom.A && !containsAny(n.attr(atom.Href), "login", "register") && containsAny(n.attr(atom.Href),
		"/u/", "/user/", "/users/", "user?", "/member/", "/members/", "member.php", "memberlist.php", "profile", "/people/", "/~")
}

// bylineReader collects a byline from the surroundings of a post's text.
type bylineReader struct {
	byline
	label string // the text before the node being read, such as "Joined:"
}

// read looks through n, which is no part of any post's text.
func (r *bylineReader) read(n *node) {
	r.readMicrodata(n)
	if n.dropped == invisible || n.code || n.has(hintSignature) && n.authors == 0 || isLaterActivity(n) {
		return
	}
	r.readAuthor(n)
	r.readDate(n)
	r.readScore(n)
	if n.tag == 0 && n.size > 0 {
		r.label = n.text
		r.accepted = r.accepted || n.size < 30 && isAcceptedLabel(n.text)
	}
	for c := n.first; c != nil; c = c.next {
		r.read(c)
	}
}

// readContainer reads the attributes of an element around the post.
func (r *bylineReader) readContainer(n *node) {
	r.author.offer(n.attr(authorKey), byMicrodata)
	r.score.offer(scoreText(n.attr(scoreKey)), byMicrodata)
	r.accepted = r.accepted || n.has(hintAccepted) || strings.Contains(n.attr(atom.Itemprop), "acceptedAnswer")
}

func (r *bylineReader) readMicrodata(n *node) {
	switch n.attr(atom.Itemprop) {
	case "name":
		for above := n.parent; above != nil && above.size < 400; above = above.parent {
			if above.attr(atom.Itemprop) == "author" {
				r.author.offer(propertyValue(n), byMicrodata)
			}
		}
	case "upvoteCount":
		r.score.offer(scoreText(propertyValue(n)), byMicrodata)
	case "datePublished", "dateCreated":
		if n.dropped == 0 && n.size > 0 {
			r.date.offer(dateText(n), byMicrodata)
		} else {
			r.date.offer(dateText(n), byPosition)
		}
	}
}

func propertyValue(n *node) string {
	if n.size > maxNameBytes {
		return ""
	}
	return cmp.Or(n.attr(atom.Content), n.plainText())
}

func (r *bylineReader) readAuthor(n *node) {
	// An avatar without a picture shows one letter.
	if n.size < 2 || n.size >= maxNameBytes || n.dates > 0 || n.has(hintDate) || n.dropped != 0 {
		return
	}
	switch {
	case n.tag == atom.A && n.has(hintAuthor):
		if name := n.plainText(); !isNumber(name) {
			r.author.offer(name, byElement)
		}
	case n.has(hintAuthor) && n.authors == 1 && !containsAny(strings.ToLower(n.attr(atom.Class)), "rank", "title", "status"):
		if name := n.find(isName); name != nil {
			r.author.offer(oneLine(name.text), byName)
		}
	case isName(n) && strings.Count(oneLine(n.text), " ") < 3 && !strings.Contains(n.text, ":"):
		r.author.offer(oneLine(n.text), byPosition)
	}
}

func isName(n *node) bool {
	text := strings.ToLower(strings.TrimSpace(n.text))
	return n.size > 1 && strings.ContainsFunc(text, unicode.IsLetter) && text != "by" && !strings.HasSuffix(text, " by")
}

// isLaterActivity reports whether n is a note like "Edited by Ann" or "Last post by Bob".
func isLaterActivity(n *node) bool {
	if n.size > 100 || n.authors+n.dates == 0 {
		return false
	}
	first := n.find(func(c *node) bool { return c.tag == 0 && c.size > 0 })
	if first == nil {
		return false
	}
	label := letters(first.text)
	return strings.HasPrefix(label, "edited") || strings.HasPrefix(label, "last") && containsAny(label, "post", "reply", "edit")
}

func (r *bylineReader) readDate(n *node) {
	if !n.has(hintDate) {
		return
	}
	// A member's card and a note of an edit have dates too.
	context := strings.ToLower(n.text)
	if len(r.label) < 200 && len(strings.Fields(r.label)) < 4 {
		context += strings.ToLower(r.label)
	}
	if containsAny(context, "join", "regist", "since", "edit", "modified", "last ") {
		return
	}
	switch text := dateText(n); {
	case n.tag != 0:
		r.date.offer(text, byElement)
	case readDate(text) == moment:
		r.date.offer(text, byName)
	default:
		r.date.offer(text, byPosition)
	}
}

// dateText is a date as it is shown, unless that is only "2 days ago" and the markup has more.
func dateText(n *node) string {
	shown := ""
	if n.size < maxDateBytes {
		shown = strings.TrimFunc(n.plainText(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	if hasYear(shown) {
		return shown
	}
	return cmp.Or(dayOf(cmp.Or(n.attr(atom.Datetime), n.attr(atom.Content))), shown)
}

// dayOf cuts a timestamp down to its day.
func dayOf(timestamp string) string {
	const length = len("2006-01-02")
	if len(timestamp) < length || !isNumericDate(timestamp[:length]) {
		return ""
	}
	return timestamp[:length]
}

func (r *bylineReader) readScore(n *node) {
	if !n.has(hintScore) || n.has(hintUser) || n.size == 0 || n.size > 20 {
		return
	}
	// Some pages hold the score after a vote down, as it is, and after a vote up.
	if n.next != nil && n.next.has(hintScore) && n.next.next != nil && n.next.next.has(hintScore) {
		n = n.next
	}
	r.score.offer(scoreText(n.plainText()), byName)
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
	switch letters(text) {
	case "accepted", "acceptedanswer", "acceptedsolution", "solution", "bestanswer", "markedasanswer":
		return true
	}
	return false
}

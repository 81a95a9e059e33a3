package thread

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/prepare"
	"pairhelm/tools/extract/textutil"
)

// This file reads the posts that a page carries as JSON, for a script to show.

// object is a JSON object.
type object = map[string]any

// embeddedThread returns the longest thread in the page's JSON, which may have no posts.
func embeddedThread(doc *dom.Document) thread {
	var best thread
	consider := func(r postReader) {
		if len(r.posts) > len(best.posts) {
			best = thread{title: dom.NewText(cmp.Or(r.title, doc.Title)), posts: r.posts}
		}
	}
	for _, data := range doc.LinkedData {
		r := postReader{doc: doc}
		eachObject(decodeJSON(data), r.linkedThread)
		consider(r)
	}
	if doc.Declares(dom.TypeArticle|dom.TypeProduct) && !doc.Declares(dom.TypeThread) {
		return best
	}
	for _, data := range doc.AppData {
		r := postReader{doc: doc}
		eachObject(decodeJSON(data), r.appThread)
		consider(r)
	}
	return best
}

// decodeJSON returns nil for broken JSON, and the markup is then all there is to read.
func decodeJSON(data string) any {
	var value any
	if err := json.Unmarshal([]byte(data), &value); err != nil {
		return nil
	}
	return value
}

// eachObject visits the objects in value in a fixed order, and enters those for which visit is true.
func eachObject(value any, visit func(object) bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachObject(item, visit)
		}
	case object:
		if visit(value) {
			for _, key := range slices.Sorted(maps.Keys(value)) {
				eachObject(value[key], visit)
			}
		}
	}
}

// field returns the first of these fields that is a text or a number. In an object, such as
// an author, it takes the name.
func field(o object, keys ...string) string {
	for _, key := range keys {
		text := ""
		switch value := o[key].(type) {
		case string:
			text = value
		case float64:
			text = fmt.Sprintf("%.0f", value)
		case object:
			text = field(value, "login", "username", "name")
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// postReader collects the first thread in one piece of JSON.
type postReader struct {
	doc   *dom.Document
	title string
	posts []*post
}

// linkedThread reads a schema.org discussion or question.
func (r *postReader) linkedThread(o object) bool {
	if len(r.posts) > 0 {
		return false
	}
	if kind := field(o, "@type"); kind != "DiscussionForumPosting" && kind != "Question" {
		return true
	}
	r.title = field(o, "headline", "name")
	r.doc.NoteReplyCount(field(o, "answerCount", "commentCount"))
	r.linkedPost(o, nil)
	return false
}

func (r *postReader) linkedPost(o object, parent *post) *post {
	p := &post{text: parseFragment(field(o, "text", "articleBody")), parent: parent}
	p.author.offer(field(o, "author"), byMicrodata)
	p.date.offer(dayOf(field(o, "datePublished", "dateCreated")), byMicrodata)
	p.score.offer(scoreText(field(o, "upvoteCount")), byMicrodata)
	r.posts = append(r.posts, p)
	if len(r.posts) > 1 {
		parent = p
	}
	for _, key := range [...]string{"comment", "acceptedAnswer", "suggestedAnswer"} {
		eachObject(o[key], func(reply object) bool {
			answer := r.linkedPost(reply, parent)
			answer.accepted = key == "acceptedAnswer"
			return false
		})
	}
	return p
}

// appThread reads an object that has the page's title, a text and an author, and the posts in it.
func (r *postReader) appThread(o object) bool {
	if len(r.posts) > 0 {
		return false
	}
	title := field(o, "title")
	hasPageTitle := title != "" && len(title) <= len(r.doc.Title) && strings.Contains(r.doc.Title, textutil.OneLine(title))
	if !hasPageTitle || !isAppPost(o) {
		return true
	}
	r.title = title
	// An application may hold the start and the end of a long thread apart, and both may have a post.
	var found []object
	seen := map[[2]string]bool{}
	eachObject(o, func(inner object) bool {
		key := [2]string{field(inner, "createdAt"), field(inner, "body", "bodyHTML")}
		if isAppPost(inner) && !seen[key] && (len(found) == 0 || inner["title"] == nil) {
			seen[key] = true
			found = append(found, inner)
		}
		r.doc.MoreReplies = r.doc.MoreReplies || hasMorePosts(inner)
		return true
	})
	slices.SortStableFunc(found[1:], func(a, b object) int { return cmp.Compare(field(a, "createdAt"), field(b, "createdAt")) })
	for _, inner := range found {
		p := &post{text: parseFragment(field(inner, "bodyHTML", "body"))}
		p.author.offer(field(inner, "author"), byMicrodata)
		p.date.offer(dayOf(field(inner, "createdAt")), byMicrodata)
		p.score.offer(scoreText(field(inner, "upvoteCount", "score")), byMicrodata)
		p.accepted = inner["isAnswer"] == true
		if _, id, found := strings.Cut(field(inner, "url"), "#"); found {
			p.anchors = []string{id}
		}
		r.posts = append(r.posts, p)
	}
	return false
}

// isAppPost reports whether o is a post. The author of one is null when the account is gone.
func isAppPost(o object) bool {
	_, signed := o["author"]
	_, written := cmp.Or(o["bodyHTML"], o["body"]).(string)
	return signed && written && field(o, "createdAt") != ""
}

// hasMorePosts reports whether o is a GraphQL list of posts that has a further page.
func hasMorePosts(o object) bool {
	info, _ := o["pageInfo"].(object)
	if info["hasNextPage"] != true {
		return false
	}
	posts := false
	eachObject(o["edges"], func(inner object) bool {
		posts = posts || inner["createdAt"] != nil
		return !posts && inner["pageInfo"] == nil
	})
	return posts
}

// parseFragment reads the text of a post, which is HTML or plain lines.
func parseFragment(text string) *dom.Node {
	root := dom.NewElement(atom.Div)
	if strings.HasPrefix(strings.TrimSpace(text), "<") || textutil.ContainsAny(text, "</p>", "</a>", "<br") {
		fragment := dom.Parse([]byte(text))
		prepare.DropHidden(fragment)
		prepare.MarkStructure(fragment.Body)
		fragment.Body.Tag = atom.Div
		return fragment.Body
	}
	for line := range strings.Lines(text) {
		root.Append(dom.NewText(line))
		root.Append(dom.NewElement(atom.Br))
	}
	dom.Measure(root)
	return root
}

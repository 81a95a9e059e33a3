package page

import (
	"context"
	"errors"
	"net/url"
	"path"
	"sort"
	"strings"
	"time"

	"pairhelm/tools/excerpt"
	"pairhelm/tools/extract"
	"pairhelm/tools/extract/markdown"
	"pairhelm/tools/fetch"
)

// The page itself is at hand, so its Markdown version is not worth a long wait.
const alternateTimeout = 10 * time.Second

// preferAlternate gives a page the Markdown version that it names, which its author wrote and
// no rule has guessed at. The page stays as it is if that is missing or plainly less.
func (l Loader) preferAlternate(ctx context.Context, p *Page, address string) {
	// Some sites name their index for models on every page.
	if strings.HasPrefix(path.Base(address), "llms") && path.Ext(address) == ".txt" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, alternateTimeout)
	defer cancel()
	client := fetch.Client{Allow: l.Allow, Check: l.onlySiteOf(p.URL)}
	response, err := client.Get(ctx, address, true)
	if err != nil || response.Kind != fetch.Text || response.Cut {
		return
	}
	body, _, err := extract.Decode(response.Body, response.ContentType)
	text := string(body)
	if err != nil || looksLikeHTML(text) || 2*wordBytes(text) <= wordBytes(p.plain) {
		return
	}
	extracted := p.Lines()
	p.Content = markdown.Marked{Text: text}
	p.Anchors = moveAnchors(p.Anchors, extracted.Headings(), p.Lines().Headings())
	p.Origin = "the page's own Markdown, from " + response.URL.String()
	p.Visited = append(p.Visited, response.Visited...)
	p.Warnings = nil // They were about the HTML.
	p.plain = text
}

// onlySiteOf narrows the loader's check to one site.
func (l Loader) onlySiteOf(site *url.URL) func(*url.URL) error {
	host := func(u *url.URL) string { return strings.TrimPrefix(strings.ToLower(u.Host), "www.") }
	return func(u *url.URL) error {
		if host(u) != host(site) || u.Scheme != site.Scheme && u.Scheme != "https" {
			return errors.New("it is on another site")
		}
		if l.Check != nil {
			return l.Check(u)
		}
		return nil
	}
}

// looksLikeHTML catches a site that answers any address with its front page, under any type.
func looksLikeHTML(text string) bool {
	text = strings.TrimSpace(text)
	start := strings.ToLower(text[:min(len(text), 20)])
	return strings.HasPrefix(start, "<!doctype") || strings.HasPrefix(start, "<html")
}

func wordBytes(text string) (size int) {
	for word := range strings.FieldsSeq(text) {
		size += len(word)
	}
	return size
}

// moveAnchors carries the ids of a page over to another version of it. Each goes to the heading
// that it stood under, if the other version has that heading.
func moveAnchors(anchors map[string]int, from, to []excerpt.Heading) map[string]int {
	unused := map[string][]int{}
	for _, h := range to {
		slug := excerpt.Slug(h.Text)
		unused[slug] = append(unused[slug], h.Line)
	}
	twins := make([]int, len(from))
	for i, h := range from {
		slug := excerpt.Slug(h.Text)
		if lines := unused[slug]; len(lines) > 0 {
			twins[i] = lines[0]
			unused[slug] = lines[1:]
		}
	}
	moved := map[string]int{}
	for id, line := range anchors {
		under := sort.Search(len(from), func(i int) bool { return from[i].Line > line }) - 1
		if under >= 0 && twins[under] > 0 {
			moved[id] = twins[under]
		}
	}
	return moved
}

package search

import (
	"bytes"
	"cmp"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

func duckDuckGo(endpoint string) provider {
	return provider{
		id: "duckduckgo", backend: "duckduckgo-html", name: "DuckDuckGo",
		endpoint: cmp.Or(endpoint, "https://html.duckduckgo.com/html/"), setting: "PAIRHELM_DUCKDUCKGO_URL",
		gap: spacing(1), maxChars: 499, maxWords: math.MaxInt,
		request: duckDuckGoRequest, read: readDuckDuckGo,
	}
}

func duckDuckGoRequest(endpoint *url.URL, q Query) (*http.Request, error) {
	params := endpoint.Query()
	params.Set("q", quoteBangs(q.Text))
	if q.Freshness != "" {
		params.Set("df", q.Freshness[:1])
	}
	endpoint.RawQuery = params.Encode()
	return newRequest(http.MethodGet, endpoint, "text/html"), nil
}

func readDuckDuckGo(p provider, r reply) (answer Answer, _ error) {
	// A page too deep to parse is no results page, and is reported like any other.
	page, err := html.Parse(bytes.NewReader(r.body))
	if err != nil {
		return answer, p.failure(r)
	}
	var found resultsPage
	found.scan(page)
	switch {
	case r.status == http.StatusOK && len(found.results) > 0:
		answer.Results = found.results
	case found.challenge, r.status == http.StatusAccepted, r.status == http.StatusForbidden:
		return answer, fail(kindChallenge, "DuckDuckGo answered with a bot challenge, so the search did not run. Wait a few minutes, or %s", p.others)
	case r.status != http.StatusOK, !found.empty && !found.ads, found.unreadable && !found.empty:
		return answer, p.failure(r)
	}
	return answer, nil
}

// resultsPage is what a page's elements show. Words prove nothing, since a result may well
// be about captchas.
type resultsPage struct {
	results                           []Result
	challenge, empty, ads, unreadable bool
}

func (p *resultsPage) scan(n *html.Node) {
	switch {
	case attr(n, "id") == "challenge-form", hasClass(n, "anomaly-modal", "anomaly-modal__modal"):
		p.challenge = true
	case hasClass(n, "result--no-result", "no-results"):
		p.empty = true
	case hasClass(n, "result--ad"):
		p.ads = true
	case hasClass(n, "result"):
		if link := find(n, "result__a"); attr(link, "href") != "" {
			p.results = append(p.results, Result{
				Title: text(link), URL: attr(link, "href"), Snippet: text(find(n, "result__snippet")), Date: dateIn(find(n, "result__extras")),
			})
		} else if find(n, "no-results") != nil {
			p.empty = true
		} else {
			p.unreadable = true
		}
	default:
		for child := range n.ChildNodes() {
			p.scan(child)
		}
	}
}

// dateIn finds the timestamp that follows the address of some results.
func dateIn(extras *html.Node) string {
	for word := range strings.FieldsSeq(text(extras)) {
		if day, ok := isoDay(word); ok {
			return day
		}
	}
	return ""
}

func find(n *html.Node, class string) *html.Node {
	for inner := range n.Descendants() {
		if hasClass(inner, class) {
			return inner
		}
	}
	return nil
}

func hasClass(n *html.Node, classes ...string) bool {
	return slices.ContainsFunc(strings.Fields(attr(n, "class")), func(c string) bool { return slices.Contains(classes, c) })
}

func attr(n *html.Node, name string) string {
	if n != nil {
		for _, a := range n.Attr {
			if a.Key == name {
				return a.Val
			}
		}
	}
	return ""
}

func text(n *html.Node) string {
	if n == nil {
		return ""
	}
	var b strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			b.WriteString(inner.Data)
		} else if inner.Data == "br" {
			b.WriteByte(' ')
		}
	}
	return b.String()
}

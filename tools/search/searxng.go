package search

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
)

func searXNG(endpoint string) provider {
	return provider{
		id: "searxng", name: "SearXNG", needs: "searxngUrl",
		endpoint: endpoint, setting: "SEARXNG_URL or `pairhelm config set searxngUrl`",
		maxChars: 2000, maxWords: math.MaxInt,
		request: searXNGRequest, read: readSearXNG,
	}
}

// searXNGRequest takes the server's address with or without its /search.
func searXNGRequest(endpoint *url.URL, q Query) (*http.Request, error) {
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), "/search") + "/search"
	params := endpoint.Query()
	params.Set("q", quoteBangs(q.Text))
	params.Set("format", "json")
	if q.Freshness != "" {
		params.Set("time_range", q.Freshness)
	}
	endpoint.RawQuery = params.Encode()
	return newRequest(http.MethodGet, endpoint, "application/json"), nil
}

func readSearXNG(p provider, r reply) (answer Answer, _ error) {
	var body struct {
		Results      []struct{ Title, URL, Content, PublishedDate string }
		Unresponsive []any `json:"unresponsive_engines"` // Pairs of engine and reason.
	}
	err := json.Unmarshal(r.body, &body)
	switch {
	case r.status == http.StatusForbidden:
		return answer, fail(kindUnavailable, "SearXNG refused the search (HTTP 403), which usually means that JSON is off. Add json to search.formats in its settings.yml.")
	case r.status == http.StatusUnauthorized:
		return answer, fail(kindBadKey, "SearXNG wants a login (HTTP 401). Put a valid user:password@ in %s.", p.setting)
	case r.status != http.StatusOK, err != nil, body.Results == nil:
		return answer, p.failure(r)
	}
	for _, hit := range body.Results {
		answer.Results = append(answer.Results, Result{
			Title: stripMarkup(hit.Title), URL: hit.URL, Snippet: stripMarkup(hit.Content), Date: hit.PublishedDate,
		})
	}
	if len(body.Unresponsive) == 0 {
		return answer, nil
	}
	engines := strings.NewReplacer("] [", ", ", "[", "", "]", "").Replace(fmt.Sprint(body.Unresponsive))
	if len(answer.Results) == 0 {
		return answer, fail(kindUnavailable, "SearXNG has no results, but some of its engines failed, so there may be some. Try again later, or check these engines: %s", engines)
	}
	answer.Warnings = []string{"Some SearXNG engines did not answer: " + engines}
	return answer, nil
}

package search

import (
	"cmp"
	"encoding/json"
	"math"
	"net/http"
	"net/url"
	"time"
)

// Tavily has two statuses of its own, for the limit of a plan and of pay as you go.
const (
	tavilyPlanSpent   = 432
	tavilyBudgetSpent = 433
)

func tavily(endpoint, key string) provider {
	return provider{
		id: "tavily", name: "Tavily", needs: "tavilyApiKey", key: key, keyVariable: "TAVILY_API_KEY", keyHeader: "Authorization",
		endpoint: cmp.Or(endpoint, "https://api.tavily.com/search"), setting: "PAIRHELM_TAVILY_URL",
		gap:      660 * time.Millisecond, // A development key allows 100 requests a minute.
		maxChars: 400, maxWords: math.MaxInt,
		request: tavilyRequest, read: readTavily,
	}
}

func tavilyRequest(endpoint *url.URL, q Query) (*http.Request, error) {
	fields := withSiteFields(q.Text, "include_domains", "exclude_domains")
	fields["max_results"] = q.Max
	fields["include_published_date"] = true
	if q.Freshness != "" {
		fields["time_range"] = q.Freshness
	}
	return postJSON(endpoint, fields)
}

func readTavily(p provider, r reply) (answer Answer, _ error) {
	var body struct {
		Results []struct {
			Title, URL, Content string
			PublishedDate       string `json:"published_date"`
		}
		Detail json.RawMessage // Most often an object with the error, but not always.
	}
	isSearch := r.decode(&body, "results", "query", "request_id", "response_time")
	var detail struct{ Error string }
	_ = json.Unmarshal(body.Detail, &detail)
	said := cmp.Or(detail.Error, string(body.Detail))
	switch {
	case r.status == tavilyPlanSpent, r.status == tavilyBudgetSpent:
		return answer, p.quotaSpent(r, said)
	case !isSearch:
		return answer, p.refusal(r, said)
	}
	for _, hit := range body.Results {
		answer.Results = append(answer.Results, Result{Title: hit.Title, URL: hit.URL, Snippet: hit.Content, Date: hit.PublishedDate})
	}
	return answer, nil
}

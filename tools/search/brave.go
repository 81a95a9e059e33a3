package search

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

func brave(endpoint, key string) provider {
	return provider{
		id: "brave", name: "Brave Search", needs: "braveApiKey", key: key, keyVariable: "BRAVE_SEARCH_API_KEY", keyHeader: "X-Subscription-Token",
		endpoint: cmp.Or(endpoint, "https://api.search.brave.com/res/v1/web/search"), setting: "PAIRHELM_BRAVE_URL",
		gap: spacing(1), maxChars: 400, maxWords: 50,
		request: braveRequest, read: readBrave,
	}
}

func braveRequest(endpoint *url.URL, q Query) (*http.Request, error) {
	params := endpoint.Query()
	params.Set("q", q.Text)
	params.Set("count", strconv.Itoa(q.Max))
	params.Set("result_filter", "web")
	params.Set("text_decorations", "false")
	if q.Freshness != "" {
		params.Set("freshness", "p"+q.Freshness[:1])
	}
	endpoint.RawQuery = params.Encode()
	return newRequest(http.MethodGet, endpoint, "application/json"), nil
}

type braveReply struct {
	Type  string
	Query *struct{ Altered string }
	Web   *struct {
		Results []struct {
			Title, URL, Description, Age string
			PageAge                      string `json:"page_age"`
		}
	}
	Error struct {
		Code, Detail string
		Meta         struct {
			QuotaLimit   int `json:"quota_limit"`
			QuotaCurrent int `json:"quota_current"`
		}
	}
}

func readBrave(p provider, r reply) (answer Answer, _ error) {
	var body braveReply
	err := json.Unmarshal(r.body, &body)
	// With no results there is no "web", so something else must show that this is Brave.
	isSearch := body.Type == "search" || body.Query != nil || body.Web != nil
	if r.status != http.StatusOK || err != nil || !isSearch {
		return answer, p.braveFailure(r, body)
	}
	if body.Query != nil && body.Query.Altered != "" {
		answer.Warnings = []string{"Brave Search corrected the query to: " + body.Query.Altered}
	}
	if body.Web != nil {
		for _, hit := range body.Web.Results {
			answer.Results = append(answer.Results, Result{
				Title: stripMarkup(hit.Title), URL: hit.URL, Snippet: stripMarkup(hit.Description), Date: cmp.Or(hit.PageAge, hit.Age),
			})
		}
	}
	return answer, nil
}

// braveFailure goes by the error's code first, because a bad key and a bad query are both 422.
func (p provider) braveFailure(r reply, body braveReply) error {
	code, meta := body.Error.Code, body.Error.Meta
	limit, left := numbers(r.header, "X-RateLimit-Limit"), numbers(r.header, "X-RateLimit-Remaining")
	monthSpent := meta.QuotaLimit > 0 && meta.QuotaCurrent >= meta.QuotaLimit ||
		len(limit) == 2 && len(left) == 2 && limit[1] > 0 && left[1] == 0
	said := strings.TrimSpace("Brave said: HTTP " + strconv.Itoa(r.status) + " " + code + " " + body.Error.Detail)
	switch {
	case code == "QUOTA_LIMITED", code == "USAGE_LIMIT_EXCEEDED", code == "CREDIT_EXHAUSTED",
		r.status == http.StatusPaymentRequired, r.status == http.StatusTooManyRequests && monthSpent:
		return fail(kindQuota, "The Brave Search quota is spent. Wait for it to renew, raise the plan, or choose another provider with `pairhelm config set searchProvider`. %s", said)
	case code == "OPTION_NOT_IN_PLAN":
		return fail(kindBadKey, "The Brave key's plan does not cover this search. Set a key for web search with %s. %s", p.waysToSetKey(), said)
	case code == "SUBSCRIPTION_TOKEN_INVALID", r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		return fail(kindBadKey, "Brave Search rejected the API key. Set a valid one with %s. %s", p.waysToSetKey(), said)
	case code == "VALIDATION":
		return fail(kindQuery, "Brave Search rejected the query. Try a shorter, plainer one. %s", said)
	}
	return p.failure(r)
}

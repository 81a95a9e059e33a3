package search

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

func kagi(endpoint, key string) provider {
	return provider{
		id: "kagi", name: "Kagi", needs: "kagiApiKey", key: key, keyVariable: "KAGI_API_KEY", keyHeader: "Authorization",
		endpoint: cmp.Or(endpoint, "https://kagi.com/api/v1/search"), setting: "PAIRHELM_KAGI_URL",
		attempts: 2, // Its 429 may also mean a spent usage limit, which no wait cures.
		gap:      spacing(2), maxChars: 2000, maxWords: math.MaxInt,
		request: kagiRequest, read: readKagi,
	}
}

func kagiRequest(endpoint *url.URL, q Query) (*http.Request, error) {
	fields := map[string]any{"query": quoteBangs(q.Text), "limit": q.Max}
	if q.Freshness != "" {
		fields["filters"] = map[string]any{"after": q.earliest().Format(time.DateOnly)}
	}
	return postJSON(endpoint, fields)
}

type kagiError struct {
	Code    any // A string, or a number from the older API.
	Message string
}

func readKagi(p provider, r reply) (answer Answer, _ error) {
	var body struct {
		Data struct {
			Search []struct{ Title, URL, Snippet, Time string }
		}
		Error, Errors []kagiError // The specification has the first, and the service the second.
	}
	isSearch := r.decode(&body, "data", "meta")
	if problems := slices.Concat(body.Error, body.Errors); !isSearch || len(problems) > 0 {
		return answer, p.kagiFailure(r, problems)
	}
	for _, hit := range body.Data.Search {
		answer.Results = append(answer.Results, Result{
			Title: stripMarkup(hit.Title), URL: hit.URL, Snippet: stripMarkup(hit.Snippet), Date: hit.Time,
		})
	}
	return answer, nil
}

// kagiFailure reads Kagi's words as well as the status, because a bad key and a bad query are
// both 400, and too fast and out of credit are both 429.
func (p provider) kagiFailure(r reply, problems []kagiError) error {
	var said string
	for _, problem := range problems {
		said += fmt.Sprintf("%v %s ", cmp.Or[any](problem.Code, ""), problem.Message)
	}
	aboutMoney := regexp.MustCompile(`(?i)credit|balance|quota|usage.limit|billing`).MatchString(said)
	aboutRate := regexp.MustCompile(`(?i)rate.limit`).MatchString(said)
	switch {
	case strings.Contains(said, "invalid_token"):
		return p.badKey(r, said)
	case r.status/100 == 4 && aboutMoney && !aboutRate:
		return p.quotaSpent(r, said)
	}
	return p.refusal(r, said)
}

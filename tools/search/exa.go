package search

import (
	"cmp"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"
)

func exa(endpoint, key string) provider {
	return provider{
		id: "exa", name: "Exa", needs: "exaApiKey", key: key, keyVariable: "EXA_API_KEY", keyHeader: "X-Api-Key",
		endpoint: cmp.Or(endpoint, "https://api.exa.ai/search"), setting: "PAIRHELM_EXA_URL",
		gap: spacing(5), maxChars: 2000, maxWords: math.MaxInt,
		request: exaRequest, read: readExa,
	}
}

func exaRequest(endpoint *url.URL, q Query) (*http.Request, error) {
	fields := withSiteFields(q.Text, "includeDomains", "excludeDomains")
	fields["numResults"] = q.Max
	// There is no snippet unless it is asked for. The whole text would be billed as well.
	fields["contents"] = map[string]any{"highlights": map[string]any{"maxCharacters": 500}}
	if q.Freshness != "" {
		fields["startPublishedDate"] = q.earliest().Format(time.RFC3339)
	}
	return postJSON(endpoint, fields)
}

func readExa(p provider, r reply) (answer Answer, _ error) {
	var body struct {
		Results []struct {
			Title, URL, PublishedDate string
			Highlights                []string
		}
		Error, Tag string
	}
	if !r.decode(&body, "results", "requestId") || body.Error != "" {
		return answer, p.refusal(r, body.Tag+" "+body.Error)
	}
	for _, hit := range body.Results {
		answer.Results = append(answer.Results, Result{
			Title: hit.Title, URL: hit.URL, Snippet: strings.Join(hit.Highlights, " … "), Date: hit.PublishedDate,
		})
	}
	return answer, nil
}

package search

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// This file has what the providers that take a key share.

// checkSetup keeps a search from being sent when it could not succeed.
func (p provider) checkSetup() error {
	switch {
	case p.read == nil:
		return fail(kindUnavailable, "There is no search provider %q. Choose one with `pairhelm config set searchProvider`.", p.id)
	case p.endpoint == "":
		return fail(kindUnavailable, "searchProvider is %s, which has no address. Set one with %s.", p.id, p.setting)
	case p.keyVariable != "" && p.key == "":
		return fail(kindBadKey, "searchProvider is %s, which has no key. Set one with %s.", p.id, p.waysToSetKey())
	case !httpguts.ValidHeaderFieldValue(p.key):
		return fail(kindBadKey, "The %s key holds a line break or control character. Set it again with %s.", p.name, p.waysToSetKey())
	}
	return nil
}

func (p provider) waysToSetKey() string {
	return fmt.Sprintf("`pairhelm config set %s`, %s or /web-search-config in Pi", p.needs, p.keyVariable)
}

// sign adds the key to a request, if the provider takes one.
func (p provider) sign(req *http.Request) {
	switch p.keyHeader {
	case "":
	case "Authorization":
		req.Header.Set(p.keyHeader, "Bearer "+p.key)
	default:
		req.Header.Set(p.keyHeader, p.key)
	}
}

// postJSON makes a request whose body is these fields.
func postJSON(endpoint *url.URL, fields map[string]any) (*http.Request, error) {
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequest(http.MethodPost, endpoint.String(), bytes.NewReader(body)) //nolint:noctx // send adds it.
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("Content-Type", "application/json")
	return req, nil
}

// decode reads a reply into body, and says whether it is a successful search. The list of
// results may be absent when nothing was found, so any of the provider's usual fields will do;
// a gateway's greeting has none of them.
func (r reply) decode(body any, usualFields ...string) bool {
	var fields map[string]json.RawMessage
	if json.Unmarshal(r.body, body) != nil || json.Unmarshal(r.body, &fields) != nil || r.status != http.StatusOK {
		return false
	}
	isEmpty := fields != nil && len(fields) == 0
	return isEmpty || slices.ContainsFunc(usualFields, func(name string) bool { return fields[name] != nil })
}

// refusal explains a failed search by its status. Said is the provider's own account, if any.
func (p provider) refusal(r reply, said string) error {
	switch r.status {
	case http.StatusUnauthorized:
		return p.badKey(r, said)
	case http.StatusPaymentRequired:
		return p.quotaSpent(r, said)
	case http.StatusForbidden:
		return fail(kindBadKey, "%s does not let this key search. Check its plan and restrictions, or set another with %s. %s",
			p.name, p.waysToSetKey(), p.quote(r, said))
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return fail(kindQuery, "%s rejected the query. Try a shorter, plainer one. %s", p.name, p.quote(r, said))
	}
	return p.failure(r)
}

func (p provider) badKey(r reply, said string) error {
	return fail(kindBadKey, "%s rejected the API key. Set a valid one with %s. %s", p.name, p.waysToSetKey(), p.quote(r, said))
}

func (p provider) quotaSpent(r reply, said string) error {
	return fail(kindQuota, "The %s quota is spent. Add credit, wait for it to renew, or choose another provider with `pairhelm config set searchProvider`. %s",
		p.name, p.quote(r, said))
}

func (p provider) quote(r reply, said string) string {
	return strings.TrimSpace(fmt.Sprintf("%s said: HTTP %d %s", p.name, r.status, said))
}

// earliest is the start of the period that the query's freshness names.
func (q Query) earliest() time.Time {
	days := map[string]int{"day": 1, "week": 7, "month": 31, "year": 365}
	return time.Now().UTC().AddDate(0, 0, -days[q.Freshness])
}

// withSiteFields gives a query as request fields, for a provider that would read site: and
// -site: as plain words and takes lists of domains instead.
func withSiteFields(query, includeField, excludeField string) map[string]any {
	var words, included, excluded []string
	for word := range strings.FieldsSeq(query) {
		operator, site, _ := strings.Cut(word, ":")
		switch {
		case site != "" && strings.EqualFold(operator, "site"):
			included = append(included, site)
		case site != "" && strings.EqualFold(operator, "-site"):
			excluded = append(excluded, site)
		default:
			words = append(words, word)
		}
	}
	fields := map[string]any{"query": query}
	if len(words) > 0 {
		fields["query"] = strings.Join(words, " ")
	}
	if len(included) > 0 {
		fields[includeField] = included
	}
	if len(excluded) > 0 {
		fields[excludeField] = excluded
	}
	return fields
}

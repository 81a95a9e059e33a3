package search

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"strings"
)

const maxURLBytes = 4096

// tidy returns the first limit results that are web pages, and neither ads nor repeats.
func tidy(hits []Result, limit int, key string) []Result {
	results := []Result{}
	seen := map[string]bool{}
	for _, hit := range hits {
		if len(results) == limit {
			break
		}
		u := destination(hideKey(hit.URL, key))
		if u == nil || seen[identity(u)] {
			continue
		}
		seen[identity(u)] = true
		results = append(results, Result{
			Title:   cmp.Or(safeText(hit.Title, key), site(u)),
			URL:     u.String(),
			Snippet: safeText(hit.Snippet, key),
			Source:  site(u),
			Date:    normalDate(safeText(hit.Date, key)),
		})
	}
	return results
}

// destination sees through the redirect links of search engines. It is nil for an ad, and
// for anything but a web address.
func destination(link string) *url.URL {
	u, err := url.Parse(strings.TrimSpace(link))
	if err != nil || len(link) > maxURLBytes {
		return nil
	}
	switch strings.TrimPrefix(site(u), "html.") + u.Path {
	case "duckduckgo.com/l/", "/l/":
		return destination(u.Query().Get("uddg"))
	case "google.com/url":
		return destination(cmp.Or(u.Query().Get("url"), u.Query().Get("q")))
	case "bing.com/ck/a":
		target, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(u.Query().Get("u"), "a1"), "="))
		return destination(string(target))
	case "duckduckgo.com/y.js", "bing.com/aclick", "google.com/aclk", "googleadservices.com/pagead/aclk":
		return nil
	}
	if u.Scheme == "" {
		u.Scheme = "https"
	}
	if site(u) == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	return u
}

func site(u *url.URL) string { return strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.") }

// identity is the same for links that differ only in scheme, "www.", a final slash,
// tracking parameters or fragment.
func identity(u *url.URL) string {
	query := u.RawQuery
	if params, err := url.ParseQuery(query); err == nil {
		maps.DeleteFunc(params, func(name string, _ []string) bool { return strings.HasPrefix(name, "utm_") })
		query = params.Encode()
	}
	return site(u) + ":" + u.Port() + strings.TrimSuffix(u.Path, "/") + "?" + query
}

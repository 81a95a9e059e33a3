// Package search asks one web search provider, and gives its results in one plain shape. A
// provider that fails is an error, never a reason to try another.
//
// Each provider is one file, which builds its request and reads its reply, and one line in
// Providers.all.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	defaultResults = 5
	maxResults     = 20
	defaultTimeout = time.Minute
)

// Query is one search.
type Query struct {
	Text      string
	Max       int    // At most 20; 5 when not positive.
	Freshness string // any (or empty), day, week, month or year.
}

// Result is one hit, in plain text.
type Result struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
	Source  string `json:"source"` // The host, without "www.".
	Date    string `json:"date"`   // YYYY-MM-DD, else the provider's words, else empty.
}

// Answer is what a provider found. No results and no error means that it found nothing.
type Answer struct {
	Provider string // A Service's ID, but duckduckgo-html for DuckDuckGo; set on errors too.
	Results  []Result
	Warnings []string
}

// Error is a failed search. Its Message says what to do.
type Error struct {
	Kind    string // challenge, unrecognised, bad_key, rate_limit, quota, unavailable or query.
	Message string
}

func (e *Error) Error() string { return e.Message }

const (
	kindChallenge    = "challenge"
	kindUnrecognised = "unrecognised"
	kindBadKey       = "bad_key"
	kindRateLimit    = "rate_limit"
	kindQuota        = "quota"
	kindUnavailable  = "unavailable"
	kindQuery        = "query"
)

func fail(kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Client paces searches to each provider's limit, so a process shares one. The zero value
// is ready, and it is safe for parallel calls.
type Client struct {
	pacers    sync.Map          // By provider, endpoint and key.
	transport http.RoundTripper // Tests replace the default.
}

// Search runs q, for at most a minute unless ctx has a deadline of its own. Every error is
// an *Error, except that of a cancelled ctx.
func (c *Client) Search(ctx context.Context, p Providers, q Query) (Answer, error) {
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, defaultTimeout)
		defer cancel()
	}
	service := p.choose()
	var answer Answer
	var warnings []string
	err := service.checkSetup()
	if err == nil {
		q, warnings, err = service.prepare(q)
	}
	if err == nil {
		answer, err = c.ask(ctx, service, q)
	}
	answer.Provider = cmp.Or(service.backend, service.id)
	answer.Results = tidy(answer.Results, q.Max, service.key)
	answer.Warnings = append(warnings, answer.Warnings...)
	for i, warning := range answer.Warnings {
		answer.Warnings[i] = safeText(warning, service.key)
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Message = safeText(failure.Message, service.key)
	}
	return answer, err
}

// prepare fills in a query's defaults and fits it to the provider's limits.
func (p provider) prepare(q Query) (_ Query, warnings []string, _ error) {
	q.Max = min(cmp.Or(max(q.Max, 0), defaultResults), maxResults)
	if q.Freshness == "any" {
		q.Freshness = ""
	}
	if !slices.Contains([]string{"", "day", "week", "month", "year"}, q.Freshness) {
		return q, nil, fail(kindQuery, "Freshness must be any, day, week, month or year, not %q.", q.Freshness)
	}
	words := strings.Fields(q.Text)
	if len(words) == 0 {
		return q, nil, fail(kindQuery, "The query is empty. Give a few words to search for.")
	}
	q.Text = shorten(strings.Join(words[:min(len(words), p.maxWords)], " "), p.maxChars)
	if q.Text != strings.Join(words, " ") {
		warnings = append(warnings, fmt.Sprintf("The query is too long for %s, and was cut to: %s", p.name, q.Text))
	}
	return q, warnings, nil
}

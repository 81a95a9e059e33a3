package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	maxAttempts    = 4
	maxReplyBytes  = 4 << 20
	requestTimeout = 30 * time.Second
)

type reply struct {
	status int
	header http.Header
	body   []byte
}

// ask sends the query in its turn, and again while the provider says to slow down.
func (c *Client) ask(ctx context.Context, p provider, q Query) (Answer, error) {
	endpoint, err := url.Parse(strings.TrimSpace(p.endpoint))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return Answer{}, fail(kindUnavailable, "The address of %s is not a whole http:// or https:// URL. Check %s.", p.name, p.setting)
	}
	stored, _ := c.pacers.LoadOrStore([3]string{p.id, p.endpoint, p.key}, &pacer{gap: p.gap})
	pace := stored.(*pacer)
	for attempt := 1; ; attempt++ {
		req, err := p.request(new(*endpoint), q)
		if err != nil {
			return Answer{}, err
		}
		wait, ok := pace.takeTurn(ctx)
		if !ok && errors.Is(ctx.Err(), context.Canceled) {
			return Answer{}, ctx.Err()
		}
		if !ok {
			return Answer{}, p.rateLimited(wait)
		}
		got, err := c.send(ctx, p, req)
		if err != nil {
			return Answer{}, p.unreachable(ctx, endpoint, err)
		}
		pace.learn(got.header)
		answer, err := p.parse(got)
		if !errors.Is(err, errSlowDown) {
			return answer, err
		}
		wait = retryAfter(got.header, time.Second<<(attempt-1))
		pace.hold(wait)
		if attempt == cmp.Or(p.attempts, maxAttempts) {
			return Answer{}, p.rateLimited(wait)
		}
	}
}

// errSlowDown is how a parser asks for a retry.
var errSlowDown = errors.New("rate limited")

var errTooLong = fmt.Errorf("the reply is over %d MB", maxReplyBytes>>20)

// send is not guarded as a fetch is: the user chose the endpoint, and it is often local.
func (c *Client) send(ctx context.Context, p provider, req *http.Request) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	client := http.Client{Transport: c.transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		// A key follows no redirect, and a query follows none to another host.
		if p.key != "" || len(via) > 3 || next.URL.Hostname() != req.URL.Hostname() || next.Method != req.Method {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	req.Header.Set("User-Agent", "Mozilla/5.0 (compatible; pairhelm)")
	p.sign(req)
	res, err := client.Do(req.WithContext(ctx))
	if err != nil {
		// The wrapper repeats the whole URL, which may hold a gateway's secret.
		return reply{}, errors.Unwrap(err)
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, maxReplyBytes+1))
	if len(body) > maxReplyBytes {
		err = errTooLong
	}
	return reply{status: res.StatusCode, header: res.Header, body: body}, err
}

// newRequest takes a URL that is already parsed, so it cannot fail.
func newRequest(method string, u *url.URL, accept string) *http.Request {
	return &http.Request{Method: method, URL: u, Header: http.Header{"Accept": {accept}}}
}

func (p provider) rateLimited(wait time.Duration) error {
	return fail(kindRateLimit, "%s is limiting the rate of searches. Try again in %v, with fewer searches at once. If that does not help, check the account's usage limit.",
		p.name, max(wait.Round(time.Second), time.Second))
}

func (p provider) unreachable(ctx context.Context, endpoint *url.URL, err error) error {
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return fail(kindUnavailable, "%s at %s timed out. Try again later.", p.name, endpoint.Host)
	case errors.Is(err, errTooLong):
		return fail(kindUnrecognised, "%s did not send search results: %v. Check %s.", p.name, err, p.setting)
	}
	return fail(kindUnavailable, "%s at %s cannot be reached. Check the network, the proxy variables and %s. Cause: %v",
		p.name, endpoint.Host, p.setting, err)
}

// failure explains a reply with no results in it, where the provider has no better account.
func (p provider) failure(r reply) error {
	switch {
	case r.status == http.StatusTooManyRequests:
		return errSlowDown
	case r.status >= 500:
		return fail(kindUnavailable, "%s is unavailable (HTTP %d). Try again later.", p.name, r.status)
	case r.status/100 == 3:
		return fail(kindUnrecognised, "%s answered with a redirect (HTTP %d), which was not followed. Check %s.", p.name, r.status, p.setting)
	}
	return fail(kindUnrecognised, "The reply from %s (HTTP %d) is not recognised as search results. Check %s, or %s",
		p.name, r.status, p.setting, p.others)
}

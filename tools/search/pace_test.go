package search

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run on synctest's clock, so none of them really waits.

type transportFunc func(*http.Request) (int, http.Header)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) {
	status, header := f(r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(`{"type":"search"}`))}, nil
}

func stub(f transportFunc) *Client { return &Client{transport: f} }

// recorded answers with the given statuses and then 200, and notes when each request came.
func recorded(header http.Header, statuses ...int) (*Client, *[]time.Duration) {
	var mu sync.Mutex
	var times []time.Duration
	start := time.Now()
	return stub(func(*http.Request) (int, http.Header) {
		mu.Lock()
		defer mu.Unlock()
		if times = append(times, time.Since(start)); len(times) <= len(statuses) {
			return statuses[len(times)-1], header
		}
		return 200, header
	}), &times
}

func searchBrave(ctx context.Context, c *Client) error {
	_, err := c.Search(ctx, Providers{BraveKey: testKey}, Query{Text: "q"})
	return err
}

func TestParallelCallsArePacedToTheStatedLimit(t *testing.T) {
	for limit, gap := range map[string]time.Duration{"": 1100 * time.Millisecond, "20, 0": 55 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			client, times := recorded(http.Header{"X-Ratelimit-Limit": {limit}})
			var calls sync.WaitGroup
			for range 50 {
				calls.Go(func() {
					if err := searchBrave(t.Context(), client); err != nil {
						t.Error(err)
					}
				})
			}
			calls.Wait()
			for i := 1; i < len(*times); i++ {
				if got := (*times)[i] - (*times)[i-1]; got < gap {
					t.Errorf("limit %q: request %d came after %v", limit, i, got)
				}
			}
			if last := (*times)[49]; last > 49*gap+2*time.Second {
				t.Errorf("limit %q: the last request waited %v", limit, last)
			}
		})
	}
}

func TestRateLimitIsRetriedAsItsHeadersSay(t *testing.T) {
	for want, header := range map[time.Duration]http.Header{
		7 * time.Second:         {"Retry-After": {"7"}, "X-Ratelimit-Reset": {"1, 99"}},
		9 * time.Second:         {"Retry-After": {"Sat, 01 Jan 2000 00:00:09 GMT"}},
		3 * time.Second:         {"X-Ratelimit-Reset": {"3, 99999"}, "X-Ratelimit-Limit": {"1, 0"}, "X-Ratelimit-Remaining": {"0, 0"}},
		1100 * time.Millisecond: {"Retry-After": {"soon"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, times := recorded(header, 429)
			if err := searchBrave(t.Context(), client); err != nil || !slices.Equal(*times, []time.Duration{0, want}) {
				t.Errorf("%v: requests at %v, %v", header, *times, err)
			}
		})
	}
}

func TestRetriesEnd(t *testing.T) {
	for _, c := range []struct {
		header     http.Header
		requests   int
		kind, text string
	}{
		{nil, maxAttempts, "rate_limit", "Try again in 8s"},
		{http.Header{"Retry-After": {"3600"}}, 1, "rate_limit", "Try again in 1h"},
		{http.Header{"X-Ratelimit-Limit": {"1, 2000"}, "X-Ratelimit-Remaining": {"1, 0"}}, 1, "quota", "spent"},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, times := recorded(c.header, slices.Repeat([]int{429}, 9)...)
			if wantFailure(t, searchBrave(t.Context(), client), c.kind, c.text); len(*times) != c.requests {
				t.Errorf("%v: requests at %v", c.header, *times)
			}
		})
	}
}

func TestCancelledCallLeavesTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, times := recorded(nil)
		_ = searchBrave(t.Context(), client)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, cancel)
		if err := searchBrave(ctx, client); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		if err := searchBrave(t.Context(), client); err != nil || !slices.Equal(*times, []time.Duration{0, spacing(1)}) {
			t.Errorf("requests at %v", *times)
		}
	})
}

func TestSilentProviderTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := stub(func(r *http.Request) (int, http.Header) { <-r.Context().Done(); return 0, nil })
		wantFailure(t, searchBrave(t.Context(), client), "unavailable", "timed out")
	})
}

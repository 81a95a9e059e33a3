// Package fetch gets one web page for a model. Because the model chooses the URL, a guard
// keeps every request, redirects included, away from this machine and its private network.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// MaxBytes is the most of a body that is read, counted after decompression.
const MaxBytes = 32 << 20

const (
	maxRedirects   = 5
	defaultTimeout = 2 * time.Minute
	defaultSilence = 30 * time.Second
)

var (
	// ErrRefused marks a URL that the guard does not let through.
	ErrRefused = errors.New("refused")
	// ErrBinary marks a reply that is not text, a PDF or an image that models can see.
	ErrBinary = errors.New("only text, HTML, PDF, PNG, JPEG, GIF and WebP can be read")
)

// Client fetches pages. The zero value reaches public hosts only.
type Client struct {
	// Allow opens private destinations. Each entry is a host, a host:port or a CIDR range.
	Allow []string
	// Check, if set, may refuse any URL before it is asked for, redirects included.
	Check func(*url.URL) error
	// Refresh, if set, is shown each reply whose body was read. If it returns an address, as
	// for a page that is only a meta refresh, Get follows that like any other redirect.
	Refresh func(*Response) string

	// Tests replace these; each has a default when it is zero.
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
	proxy   func(*url.URL) (*url.URL, error)
	silence time.Duration
}

// Response is the reply at the end of the redirects.
type Response struct {
	URL           *url.URL // The final URL, with the fragment that was asked for.
	Status        int
	ContentType   string // The header as sent, or a sniffed type, without charset, when absent.
	Kind          Kind
	ContentLength int64      // The header, or -1 if there is none.
	Body          []byte     // Decompressed, in the server's charset.
	Cut           bool       // The body went on past MaxBytes.
	Visited       []*url.URL // Every URL that was asked for, in order.
	Opened        bool       // Client.Allow names the host of one of them.
}

// Get fetches rawURL. When a server answered but its reply is of no use, as with a status
// outside 2xx or a binary, Get returns the Response as well as the error. Only with a 4xx
// or 5xx does that have a Body, which is the start of the text that was sent.
// It gives up on a server that is silent for 30 seconds, and after two minutes in all
// unless ctx has a deadline of its own.
func (c Client) Get(ctx context.Context, rawURL string, preferMarkdown bool) (*Response, error) {
	target, err := parseURL(rawURL)
	if err != nil {
		return nil, err
	}
	c = c.withDefaults()
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, defaultTimeout)
		defer cancel()
	}
	ctx, dog := watch(ctx, c.silence)
	defer dog.stop()

	jar, _ := cookiejar.New(nil)
	v := &visit{client: c, guard: newGuard(c.Allow), jar: jar, dog: dog, preferMarkdown: preferMarkdown}
	return v.follow(ctx, target)
}

// visit is what the requests of one Get share.
type visit struct {
	client         Client
	guard          guard
	jar            http.CookieJar // Some sites redirect in a circle until their cookie comes back.
	dog            *watchdog
	preferMarkdown bool
	visited        []*url.URL
	opened         bool
}

// follow returns the first reply that leads nowhere else.
func (v *visit) follow(ctx context.Context, target *url.URL) (*Response, error) {
	askedFragment := target.Fragment
	for {
		target = gitHubFile(target)
		reply, err := v.request(ctx, target)
		if err != nil && len(v.visited) > 0 {
			return nil, fmt.Errorf("after a redirect from %s: %w", show(v.visited[len(v.visited)-1]), err)
		}
		if err != nil {
			return nil, err
		}
		v.visited = append(v.visited, target)
		res, location, err := v.receive(ctx, reply)
		if location == "" {
			return res, err
		}
		v.jar.SetCookies(target, reply.Cookies())

		next, err := target.Parse(location)
		if err != nil {
			return nil, fmt.Errorf("%s redirects to something that is not a URL; look for another address of the page", show(target))
		}
		next.Fragment = cmp.Or(askedFragment, next.Fragment, target.Fragment)
		switch {
		case len(v.visited) <= maxRedirects:
			target = next
		case slices.ContainsFunc(v.visited, func(u *url.URL) bool { return u.String() == next.String() }):
			return nil, fmt.Errorf("redirect loop at %s; the page may need a login or a browser", show(next))
		default:
			return nil, fmt.Errorf("more than %d redirects; to go on, fetch %s", maxRedirects, show(next))
		}
	}
}

// request asks for one URL, if the guard and the client's own check let it through.
func (v *visit) request(ctx context.Context, target *url.URL) (*http.Response, error) {
	to, err := v.guard.admit(target)
	if err != nil {
		return nil, err
	}
	if v.client.Check != nil {
		if err := v.client.Check(target); err != nil {
			return nil, err
		}
	}
	transport, addrs, err := v.client.route(ctx, v.guard, target, to)
	if err != nil {
		return nil, explain(ctx, target, err)
	}
	v.opened = v.opened || v.guard.opens(to, addrs...)
	reply, err := transport.RoundTrip(newRequest(ctx, target, v.preferMarkdown, v.jar))
	if err != nil {
		return nil, explain(ctx, target, err)
	}
	return reply, nil
}

// receive reads one reply. Location is where it leads, if it is a redirect of either kind.
func (v *visit) receive(ctx context.Context, reply *http.Response) (res *Response, location string, err error) {
	defer reply.Body.Close()
	v.dog.feed()
	if isRedirect(reply) {
		return nil, reply.Header.Get("Location"), nil
	}
	res = &Response{
		URL:           reply.Request.URL,
		Status:        reply.StatusCode,
		ContentType:   reply.Header.Get("Content-Type"),
		ContentLength: reply.ContentLength,
		Visited:       v.visited,
		Opened:        v.opened,
	}
	if res.Status >= 400 {
		res.readComplaint(reply)
	}
	if res.Status/100 != 2 {
		return res, "", statusError(reply)
	}
	if err := res.read(v.dog.reader(reply.Body), reply.Header.Get("Content-Encoding")); err != nil {
		return res, "", explain(ctx, res.URL, err)
	}
	if v.client.Refresh != nil {
		location = v.client.Refresh(res)
	}
	return res, location, nil
}

func newRequest(ctx context.Context, u *url.URL, preferMarkdown bool, jar http.CookieJar) *http.Request {
	accept := "text/html, application/xhtml+xml, */*;q=0.8"
	if preferMarkdown {
		accept = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
	}
	req := &http.Request{Method: http.MethodGet, URL: u, Header: http.Header{
		"Accept":          {accept},
		"Accept-Encoding": {"gzip"},
		"User-Agent":      {"Mozilla/5.0 (compatible; pairhelm)"},
	}}
	for _, cookie := range jar.Cookies(u) {
		req.AddCookie(cookie)
	}
	return req.WithContext(ctx)
}

func isRedirect(reply *http.Response) bool {
	return slices.Contains([]int{301, 302, 303, 307, 308}, reply.StatusCode) && reply.Header.Get("Location") != ""
}

func parseURL(raw string) (*url.URL, error) {
	raw = strings.TrimSpace(raw)
	u, err := url.Parse(raw)
	// Neither message repeats the text, which may hold a password.
	switch {
	case err != nil:
		return nil, errors.New("not a valid URL; give a whole one, such as https://example.com/page, with any % written as %25")
	case u.Scheme == "" && u.Host == "" && strings.HasPrefix(u.Path, "/"):
		return nil, errors.New("the URL has no scheme or host; put those of the page that links to it first, as in https://example.com/page")
	case u.Scheme == "":
		return nil, errors.New("the URL has no scheme; start it with https:// or http://")
	}
	return u, nil
}

// gitHubFile turns the link to a file's page on GitHub into the link to the file.
func gitHubFile(u *url.URL) *url.URL {
	parts := strings.SplitN(u.Path, "/", 5) // "", owner, repository, "blob", ref/path
	onGitHub := strings.TrimPrefix(strings.ToLower(u.Host), "www.") == "github.com" && isWeb(u) && u.User == nil
	if !onGitHub || len(parts) < 5 || parts[3] != "blob" || !strings.Contains(strings.Trim(parts[4], "/"), "/") {
		return u
	}
	path := strings.Join(slices.Delete(parts, 3, 4), "/")
	return &url.URL{Scheme: "https", Host: "raw.githubusercontent.com", Path: path, Fragment: u.Fragment}
}

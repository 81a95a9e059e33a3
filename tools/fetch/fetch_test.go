package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const publicIP = "93.184.216.34"

// web is a pretend internet. Whatever address is dialled, the connection goes to one
// loopback server.
type web struct {
	Client
	server *httptest.Server
	dns    map[string][]string // Other names resolve to publicIP.

	mu      sync.Mutex
	dialled []string
}

func newWeb(t *testing.T, handler http.HandlerFunc) *web {
	w := &web{server: httptest.NewServer(handler), dns: map[string][]string{}}
	t.Cleanup(w.server.Close)
	w.proxy = func(*url.URL) (*url.URL, error) { return nil, nil }
	w.lookup = func(_ context.Context, _, host string) (addrs []netip.Addr, _ error) {
		ips, known := w.dns[host]
		if !known {
			ips = []string{publicIP}
		} else if len(ips) == 0 {
			return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
		}
		for _, ip := range ips {
			addrs = append(addrs, netip.MustParseAddr(ip))
		}
		return addrs, nil
	}
	w.dial = func(_ context.Context, _, address string) (net.Conn, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.dialled = append(w.dialled, address)
		return net.Dial("tcp", w.server.Listener.Addr().String())
	}
	return w
}

func (w *web) get(rawURL string) (*Response, error) { return w.Get(context.Background(), rawURL, true) }

func (w *web) mustGet(t *testing.T, rawURL string) *Response {
	t.Helper()
	res, err := w.get(rawURL)
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func (w *web) wantDialled(t *testing.T, want ...string) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.dialled, want) {
		t.Errorf("dialled %v, want %v", w.dialled, want)
	}
}

// echo redirects to the query's "to", and otherwise repeats what it was asked for.
func echo(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
		return
	}
	fmt.Fprint(w, r.Host, " ", r.RequestURI)
}

func TestGetSendsTheCanonicalURLToTheCheckedAddress(t *testing.T) {
	w := newWeb(t, echo)
	res := w.mustGet(t, " http://Bücher.Example.:8080/a b?q=c d#part ")
	if want := "xn--bcher-kva.example:8080 /a%20b?q=c%20d"; string(res.Body) != want {
		t.Errorf("the server saw %q, want %q", res.Body, want)
	}
	if res.Status != 200 || res.Kind != Text || res.Cut || res.URL.Fragment != "part" || res.ContentLength != int64(len(res.Body)) {
		t.Errorf("got %+v", res)
	}
	w.wantDialled(t, publicIP+":8080")
}

func TestZeroClientReachesALoopbackServerOnlyWhenAllowed(t *testing.T) {
	server := newWeb(t, echo).server
	if _, err := (Client{}).Get(t.Context(), server.URL, false); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
	if _, err := (Client{Allow: []string{server.Listener.Addr().String()}}).Get(t.Context(), server.URL, false); err != nil {
		t.Error(err)
	}
}

func TestMarkdownIsAskedForOnlyWhenPreferred(t *testing.T) {
	w := newWeb(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Accept")) })
	for prefer, want := range map[bool]string{true: "text/markdown,", false: "text/html,"} {
		res, err := w.Get(t.Context(), "http://example.com", prefer)
		if err != nil || !strings.HasPrefix(string(res.Body), want) {
			t.Errorf("preferMarkdown %v: got %+v, %v", prefer, res, err)
		}
	}
}

func TestNameThatResolvesToAPrivateAddressIsNotDialled(t *testing.T) {
	w := newWeb(t, echo)
	w.dns["inside.example"] = []string{"::ffff:10.0.0.5"}
	w.dns["mixed.example"] = []string{"10.0.0.5", publicIP}
	_, err := w.get("http://inside.example")
	wantError(t, err, "resolves to 10.0.0.5", "PAIRHELM_ALLOW_HOSTS")
	w.mustGet(t, "http://mixed.example")
	w.wantDialled(t, publicIP+":80")

	for _, entry := range []string{"inside.example", "10.0.0.0/8", "10.0.0.5:80"} {
		w.Allow = []string{entry}
		w.mustGet(t, "http://inside.example")
	}
}

func TestEveryRedirectIsGuarded(t *testing.T) {
	for to, want := range map[string]string{
		"http://0x7f.1/":         "loopback",
		"//inside.example/":      "resolves to 10.0.0.5",
		"http://db.internal":     "local name",
		"http://dev.local:81":    "local name",
		"file:///etc/hosts":      "must start with http",
		"http://a:b@example.com": "credentials",
		"http://[":               "not a URL",
	} {
		w := newWeb(t, echo)
		w.Allow, w.dns["inside.example"] = []string{"dev.local:80"}, []string{"10.0.0.5"}
		_, err := w.get("http://dev.local/?to=" + url.QueryEscape(to))
		wantError(t, err, want, "redirect")
		w.wantDialled(t, publicIP+":80")
	}
}

func TestNameThatChangesItsAddressIsCheckedAgain(t *testing.T) {
	w := newWeb(t, echo)
	answers := []string{publicIP, "10.0.0.5"}
	w.lookup = func(context.Context, string, string) ([]netip.Addr, error) {
		defer func() { answers = answers[1:] }()
		return []netip.Addr{netip.MustParseAddr(answers[0])}, nil
	}
	_, err := w.get("http://example.com/?to=/again")
	wantError(t, err, "resolves to 10.0.0.5")
	w.wantDialled(t, publicIP+":80")
}

func TestFiveRedirectsAreFollowedAndLoopsNamed(t *testing.T) {
	w := newWeb(t, func(w http.ResponseWriter, r *http.Request) {
		left, _ := strconv.Atoi(r.URL.Path[1:])
		switch {
		case left > 0:
			http.Redirect(w, r, fmt.Sprint("/", left-1), []int{301, 302, 303, 307, 308}[left%5])
		case r.URL.Path == "/loop", r.URL.Path == "/cookie" && len(r.Cookies()) == 0:
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		}
	})
	if got := w.mustGet(t, "http://example.com/5").URL.String(); got != "http://example.com/0" {
		t.Errorf("ended at %s", got)
	}
	_, err := w.get("http://example.com/6")
	wantError(t, err, "more than 5 redirects", "http://example.com/0")
	_, err = w.get("http://example.com/loop#a")
	wantError(t, err, "redirect loop")
	w.mustGet(t, "http://example.com/cookie")
}

func TestFragmentSurvivesRedirects(t *testing.T) {
	w := newWeb(t, echo)
	for query, want := range map[string]string{"/b#mine": "mine", "/b%23theirs": "theirs", "/b%23theirs#mine": "mine"} {
		if got := w.mustGet(t, "http://example.com/?to="+query).URL.Fragment; got != want {
			t.Errorf("%s: got fragment %q, want %q", query, got, want)
		}
	}
}

func TestProxyCarriesOnlyTargetsThatPassTheGuard(t *testing.T) {
	w := newWeb(t, echo)
	for _, name := range []string{"HTTP_PROXY", "http_proxy"} {
		t.Setenv(name, "http://10.0.0.9:3128")
	}
	t.Setenv("NO_PROXY", "direct.example")
	t.Setenv("no_proxy", "direct.example")
	w.proxy = nil
	w.dns = map[string][]string{"mixed.example": {publicIP, "10.0.0.5"}, "unknown.example": nil, "intranet": nil}

	for _, host := range []string{"mixed.example", "intranet", "10.1", "db.internal"} {
		if _, err := w.get("http://" + host); !errors.Is(err, ErrRefused) {
			t.Errorf("%s: got %v, want a refusal", host, err)
		}
	}
	if got := string(w.mustGet(t, "http://unknown.example/a").Body); got != "unknown.example http://unknown.example/a" {
		t.Errorf("the proxy saw %q", got)
	}
	w.mustGet(t, "http://direct.example")
	w.wantDialled(t, "10.0.0.9:3128", publicIP+":80")

	w.dial = func(context.Context, string, string) (net.Conn, error) { return nil, syscall.ECONNREFUSED }
	_, err := w.get("http://example.com")
	wantError(t, err, "the proxy failed", "HTTPS_PROXY")
}

func TestAddressThatHangsOrFailsGivesWayToTheNext(t *testing.T) {
	w := newWeb(t, echo)
	w.dns["example.com"] = []string{"2606:4700::1", "2606:4700::2", publicIP}
	connect := w.dial
	w.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		switch address {
		case "[2606:4700::1]:80":
			<-ctx.Done()
			return nil, ctx.Err()
		case "[2606:4700::2]:80":
			return nil, syscall.ENETUNREACH
		}
		return connect(ctx, network, address)
	}
	w.mustGet(t, "http://example.com")
}

func TestGitHubFileLinkGivesTheFile(t *testing.T) {
	for link, want := range map[string]string{
		"https://github.com/o/r/blob/main/a%20b/c.go?plain=1#L5": "https://raw.githubusercontent.com/o/r/main/a%20b/c.go#L5",
		"http://www.GitHub.com/o/r/blob/v1/README":               "https://raw.githubusercontent.com/o/r/v1/README",
		"https://github.com/o/r/tree/main/docs":                  "https://github.com/o/r/tree/main/docs",
		"https://github.com/o/r/blob/main/":                      "https://github.com/o/r/blob/main/",
		"https://me@github.com/o/r/blob/main/a":                  "https://me@github.com/o/r/blob/main/a",
		"https://example.com/o/r/blob/main/a":                    "https://example.com/o/r/blob/main/a",
	} {
		u, _ := url.Parse(link)
		if got := gitHubFile(u).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	w := newWeb(t, echo)
	w.dns["raw.githubusercontent.com"] = nil
	_, err := w.get("https://github.com/o/r/blob/main/a.go")
	wantError(t, err, "https://raw.githubusercontent.com/o/r/main/a.go")
}

func TestFailingStatusComesWithTheResponseAndAdvice(t *testing.T) {
	w := newWeb(t, func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.URL.Path[1:])
		w.Header().Set("Retry-After", "7")
		http.Error(w, "sorry", code)
	})
	for code, want := range map[int]string{302: "no page", 400: "check the URL", 403: "login", 404: "search", 429: "later", 503: "later"} {
		res, err := w.get(fmt.Sprint("http://example.com/", code))
		wantError(t, err, fmt.Sprint("HTTP ", code, " ", http.StatusText(code)), want, "Retry-After: 7")
		if res == nil || res.Status != code || (string(res.Body) == "sorry\n") != (code >= 400) {
			t.Errorf("%d: got %+v", code, res)
		}
	}
}

func TestConnectionFaultsNameTheCure(t *testing.T) {
	w := newWeb(t, echo)
	w.dns["typo.example"] = nil
	_, err := w.get("http://typo.example")
	wantError(t, err, "no such host", "spelling")
	_, err = w.get("https://example.com")
	wantError(t, err, "try http://")

	w.server = httptest.NewUnstartedServer(http.HandlerFunc(echo))
	w.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	w.server.StartTLS()
	defer w.server.Close()
	_, err = w.get("https://example.com")
	wantError(t, err, "certificate is not trusted")

	w.dial = func(context.Context, string, string) (net.Conn, error) { return nil, syscall.ECONNREFUSED }
	_, err = w.get("http://example.com")
	wantError(t, err, "server is running")
}

func TestSilentServerIsGivenUp(t *testing.T) {
	w := newWeb(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/body" {
			fmt.Fprint(w, "a start")
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	w.silence = 20 * time.Millisecond
	for _, path := range []string{"/headers", "/body"} {
		_, err := w.get("http://example.com" + path)
		if wantError(t, err, "sent nothing", "timed out"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%v is not a deadline", err)
		}
	}
}

func TestCancellingStopsAReplyInProgress(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	w := newWeb(t, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		cancel(errors.New("escape"))
		<-r.Context().Done()
	})
	if _, err := w.Get(ctx, "http://example.com", false); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

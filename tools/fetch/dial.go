package fetch

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// headStart is how long an address is tried alone before the next one joins it.
const headStart = 250 * time.Millisecond

func (c Client) withDefaults() Client {
	if c.lookup == nil {
		c.lookup = net.DefaultResolver.LookupNetIP
	}
	if c.dial == nil {
		c.dial = new(net.Dialer).DialContext
	}
	if c.proxy == nil {
		c.proxy = httpproxy.FromEnvironment().ProxyFunc()
	}
	c.silence = cmp.Or(c.silence, defaultSilence)
	return c
}

// route gives a transport that reaches only what the guard permits, and the addresses of the
// host. Each request has a transport of its own, so no connection outlives the check that allowed it.
func (c Client) route(ctx context.Context, g guard, u *url.URL, to endpoint) (*http.Transport, []netip.Addr, error) {
	proxy, err := c.proxy(u)
	if err != nil {
		return nil, nil, errors.New("the proxy setting cannot be used; check HTTPS_PROXY and HTTP_PROXY")
	}
	addrs, err := c.resolve(ctx, to.host)
	transport := &http.Transport{DisableKeepAlives: true, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 1 << 20}
	if proxy != nil {
		// The user chose the proxy, so it may be private.
		transport.Proxy = http.ProxyURL(proxy)
		transport.DialContext = c.dial
		err = g.checkProxied(to, addrs)
	} else if err == nil {
		addrs, err = g.permitted(to, addrs)
		// Dialling the checked addresses, never the name, leaves DNS no second answer.
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
			return c.dialFirst(ctx, addrs, to.port)
		}
	}
	return transport, addrs, err
}

func (c Client) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	return c.lookup(ctx, "ip", host)
}

// permitted returns the addresses that may be dialled, or the reason that there is none.
func (g guard) permitted(to endpoint, addrs []netip.Addr) (kept []netip.Addr, err error) {
	for _, addr := range addrs {
		if refusal := g.checkAddr(to, addr); refusal != nil {
			err = cmp.Or(err, refusal)
		} else {
			kept = append(kept, addr.Unmap())
		}
	}
	if len(kept) == 0 {
		return nil, cmp.Or[error](err, &net.DNSError{Err: "no address", Name: to.host, IsNotFound: true})
	}
	return kept, nil
}

// checkProxied guards a target whose address the proxy will pick, so all must pass. Many
// proxied networks have no outside DNS, so an unknown name passes if it looks public.
func (g guard) checkProxied(to endpoint, addrs []netip.Addr) error {
	if len(addrs) == 0 && !strings.Contains(to.host, ".") {
		return g.refuseUnlessAllowed(to, netip.Addr{}, "is a local name")
	}
	for _, addr := range addrs {
		if err := g.checkAddr(to, addr); err != nil {
			return err
		}
	}
	return nil
}

// dialFirst returns the first connection made to any of addrs. The attempts overlap, so
// that a network which drops IPv6 costs a moment and not a timeout.
func (c Client) dialFirst(ctx context.Context, addrs []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		conn net.Conn
		err  error
	}
	done := make(chan attempt)
	try := func(addr netip.Addr) {
		conn, err := c.dial(ctx, "tcp", netip.AddrPortFrom(addr, port).String())
		select {
		case done <- attempt{conn: conn, err: err}:
		case <-ctx.Done():
			if err == nil {
				conn.Close()
			}
		}
	}
	var firstErr error
	for started, failed := 0, 0; failed < len(addrs); {
		var next <-chan time.Time
		if started < len(addrs) {
			go try(addrs[started])
			started++
			next = time.After(headStart)
		}
		select {
		case a := <-done:
			if a.err == nil {
				return a.conn, nil
			}
			firstErr = cmp.Or(firstErr, a.err)
			failed++
		case <-next:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, firstErr
}

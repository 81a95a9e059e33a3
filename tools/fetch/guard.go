package fetch

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"code.dny.dev/ssrf"
)

// guard decides which destinations may be reached. It does no I/O.
type guard struct {
	allowed []rule
	ignored []string // Entries of the allow list that could not be read.
}

// rule is one entry of the allow list: a name or a range, on one port or, with 0, on any.
type rule struct {
	name   string
	prefix netip.Prefix
	port   uint16
}

// endpoint is a canonical host and its port.
type endpoint struct {
	host string
	port uint16
}

func (e endpoint) String() string { return net.JoinHostPort(e.host, strconv.Itoa(int(e.port))) }

func newGuard(allow []string) guard {
	var g guard
	for _, entry := range allow {
		entry = strings.TrimSpace(entry)
		if r, ok := parseRule(entry); ok {
			g.allowed = append(g.allowed, r)
		} else if entry != "" {
			g.ignored = append(g.ignored, entry)
		}
	}
	return g
}

func parseRule(entry string) (r rule, ok bool) {
	if prefix, err := netip.ParsePrefix(entry); err == nil {
		return rule{prefix: prefix}, true
	}
	host, port, err := net.SplitHostPort(entry)
	if err != nil {
		host = strings.Trim(entry, "[]")
	} else {
		r.port, ok = parsePort(port)
		if !ok {
			return r, false
		}
	}
	host, err = canonicalHost(host)
	if err != nil {
		return r, false
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		r.prefix = netip.PrefixFrom(addr, addr.BitLen())
	} else {
		r.name = host
	}
	return r, true
}

func parsePort(s string) (uint16, bool) {
	n, err := strconv.ParseUint(s, 10, 16)
	return uint16(n), err == nil && n != 0
}

func isWeb(u *url.URL) bool { return u.Scheme == "http" || u.Scheme == "https" }

// admit checks a URL, and rewrites it in the one form that is both checked and sent.
func (g guard) admit(u *url.URL) (endpoint, error) {
	to, err := g.checkURL(u)
	if err != nil {
		return to, err
	}
	if u.Port() != "" {
		u.Host = to.String()
	} else {
		u.Host = strings.TrimSuffix(to.String(), fmt.Sprint(":", to.port))
	}
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	return to, nil
}

// checkURL applies every rule that needs no DNS, and returns where the URL leads.
func (g guard) checkURL(u *url.URL) (endpoint, error) {
	if !isWeb(u) {
		return endpoint{}, fmt.Errorf("%w: the URL must start with http:// or https://, not %q", ErrRefused, clip(u.Scheme))
	}
	if u.User != nil {
		return endpoint{}, fmt.Errorf("%w: the URL holds credentials; remove the user name and password", ErrRefused)
	}
	host, err := canonicalHost(u.Hostname())
	if err != nil {
		return endpoint{}, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	to := endpoint{host: host, port: 80}
	ok := true
	if u.Port() != "" {
		to.port, ok = parsePort(u.Port())
	} else if u.Scheme == "https" {
		to.port = 443
	}
	if !ok {
		return endpoint{}, fmt.Errorf("%w: the URL's port must be from 1 to 65535", ErrRefused)
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return to, g.checkAddr(to, addr)
	}
	if isLocalName(host) {
		return to, g.refuseUnlessAllowed(to, netip.Addr{}, "is a local name")
	}
	return to, nil
}

// checkAddr says whether addr may be dialled to reach to.
func (g guard) checkAddr(to endpoint, addr netip.Addr) error {
	addr = addr.Unmap()
	what := describePrivate(addr.WithZone(""))
	switch {
	case what == "":
		return nil
	case to.host == addr.String():
		return g.refuseUnlessAllowed(to, addr, "is "+what)
	}
	return g.refuseUnlessAllowed(to, addr, fmt.Sprintf("resolves to %s, %s", addr, what))
}

// opens reports whether the allow list has an endpoint's name, or one of its addresses.
func (g guard) opens(to endpoint, addrs ...netip.Addr) bool {
	return slices.ContainsFunc(g.allowed, func(r rule) bool {
		inRange := slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return r.prefix.Contains(addr.Unmap().WithZone("")) })
		return (r.port == 0 || r.port == to.port) && (r.name == to.host || inRange)
	})
}

func (g guard) refuseUnlessAllowed(to endpoint, addr netip.Addr, reason string) error {
	if g.opens(to, addr) {
		return nil
	}
	var note string
	if len(g.ignored) > 0 {
		note = fmt.Sprintf(" (ignored there, as not a host, host:port or CIDR: %q)", g.ignored)
	}
	return fmt.Errorf("%w: %s %s. The user can open it by adding %s to PAIRHELM_ALLOW_HOSTS or with `pairhelm config set allowHosts`%s",
		ErrRefused, to.host, reason, to, note)
}

func isLocalName(name string) bool {
	return slices.ContainsFunc([]string{".localhost", ".local", ".internal", ".localdomain", ".home.arpa"},
		func(suffix string) bool { return strings.HasSuffix("."+name, suffix) })
}

// describePrivate names the kind of an address that is not public, and is empty otherwise.
func describePrivate(addr netip.Addr) string {
	// On an IPv6-only network every IPv4 site is reached through this prefix.
	if ssrf.IPv6NAT64Prefix.Contains(addr) {
		bytes := addr.As16()
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	switch {
	// Azure's address lies in a public range, so no table of special ranges has it.
	case slices.Contains([]string{"169.254.169.254", "168.63.129.16"}, addr.String()):
		return "a cloud metadata address"
	case addr.IsLoopback():
		return "a loopback address"
	case addr.IsLinkLocalUnicast():
		return "a link-local address"
	case addr.IsPrivate():
		return "a private address"
	case netip.MustParsePrefix("100.64.0.0/10").Contains(addr):
		return "a private address in 100.64.0.0/10, which tailnets use"
	case netip.MustParsePrefix("198.18.0.0/15").Contains(addr):
		return "a reserved address in 198.18.0.0/15, which fake-IP VPNs use"
	case ssrf.New().SafeAddr(addr) != nil:
		return "a reserved address"
	}
	return ""
}

package rules

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// hostPattern is the pattern of a rule on web_fetch.
type hostPattern struct {
	glob string
	port string // Empty for any.
}

func compileHost(text string) (hostPattern, error) {
	// Claude Code writes "domain:" first, and people paste a site's address.
	text = strings.ToLower(strings.Trim(text, `"'`))
	for _, prefix := range []string{"domain:", "https://", "http://"} {
		text = strings.TrimPrefix(text, prefix)
	}
	text, page, _ := strings.Cut(text, "/")
	if strings.Trim(page, "*") != "" {
		return hostPattern{}, errors.New("a rule on web_fetch is about a whole host; leave out the path")
	}
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host = strings.Trim(text, "[]")
	}
	pattern := hostPattern{glob: canonicalHost(host)}
	if port != "" && port != "*" {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return pattern, errors.New("its port is not a number up to 65535")
		}
		pattern.port = strconv.FormatUint(number, 10)
	}
	_, notAddress := netip.ParseAddr(pattern.glob)
	isName := strings.Trim(pattern.glob, "abcdefghijklmnopqrstuvwxyz0123456789-_.*") == "" && !strings.HasPrefix(pattern.glob, ".")
	if pattern.glob == "" || notAddress != nil && !isName {
		return pattern, errors.New("name one host, as in example.com, *.example.com or localhost:3000")
	}
	return pattern, nil
}

// canonicalHost gives the one spelling of a name or an address.
func canonicalHost(host string) string {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.WithZone("").Unmap().String()
	}
	// A star makes an error, but the rest is converted all the same.
	ascii, _ := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	return strings.TrimRight(strings.ToLower(cmp.Or(ascii, host)), ".")
}

// isOddAddress tells forms such as 0x7f.1 and 2130706433, which resolvers take for addresses.
func isOddAddress(host string) bool {
	_, notAddress := netip.ParseAddr(host)
	_, notNumber := strconv.ParseUint(host[strings.LastIndex(host, ".")+1:], 0, 64)
	return notAddress != nil && notNumber == nil
}

func (s Set) judgeURL(t *tally, address string) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	target, err := url.Parse(address)
	if err != nil || target.Hostname() == "" || isOddAddress(canonicalHost(target.Hostname())) {
		for _, rule := range s.of(Fetch, Block, Ask) {
			t.add(Reason{Cause: MayFit, Rule: rule, Subject: "this address"})
		}
		t.cannotAllow()
		return
	}
	host := canonicalHost(target.Hostname())
	port := strings.TrimLeft(target.Port(), "0")
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[target.Scheme]
	}
	for _, rule := range s.of(Fetch, Block, Ask, Allow) {
		pattern, err := compileHost(rule.pattern())
		matches, _ := path.Match(pattern.glob, host)
		if err == nil && matches && (pattern.port == "" || pattern.port == port) {
			t.add(Reason{Cause: Fits, Rule: rule, Subject: host})
		}
	}
	if len(t.calling(Allow)) == 0 {
		t.needs(Fetch + "(" + host + ")")
	}
}

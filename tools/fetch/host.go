package fetch

import (
	"errors"
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// canonicalHost gives the one spelling of a host that is both checked and sent, so that no
// resolver or proxy can read it differently from the guard.
func canonicalHost(host string) (string, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().String(), nil
	}
	// Real host names have underscores and double hyphens, which the strict profile refuses.
	profile := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	name, err := profile.ToASCII(host)
	name = strings.TrimRight(name, ".")
	if err != nil || name == "" || len(name) > 253 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return "", errors.New("the URL has no valid host name")
	}
	labels := strings.Split(name, ".")
	if _, err := parseNumber(labels[len(labels)-1]); errors.Is(err, strconv.ErrSyntax) {
		return name, nil
	}
	addr, ok := parseLegacyIPv4(labels)
	if !ok {
		return "", errors.New("the URL's host is not a valid IP address")
	}
	return addr.String(), nil
}

// parseLegacyIPv4 reads the forms that inet_aton takes, such as 2130706433, 0x7f.1 and
// 0177.0.0.1. The last number fills all the bytes that are left.
func parseLegacyIPv4(parts []string) (netip.Addr, bool) {
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var ip uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		n, err := parseNumber(part)
		if err != nil || n>>bits != 0 {
			return netip.Addr{}, false
		}
		ip = ip<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}), true
}

func parseNumber(s string) (uint64, error) {
	if hex, ok := strings.CutPrefix(s, "0x"); ok {
		return strconv.ParseUint("0"+hex, 16, 32)
	}
	if strings.HasPrefix(s, "0") {
		return strconv.ParseUint(s, 8, 32)
	}
	return strconv.ParseUint(s, 10, 32)
}

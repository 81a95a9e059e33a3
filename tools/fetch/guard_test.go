package fetch

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
)

// check runs the guard as a pure function: nothing is resolved or dialled.
func check(rawURL string, allow ...string) error {
	u, err := parseURL(rawURL)
	if err != nil {
		return err
	}
	_, err = newGuard(allow).checkURL(u)
	return err
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestGuardRefusesPrivateHostsInEverySpelling(t *testing.T) {
	for reason, hosts := range map[string]string{
		"loopback": `127.0.0.1 127.9.9.9:8080 127.1 127.0.1 2130706433 0x7f000001 0X7F.1 0177.0.0.1 017700000001
			127.0.0.1. 127.000.000.001 １２７.０.０.１ 127。0。0。1 ①②⑦.0.0.1 [::1] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1]
			[::ffff:7f00:1] [64:ff9b::7f00:1]`,
		"private":    "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 0xc0a80101 [fc00::1] [fd00:ec2::254] 100.100.100.200",
		"link-local": "169.254.1.1 [fe80::1] [fe80::1%25eth0]",
		"metadata":   "169.254.169.254 2852039166 0xa9.0xfe.0xa9.0xfe [::ffff:a9fe:a9fe] 168.63.129.16",
		"reserved":   "0 0x 0.0.0.0 [::] [::127.0.0.1] [2002:7f00:1::] [2001::1] 224.0.0.1 255.255.255.255 198.18.0.5 192.0.0.192",
		"local name": "localhost LOCALHOST. ｌｏｃａｌｈｏｓｔ app.localhost printer.local metadata.google.internal a.Internal.. nas.home.arpa",
	} {
		for host := range strings.FieldsSeq(hosts) {
			t.Run(host, func(t *testing.T) {
				err := check("http://" + host + "/")
				wantError(t, err, reason, "PAIRHELM_ALLOW_HOSTS", "pairhelm config set allowHosts")
				if !errors.Is(err, ErrRefused) {
					t.Errorf("%v is not ErrRefused", err)
				}
			})
		}
	}
}

func TestGuardPassesPublicHostsOnAnyPort(t *testing.T) {
	for host := range strings.FieldsSeq(`example.com example.com:8443 EXAMPLE.com. bücher.example my_site.example.com
		r3---sn.example.com 1password.com 163.com local.example.com notlocal 93.184.216.34 172.32.0.1 [2606:4700::1]:81 [64:ff9b::5db8:d822]`) {
		if err := check("HTTPS://" + host); err != nil {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func TestMalformedURLsSayWhatIsWrong(t *testing.T) {
	for raw, want := range map[string]string{
		"":                            "no scheme",
		"example.com/page":            "no scheme",
		"file:///etc/hosts":           "must start with http",
		"ftp://example.com":           "must start with http",
		"https://me:hunter2@a.com":    "credentials",
		"https://me:hunter2@a.com/%z": "not a valid URL",
		"http:///path":                "no valid host",
		"http://a!b.com":              "no valid host",
		"http://1.2.3.4.5":            "not a valid IP",
		"http://256.0.0.1":            "not a valid IP",
		"http://4294967297":           "not a valid IP",
		"http://example.com:0":        "port",
		"http://example.com:65616":    "port",
	} {
		err := check(raw)
		if wantError(t, err, want); err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v shows the password", err)
		}
	}
}

func TestAllowListOpensOnlyWhatItNames(t *testing.T) {
	for _, c := range []struct{ entry, open, closed string }{
		{"localhost", "http://LocalHost.:3000", "http://app.localhost"},
		{" localhost:3000 ", "http://localhost:3000", "http://localhost:3001"},
		{"wiki.internal:443", "https://wiki.internal", "http://wiki.internal"},
		{"127.0.0.1", "http://127.1:9", "http://127.0.0.2"},
		{"127.0.0.1:80", "http://[::ffff:127.0.0.1]", "http://127.0.0.1:81"},
		{"::1", "http://[::1]:9", "http://127.0.0.1"},
		{"[::1]", "http://[::1]:9", "http://localhost"},
		{"[::1]:9", "http://[::1]:9", "http://[::1]"},
		{"100.64.0.0/10", "http://100.101.102.103", "http://10.0.0.1"},
		{"fd7a::/16", "http://[fd7a::5]", "http://[fd00::5]"},
	} {
		if err := check(c.open, c.entry); err != nil {
			t.Errorf("%q: %v", c.entry, err)
		}
		if check(c.closed, c.entry) == nil {
			t.Errorf("%q opens %s", c.entry, c.closed)
		}
	}
}

func TestRefusalPointsOutUnreadableAllowEntries(t *testing.T) {
	err := check("http://localhost:3000", "", "http://localhost:3000", "localhost:0", "*")
	wantError(t, err, "adding localhost:3000", `["http://localhost:3000" "localhost:0" "*"]`)
}

func FuzzGuard(f *testing.F) {
	f.Add("http://0x7f.1:80/a#b", "10.0.0.0/8")
	f.Add("https://[::ffff:1.2.3.4]/", "[::1]:80")
	f.Add("https://github.com/a/b/blob/c/d", "Bücher.example")
	f.Fuzz(func(t *testing.T, raw, entry string) {
		newGuard([]string{entry})
		u, err := parseURL(raw)
		if err != nil {
			return
		}
		to, err := guard{}.checkURL(gitHubFile(u))
		if err != nil {
			return
		}
		if addr, err := netip.ParseAddr(to.host); err == nil && (!addr.IsGlobalUnicast() || addr.IsPrivate()) {
			t.Errorf("%q passed as %s", raw, addr)
		}
		if again, err := canonicalHost(to.host); err == nil && again != to.host {
			t.Errorf("%q is checked as %q but could be read as %q", raw, to.host, again)
		}
	})
}

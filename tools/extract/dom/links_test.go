package dom_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/pagetest"
)

func TestTarget(t *testing.T) {
	links := dom.NewLinks(pagetest.Address(), "")
	for href, want := range map[string]string{
		"#":                               "",
		"/" + strings.Repeat("a", 5000):   "",
		"java\tscr\nip\rt:go()":           "",
		"/a\nb\tc\rd":                     "https://example.com/abcd",
		"VBScript:go":                     "",
		"data:text/html,a":                "",
		"//a b/":                          "",
		"data":                            "https://example.com/docs/data",
		"/100%":                           "https://example.com/100%25",
		"#é":                              "https://example.com/docs/page#é",
		"http://a.example/é":              "http://a.example/é",
		"https://a.example/ \x7f()<>|\\`": "https://a.example/%20%7F%28%29%3C%3E%7C%5C%60",
	} {
		if got := links.Target(href); got != want {
			t.Errorf("%.40q leads to %.80q, want %q", href, got, want)
		}
	}
}

func TestAnUnusableBaseIsIgnored(t *testing.T) {
	for _, base := range []string{"javascript:go()", "//a b/", "/" + strings.Repeat("a", 5000) + "/"} {
		if got := dom.NewLinks(pagetest.Address(), base).Target("b"); got != "https://example.com/docs/b" {
			t.Errorf("with the base %.40q, got %.80q", base, got)
		}
	}
}

func TestWhereALinkLeads(t *testing.T) {
	type reach struct{ isLink, somewhere, elsewhere bool }
	for tag, want := range map[string]reach{
		`<a name=a>`:              {},
		`<area href=/a>`:          {},
		`<a href=#>`:              {isLink: true},
		`<a href=javascript:a#b>`: {isLink: true},
		`<a href=/a#b>`:           {isLink: true, somewhere: true},
		`<a href=/a>`:             {isLink: true, somewhere: true, elsewhere: true},
	} {
		n := dom.Parse([]byte(tag)).Body.First
		if got := (reach{isLink: n.IsLink(), somewhere: n.LeadsSomewhere(), elsewhere: n.LeavesPage()}); got != want {
			t.Errorf("%s: got %+v, want %+v", tag, got, want)
		}
	}
}

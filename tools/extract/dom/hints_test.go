package dom_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/dom"
)

func TestHints(t *testing.T) {
	for tag, want := range map[string]dom.Hint{
		`<div class=siteFooter>`:   dom.HintFooter,
		`<div class=TOCNav>`:       dom.HintContents | dom.HintNav,
		`<div class=FOOTER>`:       dom.HintFooter,
		`<div class=footerXL>`:     dom.HintFooter,
		`<div class=site_footer~>`: dom.HintFooter,
		`<div class=topnav>`:       dom.HintNav,
		`<div class=mainmenu>`:     dom.HintNav,
		`<div class=naval>`:        0,
		`<div class=story-text>`:   dom.HintNamedBody,

		// The id of an entry is a name from the text.
		`<div id=search>`:    dom.HintNav,
		`<h2 id=search>`:     0,
		`<dt id=search>`:     0,
		`<dd id=search>`:     0,
		`<li id=search>`:     0,
		`<tr id=search>`:     0,
		`<span id=search>`:   0,
		`<div id=re.search>`: 0,
		`<div id=search` + strings.Repeat("-for-it", 9) + `>`: 0,

		`<p style=visibility:hidden>`:          dom.HintHidden,
		`<p style=font-size:0>`:                dom.HintNoFont,
		`<p style=font-size:12px>`:             dom.HintOwnFont,
		`<p style="font:bold 12px/0 a">`:       dom.HintOwnFont,
		`<p style="font-size:12px;font:0 a">`:  dom.HintOwnFont,
		`<p style=font-size:90%>`:              0,
		`<p style=font-size:2em>`:              0,
		`<p style=font-size:inherit>`:          0,
		`<p style=font-size:smaller>`:          0,
		`<p style=font-size:larger>`:           0,
		`<p style="width:0;height:0">`:         0,
		`<p style="width:0;overflow:hidden">`:  0,
		`<p style="font-size:var(--size)">`:    dom.HintOwnFont,
		`<p style="user-select:none;color:0">`: dom.HintUnselectable,
	} {
		if got := dom.Parse([]byte(tag)).Body.First.Hints; got != want {
			t.Errorf("%s has the hints %b, want %b", tag, got, want)
		}
	}
}

package extract_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/pagetest"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, body, contentType, want, charset string }{
		{name: "header", body: "\xe0", contentType: "text/plain; charset=windows-1251", want: "а", charset: "windows-1251"},
		{name: "meta", body: "<meta charset=shift_jis>\x82\xa0", contentType: "text/html", want: "<meta charset=shift_jis>あ", charset: "shift_jis"},
		{name: "undeclared HTML", body: "<p>caf\xe9 au lait", contentType: "text/html", want: "<p>café au lait", charset: "windows-1252"},
		{name: "undeclared HTML in UTF-8", body: "<p>café au lait", contentType: "text/html", want: "<p>café au lait", charset: "utf-8"},
		{name: "JSON", body: `{"a":1}`, contentType: "application/json", want: `{"a":1}`, charset: "utf-8"},
		{name: "meta quoted in Markdown", body: "<meta charset=gbk> é", contentType: "text/markdown", want: "<meta charset=gbk> é", charset: "utf-8"},
		{name: "UTF-16 mark", body: "\xff\xfea\x00", contentType: "text/html; charset=utf-8", want: "a", charset: "utf-16le"},
		{name: "UTF-8 mark", body: "\ufeffa", contentType: "", want: "a", charset: "utf-8"},
		{name: "invalid UTF-8", body: "a\xff", contentType: "text/plain", want: "a\ufffd", charset: "utf-8"},
		{name: "empty", body: "", contentType: "text/plain", want: "", charset: "utf-8"},
	} {
		got, charset, err := extract.Decode([]byte(c.body), c.contentType)
		if string(got) != c.want || charset != c.charset || err != nil {
			t.Errorf("%s: got %.40q, %s, %v; want %.40q, %s", c.name, got, charset, err, c.want, c.charset)
		}
	}
}

func TestDecodeUndeclaredHTML(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 5000) + "-->"
	for _, c := range []struct{ name, body, want string }{
		{name: "UTF-8 after much ASCII", body: padding + "café", want: "café"},
		{name: "meta element first", body: "<meta charset=windows-1251>" + padding + "\xe0", want: "а"},
		{name: "XHTML", body: `<?xml version="1.0"?><html><meta charset=shift_jis>` + padding + "\x82\xa0", want: "あ"},
		{name: "meta element that says UTF-16", body: "<meta charset=utf-16>café", want: "café"},
	} {
		got, charset, err := extract.Decode([]byte(c.body), "text/html")
		if err != nil || !strings.HasSuffix(string(got), c.want) {
			t.Errorf("%s: read as %s, with error %v", c.name, charset, err)
		}
	}
	pagetest.Check(t, []pagetest.Case{{Name: "a wrong guess is reported", HTML: "<p>d\xe9j\xe0 \xe9t\xe9", Warning: "could not be read"}})
}

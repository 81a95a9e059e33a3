package extract_test

import (
	"testing"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/pagetest"
)

func TestRefresh(t *testing.T) {
	const moved = "https://example.com/new/"
	for _, c := range []struct{ name, content, body, want string }{
		{name: "empty page", content: "0; url=/new/", want: moved},
		{name: "notice", content: "5;URL='/new/'", body: `<p>This page has moved <a href=/new/>here</a>.`, want: moved},
		{name: "no url key", content: " 0.5 , /new/", want: moved},
		{name: "query", content: "0; url = /new/?a=b&amp;c=d#e", want: moved + "?a=b&c=d#e"},
		{name: "base element", content: "0; url=new/", body: "<base href=/>", want: moved},
		{name: "page with content", content: "0; url=/new/", body: pagetest.Story()},
		{name: "reload", content: "5"},
		{name: "reload by name", content: "5; url=page#top"},
		{name: "login timer", content: "900; url=/logout"},
		{name: "script", content: "0; url=javascript:go()"},
		{name: "no delay", content: "url=/new/"},
	} {
		source := `<meta content="` + c.content + `" http-equiv=Refresh>` + c.body
		if got := extract.HTML([]byte(source), pagetest.Address()).Refresh; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

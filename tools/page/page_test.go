package page

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"pairhelm/tools/extract/pagetest"
)

type site struct {
	*http.ServeMux
	t      *testing.T
	url    string
	loader Loader
}

func newSite(t *testing.T) *site {
	t.Setenv("TMPDIR", t.TempDir())
	s := &site{ServeMux: http.NewServeMux(), t: t}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	s.loader.Allow = []string{"127.0.0.1"}
	return s
}

func (s *site) serve(path, contentType, body string) string {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	})
	return s.url + path
}

func (s *site) load(address string) *Page {
	s.t.Helper()
	p, err := s.loader.Load(s.t.Context(), address)
	if err != nil {
		s.t.Fatal(err)
	}
	return p
}

func TestLongJSONIsLaidOutAsItWasSent(t *testing.T) {
	s := newSite(t)
	body := `{"z":1.10,"big":12345678901234567890,"text":"a,{\"\u00e9<\\","z":[` + pagetest.Numbered(`{"id":%d},`, 500) + `1e400]}`
	for i, contentType := range []string{"application/json", "text/plain", "text/html"} {
		text := s.load(s.serve(fmt.Sprint("/", i), contentType, body)).Content.Text
		var compact bytes.Buffer
		if err := json.Compact(&compact, []byte(text)); err != nil || compact.String() != body || !strings.Contains(text, "\n      \"id\": 7\n") {
			t.Errorf("%s: got %.200s, %v", contentType, text, err)
		}
	}
	for i, same := range []string{`{"short":true}`, body[:3000], strings.Repeat("{\"a\":1}\n", 500)} {
		if got := s.load(s.serve(fmt.Sprint("/same", i), "application/json", same)).Content.Text; got != same {
			t.Errorf("%.50s became %.50s", same, got)
		}
	}
	deep := strings.Repeat("[", 9000) + strings.Repeat("]", 9000)
	if got := s.load(s.serve("/deep", "application/json", deep)).Content.Text; len(got) > 3*len(deep) {
		t.Errorf("%d bytes became %d", len(deep), len(got))
	}
}

const sampleNotebook = `{"nbformat":4,"metadata":{"kernelspec":{"language":"python"}},"cells":[
{"cell_type":"markdown","source":["# Fit\n","![plot](data:image/png;base64,QUJD)"],"attachments":{"a":{"image/png":"QUJD"}}},
{"cell_type":"code","source":"# a comment\nfit()","outputs":[
 {"output_type":"stream","text":["10%\r100%\n","done\n"]},
 {"output_type":"display_data","data":{"image/png":"QUJD","text/plain":["<Figure size 4x3>"]}},
 {"output_type":"execute_result","data":{"text/html":"<b>bold</b>","text/plain":"<HTML object>"}},
 {"output_type":"execute_result","data":{"application/json":{"a":1}}},
 {"output_type":"error","ename":"ValueError","evalue":"bad","traceback":["\u001b[31mValueError\u001b[0m: bad"]}]},
{"cell_type":"code","source":[],"outputs":[]},
{"cell_type":"raw","source":"as it is"}]}`

func TestANotebookBecomesItsCells(t *testing.T) {
	s := newSite(t)
	want := strings.ReplaceAll("# Fit\n![plot](embedded)\n\n´python\n# a comment\nfit()\n´\n\nOutput:\n\n´\n100%\ndone\n´\n\n"+
		"Output:\n\n(image) <Figure size 4x3>\n\nOutput:\n\n**bold**\n\nOutput:\n\n´\n{\"a\":1}\n´\n\n"+
		"Output:\n\n´\nValueError: bad\n´\n\n´\nas it is\n´\n", "´", "```")
	for i, contentType := range []string{"application/x-ipynb+json", "text/plain", "application/octet-stream", "text/html"} {
		p := s.load(s.serve(fmt.Sprint("/", i, ".ipynb"), contentType, "\ufeff"+sampleNotebook))
		if p.Content.Text != want || len(p.Lines().Headings()) != 1 {
			t.Errorf("%s: got\n%s", contentType, p.Content.Text)
		}
	}
	s.loader.Raw = true
	if got := s.load(s.url + "/0.ipynb").Content.Text; got != sampleNotebook {
		t.Errorf("raw gave %s", got)
	}
}

func TestAnImageHasTheTypeOfItsBytesAndIsWhole(t *testing.T) {
	s := newSite(t)
	picture := image.NewGray(image.Rect(0, 0, 1, 1))
	var asPNG, asJPEG, asGIF bytes.Buffer
	asWebP, err := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	if err := errors.Join(err, png.Encode(&asPNG, picture), jpeg.Encode(&asJPEG, picture, nil), gif.Encode(&asGIF, picture, nil)); err != nil {
		t.Fatal(err)
	}
	for format, data := range map[string]string{"png": asPNG.String(), "jpeg": asJPEG.String(), "gif": asGIF.String(), "webp": string(asWebP)} {
		got := s.load(s.serve("/"+format, "image/x-wrong", data)).Image
		if got.MediaType != "image/"+format || string(got.Data) != data || got.Width != 1 {
			t.Errorf("%s: got %+v", format, got)
		}
		_, err := s.loader.Load(t.Context(), s.serve("/cut-"+format, "image/"+format, data[:len(data)-8]))
		if err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("a cut %s gave %v", format, err)
		}
	}
	_, err = s.loader.Load(t.Context(), s.serve("/huge", "image/gif", "GIF89a\xff\xff\xff\xff\x00\x00\x00"))
	if err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}

func TestThePagesOwnMarkdownIsUsedIfItIsNoLess(t *testing.T) {
	s := newSite(t)
	other := newSite(t)
	other.HandleFunc("/", func(http.ResponseWriter, *http.Request) { t.Error("another site was asked") })
	own := "# Guide\n\n" + strings.Repeat("In the author's words. ", 60) + "\n\n## Usage\n\nRun it.\n"
	s.Handle("/away.md", http.RedirectHandler(other.url+"/a.md", http.StatusFound))
	s.serve("/a.md", "text/markdown", own)
	s.serve("/llms.txt", "text/plain", own)
	s.serve("/stub.md", "text/markdown", "# Guide\n")
	s.serve("/front.md", "text/markdown", "<!DOCTYPE html>"+own)
	s.serve("/html.md", "text/html", own)
	for i, href := range []string{"a.md", "gone.md", "stub.md", "front.md", "html.md", "away.md", "llms.txt", other.url + "/a.md"} {
		p := s.load(s.serve(fmt.Sprint("/", i), "text/html", `<title>T</title><link rel="alternate" type="text/markdown" href="`+href+`">`+
			"<h1>Guide</h1>"+pagetest.Story()+"<h2 id=u1>Usage</h2><p>Run it."))
		isUsed := p.Content.Text == own
		if isUsed != (href == "a.md") || isUsed != strings.HasSuffix(p.Origin, "/a.md") || p.Title != "T" {
			t.Errorf("%s: got %.100q from %q", href, p.Content.Text, p.Origin)
		}
		if isUsed && p.Lines().FragmentLine("u1", p.Anchors) != 5 {
			t.Errorf("the anchors are %v", p.Anchors)
		}
	}
}

func TestAnErrorHasTheStartOfItsBody(t *testing.T) {
	s := newSite(t)
	for i, c := range []struct{ contentType, body, ending string }{
		{"application/json", `{"error":"why"}`, "\nThe server says: " + `{"error":"why"}`},
		{"text/html", "<style>p{}</style><h1>Closed</h1><p>Back at\x1b noon.", "says: Closed Back at noon."},
		{"text/plain", strings.Repeat("é", 300_000), " " + strings.Repeat("é", 600) + "…"},
		{"image/png", "\x89PNG\r\n\x1a\n\x00", "(Retry-After: 9)"},
		{"text/plain", "", "(Retry-After: 9)"},
	} {
		s.HandleFunc(fmt.Sprint("/", i), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			w.Header().Set("Retry-After", "9")
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, c.body)
		})
		p, err := s.loader.Load(t.Context(), fmt.Sprint(s.url, "/", i))
		if err == nil || !strings.HasSuffix(err.Error(), c.ending) || p.Status != 400 || p.Content.Text != "" {
			t.Errorf("%s: got %v", c.contentType, err)
		}
	}
}

func TestCheckSeesEveryHopOfAPageFreshOrKept(t *testing.T) {
	s := newSite(t)
	s.Handle("/old", http.RedirectHandler("/new", http.StatusFound))
	s.serve("/new", "text/plain", "Moved here.")
	p := s.load(s.url + "/old")
	s.loader.keep(s.url+"/old", p)
	if s.loader.Reuse(s.url+"/old#a") == nil || s.loader.Reuse(s.url+"/new") == nil {
		t.Fatal("the page was not kept")
	}
	strict := s.loader
	refusal := errors.New("not that one")
	strict.Check = func(u *url.URL) error {
		if u.Path == "/new" {
			return refusal
		}
		return nil
	}
	if _, err := strict.Load(t.Context(), s.url+"/old"); !errors.Is(err, refusal) || strict.Reuse(s.url+"/old") != nil {
		t.Errorf("the check was passed over: %v", err)
	}
	p.Fetched = time.Now().Add(-keepFor - time.Second)
	s.loader.keep(s.url+"/old", p)
	if s.loader.Reuse(s.url+"/old") != nil {
		t.Error("an old page was reused")
	}
}

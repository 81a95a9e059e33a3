package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"
)

const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

func serve(t *testing.T, body string, header http.Header) (*Response, error) {
	return newWeb(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = nil
		for name, values := range header {
			w.Header()[name] = values
		}
		_, _ = io.WriteString(w, body)
	}).get("http://example.com")
}

func TestKindFollowsTheHeaderAndTheBytes(t *testing.T) {
	for _, c := range []struct {
		contentType, body string
		want              Kind
	}{
		{"Text/HTML; charset=Shift_JIS", "\x82\xa0", HTML},
		{"text/html, text/html", "<p>a\x00b", HTML},
		{"application/xhtml+xml", "<?xml?>", HTML},
		{"text/html", "", HTML},
		{"text/plain", "<html>source</html>", Text},
		{"text/plain", "BMW and ID3 start like files do", Text},
		{"text/plain", "\xff\xfea\x00", Text},
		{"text/plain; charset=UTF-16LE", "a\x00b\x00", Text},
		{"text/markdown", "# Title", Text},
		{"application/vnd.api+json", "{}", Text},
		{"application/octet-stream", "\x1b[1mpackage main", Text},
		{"video/mp2t", "export const a = 1", Text},
		{"application/pdf", "\n%PDF-1.4", PDF},
		{"application/octet-stream", "%PDF-1.4\x00", PDF},
		{"application/pdf", "<html>Log in", HTML},
	} {
		res, err := serve(t, c.body, http.Header{"Content-Type": {c.contentType}})
		if err != nil || res.Kind != c.want || string(res.Body) != c.body || res.ContentType != c.contentType {
			t.Errorf("%s %q: got %+v, %v", c.contentType, c.body, res, err)
		}
	}
}

func TestSniffedTypeClaimsNoCharset(t *testing.T) {
	res, err := serve(t, "<!doctype html><meta charset=gbk>", nil)
	if err != nil || res.Kind != HTML || res.ContentType != "text/html" {
		t.Errorf("got %+v, %v", res, err)
	}
}

func TestAnImageIsKnownByItsBytes(t *testing.T) {
	for _, contentType := range []string{"image/png", "image/jpeg", "text/html", "application/octet-stream", ""} {
		res, err := serve(t, png, http.Header{"Content-Type": {contentType}})
		if err != nil || res.Kind != Image || string(res.Body) != png {
			t.Errorf("%s: got %+v, %v", contentType, res, err)
		}
	}
}

func TestBinariesAreRefusedByName(t *testing.T) {
	for _, c := range [][3]string{
		{"image/png", "<html>Sign in", "an image (image/png), but its bytes are no PNG"},
		{"image/svg+xml", "<svg/>", "an image (image/svg+xml)"},
		{"", "BM\x00\x00", "an image (image/bmp)"},
		{"audio/mpeg", "x", "audio (audio/mpeg)"},
		{"video/mp4", "x", "a video (video/mp4)"},
		{"video/mp2t", "G\x00\x01", "a binary file (video/mp2t)"},
		{"application/octet-stream", "PK\x03\x04\x00", "an archive (application/zip)"},
		{"application/x-executable", "\x7fELF\x02\x01\x00", "a binary file (application/x-executable)"},
		{"text/event-stream", "data: 1", "event stream"},
	} {
		res, err := serve(t, c[1], http.Header{"Content-Type": {c[0]}})
		if wantError(t, err, c[2]); !errors.Is(err, ErrBinary) || res.Status != 200 || res.Body != nil {
			t.Errorf("%s: got %+v, %v", c[0], res, err)
		}
	}
}

func pack[W io.WriteCloser](newWriter func(io.Writer) W, text string) string {
	var packed bytes.Buffer
	w := newWriter(&packed)
	_, _ = io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func TestCompressedRepliesAreUnpacked(t *testing.T) {
	raw := func(w io.Writer) *flate.Writer { f, _ := flate.NewWriter(w, 1); return f }
	for _, c := range [][3]string{
		{"gzip", pack(gzip.NewWriter, "hello"), "hello"},
		{"deflate", pack(zlib.NewWriter, "hello"), "hello"},
		{"deflate", pack(raw, "hello"), "hello"},
		{"utf-8", "hello", "hello"},
		{"gzip", "", ""},
	} {
		res, err := serve(t, c[1], http.Header{"Content-Encoding": {c[0]}})
		if err != nil || string(res.Body) != c[2] || res.ContentLength != int64(len(c[1])) {
			t.Errorf("%s: got %+v, %v", c[0], res, err)
		}
	}
}

func TestDamagedRepliesAreErrors(t *testing.T) {
	for want, header := range map[string]http.Header{
		"br compression": {"Content-Encoding": {"br"}},
		"damaged":        {"Content-Encoding": {"gzip"}},
		"broke off":      {"Content-Length": {"5000"}},
		"over the limit": {"Content-Length": {"50000000"}, "Content-Type": {"application/pdf"}},
	} {
		_, err := serve(t, strings.Repeat("text ", 300), header)
		wantError(t, err, want)
	}
}

func TestCompressedBombIsCut(t *testing.T) {
	// A gzip stream may hold many members, so 4 GB costs one small compression.
	bomb := strings.Repeat(pack(gzip.NewWriter, strings.Repeat("a", 1<<20)), 4096)
	res, err := serve(t, bomb, http.Header{"Content-Encoding": {"gzip"}})
	if err != nil || !res.Cut || len(res.Body) != MaxBytes {
		t.Fatalf("not cut at the limit: %v", err)
	}
}

func TestEndlessReplyIsCutBetweenCharacters(t *testing.T) {
	res := newWeb(t, func(w http.ResponseWriter, _ *http.Request) {
		for chunk := bytes.Repeat([]byte("€"), 1<<15); ; {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	}).mustGet(t, "http://example.com")
	if !res.Cut || res.ContentLength != -1 || len(res.Body) != MaxBytes/3*3 || !utf8.Valid(res.Body) {
		t.Errorf("cut %v at %d bytes", res.Cut, len(res.Body))
	}
}

func FuzzRead(f *testing.F) {
	f.Add("text/html", "gzip", pack(gzip.NewWriter, "<p>hello"))
	f.Add("", "deflate", pack(zlib.NewWriter, png))
	f.Add("application/pdf", "", "%PDF-")
	f.Fuzz(func(t *testing.T, contentType, encoding, body string) {
		res := Response{ContentType: contentType}
		err := res.read(strings.NewReader(body), encoding)
		if err != nil && res.Body != nil || err == nil && res.Kind == 0 {
			t.Errorf("got %+v, %v", res, err)
		}
	})
}

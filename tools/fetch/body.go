package fetch

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Kind says how a body is to be read. It is zero for a reply that was not read.
type Kind int

// The kinds of body that Get returns.
const (
	HTML Kind = iota + 1
	Text      // Markdown, JSON, source and anything else that is shown unchanged.
	PDF
	Image // Its first bytes are those of a PNG, JPEG, GIF or WebP.
)

const (
	sniffBytes = 1024
	// The body of an error is only an aid, so it gets little room and time.
	complaintBytes = 256 << 10
	complaintWait  = 3 * time.Second
)

// readComplaint fills in the start of an error's body, if that is text.
func (r *Response) readComplaint(reply *http.Response) {
	giveUp := time.AfterFunc(complaintWait, func() { reply.Body.Close() })
	defer giveUp.Stop()
	body, err := decompress(bufio.NewReader(reply.Body), reply.Header.Get("Content-Encoding"))
	if err != nil {
		return
	}
	start, _ := io.ReadAll(io.LimitReader(body, complaintBytes)) // What came before a fault still helps.
	head := start[:min(len(start), sniffBytes)]
	kind, _ := classify(cmp.Or(r.ContentType, http.DetectContentType(head)), head)
	if kind == HTML || kind == Text {
		r.Kind = kind
		r.Body = start
	}
}

// read fills in the body and its kind. A binary is refused before it is downloaded.
func (r *Response) read(body io.Reader, encoding string) error {
	declared := mediaType(r.ContentType)
	if name := binaryName(declared); name != "" && !strings.HasPrefix(declared, "image/") {
		return binaryError(name, declared)
	}
	body, err := decompress(bufio.NewReader(body), encoding)
	if err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(body, sniffBytes))
	if err != nil {
		return err
	}
	// The sniffer's charset is a guess, and would overrule the page's own declaration.
	r.ContentType = cmp.Or(r.ContentType, mediaType(http.DetectContentType(head)))
	r.Kind, err = classify(r.ContentType, head)
	if err != nil {
		return err
	}
	needsWhole := r.Kind == PDF || r.Kind == Image
	tooLarge := fmt.Errorf("the file is over the limit of %d MB, and a part of it cannot be read; download it instead", MaxBytes>>20)
	if needsWhole && r.ContentLength > MaxBytes {
		return tooLarge
	}
	all, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(head), body), MaxBytes+1))
	switch {
	case err != nil:
		return err
	case len(all) <= MaxBytes:
		r.Body = all
	case needsWhole:
		return tooLarge
	default:
		r.Body = cutAtRune(all, MaxBytes)
		r.Cut = true
	}
	return nil
}

// cutAtRune shortens text, which is longer than n, without making valid UTF-8 invalid.
func cutAtRune(text []byte, n int) []byte {
	for end := n; end > n-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:n]
}

func decompress(body *bufio.Reader, encoding string) (io.Reader, error) {
	start, err := body.Peek(1)
	if err == io.EOF {
		return body, nil
	} else if err != nil {
		return nil, err
	}
	encoding = strings.ToLower(strings.TrimSpace(encoding))
	switch encoding {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		// Servers disagree on whether deflate has a zlib header.
		if start[0]&0x0f == 8 {
			return zlib.NewReader(body)
		}
		return flate.NewReader(body), nil
	case "br", "zstd", "compress":
		return nil, fmt.Errorf("the server used %s compression, though only gzip was offered; look for another source", encoding)
	}
	// Other values, such as "identity" or a misplaced "utf-8", name no compression.
	return body, nil
}

// classify goes by the first bytes as well as the header, because servers label source files
// as downloads, and downloads as text.
func classify(contentType string, head []byte) (Kind, error) {
	declared, sniffed := mediaType(contentType), mediaType(http.DetectContentType(head))
	wide := strings.Contains(strings.ToLower(contentType), "utf-16")
	switch {
	case slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, sniffed):
		return Image, nil
	case strings.HasPrefix(declared, "image/"):
		return 0, fmt.Errorf("it is sent as an image (%s), but its bytes are no PNG, JPEG, GIF or WebP, and %w; "+
			"download it if the file itself is needed", clip(declared), ErrBinary)
	case sniffed == "application/pdf":
		return PDF, nil
	case declared == "application/pdf" && sniffed == "text/html":
		return HTML, nil
	case declared == "application/pdf":
		return PDF, nil
	case !wide && !strings.HasPrefix(sniffed, "text/") && looksBinary(head):
		if sniffed == "application/octet-stream" && !strings.HasPrefix(declared, "text/") {
			sniffed = declared
		}
		return 0, binaryError(cmp.Or(binaryName(sniffed), "a binary file"), sniffed)
	case declared == "text/html", declared == "application/xhtml+xml":
		return HTML, nil
	}
	return Text, nil
}

// looksBinary lets a stray control character pass, as logs and old sources have them.
func looksBinary(head []byte) bool {
	controls := 0
	for _, b := range head {
		if b < ' ' && !strings.ContainsRune("\b\t\n\v\f\r\x1b", rune(b)) {
			controls++
		}
	}
	return controls*20 > len(head) || bytes.IndexByte(head, 0) >= 0
}

// binaryName names a media type that is never text, and is empty otherwise.
func binaryName(media string) string {
	switch media {
	case "video/mp2t":
		return "" // Many servers give this type to TypeScript files.
	case "text/event-stream":
		return "an endless event stream"
	case "application/zip", "application/gzip", "application/x-gzip", "application/x-tar", "application/x-xz",
		"application/x-bzip2", "application/zstd", "application/x-7z-compressed", "application/x-rar-compressed":
		return "an archive"
	}
	family, _, _ := strings.Cut(media, "/")
	return map[string]string{"image": "an image", "audio": "audio", "video": "a video", "font": "a font"}[family]
}

func binaryError(name, media string) error {
	return fmt.Errorf("it is %s (%s), and %w; download it if the file itself is needed", name, clip(media), ErrBinary)
}

// mediaType is more forgiving than mime.ParseMediaType, which fails on a repeated header.
func mediaType(contentType string) string {
	if end := strings.IndexAny(contentType, ";,"); end >= 0 {
		contentType = contentType[:end]
	}
	return strings.ToLower(strings.TrimSpace(contentType))
}

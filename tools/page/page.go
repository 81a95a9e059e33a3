// Package page loads what is at a URL, in the form that a reader wants: HTML and notebooks as
// Markdown, a PDF as its text, JSON in lines, an image as itself, and other text unchanged.
package page

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"pairhelm/session/config"
	"pairhelm/tools/excerpt"
	"pairhelm/tools/extract"
	"pairhelm/tools/extract/markdown"
	"pairhelm/tools/extract/textutil"
	"pairhelm/tools/fetch"
)

// Page is what was at a URL.
type Page struct {
	URL           *url.URL // After redirects. It is nil if no server answered.
	Status        int
	ContentType   string
	ContentLength int64 // The header, or 0.
	Charset       string
	Title         string

	Content    markdown.Marked
	IsMarkdown bool
	Anchors    map[string]int // The line of each id; nil unless the page was HTML.
	Origin     string         // Says how Content was made, where the content type does not.
	Image      *Image         // Set in place of Content.
	Warnings   []string

	Fetched time.Time
	Visited []*url.URL // Every URL that was asked for on the way.
	Reused  bool       // The page came from the cache.

	html  []byte // The body in UTF-8, if Content was extracted from it.
	plain string // Content without markup, likewise.
}

// Lines numbers the lines of the content.
func (p *Page) Lines() *excerpt.Text { return excerpt.New(p.Content, p.IsMarkdown) }

// PlainText is the content without markup, if it was HTML. The cache does not keep it.
func (p *Page) PlainText() string {
	if p.html == nil {
		return p.Content.Text
	}
	return p.plain
}

// AllText is like PlainText, but has the navigation too.
func (p *Page) AllText() string {
	if p.html == nil {
		return p.Content.Text
	}
	return extract.AllText(p.html)
}

func (p *Page) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// Loader loads pages. The zero value reaches public hosts only.
type Loader struct {
	// Allow opens private hosts; see fetch.Client. Their pages are never cached.
	Allow []string
	// Check, if set, may refuse any URL before it is asked for, redirects included. A page in
	// the cache has to pass it again.
	Check func(*url.URL) error
	// Raw leaves text as it was sent.
	Raw bool
}

// Load fetches a page, and keeps it for Reuse. It gives what it learned also when it fails.
func (l Loader) Load(ctx context.Context, address string) (*Page, error) {
	var current reading
	client := fetch.Client{Allow: l.Allow, Check: l.Check}
	// Only reading a page shows whether it is a stub that leads to another.
	client.Refresh = func(response *fetch.Response) string {
		current = l.read(response)
		return current.refresh
	}
	response, err := client.Get(ctx, address, !l.Raw)
	if err != nil {
		return describe(response), withServersWords(err, response)
	}
	p := current.page
	if current.err != nil {
		return p, current.err
	}
	switch {
	case response.Kind == fetch.Image:
		p.Image, err = readImage(response.Body)
		return p, err
	case response.Kind == fetch.PDF:
		p.Content.Text, err = pdfText(ctx, response.Body)
	case current.alternate != "":
		l.preferAlternate(ctx, p, current.alternate)
	}
	if err != nil {
		return p, err
	}
	if response.Cut {
		p.warn("the reply is over %d MB, and only that much was read", fetch.MaxBytes>>20)
	}
	p.warnIfEmpty()
	if !response.Opened {
		l.keep(address, p)
	}
	return p, nil
}

// describe gives what the headers say of a reply, which may be nil.
func describe(response *fetch.Response) *Page {
	if response == nil {
		return &Page{}
	}
	return &Page{
		URL:           response.URL,
		Status:        response.Status,
		ContentType:   response.ContentType,
		ContentLength: max(response.ContentLength, 0),
		Fetched:       time.Now(),
		Visited:       response.Visited,
	}
}

// reading is one reply as a page, with the addresses that it points to in its stead.
type reading struct {
	page               *Page
	refresh, alternate string
	err                error
}

// read turns any body but a PDF or an image into text.
func (l Loader) read(response *fetch.Response) reading {
	p := describe(response)
	if response.Kind == fetch.Image {
		return reading{page: p}
	}
	p.Charset = "utf-8"
	if response.Kind == fetch.PDF {
		return reading{page: p}
	}
	text, charset, err := extract.Decode(response.Body, p.ContentType)
	p.Charset = charset
	switch {
	case err != nil:
		return reading{page: p, err: fmt.Errorf("read %s: %w", p.URL, err)}
	case !l.Raw && isJSON(text):
		p.setJSON(text)
	case !l.Raw && response.Kind == fetch.HTML:
		extracted := extract.HTML(text, p.URL)
		p.setHTML(text, extracted)
		return reading{page: p, refresh: extracted.Refresh, alternate: extracted.Alternate}
	default:
		p.Content.Text = string(text)
		p.IsMarkdown = response.Kind == fetch.Text && (strings.Contains(p.ContentType, "markdown") || isMarkdownFile(p.URL.Path))
	}
	return reading{page: p}
}

func isMarkdownFile(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".txt", ""}, strings.ToLower(path.Ext(name)))
}

func (p *Page) setHTML(source []byte, extracted extract.Page) {
	p.Title = extracted.Title
	p.Content = markdown.Marked{Text: extracted.Markdown, Links: extracted.Links}
	p.IsMarkdown = true
	p.Anchors = extracted.Anchors
	p.Warnings = extracted.Warnings
	p.html = source
	p.plain = extracted.Text
}

// warnIfEmpty keeps a reply with nothing in it from passing for a page that says nothing.
func (p *Page) warnIfEmpty() {
	switch {
	case strings.TrimSpace(p.Content.Text) != "":
	case len(bytes.TrimSpace(p.html)) == 0:
		p.warn("the server answered HTTP %d with an empty body. Unless this is an empty file, the site turns programs away "+
			"or is not ready; try again later, or look for another source", p.Status)
	case len(p.Warnings) == 0:
		p.warn("the page (HTTP %d) has no text; raw shows what was sent", p.Status)
	}
}

// withServersWords adds to an HTTP error the start of its body, which often says why.
func withServersWords(err error, response *fetch.Response) error {
	const maxChars = 600
	if response == nil || len(response.Body) == 0 {
		return err
	}
	body, _, _ := extract.Decode(response.Body, response.ContentType)
	words := string(body)
	if response.Kind == fetch.HTML && !isJSON(body) {
		words = extract.HTML(body, nil).Text
	}
	words = textutil.Printable(textutil.OneLine(words))
	if words == "" {
		return err
	}
	if start := fmt.Sprintf("%.*s", maxChars, words); start != words {
		words = start + "…"
	}
	return fmt.Errorf("%w\nThe server says: %s", err, words)
}

// pdfText saves a PDF that it cannot read, so that the agent can try another way.
func pdfText(ctx context.Context, pdf []byte) (string, error) {
	text, err := fetch.PDFText(ctx, pdf)
	if err == nil || ctx.Err() != nil {
		return text, err
	}
	path, saveErr := config.SaveScratch("page-*.pdf", pdf)
	if saveErr != nil {
		return "", errors.Join(err, saveErr)
	}
	return "", fmt.Errorf("%w. The PDF is saved as %s", err, path)
}

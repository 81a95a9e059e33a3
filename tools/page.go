package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"pairhelm/session/config"
	"pairhelm/tools/extract"
	"pairhelm/tools/fetch"
	"pairhelm/tools/lean"
)

// page is a fetched document as text. Only HTML has more than one form of it.
type page struct {
	fetch.Response
	extract.Page
	charset string
	source  []byte // The body in UTF-8, if it is HTML.
}

// load gives what it learned of the page also when it fails.
func load(ctx context.Context, job *job, url string, raw bool) (page, error) {
	job.progress("fetching " + url)
	var p page
	var readErr error
	client := fetch.Client{Allow: job.settings.AllowHosts}
	// Only reading a page shows whether it is a stub that leads to another.
	client.Refresh = func(response *fetch.Response) string {
		p, readErr = readPage(response, raw)
		return p.Refresh
	}
	response, err := client.Get(ctx, url, !raw)
	switch {
	case err != nil && response != nil:
		return page{Response: *response}, err
	case err != nil:
		return page{}, err
	case readErr != nil:
		return p, readErr
	}
	if p.Cut {
		job.warn("the reply is over %s, and only that much was read", size(fetch.MaxBytes))
	}
	if p.Kind == fetch.PDF {
		p.Markdown, err = pdfText(ctx, p.Body)
		p.Text = p.Markdown
		return p, err
	}
	job.warnings = append(job.warnings, p.Warnings...)
	p.warnIfEmpty(job)
	return p, nil
}

// readPage turns any body but a PDF into text.
func readPage(response *fetch.Response, raw bool) (page, error) {
	p := page{Response: *response, charset: "utf-8"}
	if p.Kind == fetch.PDF {
		return p, nil
	}
	text, charset, err := extract.Decode(p.Body, p.ContentType)
	p.charset = charset
	if err != nil {
		return p, fmt.Errorf("decode %s as %s: %w", p.URL, charset, err)
	}
	if p.Kind == fetch.HTML && !raw {
		p.Page = extract.HTML(text, p.URL)
		p.source = text
	} else {
		p.Markdown = string(text)
		p.Text = p.Markdown
	}
	return p, nil
}

// warnIfEmpty keeps a reply with nothing in it from passing for a page that says nothing.
func (p *page) warnIfEmpty(job *job) {
	switch {
	case strings.TrimSpace(p.Markdown) != "":
	case p.source == nil || len(bytes.TrimSpace(p.source)) == 0:
		job.warn("the server answered HTTP %d with an empty body. Unless this is an empty file, the site turns programs away "+
			"or is not ready; try again later, or look for another source", p.Status)
	case len(p.Warnings) == 0:
		job.warn("the page (HTTP %d) has no text; raw shows what was sent", p.Status)
	}
}

// forModel shortens a part of the page's Markdown. What was not HTML stays as it is, since it
// may be a file to copy from.
func (p *page) forModel(excerpt lean.Excerpt) string {
	if p.source == nil {
		return excerpt.Markdown
	}
	excerpt.Page = p.URL
	return excerpt.Shorten()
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

func (p *page) finalURL() string {
	if p.URL == nil {
		return ""
	}
	return p.URL.String()
}

// header says what was fetched. A title is the page's own text, so its length is bounded.
func (p *page) header() string {
	var b strings.Builder
	fmt.Fprintf(&b, "URL: %s\n", p.finalURL())
	if p.Title != "" {
		fmt.Fprintf(&b, "Title: %.300s\n", p.Title)
	}
	mediaType, _, _ := strings.Cut(p.ContentType, ";")
	fmt.Fprintf(&b, "Content-Type: %.100s (read as %s)\n\n", mediaType, p.charset)
	return b.String()
}

func (p *page) headline() string {
	return strings.TrimPrefix(fmt.Sprintf("%.100s · %s", p.Title, size(len(p.Markdown))), " · ")
}

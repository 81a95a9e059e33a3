package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pairhelm/session/config"
	"pairhelm/tools/extract"
	"pairhelm/tools/fetch"
)

// page is a fetched document as text. Only HTML has more than one form of it.
type page struct {
	fetch.Response
	extract.Page
	charset string
	source  []byte // The body in UTF-8, if it is HTML.
}

// load gives what it learned of the page also when it fails.
func load(ctx context.Context, job *job, url string, raw bool) (p page, err error) {
	job.progress("fetching " + url)
	response, err := fetch.Client{Allow: job.settings.AllowHosts}.Get(ctx, url, !raw)
	if response != nil {
		p.Response = *response
	}
	if err != nil {
		return p, err
	}
	if p.Cut {
		job.warn("the reply is over %s, and only that much was read", size(fetch.MaxBytes))
	}
	if p.Kind == fetch.PDF {
		p.charset = "utf-8"
		p.Markdown, err = pdfText(ctx, p.Body)
		p.Text = p.Markdown
		return p, err
	}
	text, charset, err := extract.Decode(p.Body, p.ContentType)
	if p.charset = charset; err != nil {
		return p, fmt.Errorf("decode %s as %s: %w", url, charset, err)
	}
	if p.Kind == fetch.HTML && !raw {
		p.Page, p.source = extract.HTML(text, p.URL), text
		job.warnings = append(job.warnings, p.Warnings...)
	} else {
		p.Markdown = string(text)
		p.Text = p.Markdown
	}
	return p, nil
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

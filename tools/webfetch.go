package tools

import (
	"context"
	"fmt"
	"math"
	"strings"

	"pairhelm/session/config"
	"pairhelm/tools/excerpt"
	"pairhelm/tools/extract/markdown"
	"pairhelm/tools/page"
)

// What find returns, and how many further matches it points to.
const (
	foundSections = 5
	foundBytes    = 24 * 1024
	foundShare    = 0.4
	listedMatches = 10
)

type fetchArgs struct {
	URL    string  `json:"url"`
	Find   string  `json:"find,omitempty" jsonschema:"Words; gives only the best sections"`
	Offset float64 `json:"offset,omitempty" jsonschema:"First line"`
	Raw    bool    `json:"raw,omitempty" jsonschema:"The body as sent"`
}

// FetchDetails are the details of web_fetch.
type FetchDetails struct {
	URL            string       `json:"url"`
	FinalURL       string       `json:"finalUrl,omitempty"`
	Status         int          `json:"status,omitempty"`
	Title          string       `json:"title,omitempty"`
	ContentType    string       `json:"contentType,omitempty"`
	ContentLength  int64        `json:"contentLength,omitempty"`
	Charset        string       `json:"charset,omitempty"`
	Content        string       `json:"content,omitempty"` // The part that the text has, with all its links and images.
	Truncation     *truncation  `json:"truncation,omitempty"`
	FullOutputPath string       `json:"fullOutputPath,omitempty"`
	StartLine      int          `json:"startLine,omitempty"`  // Of Content, if that is not the whole page.
	NextOffset     int          `json:"nextOffset,omitempty"` // The line after Content, if the page goes on.
	Outline        []string     `json:"outline,omitempty"`    // The headings outside Content, as "120: ## Usage".
	Matches        []fetchMatch `json:"matches,omitempty"`    // The sections in Content, with find.
	MoreMatches    int          `json:"moreMatches,omitempty"`
	Cached         bool         `json:"cached,omitempty"`
	Notes          []string     `json:"notes,omitempty"` // What the text says after the page.
	Warnings       []string     `json:"warnings,omitempty"`

	image *page.Image
}

type fetchMatch struct {
	StartLine int      `json:"startLine"`
	EndLine   int      `json:"endLine"`
	Trail     []string `json:"trail,omitempty"`
}

func (d *FetchDetails) report(warnings []string, _ error) { d.Warnings = warnings }

func (d FetchDetails) withoutCopies() any {
	if d.Truncation != nil {
		bare := *d.Truncation
		bare.Content = ""
		d.Truncation = &bare
	}
	return d
}

func (d *FetchDetails) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

func webFetch() Tool {
	return define(Tool{
		Name: "web_fetch", Title: "Read a web page", ReadOnly: true, OpenWorld: true,
		Description: "Read a URL (page, PDF, JSON, source, image). A long page is cut; use find, offset or a #fragment.",
	}, runFetch)
}

func runFetch(ctx context.Context, job *job, args fetchArgs, details *FetchDetails) (string, error) {
	words := strings.TrimSpace(args.Find)
	offset := int(min(max(args.Offset, 0), math.MaxInt32))
	_, fragment, _ := strings.Cut(args.URL, "#")
	request := pageRequest{url: args.URL, raw: args.Raw, mayReuse: words != "" || offset > 0 || fragment != ""}
	p, err := load(ctx, job, request)
	*details = FetchDetails{
		URL: args.URL, FinalURL: finalURL(p), Status: p.Status, Title: p.Title,
		ContentType: p.ContentType, ContentLength: p.ContentLength, Charset: p.Charset, Cached: p.Reused,
	}
	if err != nil {
		return "", err
	}
	if p.Image != nil {
		return details.showImage(job, p.Image), nil
	}
	if p.Reused {
		details.note("%s", reusedNote(p))
	}
	reader := pageReader{job: job, request: request, page: p, text: p.Lines(), details: details}
	var part markdown.Marked
	switch {
	case offset > max(reader.text.LineCount(), 1):
		return "", fmt.Errorf("offset %d is past the end of the page, which has %s", offset, count(reader.text.LineCount(), "line"))
	case words != "":
		part = reader.find(words, offset)
	case offset > 0:
		part = reader.from(offset, offset > 1)
	default:
		part = reader.from(fragmentLine(job, p, reader.text), false)
	}
	details.Content = part.Text
	if job.uncut {
		return withNotes(header(p)+part.Text, details.Notes), nil
	}
	return withNotes(header(p)+forModel(p, part), details.Notes), nil
}

// showImage also saves the image, for a caller that cannot take one in a result.
func (d *FetchDetails) showImage(job *job, image *page.Image) string {
	format := strings.TrimPrefix(image.MediaType, "image/")
	job.headline = fmt.Sprintf("%s, %dx%d, %s", image.MediaType, image.Width, image.Height, size(len(image.Data)))
	d.image = image
	d.ContentType = image.MediaType
	d.Content = "An image: " + job.headline + "\n"
	path, err := config.SaveScratch("image-*."+format, image.Data)
	if err != nil {
		job.warn("the image could not be saved: %v", err)
	} else {
		d.FullOutputPath = path
		d.note("It is saved as %s", path)
	}
	return withNotes(fmt.Sprintf("URL: %s\n\n%s", d.FinalURL, d.Content), d.Notes)
}

// pageReader picks a part of a page, and says in the details how to reach the rest.
type pageReader struct {
	job     *job
	request pageRequest
	page    *page.Page
	text    *excerpt.Text
	details *FetchDetails
}

// from gives the page from a line on, as far as one result can hold it. A caller who is going
// on has had the outline and the file already.
func (r pageReader) from(first int, isGoingOn bool) markdown.Marked {
	if r.text.LineCount() == 0 {
		return r.text.Marked
	}
	shown := r.fit(first)
	part := r.text.Slice(shown.Start, shown.End)
	if len(part.Text) == len(r.text.Text) {
		return part
	}
	d := r.details
	d.StartLine = first
	d.note("Lines %d-%d of %d are shown.", shown.First, shown.Last, r.text.LineCount())
	r.noteFolding()
	if r.job.uncut {
		return part
	}
	isLong := r.fit(1).Last < r.text.LineCount()
	if isLong {
		d.Truncation = truncationOf(r.text, shown)
	}
	if isLong && !isGoingOn {
		path, where := spill("page-*.md", r.text.Text)
		d.FullOutputPath = path
		d.note("%s", where)
	}
	if !isGoingOn {
		r.noteOutline("Other headings", shown)
	}
	if !isGoingOn && first > 1 {
		d.note("For what comes before: %s", callFrom(r.request, 1))
	}
	if shown.Last < r.text.LineCount() {
		d.NextOffset = shown.Last + 1
		d.note("To go on: %s", callFrom(r.request, d.NextOffset))
	}
	return part
}

// fit gives the lines from first on that fit in a result, beside its header and its notes.
func (r pageReader) fit(first int) excerpt.Range {
	if r.job.uncut {
		return r.text.Lines(first, math.MaxInt, math.MaxInt)
	}
	const noteBytes, noteLines = 1024, 20
	bytes := inlineBytes - len(header(r.page)) - noteBytes
	lines := inlineLines - noteLines
	if whole := r.text.Lines(1, bytes, lines); first == 1 && whole.Last == r.text.LineCount() {
		return whole
	}
	return r.text.Lines(first, max(bytes-excerpt.OutlineBytes-2*len(r.request.url), 0), lines-excerpt.OutlineLines)
}

func truncationOf(text *excerpt.Text, shown excerpt.Range) *truncation {
	content := text.Text[shown.Start:shown.End]
	t := &truncation{
		Content: content, Truncated: true, TruncatedBy: "lines",
		TotalLines: text.LineCount(), TotalBytes: len(text.Text),
		OutputLines: shown.Last - shown.First + 1, OutputBytes: len(content),
		MaxLines: inlineLines, MaxBytes: inlineBytes,
	}
	goesOn := shown.End < len(text.Text)
	if goesOn && t.OutputBytes*inlineLines > t.OutputLines*inlineBytes {
		t.TruncatedBy = "bytes"
	}
	t.LastLinePartial = goesOn && !strings.HasSuffix(content, "\n")
	t.FirstLineExceedsLimit = goesOn && !strings.Contains(content, "\n")
	return t
}

// find gives the sections that match best, from a line on.
func (r pageReader) find(words string, first int) markdown.Marked {
	d := r.details
	found := r.text.Find(excerpt.Query{Words: words, FromLine: first, MaxSections: foundSections, MaxBytes: foundBytes, MinShare: foundShare})
	r.noteFolding()
	if len(found.Best) == 0 {
		r.job.headline += " · no match"
		d.note("No match for %.200q in lines %d-%d.", words, max(first, 1), r.text.LineCount())
		r.noteOutline("Headings", excerpt.Range{})
		r.noteHowToRead(1)
		return markdown.Marked{}
	}
	for _, section := range found.Best {
		d.Matches = append(d.Matches, fetchMatch{StartLine: section.First, EndLine: section.Last, Trail: r.text.Trail(section)})
	}
	d.MoreMatches = len(found.More)
	r.job.headline += fmt.Sprintf(" · %d of %s", len(found.Best), count(len(found.Best)+len(found.More), "matching section"))
	if len(found.Missing) > 0 {
		d.note("Not found: %.200s", strings.Join(found.Missing, ", "))
	}
	if len(found.More) == 0 {
		d.note("No more sections match.")
		return labelled(r.text, found.Best)
	}
	var places []string
	for _, section := range found.More[:min(len(found.More), listedMatches)] {
		places = append(places, fmt.Sprintf("%.300s", place(r.text, section)))
	}
	d.note("%s. The next best:\n%s", count(len(found.More), "more matching section"), strings.Join(places, "\n"))
	r.noteHowToRead(found.More[0].First)
	return labelled(r.text, found.Best)
}

func (r pageReader) noteHowToRead(line int) {
	if !r.job.uncut {
		r.details.note("To read from a line: %s", callFrom(r.request, line))
	}
}

func (r pageReader) noteOutline(title string, shown excerpt.Range) {
	entries, total := r.text.Outline(shown)
	r.details.Outline = entries
	if total > 0 {
		r.details.note("%s, by line (%d of %d):\n%s\n", title, len(entries), total, strings.Join(entries, "\n"))
	}
}

func (r pageReader) noteFolding() {
	if r.text.IsFolded() {
		r.details.note("A line too long for one result is folded: it counts as lines of about %d bytes, with no break added.", excerpt.FoldBytes)
	}
}

package tools

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"pairhelm/tools/excerpt"
	"pairhelm/tools/extract/markdown"
	"pairhelm/tools/lean"
	"pairhelm/tools/page"
	"pairhelm/tools/search"
)

// summarised is what the details of the two summarising tools share.
type summarised struct {
	OK       bool     `json:"ok"`
	Summary  *string  `json:"summary"`
	Warnings []string `json:"warnings"`
	Error    *string  `json:"error"`
	DebugLog string   `json:"debug_log,omitempty"`
}

func (s *summarised) report(warnings []string, err error) {
	s.OK = err == nil
	s.Warnings = warnings
	s.Error = errorText(err)
}

func errorText(err error) *string {
	if err == nil {
		return nil
	}
	return new(err.Error())
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

type searchCodexArgs struct {
	searchArgs
	Summarize      bool `json:"summarize,omitempty" default:"true"`
	TimeoutSeconds int  `json:"timeout_seconds,omitempty" default:"120" range:"5-300"`
}

// SearchCodexDetails are the details of web_search_codex.
type SearchCodexDetails struct {
	summarised
	Query     string          `json:"query"`
	Provider  string          `json:"provider"`
	Results   []search.Result `json:"results"`
	ErrorKind string          `json:"error_kind,omitempty"`
}

func (d *SearchCodexDetails) report(warnings []string, err error) {
	d.summarised.report(warnings, err)
	d.Results = append([]search.Result{}, d.Results...)
}

func (s searcher) webSearchCodex() Tool {
	return define(Tool{
		Name: "web_search_codex", Title: "Search, and have Codex summarise", ReadOnly: true, OpenWorld: true, ignores: "cwd",
		Description: "web_search plus a Codex summary of the results. Slower; spends quota.",
	}, func(ctx context.Context, job *job, args searchCodexArgs, details *SearchCodexDetails) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, seconds(args.TimeoutSeconds))
		defer cancel()
		answer, err := s.search(ctx, job, args.searchArgs)
		*details = SearchCodexDetails{Query: args.Query, Provider: answer.Provider, Results: answer.Results, ErrorKind: searchErrorKind(err)}
		if err != nil {
			return "", err
		}
		evidence := listResults(args.Query, answer)
		if !args.Summarize || len(answer.Results) == 0 {
			return evidence, nil
		}
		return details.summarise(ctx, job, "Answer the query from these search results, and name the URL behind each claim.", evidence), nil
	})
}

type fetchCodexArgs struct {
	URL            string `json:"url"`
	Question       string `json:"question,omitempty" jsonschema:"To answer from the whole page"`
	Extract        string `json:"extract,omitempty" default:"summary" enum:"summary,text,markdown"`
	MaxChars       int    `json:"max_chars,omitempty" default:"12000" range:"500-50000"`
	Summarize      *bool  `json:"summarize,omitempty" jsonschema:"Default true if extract is summary"`
	TimeoutSeconds int    `json:"timeout_seconds,omitempty" default:"120" range:"5-300"`
}

func (args fetchCodexArgs) wantsSummary() bool {
	if args.Summarize != nil {
		return *args.Summarize
	}
	return args.Extract == "summary" || args.Question != ""
}

func (args fetchCodexArgs) task() string {
	if args.Question == "" {
		return "Summarise this page for a programmer, keeping exact names, versions and commands."
	}
	return "Answer this question from the page, keeping exact names, versions and commands: " + args.Question
}

// FetchCodexDetails are the details of web_fetch_codex.
type FetchCodexDetails struct {
	summarised
	URL            string   `json:"url"`
	FinalURL       string   `json:"final_url"`
	Status         int      `json:"status"`
	ContentType    string   `json:"content_type"`
	Charset        string   `json:"charset"`
	Title          string   `json:"title"`
	Text           string   `json:"text"`
	Markdown       string   `json:"markdown"`
	RawText        string   `json:"raw_text"`
	Truncated      bool     `json:"truncated"`
	FullOutputPath string   `json:"full_output_path,omitempty"`
	Notes          []string `json:"notes,omitempty"` // What the text says after the page.

	showsText bool // The model is sent Text, and not Markdown.
}

func (d FetchCodexDetails) withoutCopies() any {
	d.RawText = ""
	if d.showsText {
		d.Markdown = ""
	} else {
		d.Text = ""
	}
	return d
}

func webFetchCodex() Tool {
	return define(Tool{
		Name: "web_fetch_codex", Title: "Read a page, and have Codex summarise", ReadOnly: true, OpenWorld: true, ignores: "cwd",
		Description: "Up to max_chars of a page plus a Codex summary. Slower; spends quota.",
	}, runFetchCodex)
}

func runFetchCodex(ctx context.Context, job *job, args fetchCodexArgs, details *FetchCodexDetails) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, seconds(args.TimeoutSeconds))
	defer cancel()
	args.Question = strings.TrimSpace(args.Question)
	p, err := load(ctx, job, pageRequest{url: args.URL})
	*details = FetchCodexDetails{
		URL: args.URL, FinalURL: finalURL(p), Status: p.Status, ContentType: p.ContentType, Charset: p.Charset, Title: p.Title,
		showsText: args.Extract == "text",
	}
	switch {
	case err != nil:
		return "", err
	case p.Image != nil:
		return "", fmt.Errorf("%s is an image (%s), which has no text; web_fetch shows it", finalURL(p), p.Image.MediaType)
	case strings.TrimSpace(p.Content.Text) == "":
		return "", fmt.Errorf("%s has no text; look for another source", finalURL(p))
	}
	// The URLs in a summary are checked against the evidence, so they stay whole.
	shown := lean.Excerpt{Markdown: details.fill(job, p, args), Page: p.URL, KeepSite: args.wantsSummary()}.Shorten()
	evidence := withNotes(header(p)+shown, details.Notes)
	if !args.wantsSummary() {
		return evidence, nil
	}
	return details.summarise(ctx, job, args.task(), evidence), nil
}

// fill keeps all three forms of the page, and gives the one that the model is sent.
func (d *FetchCodexDetails) fill(job *job, p *page.Page, args fetchCodexArgs) markdown.Marked {
	d.Text = firstChars(p.PlainText(), args.MaxChars)
	d.Markdown = firstChars(p.Content.Text, args.MaxChars)
	d.RawText = firstChars(p.AllText(), args.MaxChars)
	if d.showsText {
		shown := d.pick(job, excerpt.New(markdown.Marked{Text: p.PlainText()}, false), 1, args)
		d.Text = shown.Text
		return shown
	}
	text := p.Lines()
	first := 1
	if args.Question == "" {
		first = fragmentLine(job, p, text)
	}
	shown := d.pick(job, text, first, args)
	d.Markdown = shown.Text
	return shown
}

// pick gives up to max_chars of a text: the sections that match the question, or else what
// follows a line.
func (d *FetchCodexDetails) pick(job *job, text *excerpt.Text, first int, args fetchCodexArgs) markdown.Marked {
	start := text.Lines(first, 0, 1).Start
	end := start + len(firstChars(text.Text[start:], args.MaxChars))
	shown := text.Slice(start, end)
	d.Truncated = len(shown.Text) < len(text.Text)
	if !d.Truncated {
		return shown
	}
	path, where := spill("page-*.md", text.Text)
	d.FullOutputPath = path
	if args.Question != "" {
		if sections, note := matching(text, args); sections.Text != "" {
			d.Notes = append(d.Notes, note, where)
			return sections
		}
		job.warn("no section has a word of the question, so only the start of the page was read")
	}
	if first > 1 {
		d.Notes = append(d.Notes, fmt.Sprintf("Shown from line %d.", first))
	}
	if end == len(text.Text) {
		d.Notes = append(d.Notes, where)
		return shown
	}
	d.Notes = append(d.Notes, fmt.Sprintf("Cut at %d characters. %s", args.MaxChars, where))
	// The plain text has other lines than web_fetch shows.
	if !d.showsText {
		d.Notes = append(d.Notes, "To go on: "+callFrom(pageRequest{url: args.URL}, text.LineAt(end)))
	}
	return shown
}

// matching gives the sections that match the question best, within max_chars, and a note on them.
func matching(text *excerpt.Text, args fetchCodexArgs) (sections markdown.Marked, note string) {
	const maxSections, labelBytes = 12, 100
	found := text.Find(excerpt.Query{Words: args.Question, MaxSections: maxSections, MaxBytes: args.MaxChars - labelBytes})
	best := found.Best
	sections = labelled(text, best)
	for len(best) > 1 && utf8.RuneCountInString(sections.Text) > args.MaxChars {
		best = best[:len(best)-1]
		sections = labelled(text, best)
	}
	note = fmt.Sprintf("Shown are the best %d of %s.", len(best), count(len(found.Best)+len(found.More), "matching section"))
	return sections.Slice(0, len(firstChars(sections.Text, args.MaxChars))), note
}

func firstChars(text string, chars int) string { return fmt.Sprintf("%.*s", chars, text) }

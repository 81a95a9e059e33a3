package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"pairhelm/tools/extract"
	"pairhelm/tools/lean"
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
	Extract        string `json:"extract,omitempty" default:"summary" enum:"summary,text,markdown"`
	MaxChars       int    `json:"max_chars,omitempty" default:"12000" range:"500-50000"`
	Summarize      *bool  `json:"summarize,omitempty" jsonschema:"Default true if extract is summary"`
	TimeoutSeconds int    `json:"timeout_seconds,omitempty" default:"120" range:"5-300"`
}

func (args fetchCodexArgs) wantsSummary() bool {
	if args.Summarize != nil {
		return *args.Summarize
	}
	return args.Extract == "summary"
}

type fetchCodexDetails struct {
	summarised
	URL            string `json:"url"`
	FinalURL       string `json:"final_url"`
	Status         int    `json:"status"`
	ContentType    string `json:"content_type"`
	Charset        string `json:"charset"`
	Title          string `json:"title"`
	Text           string `json:"text"`
	Markdown       string `json:"markdown"`
	RawText        string `json:"raw_text"`
	Truncated      bool   `json:"truncated"`
	FullOutputPath string `json:"full_output_path,omitempty"`
}

func webFetchCodex() Tool {
	return define(Tool{
		Name: "web_fetch_codex", Title: "Read a page, and have Codex summarise", ReadOnly: true, OpenWorld: true, ignores: "cwd",
		Description: "Up to max_chars of a page plus a Codex summary of it. Slower; spends quota.",
	}, func(ctx context.Context, job *job, args fetchCodexArgs, details *fetchCodexDetails) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, seconds(args.TimeoutSeconds))
		defer cancel()
		p, err := load(ctx, job, args.URL, false)
		*details = fetchCodexDetails{URL: args.URL, FinalURL: p.finalURL(), Status: p.Status, ContentType: p.ContentType, Charset: p.charset, Title: p.Title}
		if err != nil {
			return "", err
		}
		if strings.TrimSpace(p.Markdown) == "" {
			return "", fmt.Errorf("%s has no text; look for another source", p.finalURL())
		}
		job.headline = p.headline()
		evidence := p.header() + details.fill(&p, args)
		if !args.wantsSummary() {
			return evidence, nil
		}
		return details.summarise(ctx, job, "Summarise this page for a programmer, keeping exact names, versions and commands.", evidence), nil
	})
}

// fill keeps all three forms of the page, and gives the one that the model is sent.
func (d *fetchCodexDetails) fill(p *page, args fetchCodexArgs) string {
	all := p.Text
	if p.source != nil {
		all = extract.AllText(p.source)
	}
	first := func(text string) string { return fmt.Sprintf("%.*s", args.MaxChars, text) }
	d.Text = first(p.Text)
	d.Markdown = first(p.Markdown)
	d.RawText = first(all)
	whole, shown := p.Markdown, d.Markdown
	if args.Extract == "text" {
		whole, shown = p.Text, d.Text
	}
	d.Truncated = len(shown) < len(whole)
	if args.Extract != "text" {
		// The URLs in a summary are checked against these, so they stay whole.
		shown = p.forModel(lean.Excerpt{Markdown: shown, KeepSite: args.wantsSummary()})
	}
	if !d.Truncated {
		return shown
	}
	path, where := spill("page-*.md", whole)
	d.FullOutputPath = path
	return fmt.Sprintf("%s\n\n[Cut at %d characters. %s]", shown, args.MaxChars, where)
}

package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/withhold"
	"pairhelm/tools/search"
)

// searcher shares one client between the search tools, so that they keep one pace.
type searcher struct{ client *search.Client }

type searchArgs struct {
	Query      string `json:"query"`
	MaxResults int    `json:"max_results,omitempty" default:"5" range:"1-10"`
	Freshness  string `json:"freshness,omitempty" default:"any" enum:"any,day,week,month,year"`
}

// SearchDetails are the details of web_search.
type SearchDetails struct {
	Query       string          `json:"query"`
	Backend     string          `json:"backend"`
	ResultCount int             `json:"resultCount"`
	Results     []search.Result `json:"results"`
	ErrorKind   string          `json:"errorKind,omitempty"`
	Warnings    []string        `json:"warnings,omitempty"`
}

func (d *SearchDetails) report(warnings []string, _ error) {
	d.Warnings = warnings
	d.Results = append([]search.Result{}, d.Results...) // An empty list, never null.
}

func (s searcher) webSearch() Tool {
	return define(Tool{
		Name: "web_search", Title: "Search the web", ReadOnly: true, OpenWorld: true,
		Description: "Search the web; read a result with web_fetch.",
	}, func(ctx context.Context, job *job, args searchArgs, details *SearchDetails) (string, error) {
		answer, err := s.search(ctx, job, args)
		*details = SearchDetails{Query: args.Query, Backend: answer.Provider, ResultCount: len(answer.Results), Results: answer.Results, ErrorKind: searchErrorKind(err)}
		if err != nil {
			return "", err
		}
		return listResults(args.Query, answer), nil
	})
}

// SearchProviders picks out the settings that decide where a search goes.
func SearchProviders(s config.Settings) search.Providers {
	return search.Providers{
		Choice:   s.SearchProvider,
		BraveKey: s.BraveAPIKey, BraveURL: s.BraveURL,
		ExaKey: s.ExaAPIKey, ExaURL: s.ExaURL,
		TavilyKey: s.TavilyAPIKey, TavilyURL: s.TavilyURL,
		KagiKey: s.KagiAPIKey, KagiURL: s.KagiURL,
		SearXNGURL: s.SearXNGURL, DuckDuckGoURL: s.DuckDuckGoURL,
	}
}

func (s searcher) search(ctx context.Context, job *job, args searchArgs) (search.Answer, error) {
	if err := withhold.CheckQuery(git.Root(job.dir), args.Query); err != nil {
		return search.Answer{}, &search.Error{Kind: "query", Message: err.Error()}
	}
	job.progress("searching")
	query := search.Query{Text: args.Query, Max: args.MaxResults, Freshness: args.Freshness}
	answer, err := s.client.Search(ctx, SearchProviders(job.settings), query)
	job.warnings = append(job.warnings, answer.Warnings...)
	job.headline = fmt.Sprintf("%s from %s", count(len(answer.Results), "result"), answer.Provider)
	return answer, err
}

func searchErrorKind(err error) string {
	if failure, ok := errors.AsType[*search.Error](err); ok {
		return failure.Kind
	}
	return ""
}

func listResults(query string, answer search.Answer) string {
	if len(answer.Results) == 0 {
		return fmt.Sprintf("No results for %q from %s. Try fewer or other words, or a wider freshness.", query, answer.Provider)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Results for %q from %s:", query, answer.Provider)
	for i, result := range answer.Results {
		fmt.Fprintf(&b, "\n\n%d. **%s**\n   %s", i+1, result.Title, result.URL)
		if result.Date != "" {
			fmt.Fprintf(&b, " (%s)", result.Date)
		}
		if result.Snippet != "" {
			b.WriteString("\n   " + result.Snippet)
		}
	}
	return b.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

package cli

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/muesli/termenv"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"pairhelm/session/config"
	"pairhelm/tools"
	"pairhelm/ui/kit"
)

func searchCommand() *cobra.Command {
	var (
		maxResults int
		freshness  string
	)
	ages := []string{"any", "day", "week", "month", "year"}
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Search the web",
		Long: `Search with the provider that the searchProvider setting names: brave, exa, tavily, kagi,
searxng or duckduckgo. Without it, use Brave if there is a key, else SearXNG if it has a
URL, else DuckDuckGo. The last line names the provider.

For JSON, use 'pairhelm call web_search'.`,
		Example: `  pairhelm search go context cancellation
  pairhelm search -n 10 --freshness week "sqlite release notes"
  pairhelm search -- git log --follow`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			query := strings.TrimSpace(strings.Join(words, " "))
			switch {
			case query == "":
				return usagef("the query is empty; give a few words to search for")
			case maxResults < 1 || maxResults > 10:
				return usagef("--max-results is from 1 to 10, not %d", maxResults)
			case !slices.Contains(ages, strings.ToLower(freshness)):
				return usagef("--freshness is any, day, week, month or year, not %q", freshness)
			}
			details, err := callForPerson[tools.SearchDetails](cmd, "web_search", map[string]any{"query": query, "max_results": maxResults, "freshness": freshness})
			if err != nil {
				return err
			}
			printWarnings(cmd, details.Warnings)
			return printResults(cmd.OutOrStdout(), details)
		},
	}
	cmd.Flags().IntVarP(&maxResults, "max-results", "n", 5, "show at most `N` results, from 1 to 10")
	cmd.Flags().StringVar(&freshness, "freshness", "any", "only pages from the last `PERIOD`: day, week, month or year")
	_ = cmd.RegisterFlagCompletionFunc("freshness", cobra.FixedCompletions(ages, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// printResults colours and wraps only on a terminal. A URL is never wrapped, so that it
// can be clicked.
func printResults(out io.Writer, found tools.SearchDetails) error {
	th := new(kit.Theme)
	width := math.MaxInt
	if f, ok := out.(*os.File); ok && isTerminal(f) {
		settings, _ := config.Load()
		th = kit.NewTheme(kit.PaletteNamed(settings.Theme), termenv.NewOutput(f, termenv.WithTTY(true)).EnvColorProfile())
		if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 20 {
			width = min(columns, 100) - 4
		}
	}
	var b strings.Builder
	for i, result := range found.Results {
		lines := append(kit.Styled(th.Bold, result.Title, width), th.Accent.Render(kit.Line(result.URL)))
		if about := strings.Trim(result.Date+" · "+result.Snippet, " ·"); about != "" {
			lines = append(lines, kit.Wrap(about, width)...)
		}
		fmt.Fprintf(&b, "%2d. %s\n\n", i+1, strings.Join(lines, "\n    "))
	}
	last := fmt.Sprintf("%s from %s", kit.Count(found.ResultCount, "result"), found.Backend)
	if found.ResultCount == 0 {
		last = fmt.Sprintf("No results from %s. Try fewer or other words, or a wider --freshness.", found.Backend)
	}
	_, err := fmt.Fprintln(out, b.String()+th.Muted.Render(last))
	return err
}

package e2e

import (
	"strings"
	"testing"

	"pairhelm/session/config"
)

func TestSearchProviderIsChosenInPi(t *testing.T) {
	const key = "tvly-0123456789abcdefghij"
	term := newDesk(t).tui(100, 30).enter("hello").sees("Done.").enter("/web-search-config exa").sees("Exa key", "Kagi", "SearXNG", "in use")
	term.press("Enter").sees("exaApiKey is empty")
	term.raw("meant-for-exa").press("Down").sees("Tavily key")
	term.raw("\x1b[200~" + key + "\x1b[201~").sees(strings.Repeat("•", len(key)))
	term.press("Enter").sees("Saved. Search uses Tavily.")
	if got, err := config.Load(); got.SearchProvider != "tavily" || got.TavilyAPIKey != key || got.ExaAPIKey != "" {
		t.Errorf("the settings are %+v (%v)", got, err)
	}
	lacks(t, term.screen(), key)
}

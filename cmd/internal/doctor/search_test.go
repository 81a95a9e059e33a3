package doctor

import (
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/config"
)

func TestSearchNamesTheProviderAndAnyKeyThatIsNotInUse(t *testing.T) {
	codextest.Isolate(t)
	finds := func(status Status, detail, cure string) {
		t.Helper()
		if got := checkSearch(); got.Status != status || !strings.Contains(got.Detail, detail) || !strings.Contains(got.Cure, cure) {
			t.Errorf("got %+v, want %v with %q and %q", got, status, detail, cure)
		}
	}
	t.Setenv("TAVILY_API_KEY", "tvly-0123456789abcdefghijklm")
	finds(Warn, "DuckDuckGo", "(TAVILY_API_KEY or tavilyApiKey); to use it, run `pairhelm config set searchProvider tavily`")
	t.Setenv("SEARXNG_URL", "http://searx.invalid")
	finds(OK, "A key for Tavily is set", "")
	if err := config.Set(config.SearchProvider, "tavily"); err != nil {
		t.Fatal(err)
	}
	finds(OK, "Tavily, with the key tvl********klm from TAVILY_API_KEY", "")
	t.Setenv("TAVILY_API_KEY", "")
	finds(Fail, "neither tavilyApiKey nor TAVILY_API_KEY", "config set tavilyApiKey")
}

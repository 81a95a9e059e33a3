package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachNewProviderHasAKeyAndAnAddress(t *testing.T) {
	isolate(t)
	for _, id := range []string{"exa", "tavily", "kagi"} {
		must(t, Set(id+"ApiKey", id+"-0123456789abcdefghijklm"))
		shows(t, strings.ToUpper(id)+"_API_KEY", id[:3]+"********klm", Path())
		t.Setenv("PAIRHELM_"+strings.ToUpper(id)+"_URL", "https://gateway.example.org/"+id)
		must(t, Set(SearchProvider, strings.ToUpper(id)))
	}
	s, err := Load()
	must(t, err)
	says(t, fmt.Sprintf("%+v", s), "SearchProvider:kagi", "ExaAPIKey:exa-", "TavilyAPIKey:tavily-", "KagiAPIKey:kagi-",
		"ExaURL:https://gateway.example.org/exa", "TavilyURL:https://gateway.example.org/tavily", "KagiURL:https://gateway.example.org/kagi")
	says(t, Set(SearchProvider, "bing"), "one of", "tavily")
	says(t, Set("exaApiKey", "two words"), "one word")
}

func TestAnOddKeyMeantForAnotherProgramStopsNothing(t *testing.T) {
	isolate(t)
	t.Setenv("TAVILY_API_KEY", "op://Private/Tavily key/credential")
	_, err := Load()
	must(t, err)
}

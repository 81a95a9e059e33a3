package search

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Providers holds the user's settings. An empty URL means the provider's own endpoint.
type Providers struct {
	// Choice is the ID of the Service to use. When it is empty or "auto", Brave runs if there
	// is a key, else SearXNG if it has a URL, else DuckDuckGo. The other keys change nothing
	// then, since they are often in the environment for another program.
	Choice string

	BraveKey, BraveURL, SearXNGURL, DuckDuckGoURL string
	ExaKey, ExaURL                                string
	TavilyKey, TavilyURL                          string
	KagiKey, KagiURL                              string
}

// Service is a provider as the user knows it.
type Service struct {
	ID    string // The value of the searchProvider setting that chooses it.
	Name  string
	Needs string // The setting that holds its key or address; empty if it needs neither.
	Ready bool   // It has what it needs.
}

// provider is one search service, as the user set it up.
type provider struct {
	id, name    string
	backend     string // Its name in results, if that is not its id.
	needs       string // As in Service.
	endpoint    string
	setting     string // Where the user changes the endpoint.
	key         string // Kept out of everything that Search returns.
	keyVariable string // Empty for a provider that takes no key.
	keyHeader   string
	gap         time.Duration // Between requests, until the service states its own limit.
	attempts    int           // For one search while it is told to slow down; maxAttempts if 0.
	maxChars    int
	maxWords    int
	others      string // How to use another provider, as the end of a sentence.

	request func(endpoint *url.URL, q Query) (*http.Request, error)
	read    func(p provider, r reply) (Answer, error)
}

func (p provider) parse(r reply) (Answer, error) { return p.read(p, r) }

func (p Providers) all() []provider {
	return []provider{
		brave(p.BraveURL, strings.TrimSpace(p.BraveKey)),
		exa(p.ExaURL, strings.TrimSpace(p.ExaKey)),
		tavily(p.TavilyURL, strings.TrimSpace(p.TavilyKey)),
		kagi(p.KagiURL, strings.TrimSpace(p.KagiKey)),
		searXNG(strings.TrimSpace(p.SearXNGURL)),
		duckDuckGo(p.DuckDuckGoURL),
	}
}

// Services lists every provider.
func (p Providers) Services() (services []Service) {
	for _, candidate := range p.all() {
		services = append(services, candidate.service())
	}
	return services
}

// InUse is the provider that a search goes to.
func (p Providers) InUse() Service { return p.choose().service() }

// SpareKeys tells the user of each key that is set but not in use, and how to use it. It is
// empty if there is none.
func (p Providers) SpareKeys() string {
	inUse := p.chosenID()
	var sentences []string
	for _, other := range p.all() {
		if other.key != "" && other.id != inUse {
			sentences = append(sentences, fmt.Sprintf("A key for %s is set (%s or %s); to use it, run `pairhelm config set searchProvider %s`.",
				other.name, other.keyVariable, other.needs, other.id))
		}
	}
	return strings.Join(sentences, " ")
}

func (p Providers) chosenID() string {
	switch {
	case p.Choice != "" && p.Choice != "auto":
		return p.Choice
	case strings.TrimSpace(p.BraveKey) != "":
		return "brave"
	case strings.TrimSpace(p.SearXNGURL) != "":
		return "searxng"
	}
	return "duckduckgo"
}

func (p Providers) choose() provider {
	all := p.all()
	id := p.chosenID()
	at := slices.IndexFunc(all, func(candidate provider) bool { return candidate.id == id })
	if at < 0 {
		return provider{id: id, name: id, needs: "searchProvider"}
	}
	chosen := all[at]
	chosen.others = strings.TrimSpace("choose another provider with /web-search-config in Pi, or with `pairhelm config set` and " +
		"braveApiKey (BRAVE_SEARCH_API_KEY), searxngUrl or searchProvider. " + p.SpareKeys())
	return chosen
}

func (p provider) service() Service {
	ready := p.endpoint != "" && (p.keyVariable == "" || p.key != "")
	return Service{ID: p.id, Name: p.name, Needs: p.needs, Ready: ready}
}

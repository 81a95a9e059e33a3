package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pairhelm/codex"
)

// Settings are the user's choices, with the environment laid over the settings file.
type Settings struct {
	SearchProvider string // Empty or "auto" leaves the choice to the Brave key and the SearXNG URL.
	BraveAPIKey    string
	ExaAPIKey      string
	TavilyAPIKey   string
	KagiAPIKey     string
	SearXNGURL     string

	// An empty URL means the provider's own endpoint.
	BraveURL, ExaURL, TavilyURL, KagiURL, DuckDuckGoURL string

	AllowHosts      []string // Hosts, host:port pairs and CIDR ranges that fetch may reach.
	Codex           string
	AllowFullAccess bool
	TaskAccess      TaskAccess
	SummaryModel    string // Empty means Codex's default model.
	SummaryEffort   string
	ReviewsPerHour  int
	ApplyKey        string
	Theme           string
}

// Runner starts the user's Codex, with its debug logs in the scratch folder.
func (s Settings) Runner() codex.Runner {
	return codex.Runner{Program: s.Codex, Private: filepath.Join(StateDir(), "proof"), Scratch: ScratchDir, SaveLog: SaveScratch}
}

// BraveKey names the one setting that is also read from rpiv-web-tools' file.
const BraveKey = "braveApiKey"

// SearchProvider names the setting that chooses where searches go.
const SearchProvider = "searchProvider"

// option is one setting. Values reach it as text, wherever they were typed.
type option struct {
	name, env, preset, about string
	secret                   bool
	// set checks the text, stores it in the Settings and returns its JSON form.
	set func(string) (any, error)
}

func options(s *Settings) []option {
	return []option{
		{name: SearchProvider, env: "PAIRHELM_SEARCH_PROVIDER",
			set:   into(&s.SearchProvider, oneOf("auto", "brave", "exa", "tavily", "kagi", "searxng", "duckduckgo")),
			about: "brave, exa, tavily, kagi, searxng or duckduckgo; when unset, the first of Brave, SearXNG and DuckDuckGo that is set up"},
		{name: BraveKey, env: "BRAVE_SEARCH_API_KEY", secret: true, set: into(&s.BraveAPIKey, word), about: "Brave Search key"},
		{name: "exaApiKey", env: "EXA_API_KEY", secret: true, set: into(&s.ExaAPIKey, anyText), about: "Exa key"},
		{name: "tavilyApiKey", env: "TAVILY_API_KEY", secret: true, set: into(&s.TavilyAPIKey, anyText), about: "Tavily key"},
		{name: "kagiApiKey", env: "KAGI_API_KEY", secret: true, set: into(&s.KagiAPIKey, anyText), about: "Kagi key"},
		{name: "searxngUrl", env: "SEARXNG_URL", set: into(&s.SearXNGURL, webURL), about: "SearXNG instance"},
		{name: "braveUrl", env: "PAIRHELM_BRAVE_URL", set: into(&s.BraveURL, webURL), about: "Replaces Brave's endpoint"},
		{name: "exaUrl", env: "PAIRHELM_EXA_URL", set: into(&s.ExaURL, webURL), about: "Replaces Exa's endpoint"},
		{name: "tavilyUrl", env: "PAIRHELM_TAVILY_URL", set: into(&s.TavilyURL, webURL), about: "Replaces Tavily's endpoint"},
		{name: "kagiUrl", env: "PAIRHELM_KAGI_URL", set: into(&s.KagiURL, webURL), about: "Replaces Kagi's endpoint"},
		{name: "duckduckgoUrl", env: "PAIRHELM_DUCKDUCKGO_URL", set: into(&s.DuckDuckGoURL, webURL), about: "Replaces DuckDuckGo's endpoint"},
		{name: "allowHosts", env: "PAIRHELM_ALLOW_HOSTS", set: into(&s.AllowHosts, list),
			about: "Private hosts that fetch may reach: host, host:port or CIDR, with commas between"},
		{name: "codex", env: "PAIRHELM_CODEX", preset: "codex", set: into(&s.Codex, program),
			about: "The Codex program"},
		{name: "allowFullAccess", preset: "false", set: into(&s.AllowFullAccess, boolean),
			about: "Let codex_task ask for the danger-full-access sandbox"},
		{name: "taskAccess", set: into(&s.TaskAccess, taskAccess),
			about: "What else tasks may have: PATH, write:PATH, $VARIABLE or mcp:SERVER, with commas between"},
		{name: "summaryModel", set: into(&s.SummaryModel, word),
			about: "Model for web summaries; Codex's default when unset"},
		{name: "summaryEffort", preset: "low", set: into(&s.SummaryEffort, oneOf(codex.Efforts()...)),
			about: "Reasoning effort for web summaries"},
		{name: "reviewsPerHour", preset: "20", set: into(&s.ReviewsPerHour, count),
			about: "Automatic reviews of one project in an hour, after which they pause"},
		{name: "applyKey", preset: "ctrl+s", set: into(&s.ApplyKey, chord),
			about: "Key that applies tool changes and sends findings"},
		{name: "theme", preset: "auto", set: into(&s.Theme, oneOf("auto", "dark", "light")),
			about: "Colours outside Pi; auto suits any background"},
	}
}

func into[T any](field *T, parse func(string) (T, error)) func(string) (any, error) {
	return func(text string) (any, error) {
		value, err := parse(text)
		if err == nil {
			*field = value
		}
		return value, err
	}
}

// program takes a name to look for on the PATH, or a path. A path is saved absolute,
// since a relative one would start a program from whichever repository is open.
func program(text string) (string, error) {
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		return filepath.Join("/", os.Getenv("HOME"), rest), nil
	}
	if strings.Contains(text, "/") {
		return filepath.Abs(text)
	}
	return text, nil
}

// anyText is for a key whose variable may be set for another program. An odd value there must
// not stop every tool of a user who never chose that provider.
func anyText(text string) (string, error) { return text, nil }

func word(text string) (string, error) {
	if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("it must be one word of plain ASCII, with no spaces or line breaks")
	}
	return text, nil
}

func webURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("it must be a URL that starts with http:// or https://")
	}
	return text, nil
}

func list(text string) ([]string, error) {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'`, r) }), nil
}

func boolean(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, errors.New("it must be true or false")
}

func count(text string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	if err != nil || n < 1 {
		return 0, errors.New("it must be a whole number from 1 up")
	}
	return n, nil
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		text = strings.ToLower(text)
		if !slices.Contains(choices, text) {
			return "", fmt.Errorf("it must be one of %s", strings.Join(choices, ", "))
		}
		return text, nil
	}
}

// chord takes keys that no screen uses for typing or moving. Terminals send Ctrl with
// H, I, J or M as Backspace, Tab or Enter, and Ctrl+C quits.
func chord(text string) (string, error) {
	text = strings.NewReplacer(" ", "", "-", "+").Replace(strings.ToLower(text))
	if ok, _ := regexp.MatchString(`^(ctrl\+[abd-gkln-z]|alt\+[a-z]|f([1-9]|1[0-2]))$`, text); !ok {
		return "", errors.New("it must be a key such as ctrl+g, alt+s or f2 (not Ctrl with C, H, I, J or M)")
	}
	return text, nil
}

package doctor

import (
	"fmt"
	"os"

	"pairhelm/session/config"
)

func checkSettings() []Check {
	summary := config.Path()
	if _, err := os.Stat(summary); err != nil {
		summary = "no file yet, so the defaults and the environment hold"
	}
	_, err := config.Load()
	checks := verdict("settings", summary, err, "change or remove it there; `pairhelm config set --help` explains each setting")
	if unknown := config.Unknown(); len(unknown) > 0 {
		typo := Check{"settings", Warn, fmt.Sprintf("%s has fields that this release does not know: %q", config.Path(), unknown),
			"if one is misspelt, take its name from `pairhelm config`"}
		if err == nil {
			return []Check{typo}
		}
		checks = append(checks, typo)
	}
	return checks
}

// checkSearch says which provider a search would go to. Asking it would spend its quota.
func checkSearch() Check {
	key, _ := config.Get(config.BraveKey)
	instance, _ := config.Get("searxngUrl")
	switch settings, err := config.Load(); {
	case err != nil:
		return Check{"search", Skipped, "needs settings that can be read", ""}
	case settings.BraveAPIKey != "":
		return Check{"search", OK, fmt.Sprintf("Brave, with the key %s from %s (not contacted)", key.Value, key.Source), ""}
	case settings.SearXNGURL != "":
		return Check{"search", OK, fmt.Sprintf("SearXNG at %s, from %s (not contacted)", instance.Value, instance.Source), ""}
	}
	return Check{"search", Warn, "DuckDuckGo, which needs no key but may answer with a challenge (not contacted)",
		"for steady results, run `pairhelm config set braveApiKey`, or set searxngUrl"}
}

package doctor

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"pairhelm/session/config"
	"pairhelm/tools"
)

func checkSettings() []Check {
	summary := config.Path()
	if _, err := os.Stat(summary); err != nil {
		summary = "no file yet, so the defaults and the environment hold"
	}
	_, err := config.Load()
	checks := verdict("settings", summary, err, "change or remove it there; `pairhelm config set --help` explains each setting")
	if unknown := config.Unknown(); len(unknown) > 0 {
		typo := Check{
			Name: "settings", Status: Warn,
			Detail: fmt.Sprintf("%s has fields that this release does not know: %q", config.Path(), unknown),
			Cure:   "if one is misspelt, take its name from `pairhelm config`",
		}
		if err == nil {
			return []Check{typo}
		}
		checks = append(checks, typo)
	}
	return checks
}

// checkSearch says which provider a search would go to. Asking it would spend its quota.
func checkSearch() Check {
	check := Check{Name: "search", Status: OK}
	settings, err := config.Load()
	if err != nil {
		check.Status = Skipped
		check.Detail = "needs settings that can be read"
		return check
	}
	providers := tools.SearchProviders(settings)
	service := providers.InUse()
	name := strings.TrimSuffix(service.Name, " Search")
	needed, _ := config.Get(service.Needs)
	switch {
	case !service.Ready:
		check.Status = Fail
		check.Detail = fmt.Sprintf("searchProvider is %s, but neither %s nor %s is set", service.ID, needed.Name, needed.Env)
		check.Cure = fmt.Sprintf("run `pairhelm config set %s`, or `pairhelm config unset searchProvider`", needed.Name)
	case service.Needs == "":
		check.Status = Warn
		check.Detail = name + ", which needs no key but may answer with a challenge (not contacted)"
		check.Cure = cmp.Or(providers.SpareKeys(), "for steady results, run `pairhelm config set braveApiKey`, or set searxngUrl or searchProvider")
	case needed.Secret:
		check.Detail = fmt.Sprintf("%s, with the key %s from %s (not contacted)", name, needed.Value, needed.Source)
	default:
		check.Detail = fmt.Sprintf("%s at %s, from %s (not contacted)", name, needed.Value, needed.Source)
	}
	if spare := providers.SpareKeys(); spare != "" && check.Status == OK && settings.SearchProvider == "" {
		check.Detail += ". " + spare
	}
	return check
}

package codex

import (
	"cmp"
	"context"
	"os"
	"strings"
)

// Ready says, with the cure, that Codex is missing, signed out, or cannot read its
// settings. It calls no model and takes at most a few tenths of a second, so it can come
// before any question to the user. Its errors are of type *Error.
func (r Runner) Ready(ctx context.Context) error {
	if _, err := r.Login(ctx); err != nil {
		return Describe(err)
	}
	return nil
}

// Login says how Codex gets to use its provider, or why it cannot.
func (r Runner) Login(ctx context.Context) (string, error) {
	// The user's file is not all of the settings: an administrator may choose the provider.
	var seen struct {
		Config struct {
			Provider  string `json:"model_provider"`
			Providers map[string]struct {
				KeyVariable string `json:"env_key"`
			} `json:"model_providers"`
		}
		RequiresOpenAIAuth bool
		Account            any
	}
	// Requirements may rule out the user's own sandbox, which no run of ours uses.
	c := confinement{Access: Access{Dir: "/"}, approval: "never"}
	_, err := r.ask(ctx, c.Access, c.settings(),
		question{method: "config/read", params: table{}, answer: &seen},
		question{method: "account/read", params: table{}, answer: &seen})
	if err != nil {
		return "", err
	}
	provider := cmp.Or(seen.Config.Provider, "openai")
	variable := seen.Config.Providers[provider].KeyVariable
	switch {
	case variable != "" && strings.TrimSpace(os.Getenv(variable)) == "":
		return "", Errorf(KindAuth, "the provider %s takes its key from %s, which is not set; set %[2]s where your agent starts", provider, variable)
	case variable != "":
		return "the provider " + provider + " has its key in " + variable, nil
	case !seen.RequiresOpenAIAuth:
		return "the provider " + provider + " needs no login", nil
	case os.Getenv("CODEX_API_KEY") != "":
		return "the key is in CODEX_API_KEY", nil
	case seen.Account == nil:
		return "", Errorf(KindAuth, "Codex is not signed in; run `codex login`")
	}
	return "signed in, for the provider " + provider, nil
}

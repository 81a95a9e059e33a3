package codex

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"

	gotoml "github.com/pelletier/go-toml/v2"
)

// Config is what pairhelm needs to know of the user's Codex settings.
type Config struct {
	Model    string `toml:"model"`
	Effort   string `toml:"model_reasoning_effort"`
	Provider string `toml:"model_provider"` // The service that prompts are sent to.
}

// Home is where Codex keeps its settings, its login and its threads.
func Home() string {
	return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(os.Getenv("HOME"), ".codex"))
}

// ConfigPath is the user's Codex settings file.
func ConfigPath() string { return filepath.Join(Home(), "config.toml") }

// ReadConfig gives Codex's defaults where the file says nothing. A file that is not TOML
// stops Codex too, which then says why.
func ReadConfig() (Config, error) {
	config := Config{Provider: "openai"}
	data, _ := os.ReadFile(ConfigPath())
	err := gotoml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &config)
	return config, err
}

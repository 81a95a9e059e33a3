package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pairhelm/session/storage"
)

const settingsVersion = 1

// Value is one setting as it is shown to the user.
type Value struct {
	Name   string `json:"name"`
	Value  string `json:"value"`  // Masked when Secret.
	Source string `json:"source"` // "default", a variable's name or a file's path.
	Env    string `json:"env,omitempty"`
	About  string `json:"about"`
	Secret bool   `json:"secret"`
}

// file is the settings file, with the fields that this release does not know.
type file map[string]json.RawMessage

// Load reads the settings. With an error it also returns all that could be read,
// so that a screen can open and show what is wrong.
func Load() (Settings, error) {
	settings, _, err := resolve()
	return settings, err
}

// List is Load for people: every setting, with where its value came from.
func List() ([]Value, error) {
	_, values, err := resolve()
	return values, err
}

// Describe is List without the values, and reads nothing.
func Describe() []Value {
	var values []Value
	for _, opt := range options(&Settings{}) {
		values = append(values, Value{Name: opt.name, Value: opt.preset, Env: opt.env, About: opt.about, Secret: opt.secret})
	}
	return values
}

// Get is List for one setting. Its name may be in any case, with dashes or underscores.
func Get(name string) (Value, error) {
	opt, err := find(name)
	if err != nil {
		return Value{}, err
	}
	values, err := List()
	return values[slices.IndexFunc(values, func(v Value) bool { return v.Name == opt.name })], err
}

// Set checks a value and saves it in the settings file.
func Set(name, text string) error {
	opt, err := find(name)
	if err != nil {
		return err
	}
	text = tidy(text)
	if text == "" {
		return fmt.Errorf("%s: the value is empty; to remove it, run `pairhelm config unset %[1]s`", opt.name)
	}
	if !utf8.ValidString(text) {
		return fmt.Errorf("%s: the value is not UTF-8 text; type or paste it again", opt.name)
	}
	value, err := opt.set(text)
	if err == nil && opt.secret {
		_, err = word(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", opt.name, err)
	}
	data, err := storage.Marshal(value)
	if err != nil {
		return err
	}
	return rewrite(opt, file{opt.name: data})
}

// Unset removes a setting from the settings file.
func Unset(name string) error {
	opt, err := find(name)
	if err != nil {
		return err
	}
	return rewrite(opt, nil)
}

// rewrite replaces every spelling of a name with the given fields.
func rewrite(opt option, with file) error {
	var saved file
	return storage.UpdateJSON(Path(), settingsVersion, &saved, func() error {
		next := file{}
		for key, value := range saved {
			if !opt.goesBy(key) {
				next[key] = value
			}
		}
		maps.Copy(next, with)
		saved = next
		return nil
	})
}

func find(name string) (option, error) {
	var names []string
	for _, opt := range options(&Settings{}) {
		if opt.goesBy(name) {
			return opt, nil
		}
		names = append(names, opt.name)
	}
	return option{}, fmt.Errorf("there is no setting %q; choose from %s", name, strings.Join(names, ", "))
}

func resolve() (Settings, []Value, error) {
	var (
		settings Settings
		values   []Value
		saved    file
	)
	faults := []error{storage.ReadJSON(Path(), settingsVersion, &saved)}
	for _, opt := range options(&settings) {
		if opt.preset != "" {
			_, _ = opt.set(opt.preset)
		}
		text, source, err := opt.lookup(saved)
		if text != "" {
			_, err = opt.set(text)
			if err != nil {
				err = fmt.Errorf("setting %s, from %s: %w", opt.name, source, err)
			}
		}
		faults = append(faults, err)
		if opt.secret {
			text = mask(text)
		} else if u, err := url.Parse(text); err == nil && u.User != nil {
			text = u.Redacted()
		}
		values = append(values, Value{
			Name: opt.name, Value: cmp.Or(text, opt.preset), Source: source, Env: opt.env, About: opt.about, Secret: opt.secret,
		})
	}
	return settings, values, errors.Join(faults...)
}

func (opt option) lookup(saved file) (text, source string, err error) {
	if text := tidy(os.Getenv(opt.env)); text != "" {
		return text, opt.env, nil
	}
	if text, err := saved.text(opt); text != "" || err != nil {
		return text, Path(), err
	}
	if opt.name == BraveKey {
		return rpivKey()
	}
	return "", "default", nil
}

// text gives a setting's value, under whichever spelling of its name.
func (f file) text(opt option) (text string, err error) {
	var from string
	for _, key := range slices.Sorted(maps.Keys(f)) {
		if !opt.goesBy(key) {
			continue
		}
		next, ok := typed(f[key])
		switch {
		case !ok:
			return "", fmt.Errorf("setting %s, from %s: it is not a plain value; replace it with `pairhelm config set %[1]s`", opt.name, Path())
		case next != "" && text != "" && next != text:
			return "", fmt.Errorf("%s has both %q and %q, with different values; remove one", Path(), from, key)
		case next != "":
			text = next
			from = key
		}
	}
	return text, nil
}

// goesBy takes a name in any case, with dashes or underscores, or as its variable.
func (opt option) goesBy(name string) bool {
	return fold(name) == fold(opt.name) || opt.env != "" && fold(name) == fold(opt.env)
}

// Unknown gives the fields of the settings file that mean nothing to this release.
func Unknown() []string {
	var saved file
	_ = storage.ReadJSON(Path(), settingsVersion, &saved) // Load reports that.
	return slices.DeleteFunc(slices.Sorted(maps.Keys(saved)), func(key string) bool {
		_, err := find(key)
		return err == nil || fold(key) == "version"
	})
}

// rpivKey reads the key that the user gave rpiv-web-tools. That file is never written.
func rpivKey() (key, source string, err error) {
	for _, base := range []string{xdg("XDG_CONFIG_HOME", ".config"), xdg("", ".config")} {
		var theirs struct {
			APIKey  string
			APIKeys struct{ Brave string }
		}
		path := filepath.Join(base, "rpiv-web-tools", "config.json")
		if err := storage.ReadJSON(path, storage.AnyVersion, &theirs); err != nil {
			return "", "default", err
		}
		if key := cmp.Or(tidy(theirs.APIKeys.Brave), tidy(theirs.APIKey)); key != "" {
			return key, path, nil
		}
	}
	return "", "default", nil
}

// typed gives a JSON value as one would type it, so that "true" and true, or a list
// and a string with commas, mean the same.
func typed(raw json.RawMessage) (text string, ok bool) {
	if json.Unmarshal(raw, &text) == nil {
		return tidy(text), true
	}
	var items []string
	if json.Unmarshal(raw, &items) == nil {
		return tidy(strings.Join(items, ",")), true
	}
	return string(raw), raw[0] != '{' && raw[0] != '['
}

// tidy drops the spaces and quotes that come along with a pasted value.
func tidy(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'“”‘’`, r) })
}

func fold(name string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
}

// mask shows enough of a long key to tell it from another, and nothing of a short one.
func mask(key string) string {
	switch {
	case key == "":
		return ""
	case len(key) < 20:
		return "********"
	}
	return key[:3] + "********" + key[len(key)-3:]
}

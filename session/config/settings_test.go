package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"pairhelm/codex/codextest"
	"pairhelm/session/storage"
)

const key = "BSA0123456789abcdefghijklm"

// version1 is what testdata/version1.json means, to this release and every later one.
var version1 = Settings{
	BraveAPIKey: key, SearXNGURL: "https://search.example.org/?a=1&b=2",
	BraveURL: "https://gateway.example.org/brave", DuckDuckGoURL: "https://gateway.example.org/ddg",
	AllowHosts: []string{"localhost:3000", "100.64.0.0/10"}, Codex: "/opt/my tools/codex", AllowFullAccess: true,
	SummaryModel: "gpt-5.5", SummaryEffort: "medium", ReviewsPerHour: 12, ApplyKey: "ctrl+g", Theme: "dark",
}

func isolate(t testing.TB) (home string) {
	t.Helper()
	codextest.Isolate(t)
	for _, v := range Describe() {
		if v.Env != "" {
			t.Setenv(v.Env, "")
		}
	}
	return os.Getenv("HOME")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t testing.TB, path, text string) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

func text(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func says(t testing.TB, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is missing from: %v", part, got)
		}
	}
}

func shows(t testing.TB, name, value, source string) {
	t.Helper()
	if got, err := Get(name); err != nil || got.Value != value || got.Source != source {
		t.Errorf("%s is %q from %s (%v), want %q from %s", name, got.Value, got.Source, err, value, source)
	}
}

func TestTheEnvironmentWinsOverTheFileAndTheFileOverTheDefault(t *testing.T) {
	isolate(t)
	shows(t, "codex", "codex", "default")
	must(t, Set("codex", "codex-nightly"))
	shows(t, "codex", "codex-nightly", Path())
	t.Setenv("PAIRHELM_CODEX", ` "/opt/codex"`+"\r")
	shows(t, "codex", "/opt/codex", "PAIRHELM_CODEX")
	t.Setenv("PAIRHELM_CODEX", " ")
	must(t, Unset("PAIRHELM_CODEX"))
	shows(t, "codex", "codex", "default")
}

func TestTheKeyOfRpivWebToolsIsUsedUntilWeHaveOurOwn(t *testing.T) {
	home := isolate(t)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "xdg"))
	old, later := filepath.Join(home, ".config/rpiv-web-tools/config.json"), filepath.Join(home, "xdg/rpiv-web-tools/config.json")
	put(t, old, `{"apiKey": "old0123456789abcdefghold"}`)
	shows(t, BraveKey, "old********old", old)
	const theirs = `{"version": "2.0.1", "apiKeys": {"brave": "new0123456789abcdefghnew", "exa": "x"}}`
	put(t, later, theirs)
	shows(t, BraveKey, "new********new", later)
	must(t, Set(BraveKey, key))
	if shows(t, BraveKey, "BSA********klm", Path()); text(t, later) != theirs {
		t.Error("their file was changed")
	}
}

func TestSecretsAreNeverShown(t *testing.T) {
	isolate(t)
	for _, secret := range []string{"hunter2", key, "hunter2 with a space 0123456789"} {
		t.Setenv("BRAVE_SEARCH_API_KEY", secret)
		t.Setenv("SEARXNG_URL", "https://me:hunter2@search.example.org")
		values, err := List()
		if shown := fmt.Sprint(values, err, Set(BraveKey, secret)); strings.Contains(shown, "ter2") || strings.Contains(shown, "3456") {
			t.Errorf("a secret is in %s", shown)
		}
	}
	settings, _ := Load()
	says(t, settings.SearXNGURL, "hunter2")
}

func TestUnknownFieldsSurviveASave(t *testing.T) {
	isolate(t)
	put(t, Path(), `{"future": {"b": 12345678901234567890, "a": "<&>"}, "Apply-Key": "f2", "THEME": "light", "braveKey": null}`)
	must(t, errors.Join(Set("applyKey", "f3"), Unset("theme")))
	if got := strings.Join(strings.Fields(text(t, Path())), ""); got != `{"applyKey":"f3","braveKey":null,"future":{"b":12345678901234567890,"a":"<&>"},"version":1}` {
		t.Errorf("saved %s", got)
	}
	if got := Unknown(); !slices.Equal(got, []string{"braveKey", "future"}) {
		t.Errorf("the unknown fields are %q", got)
	}
}

func TestVersion1MeansTheSameHoweverItWasSaved(t *testing.T) {
	isolate(t)
	sample := text(t, "testdata/version1.json")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	must(t, err)
	for name, saved := range map[string]string{
		"by pairhelm":   sample,
		"by Notepad":    "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"by PowerShell": wide,
		"by hand": strings.NewReplacer(`true`, `"Yes"`, `12,`, `" 12 ",`, `"version": 1`, `"Version": "1"`, `"medium"`, `"'MEDIUM' "`,
			`"ctrl+g"`, `"Ctrl-G"`, `"theme"`, `" Theme"`, `"summaryModel"`, `"summary_model"`, `"braveApiKey": "`, `"BRAVE_SEARCH_API_KEY": "\u00a0`,
			"[\n    \"localhost:3000\",\n    \"100.64.0.0/10\"\n  ]", `"localhost:3000; 100.64.0.0/10,"`).Replace(sample),
	} {
		put(t, Path(), saved)
		for range 2 {
			if got, err := Load(); err != nil || !reflect.DeepEqual(got, version1) || len(Unknown()) > 0 {
				t.Errorf("saved %s: %+v, %v, with %q unknown", name, got, err, Unknown())
			}
			must(t, Set("theme", "dark"))
		}
	}
}

func TestSetWritesVersion1(t *testing.T) {
	isolate(t)
	var sample file
	must(t, storage.ReadJSON("testdata/version1.json", 1, &sample))
	delete(sample, "version")
	for name, value := range sample {
		typed, _ := typed(value)
		must(t, Set(name, typed))
	}
	if got := text(t, Path()); got != text(t, "testdata/version1.json") {
		t.Errorf("saved %s", got)
	}
}

func TestAFileThatCannotBeReadIsNeverOverwritten(t *testing.T) {
	isolate(t)
	for saved, message := range map[string]string{
		"{\n\"theme\": \"dark\"\n\"applyKey\": \"f2\"\n}": "line 3",
		"{\r\n// mine\r\n}":         "line 2",
		"{\n\"theme\": \"da":        "line 2",
		"\n\n[1]":                   "line 3: unexpected array",
		"{}\n{}":                    "line 2",
		"theme = dark":              "line 1",
		"\x00\x00\x00":              "line 1",
		`{"version": "next"}`:       `write "version": 1`,
		`{"version": 2}`:            "newer pairhelm",
		`{"version": "2", "a": {}}`: "upgrade pairhelm",
	} {
		put(t, Path(), saved)
		settings, err := Load()
		for _, err := range []error{err, Set("theme", "light"), Unset("theme")} {
			says(t, err, Path(), message)
		}
		if text(t, Path()) != saved || settings.ApplyKey != "ctrl+s" || errors.Is(err, storage.ErrNewer) != strings.Contains(message, "pairhelm") {
			t.Errorf("%q became %q, and gave %+v, %v", saved, text(t, Path()), settings, err)
		}
	}
}

func TestAWrongValueNamesItsPlaceAndSpoilsNoOther(t *testing.T) {
	isolate(t)
	for field, message := range map[string]string{
		`"theme": "purple"`:                "auto, dark, light",
		`"reviewsPerHour": 2.5`:            "whole number",
		`"allowFullAccess": "maybe"`:       "true or false",
		`"searxngUrl": "localhost:8080"`:   "http://",
		`"applyKey": "ctrl+c"`:             "such as ctrl+g",
		`"codex": {"path": "x"}`:           "not a plain value",
		`"allowHosts": [8080]`:             "not a plain value",
		`"theme": "dark", "Theme": "auto"`: "remove one",
	} {
		put(t, Path(), `{"summaryModel": "kept", `+field+`}`)
		settings, err := Load()
		if says(t, err, Path(), message); settings.SummaryModel != "kept" || settings.AllowFullAccess || settings.Codex != "codex" {
			t.Errorf("%s gave %+v", field, settings)
		}
		must(t, Unset(strings.Split(field, `"`)[1]))
		_, err = Load()
		must(t, err)
	}
}

func TestNoPathLeadsIntoTheOpenRepository(t *testing.T) {
	home := isolate(t)
	t.Setenv("XDG_CONFIG_HOME", "relative")
	t.Setenv("XDG_STATE_HOME", ".")
	if Path() != home+"/.config/pairhelm/config.json" || StateDir() != home+"/.local/state/pairhelm" {
		t.Errorf("the paths are %s and %s", Path(), StateDir())
	}
	t.Chdir(home)
	for _, typed := range []string{"bin/codex", "~/bin/codex"} {
		must(t, Set("codex", typed))
		shows(t, "codex", home+"/bin/codex", Path())
	}
}

func TestAProjectGoesByItsRealPath(t *testing.T) {
	home := isolate(t)
	must(t, errors.Join(os.MkdirAll(home+"/a/shop", 0o700), os.MkdirAll(home+"/b/shop", 0o700), os.Symlink("a/shop", home+"/link")))
	if a := ProjectDir(home + "/a/shop"); a != ProjectDir(home+"/link") || a == ProjectDir(home+"/b/shop") {
		t.Errorf("the folders are %s, %s and %s", a, ProjectDir(home+"/link"), ProjectDir(home+"/b/shop"))
	}
}

// Whatever the file holds, a save either leaves it alone or changes just one setting.
func FuzzSettingsFile(f *testing.F) {
	isolate(f)
	for _, seed := range []string{text(f, "testdata/version1.json"), "null", "", `{"Version":null,"theme":[]}`, "\xff\xfe{\x00}\x00", `{"codex":1e999}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, saved string) {
		put(t, Path(), saved)
		want, _ := Load()
		if err := Set("applyKey", "f9"); err != nil {
			if says(t, err, Path()); text(t, Path()) != saved {
				t.Errorf("the refused file became %q", text(t, Path()))
			}
			return
		}
		want.ApplyKey = "f9"
		if got, _ := Load(); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v became %+v", want, got)
		}
	})
}

// A value that Set takes can be read back, and means what it meant in memory.
func FuzzTypedValue(f *testing.F) {
	isolate(f)
	for i, seed := range []string{key, `"http://a"`, "https://u:p@b", "x", "a, 'b';c", "~/c", "ON", "m", "High", "07", "Alt - S", "Dark"} {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, which uint8, typed string) {
		put(t, Path(), "")
		want, _ := Load()
		opt := options(&want)[int(which)%len(Describe())]
		if Set(opt.name, typed) != nil {
			return
		}
		_, _ = opt.set(tidy(typed))
		if got, err := Load(); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s = %q gave %+v, %v; want %+v", opt.name, typed, got, err, want)
		}
	})
}

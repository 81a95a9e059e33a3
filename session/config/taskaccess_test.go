package config

import (
	"fmt"
	"reflect"
	"testing"
)

func TestTaskAccessMeansTheSameHoweverItIsTyped(t *testing.T) {
	home := isolate(t)
	t.Setenv("SDK", "/opt/sdk")
	want := fmt.Sprint([]string{"/shop/.env.test", home + "/my sdk", "/opt/sdk/lib"}, []string{home + "/.gradle"}, []string{"DATABASE_URL"}, []string{"docs"})
	for _, saved := range []string{
		`".env.test,~/my sdk,$SDK/lib,$UNSET/,write:~/.gradle,$DATABASE_URL,mcp:docs"`,
		`" './.env.test' , \"~/my sdk/\",, ${SDK}/lib\r\n Write: $HOME/.gradle\n${DATABASE_URL}, MCP: docs,"`,
		`[".env.test", "~/my sdk", "/opt/sdk/lib", "write:~/.gradle", "$DATABASE_URL", "mcp:docs"]`,
	} {
		put(t, Path(), `{"taskAccess":`+saved+`}`)
		for range 2 {
			settings, err := Load()
			readable, writable := settings.TaskAccess.PathsFrom("/shop")
			if got := fmt.Sprint(readable, writable, settings.TaskAccess.Variables, settings.TaskAccess.Servers); err != nil || got != want {
				t.Errorf("%s\n got %s, %v\nwant %s", saved, got, err, want)
			}
			value, _ := Get("taskAccess")
			must(t, Set("taskAccess", value.Value))
		}
	}
	for _, bad := range []string{"$", "$A $B", "$A=1", "mcp:", "write:"} {
		if Set("taskAccess", bad) == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}

func TestTheSettingsOfTheSecondReleaseOpenWhole(t *testing.T) {
	isolate(t)
	put(t, Path(), text(t, "testdata/aa5a0f5/config.json"))
	want := Settings{
		SearchProvider: "exa", SearXNGURL: "https://searx.example", AllowHosts: []string{"localhost:8080", "10.0.0.0/8"}, Codex: "codex-beta",
		AllowFullAccess: true, SummaryModel: "small", SummaryEffort: "medium", ReviewsPerHour: 5, ApplyKey: "ctrl+g", Theme: "dark",
	}
	if got, err := Load(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheManualListsEverySetting(t *testing.T) {
	code := func(text string) string {
		if text == "" {
			return ""
		}
		return "`" + text + "`"
	}
	var table strings.Builder
	table.WriteString("| Setting | Variable | Default | Meaning |\n|---|---|---|---|\n")
	for _, v := range Describe() {
		fmt.Fprintf(&table, "| %s | %s | %s | %s |\n", code(v.Name), code(v.Env), code(v.Value), v.About)
	}
	if !strings.Contains(text(t, "../../docs/hosts.md"), table.String()+"\n") {
		t.Errorf("docs/hosts.md needs this table:\n%s", &table)
	}
}

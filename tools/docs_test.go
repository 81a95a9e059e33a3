package tools

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the argument tables in the manual")

func TestReferenceHasEachToolsArgumentsAndFields(t *testing.T) {
	for _, tool := range New().List() {
		mark := fmt.Sprintf("<!-- arguments of %s -->\n", tool.Name)
		path, page := pageWith(t, mark)
		if *update {
			page = regexp.MustCompile(mark+`(\n(\|.*\n)+)?`).ReplaceAllLiteralString(page, mark+argumentTable(tool))
			if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if !strings.Contains(page+"\n", mark+argumentTable(tool)+"\n") {
			t.Errorf("the table of %s is out of date; run go test ./tools -run Reference -update", tool.Name)
		}
		// A pairing's report and the MCP tools' results have pages of their own.
		for name := range tool.Output.Properties {
			if !tool.OffByDefault && !tool.MCPOnly && !strings.Contains(page, "`"+name+"`") {
				t.Errorf("the field %s of %s is not described in %s", name, tool.Name, path)
			}
		}
	}
}

// pageWith finds the page of the manual that has mark.
func pageWith(t *testing.T, mark string) (path, page string) {
	t.Helper()
	paths, _ := filepath.Glob("../docs/*.md")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(data), mark) {
			return path, string(data)
		}
	}
	t.Fatalf("no page of the manual has %q", mark)
	return "", ""
}

func argumentTable(tool Tool) string {
	table := "\n| Argument | Takes | Default | Notes |\n|---|---|---|---|\n"
	for _, name := range tool.Input.PropertyOrder {
		prop := tool.Input.Properties[name]
		var choices []string
		for _, choice := range prop.Enum {
			choices = append(choices, fmt.Sprintf("`%s`", choice))
		}
		preset := strings.Trim(string(prop.Default), `"`)
		switch {
		case slices.Contains(tool.Input.Required, name):
			preset = "required"
		case preset != "":
			preset = "`" + preset + "`"
		}
		takes, notes := cmp.Or(strings.Join(choices, ", "), prop.Type), prop.Description
		if limits, ranged := strings.CutPrefix(notes, "("); ranged {
			takes, notes = strings.NewReplacer("-", " to ", ")", "").Replace(limits), ""
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", name, takes, preset, notes)
	}
	return table
}

package trytool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/google/jsonschema-go/jsonschema"

	"pairhelm/ui/kit"
)

// field is one argument. It is a row of choices if it has any, else a line of text.
type field struct {
	name, about    string
	list, required bool
	choices        []string
	chosen         int
	input          kit.Input
	pasted         string // Text of several lines, which an input would flatten.
}

type form struct {
	fields []field
	cursor int
}

func newForm(schema *jsonschema.Schema) (f form) {
	for _, name := range schema.PropertyOrder {
		prop := schema.Properties[name]
		preset := strings.Trim(string(prop.Default), `"`)
		placeholder := cmp.Or(preset, "optional")
		required := slices.Contains(schema.Required, name)
		if required {
			placeholder = "required"
		}
		next := field{name: name, about: prop.Description, list: prop.Type == "array", required: required, input: kit.NewInput("", placeholder)}
		for _, choice := range prop.Enum {
			next.choices = append(next.choices, fmt.Sprint(choice))
		}
		if prop.Type == "boolean" {
			next.choices = []string{"false", "true"}
		}
		if next.choices != nil && placeholder == "optional" {
			next.choices = slices.Insert(next.choices, 0, "")
		}
		next.chosen = max(slices.Index(next.choices, preset), 0)
		f.fields = append(f.fields, next)
	}
	return f
}

func (f *form) press(key tea.KeyMsg) {
	at, n := &f.fields[f.cursor], len(f.fields)
	switch name := kit.KeyName(key); {
	case name == "down", name == "tab":
		f.cursor = (f.cursor + 1) % n
	case name == "up", name == "shift+tab":
		f.cursor = (f.cursor + n - 1) % n
	case at.choices != nil && name == "left":
		at.chosen = (at.chosen + len(at.choices) - 1) % len(at.choices)
	case at.choices != nil && (name == "right" || name == "space"):
		at.chosen = (at.chosen + 1) % len(at.choices)
	case at.choices != nil:
	case key.Paste && strings.ContainsAny(strings.TrimSpace(string(key.Runes)), "\r\n"):
		// Terminals paste a line break as a carriage return.
		at.pasted = at.value() + strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes))
	case at.pasted != "" && name == "backspace":
		at.pasted = ""
	case at.pasted == "":
		at.input.Update(key)
	}
}

func (f *field) value() string {
	if f.choices != nil {
		return f.choices[f.chosen]
	}
	return cmp.Or(f.pasted, f.input.Value())
}

// missing names the first required field that is empty, and goes to it.
func (f *form) missing() string {
	for i := range f.fields {
		if f.fields[i].required && strings.TrimSpace(f.fields[i].value()) == "" {
			f.cursor = i
			return f.fields[i].name
		}
	}
	return ""
}

// arguments leaves numbers and booleans as text, which the registry reads as it would a model's.
func (f *form) arguments() json.RawMessage {
	args := map[string]any{}
	for _, field := range f.fields {
		if value := field.value(); value != "" && field.list {
			args[field.name] = regexp.MustCompile(`\s*,\s*`).Split(strings.TrimSpace(value), -1)
		} else if value != "" {
			args[field.name] = value
		}
	}
	data, _ := json.Marshal(args)
	return data
}

func (f *form) lines(th *kit.Theme, width int) (lines []string) {
	column := min(18, width/2)
	for i := range f.fields {
		field, room := &f.fields[i], width-column-2
		var value string
		switch {
		case field.choices != nil:
			value = "‹ " + cmp.Or(field.value(), "default") + " ›"
		case field.pasted != "":
			value = kit.Count(strings.Count(strings.TrimRight(field.pasted, "\n"), "\n")+1, "pasted line") + th.Muted.Render("  backspace clears")
		case i == f.cursor:
			value = field.input.View(th, room)
		default:
			value = cmp.Or(kit.Line(field.value()), th.Muted.Render(field.input.Placeholder))
		}
		lines = append(lines, kit.Row(th, kit.Fit(th.Accent.Render(field.name), column)+value, width, i == f.cursor))
	}
	at := f.fields[f.cursor]
	about := strings.TrimSpace(at.about + kit.When(at.list, " (commas between)") + kit.When(at.choices != nil, " "+strings.Trim(strings.Join(at.choices, " · "), " ·")))
	return append(append(lines, ""), kit.Field(th, "", kit.When(about != "", at.name+": "+about), 2, width)...)
}

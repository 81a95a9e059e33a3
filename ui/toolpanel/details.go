package toolpanel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

const fieldColumn = 11

// describe gives the lines of the Details pane.
func (p *Panel) describe(width int) []string {
	th, r := p.theme, p.list.selected()
	switch {
	case r.tool != nil:
		return slices.Concat(p.standing(r.tool, width), p.declaration(r.tool, width))
	case r.group == nil:
		return nil
	}
	return slices.Concat(kit.Styled(th.Title, r.group.name, width),
		kit.Wrap(fmt.Sprintf("%s, ~%s tokens a request after apply\n", kit.Count(len(r.group.tools), "tool"), kit.Thousands(r.group.tokens)), width),
		kit.Styled(th.Muted, fmt.Sprintf("space, a, d and b act on the %s shown. Enter folds the group.", kit.Count(len(r.group.matching), "tool")), width))
}

func (p *Panel) standing(tool *selection.Tool, width int) []string {
	th := p.theme
	style, mark := look(th, tool.State)
	state := fmt.Sprintf("%s %s now and after apply", mark, tool.State)
	if after := p.stage.After(tool); after != tool.State {
		style, state = th.Pending, fmt.Sprintf("%s now, %s after %s", tool.State, after, p.ApplyKey)
	}
	lines := slices.Concat(kit.Styled(th.Title, tool.Label, width), kit.Styled(style, state, width))
	if tool.Locked != "" {
		lines = append(lines, kit.Styled(th.Warn, "It is "+tool.Locked+".", width)...)
	}
	if tool.Returns != "" && p.stage.After(tool) != selection.Blocked {
		lines = append(lines, kit.Styled(th.Warn, "Pi switches it on by itself "+tool.Returns+". Only b stops that.", width)...)
	}
	if tool.Own {
		lines = append(lines, th.Accent.Render("t")+th.Muted.Render(" tries it now"))
	}
	hint, _ := hints(&kit.Theme{}, &selection.Tool{ReadOnly: tool.ReadOnly, Destructive: tool.Destructive})
	lines = append(lines, "")
	for _, field := range [][2]string{
		{"Name", tool.Name}, {"Registrar", tool.Registrar}, {"Provider", tool.Provider}, {"Scope", tool.Scope}, {"Path", tool.Path},
		{"Cost", fmt.Sprintf("~%d tokens a request while active", tool.Tokens)}, {"Use", kit.Count(tool.Calls, "call") + " on this branch"}, {"Hint", hint},
	} {
		if field[1] != "" && (field[0] != "Use" || p.catalog.Branch != "") {
			lines = append(lines, kit.Field(th, field[0], field[1], fieldColumn, width)...)
		}
	}
	return lines
}

func (p *Panel) declaration(tool *selection.Tool, width int) []string {
	th := p.theme
	lines := append([]string{""}, kit.Wrap(cmp.Or(strings.TrimSpace(tool.Description), "No description."), width)...)
	section := func(title string, body []string) {
		if len(body) == 0 {
			body = []string{th.Muted.Render("none")}
		}
		lines = append(append(lines, "", th.Bold.Render(title)), body...)
	}
	section("Parameters", parameters(th, tool.Parameters, width))
	var guidelines []string
	for _, guideline := range tool.Guidelines {
		guidelines = append(guidelines, kit.Field(th, "•", guideline, 2, width)...)
	}
	section("Prompt Guidelines", guidelines)
	var schema bytes.Buffer
	if json.Indent(&schema, tool.Parameters, "", "  ") == nil {
		section("Parameters JSON Schema", kit.Styled(th.Muted, schema.String(), width))
	}
	return lines
}

// parameters lists a schema's properties, the required ones first.
func parameters(th *kit.Theme, raw json.RawMessage, width int) (lines []string) {
	var schema struct {
		Required   []string
		Properties map[string]struct {
			Type, Default any
			Description   string
			Enum          []any
		}
	}
	// Whatever of an odd schema does not fit this shape still shows in the schema itself.
	_ = json.Unmarshal(raw, &schema)
	names := slices.Sorted(maps.Keys(schema.Properties))
	for _, required := range []bool{true, false} {
		for _, name := range names {
			if slices.Contains(schema.Required, name) != required {
				continue
			}
			prop := schema.Properties[name]
			traits := "any"
			if types, several := prop.Type.([]any); several {
				traits = listed(types, " or ")
			} else if prop.Type != nil {
				traits = fmt.Sprint(prop.Type)
			}
			if required {
				traits += ", required"
			}
			if prop.Default != nil {
				traits += fmt.Sprint(", default ", prop.Default)
			}
			lines = append(lines, th.Accent.Render(kit.Line(name))+"  "+th.Muted.Render(kit.Line(traits)))
			about := strings.TrimSpace(prop.Description)
			if prop.Enum != nil {
				about = strings.TrimSpace(about + "\nOne of: " + listed(prop.Enum, ", "))
			}
			if about != "" {
				lines = append(lines, kit.Field(th, "", about, 2, width)...)
			}
		}
	}
	return lines
}

func listed(values []any, between string) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprint(value)
	}
	return strings.Join(words, between)
}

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
	"pairhelm/ui/toolpanel/stage"
)

const fieldColumn = 11

// details is the pane that describes the selected row.
type details struct {
	about row
	lines []string
	top   int
}

// show scrolls back to the top when the row is another one.
func (d *details) show(about row, lines []string, page int) {
	if !about.same(d.about) {
		d.about = about
		d.top = 0
	}
	d.lines = lines
	d.top = kit.ClampTop(d.top, page, len(lines))
}

func (d *details) pane(width, page int, focused bool) kit.Pane {
	return kit.Pane{Title: "Details", Note: kit.Position(d.top, page, len(d.lines)), Width: width, Lines: kit.Window(d.lines, d.top, page), Focused: focused}
}

// describer writes the lines of the details.
type describer struct {
	theme    *kit.Theme
	width    int
	stage    *stage.Stage
	list     *list
	applyKey string
	live     bool // The target is a session, which counts calls.
}

func (d describer) describe(r row) []string {
	th, width := d.theme, d.width
	switch {
	case r.rule != nil:
		return d.rule(r.rule)
	case r.tool != nil && r.tool.IsSkill():
		return slices.Concat(d.summary(r.tool), []string{""}, kit.Wrap(r.tool.Description, width))
	case r.tool != nil:
		return slices.Concat(d.summary(r.tool), d.declaration(r.tool))
	case r.group == nil:
		return nil
	case len(r.group.tools) == 0:
		return kit.Wrap("These rules hold whenever Pi has their tools.", width)
	}
	noun := "tool"
	keys := fmt.Sprintf("space, a, d and b act on the %s shown, as do !, o and x. Enter folds the group.", kit.Count(len(r.group.matching), "tool"))
	if r.group.source == selection.Skills {
		noun = "skill"
		keys = fmt.Sprintf("space, a, d and x act on the %s shown. Enter folds the group.", kit.Count(len(r.group.matching), noun))
	}
	if d.list.chosenServer() != "" {
		keys += " A choice here is a rule, which also holds for the server's later tools."
	}
	return slices.Concat(kit.Styled(th.Title, r.group.name, width),
		kit.Wrap(fmt.Sprintf("%s, ~%s tokens a request after apply\n", kit.Count(len(r.group.tools), noun), kit.Thousands(r.group.tokens)), width),
		kit.Styled(th.Muted, keys, width))
}

// why says which choice or rule decides a tool's state after apply.
func (d describer) why(tool *stage.Tool) string {
	decision := d.stage.Decision(tool)
	switch {
	case tool.OffElsewhere && tool.After() == selection.Inactive && decision.Choice != selection.Off:
		return "Switched off by Pi's settings or another extension."
	case decision.NoWrites:
	case decision.Choice == "":
		return ""
	case tool.Loaded && decision.PutsOnDemand() && tool.After().Declared():
		return "It was on demand, and the model has loaded it. o puts it back."
	case decision.Choice == selection.Ask && tool.After() == selection.Inactive:
		return "Pi has it off. If it is switched on, it asks, by " + decision.String() + "."
	case !tool.WillBe(decision.Choice):
		return "Pi or another extension has changed it since " + decision.String() + "."
	}
	return "Decided by " + decision.String() + "."
}

// cautions are what the user might not expect of a tool.
func (d describer) cautions(tool *stage.Tool) (texts []string) {
	after := tool.After()
	if tool.Locked != "" {
		texts = append(texts, "It is "+tool.Locked+".")
	}
	if tool.Returns != "" && after != selection.Blocked {
		texts = append(texts, "Pi switches it on by itself "+tool.Returns+". Only b stops that.")
	}
	if tool.Allowed && tool.WillBe(selection.Ask) {
		texts = append(texts, "You allowed it for this session, so it does not ask now.")
	}
	if tool.IsSkill() && after == selection.Inactive {
		texts = append(texts, "The prompt leaves it out, and /"+tool.Name+" still works.")
	}
	if tool.Proxied && after.IsOnDemand() {
		texts = append(texts, "The adapter's proxy and scripts reach it.")
	}
	if wouldRefuseToWrite(d.stage, tool) {
		texts = append(texts, "It refuses to write while edit and write are off. a allows it anyway.")
	}
	if follows := d.stage.Decision(tool).Follows; follows != "" {
		texts = append(texts, fmt.Sprintf("It can do the job of %s, so it follows that until you choose for it by name.", follows))
	}
	if after.IsOnDemand() && tool.NeedsLoader() && d.stage.Decision(tool).PutsOnDemand() {
		texts = append(texts, fmt.Sprintf("The model loads it with %s, which adds ~%d tokens to the total for all such tools.", selection.LoaderTool, d.list.totals.loaderTokens))
	}
	return texts
}

// summary is the top of Details: the tool's state, and its fields.
func (d describer) summary(tool *stage.Tool) []string {
	th, width := d.theme, d.width
	style, mark := look(th, tool.State)
	state := fmt.Sprintf("%s %s now and after apply", mark, tool.State)
	if after := tool.After(); after != tool.State {
		style = th.Pending
		state = fmt.Sprintf("%s now, %s after %s", tool.State, after, d.applyKey)
	}
	lines := slices.Concat(kit.Styled(th.Title, tool.Label, width), kit.Styled(style, state, width))
	if why := d.why(tool); why != "" {
		lines = append(lines, kit.Styled(th.Muted, why, width)...)
	}
	for _, caution := range d.cautions(tool) {
		lines = append(lines, kit.Styled(th.Warn, caution, width)...)
	}
	if tool.Own {
		lines = append(lines, th.Accent.Render("t")+th.Muted.Render(" tries it now"))
	}
	hint := kit.When(tool.ReadOnly, "read-only")
	if tool.Destructive {
		hint = "destructive"
	}
	use := kit.When(d.live && !tool.IsSkill(), kit.Count(tool.Calls, "call")+" on this branch")
	cost := kit.When(!tool.ProxyOnly, fmt.Sprintf("~%d tokens a request while active", tool.Tokens))
	lines = append(lines, "")
	for _, field := range []struct{ label, text string }{
		{"Name", tool.Name}, {"Registrar", tool.Registrar}, {"Provider", tool.Provider}, {"Scope", tool.Scope}, {"Path", tool.Path},
		{"Cost", cost}, {"Use", use}, {"Hint", hint},
	} {
		if field.text != "" {
			lines = append(lines, kit.Field(th, field.label, field.text, fieldColumn, width)...)
		}
	}
	return lines
}

func (d describer) rule(rule *stage.Rule) []string {
	th, width := d.theme, d.width
	style, mark := ruleLook(th, rule.Now)
	state := fmt.Sprintf("%s %s now and after apply", mark, rule.Now.Word())
	if rule.After != rule.Now {
		style = th.Pending
		state = fmt.Sprintf("%s now, %s after %s", cmp.Or(rule.Now.Word(), "no rule"), cmp.Or(rule.After.Word(), "no rule"), d.applyKey)
	}
	effects := map[selection.Choice]string{
		selection.Allow: "A call that fits runs unasked, though the whole tool asks. A rule that asks or blocks wins over it.",
		selection.Ask:   "A call that fits waits for your answer. A rule that blocks wins over it.",
		selection.Block: "A call that fits never runs, and the model is told of this rule.",
	}
	lines := slices.Concat(kit.Styled(th.Title, rule.Text, width), kit.Styled(style, state, width), []string{""},
		kit.Wrap(effects[cmp.Or(rule.After, rule.Now)], width), []string{""})
	if rule.FromDefault {
		lines = append(lines, kit.Field(th, "From", "a default; a change here holds only for this session", fieldColumn, width)...)
	}
	if d.live {
		lines = append(lines, kit.Field(th, "Fired", kit.Count(rule.Fired, "time")+" on this branch", fieldColumn, width)...)
	}
	return slices.Concat(lines, []string{""}, kit.Styled(th.Muted, "e edits it and x removes it. a makes it allow, ! ask, and b block.", width))
}

func (d describer) declaration(tool *stage.Tool) []string {
	th, width := d.theme, d.width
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

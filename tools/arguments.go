package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// parameters turns what a model wrote into a tool's argument struct. A field is
// required unless it is omitempty, a pointer tells "absent" from the zero value, and
// these tags shape the rest:
//
//	jsonschema:"…"   the description
//	default:"5"      the value when absent or null
//	enum:"day,week"  the choices, accepted in any letter case
//	range:"1-10"     a whole number, floored and clamped to this
type parameters struct {
	schema *jsonschema.Schema
	ranges map[string][2]float64
}

func parametersOf[Args any]() parameters {
	p := parameters{schema: schemaOf[Args](), ranges: map[string][2]float64{}}
	p.schema.AdditionalProperties = nil
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Args]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if prop := p.schema.Properties[name]; prop != nil {
			p.applyTags(name, prop, field.Tag)
		}
	}
	return p
}

func (p parameters) applyTags(name string, prop *jsonschema.Schema, tag reflect.StructTag) {
	if prop.Type == "" {
		// Several model providers refuse a list of types such as ["null", "string"].
		prop.Type = prop.Types[len(prop.Types)-1]
		prop.Types = nil
	}
	if choices, ok := tag.Lookup("enum"); ok {
		for choice := range strings.SplitSeq(choices, ",") {
			prop.Enum = append(prop.Enum, choice)
		}
	}
	if preset, ok := tag.Lookup("default"); ok {
		if prop.Type == "string" {
			preset = strconv.Quote(preset)
		}
		prop.Default = json.RawMessage(preset)
	}
	if limits, ok := tag.Lookup("range"); ok {
		var low, high float64
		if _, err := fmt.Sscanf(limits, "%f-%f", &low, &high); err != nil {
			panic(err)
		}
		// Hosts would refuse what minimum, maximum or "integer" rule out, before we
		// could clamp it.
		p.ranges[name] = [2]float64{low, high}
		prop.Type = "number"
		prop.Description = strings.TrimSpace(prop.Description + " (" + limits + ")")
	}
}

func (p parameters) decode(raw json.RawMessage, tool Tool, args any) (warnings []string, err error) {
	var given map[string]any
	if len(bytes.TrimSpace(raw)) > 0 {
		if err := json.Unmarshal(raw, &given); err != nil {
			return nil, fmt.Errorf("the arguments must be one JSON object with the fields %s: %w", p.names(), err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if p.schema.Properties[name] != nil || name == tool.ignores {
			continue
		}
		if tool.strict {
			return nil, fmt.Errorf("%q is not an argument of this tool, which takes %s", name, p.names())
		}
		warnings = append(warnings, fmt.Sprintf("ignored the unknown argument %q; this tool takes %s", name, p.names()))
	}
	clean := map[string]any{}
	for _, name := range p.schema.PropertyOrder {
		clean[name], err = p.value(name, given[name])
		if err != nil {
			return warnings, fmt.Errorf("the argument %q %w", name, err)
		}
	}
	data, err := json.Marshal(clean)
	if err != nil {
		return warnings, err
	}
	return warnings, json.Unmarshal(data, args)
}

func (p parameters) names() string { return strings.Join(p.schema.PropertyOrder, ", ") }

// value reads one argument as generously as its meaning stays certain.
func (p parameters) value(name string, given any) (any, error) {
	prop := p.schema.Properties[name]
	text, isText := given.(string)
	word := strings.ToLower(strings.TrimSpace(text))
	switch required := slices.Contains(p.schema.Required, name); {
	case required && (given == nil || isText && word == ""):
		return nil, errors.New("is required and must not be empty")
	case given == nil, isText && word == "" && (prop.Type != "string" || prop.Enum != nil):
		return prop.Default, nil
	case prop.Enum != nil && !slices.Contains(prop.Enum, any(word)):
		return nil, fmt.Errorf("must be one of %v, not %v", prop.Enum, given)
	case prop.Enum != nil:
		return word, nil
	case isText && (prop.Type == "number" || prop.Type == "boolean"):
		// Models often quote numbers and booleans.
		var parsed any
		if json.Unmarshal([]byte(word), &parsed) == nil && parsed != nil {
			given = parsed
		}
	}
	if !hasType(given, prop.Type) {
		shown, _ := json.Marshal(given)
		return nil, fmt.Errorf("must be a %s, not %.80s", strings.Replace(prop.Type, "array", "list of strings", 1), shown)
	}
	if limits, ranged := p.ranges[name]; ranged {
		return int(min(max(math.Floor(given.(float64)), limits[0]), limits[1])), nil
	}
	return given, nil
}

func hasType(value any, jsonType string) bool {
	switch value := value.(type) {
	case string:
		return jsonType == "string"
	case bool:
		return jsonType == "boolean"
	case float64:
		return jsonType == "number"
	case []any:
		return jsonType == "array" && !slices.ContainsFunc(value, func(item any) bool { return !hasType(item, "string") })
	}
	return false
}

// outputSchema leaves objects open, because results may gain fields.
func outputSchema[Details any]() *jsonschema.Schema {
	schema := schemaOf[Details]()
	open(schema)
	return schema
}

func open(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Not != nil {
		schema.AdditionalProperties = nil
	}
	open(schema.Items)
	for _, prop := range schema.Properties {
		open(prop)
	}
}

// schemaOf panics on a type that JSON cannot hold, which any test of the tool shows.
func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err)
	}
	return schema
}

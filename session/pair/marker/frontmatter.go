package marker

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"pairhelm/session/pair/finding"
)

// preamble is what people put above the front matter: empty lines, comments and a title.
const preamble = `(?s)\A((?:\s|<!--.*?-->|(?:#|//)[^\n]*\n)*)`

// parse takes the text of context.md.
func (m *Marker) parse(text string) error {
	front, body, err := splitFrontMatter(text)
	if err != nil {
		return err
	}
	m.Context = strings.TrimSpace(body)
	if name := straySetting(body); name != "" {
		m.remark("The marker's %s has no effect where it is; settings go at the top of context.md, between two lines of ---.", name)
	}
	// People indent keys and leave out the space after the colon, which YAML forbids.
	front = regexp.MustCompile(`(?m)^[ \t]*([\w-]+)[ \t]*:[ \t]*`).ReplaceAllString(front, "$1: ")
	front = regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAllString(front, "")
	var fields map[string]any
	if err := yaml.Unmarshal([]byte("\n"+front), &fields); err != nil {
		return fmt.Errorf("the front matter of context.md takes lines of `name: value` (%w)", err)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if fields[name] == nil {
			continue
		}
		value := strings.Trim(fmt.Sprint(fields[name]), " \t“”‘’")
		if err := m.set(name, value); err != nil {
			return fmt.Errorf("in context.md, %s %w", name, err)
		}
	}
	m.DebounceMax = max(m.DebounceMax, m.Debounce)
	return nil
}

func splitFrontMatter(text string) (front, body string, err error) {
	match := regexp.MustCompile(preamble + `---[ \t]*\n(?:(.*?)\n)??[ \t]*---[ \t]*(?:\n|\z)`).FindStringSubmatch(text)
	if match == nil {
		if regexp.MustCompile(`\A\s*---[ \t]*\n\s*\w+\s*:`).MatchString(text) {
			return "", "", errors.New("the front matter of context.md has no closing line; end it with ---")
		}
		return "", text, nil
	}
	above, front := match[1], match[2]
	// Under a title, two lines of --- with no setting between them are Markdown's rules.
	if strings.TrimSpace(above) != "" && straySetting(front) == "" {
		return "", text, nil
	}
	return front, above + text[len(match[0]):], nil
}

// straySetting gives the name of the first line of text that reads as a setting.
func straySetting(text string) string {
	const names = `model|reasoning[_-]?effort|timeout[_-]?ms|debounce[_-]?(?:max[_-]?)?ms|max[_-]?file[_-]?bytes|surface[_-]?threshold|block[_-]?on`
	match := regexp.MustCompile(`(?im)^[ \t]*(` + names + `)[ \t]*:[ \t]*\S+[ \t]*(?:#.*)?$`).FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return match[1]
}

func (m *Marker) set(name, value string) (err error) {
	word := strings.ToLower(value)
	switch strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(name)) {
	case "model":
		m.Model = value
	case "reasoningeffort":
		m.Effort = word
	case "timeoutms":
		m.Timeout, err = m.milliseconds(name, value, 5_000, 1_800_000)
	case "debouncems":
		m.Debounce, err = m.milliseconds(name, value, 100, 600_000)
	case "debouncemaxms":
		m.DebounceMax, err = m.milliseconds(name, value, 100, 600_000)
	case "maxfilebytes":
		m.MaxFileBytes, err = m.number(name, value, 1_000, MaxFileBytes)
	case "surfacethreshold":
		m.Threshold = finding.Severity(word)
		if word == "med" {
			m.Threshold = finding.Medium
		}
		if m.Threshold.Rank() < 0 {
			return fmt.Errorf("must be high, med or low, not %q", value)
		}
	case "blockon":
		if !slices.Contains([]string{"high", "", "off", "none", "false"}, word) {
			return fmt.Errorf("must be HIGH or off, not %q", value)
		}
		m.BlockOnHigh = word == "high"
	case "fallbackmodel", "reviewer":
		m.remark("The marker's %s is not honoured: only the Codex model that you chose reviews.", name)
	default:
		m.remark("The marker's %s is not a known setting, and has no effect.", name)
	}
	return err
}

func (m *Marker) remark(format string, args ...any) {
	m.Remarks = append(m.Remarks, fmt.Sprintf(format, args...))
}

func (m *Marker) milliseconds(name, value string, low, high int) (time.Duration, error) {
	n, err := m.number(name, value, low, high)
	return time.Duration(n) * time.Millisecond, err
}

func (m *Marker) number(name, value string, low, high int) (int, error) {
	given, err := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "").Replace(value), 64)
	if err != nil || math.IsNaN(given) {
		return 0, fmt.Errorf("must be a plain number, not %q", value)
	}
	taken := min(max(given, float64(low)), float64(high))
	if taken != given {
		m.remark("The marker's %s is taken as %d, since it must be from %d to %d.", name, int(taken), low, high)
	}
	return int(taken), nil
}

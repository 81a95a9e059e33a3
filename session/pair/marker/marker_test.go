package marker

import (
	"fmt"
	"strings"
	"testing"
)

func TestMarkersAsPeopleTypeThem(t *testing.T) {
	for _, text := range []string{
		"---\nmodel: gpt-5.5\nsurfaceThreshold: high\ndebounceMs: 2000\nblockOn: HIGH\n---\nBody",
		"\n--- \n  Model:\"gpt-5.5\"\nsurface_threshold : HIGH # loud\ndebounceMs:\t'2,000'\nblockOn: high\nmaxFileBytes:\n---\n\nBody\n",
	} {
		m := defaults()
		if err := m.parse(text); err != nil || fmt.Sprint(m.Model, m.Threshold, m.Debounce, m.BlockOnHigh, m.Context, m.Remarks) != "gpt-5.5high2s trueBody[]" {
			t.Errorf("%q: %+v, %v", text, m, err)
		}
	}
	for text, want := range map[string]string{"---\nmodel: x\nBody": "no closing line", "---\ndebounceMs: 5s\n---": "plain number", "---\nblockOn: LOW\n---": "HIGH or off"} {
		m := defaults()
		if err := m.parse(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	m := defaults()
	if err := m.parse("---\nmaxFileBytes: 9999999\n---"); err != nil || m.MaxFileBytes != MaxFileBytes || len(m.Remarks) != 1 {
		t.Errorf("got %+v", m)
	}
}

func FuzzMarker(f *testing.F) {
	f.Add("---\ntimeoutMs: 1e9\n---\n!a/**\n[")
	f.Fuzz(func(t *testing.T, text string) {
		m := defaults()
		if m.parse(text) == nil && (m.MaxFileBytes > MaxFileBytes || m.Debounce > m.DebounceMax || m.Timeout < 0) {
			t.Errorf("out of bounds: %+v", m)
		}
	})
}

func TestFrontMatterHoldsUnderWhatPeoplePutAboveIt(t *testing.T) {
	for _, above := range []string{"\n", " \t\n\n", "<!-- Pairing -->\n", "<!-- two\nlines -->\n\n", "# Review context\n\n", "// note\n", "<!-- a --><!-- b -->\n# c\n"} {
		m := defaults()
		err := m.parse(above + "---\n# why\nblockOn: HIGH\n---\nBody")
		if err != nil || !m.BlockOnHigh || len(m.Remarks) > 0 || !strings.HasSuffix(m.Context, "Body") || strings.Contains(m.Context, "blockOn") {
			t.Errorf("under %q: %+v, %v", above, m, err)
		}
	}
}

func TestASettingInTheWrongPlaceIsNotIgnoredInSilence(t *testing.T) {
	for _, text := range []string{"A shop.\n---\nblockOn: HIGH\n---\n", "blockOn: HIGH\n", "+++\nblockOn: HIGH\n+++", "<!-- c -->\n---\nblockOn: HIGH\n"} {
		m := defaults()
		if err := m.parse(text); err != nil || !strings.Contains(fmt.Sprint(m.Remarks), "blockOn has no effect") {
			t.Errorf("%q: %+v, %v", text, m, err)
		}
	}
	m := defaults()
	const ruled = "# Shop\n---\nMoney is in cents.\n---\nMore."
	if err := m.parse(ruled); err != nil || m.Context != ruled || len(m.Remarks) > 0 {
		t.Errorf("Markdown's rules gave %+v, %v", m, err)
	}
}

package finding

import (
	"strings"
	"testing"
)

func reported(severity Severity, title, repeats string) Reported {
	return Reported{Finding: Finding{Severity: severity, Title: title, Body: title, File: "a.go", Quote: "x := 1"}, Repeats: repeats}
}

func stored(id string, severity Severity, title string, decision Decision) Finding {
	f := reported(severity, title, "").Finding
	f.ID = id
	f.Label = Label{Decision: decision}
	return f
}

func summary(findings []Finding) string {
	var lines []string
	for _, f := range findings {
		id := "new"
		if strings.HasPrefix(f.ID, "old") {
			id = f.ID
		}
		line := strings.Join([]string{id, string(f.Severity), f.Title, string(f.Decision)}, " ")
		if f.Earlier != nil {
			line += " beside " + f.Earlier.ID
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestWhenTwoFindingsAreOne(t *testing.T) {
	for _, c := range []struct {
		name    string
		earlier Finding
		answer  []Reported
		want    string
	}{
		{"a low one on the same line", stored("old", High, "Race", Undecided), []Reported{reported(Low, "Typo", "")}, "new low Typo open"},
		{"a milder repeat", stored("old", High, "Race", Accepted), []Reported{reported(Low, "Minor race", "old")}, "old high Race accepted"},
		{"a graver repeat", stored("old", Low, "Race", Accepted), []Reported{reported(High, "Bad race", "old")}, "old high Bad race accepted"},
		{"the same title", stored("old", High, "Race", Rejected), []Reported{reported(High, " race.", "")}, "old high  race. rejected"},
		{"a high one on a rejected line", stored("old", Low, "Typo", Rejected), []Reported{reported(High, "Race", "")}, "new high Race open beside old"},
		{"graver than the rejected", stored("old", Low, "Race", Rejected), []Reported{reported(High, "Race", "old")}, "new high Race open beside old"},
		{"graver than the deferred", stored("old", Low, "Race", Deferred), []Reported{reported(Medium, "Race", "")}, "new medium Race open beside old"},
		{"a fix that did not hold", stored("old", High, "Race", Fixed), []Reported{reported(High, "Still", "old")}, "old high Still open"},
		{"an id that nobody has", stored("old", High, "Race", Rejected), []Reported{reported(High, "Leak", "zzz")}, "new high Leak open beside old"},
		{"twice in one answer", Finding{ID: "old"}, []Reported{reported(High, "Race", ""), reported(Low, "Race", "")}, "new high Race open"},
		{"a rejection known by its quote alone", stored("old", "", "", Rejected), []Reported{reported(Medium, "Race", "")}, "old medium Race rejected"},
		{"which hides no high one", stored("old", "", "", Rejected), []Reported{reported(High, "Race", "")}, "new high Race open beside old"},
	} {
		for _, known := range []Known{{Own: []Finding{c.earlier}}, {Rejections: []Finding{c.earlier}}} {
			if got := summary(Merge(c.answer, known)); got != c.want {
				t.Errorf("%s: got %q, want %q", c.name, got, c.want)
			}
		}
	}
}

func TestAFindingThatOpenedAnewDoesSoOnce(t *testing.T) {
	own := []Finding{stored("old1", Low, "Race", Rejected), stored("old2", High, "Race", Undecided)}
	if got := summary(Merge([]Reported{reported(High, "Race", "old1")}, Known{Own: own})); got != "old2 high Race open" {
		t.Error(got)
	}
}

func TestOnlyTheSameFindingSharesAnIDWithAnotherPairing(t *testing.T) {
	first := Merge([]Reported{reported(High, "Race", "")}, Known{})
	second := Merge([]Reported{reported(High, "Leak", ""), reported(High, "Race", "")}, Known{Others: first})
	if second[0].ID == first[0].ID || second[1].ID != first[0].ID {
		t.Errorf("%s became %s, beside %s", first[0].ID, second[1].ID, second[0].ID)
	}
}

func TestTheSameFaultInTwoPlacesKeepsBoth(t *testing.T) {
	first, second := reported(High, "Race", ""), reported(High, "Race", "")
	first.LineStart, first.LineEnd = 10, 10
	second.LineStart, second.LineEnd = 90, 90
	merged := Merge([]Reported{first, second, first}, Known{})
	if len(merged) != 1 || merged[0].LineStart != 10 || merged[0].Body != "Race\n\nAlso reported at a.go:90." {
		t.Errorf("got %+v", merged)
	}
}

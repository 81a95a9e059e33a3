package finding

import (
	"strings"
	"testing"
)

const twins = "func a() {\n\tx := 1\n\ty := x\n}\nfunc b() {\n\tx := 1\n}\n"

func reportedAt(line int, quote string, severity Severity, title, repeats string) Reported {
	f := Finding{Severity: severity, Title: title, Body: title, File: "a.go", Quote: quote, LineStart: line, LineEnd: line}
	f.Ground(only(twins))
	return Reported{Finding: f, Repeats: repeats}
}

func reported(severity Severity, title, repeats string) Reported {
	return reportedAt(2, "x := 1", severity, title, repeats)
}

func merge(answer []Reported, known ...Finding) []Finding {
	return Merge(answer, known, func(string) bool { return false })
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
		{"a fix that did not hold", stored("old", High, "Race", Fixed), []Reported{reported(High, "Still", "old")}, "old high Still fixed"},
		{"an id that nobody has", stored("old", High, "Race", Rejected), []Reported{reported(High, "Leak", "zzz")}, "new high Leak open beside old"},
		{"the title on the same line of another function", stored("old", High, "Race", Rejected), []Reported{reportedAt(6, "x := 1", High, "Race", "")}, "new high Race open"},
		{"named as a repeat there", stored("old", High, "Race", Rejected), []Reported{reportedAt(6, "x := 1", High, "Race", "old")}, "new high Race open"},
		{"an open one is not moved there", stored("old", High, "Race", Undecided), []Reported{reportedAt(6, "x := 1", High, "Race", "old")}, "new high Race open"},
		{"a repeat that quotes the next line", stored("old", High, "Race", Deferred), []Reported{reportedAt(3, "y := x", High, "Other", "old")}, "old high Race deferred"},
		{"twice in one answer", Finding{ID: "old"}, []Reported{reported(High, "Race", ""), reported(Low, "Race", "")}, "new high Race open"},
		{"a rejection known by its quote alone", stored("old", "", "", Rejected), []Reported{reported(Medium, "Race", "")}, "old medium Race rejected"},
		{"which hides no high one", stored("old", "", "", Rejected), []Reported{reported(High, "Race", "")}, "new high Race open beside old"},
	} {
		if got := summary(merge(c.answer, c.earlier)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAFindingThatOpenedAnewDoesSoOnce(t *testing.T) {
	own := []Finding{stored("old1", Low, "Race", Rejected), stored("old2", High, "Race", Undecided)}
	if got := summary(merge([]Reported{reported(High, "Race", "old1")}, own...)); got != "old2 high Race open" {
		t.Error(got)
	}
}

func TestTheSameFaultInTwoPlacesIsTwoFindings(t *testing.T) {
	first := reported(High, "Race", "")
	merged := merge([]Reported{first, reportedAt(6, "x := 1", High, "Race", ""), first})
	if len(merged) != 2 || merged[0].Place() != "a.go:2" || merged[1].Place() != "a.go:6" || merged[0].ID == merged[1].ID {
		t.Errorf("got %+v", merged)
	}
}

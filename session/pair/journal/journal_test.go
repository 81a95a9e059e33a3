package journal

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func review(id string, findings ...finding.Finding) []Record {
	answered := &Answered{}
	for _, f := range findings {
		answered.Findings = append(answered.Findings, EntryOf(f))
	}
	return []Record{
		{Pairing: id, Begun: &consent.Terms{}},
		{Pairing: id, Started: &Started{}},
		{Pairing: id, Answered: answered},
		{Pairing: id, Ended: &Ended{}},
	}
}

func race() finding.Finding {
	return finding.Finding{ID: "f1", Severity: finding.High, Title: "Race", File: "a.go", Quote: "x++", Label: finding.Label{Decision: finding.Undecided}}
}

func history(t *testing.T, j *Journal) (h *History) {
	t.Helper()
	fresh := &Journal{Path: j.Path}
	check(t, fresh.View(func(read *History) { h = read }))
	return h
}

func TestADamagedLineMarksItsPairingAndNoLaterOne(t *testing.T) {
	for name, damage := range map[string]func(line string) string{
		"cut short": func(line string) string { return line[:len(line)/2] },
		"zeroed":    func(line string) string { return strings.Repeat("\x00", len(line)) },
		"another key": func(line string) string {
			return strings.NewReplacer("answered", "answXred", "begun", "bXgun").Replace(line)
		},
		"another id":   func(line string) string { return strings.Replace(line, `"first"`, `"fXrst"`, 1) },
		"other JSON":   func(string) string { return "{}" },
		"a wrong type": func(line string) string { return strings.Replace(line, `"first"`, `7`, 1) },
	} {
		for _, number := range []int{1, 3} {
			j := In(t.TempDir())
			check(t, j.Append(review("first", race())...))
			data, _ := os.ReadFile(j.Path)
			lines := strings.Split(string(data), "\n")
			lines[number-1] = damage(lines[number-1])
			check(t, os.WriteFile(j.Path, []byte(strings.Join(lines, "\n")), 0o600))
			j = &Journal{Path: j.Path}
			check(t, j.Append(review("second")...))
			check(t, j.Prune())

			h := history(t, j)
			if first := h.Find("first"); first == nil || first.Damage == nil || h.Find("second").Damage != nil {
				t.Errorf("%s, on line %d: got %+v", name, number, first)
			}
			if kept, _ := os.ReadFile(j.Path); !strings.Contains(string(kept), lines[number-1]) {
				t.Errorf("%s, on line %d: the line is gone", name, number)
			}
		}
	}
}

func TestAJournalThatAnEditorSavedIsNotDamaged(t *testing.T) {
	j := In(t.TempDir())
	check(t, j.Append(review("first", race())...))
	data, _ := os.ReadFile(j.Path)
	check(t, os.WriteFile(j.Path, []byte("\ufeff"+strings.ReplaceAll(string(data), "\n", "\r\n\r\n")), 0o600))
	if h := history(t, j); h.Damage != nil || !h.Find("first").Has("f1") {
		t.Errorf("got %+v", h)
	}
}

func TestPruningKeepsRejectionsCommentsAndDamage(t *testing.T) {
	j := In(t.TempDir())
	check(t, j.Append(review("old", race())...))
	_, err := j.Decide("f1", finding.Label{Decision: finding.Rejected, Reason: "one writer", By: finding.User})
	check(t, err)
	check(t, j.Append(Record{Entry: &Entry{ID: "c1", Comment: true}}))
	for i := range KeepPairings {
		check(t, j.Append(review(fmt.Sprint(i))...))
	}
	file, _ := os.OpenFile(j.Path, os.O_APPEND|os.O_WRONLY, 0)
	fmt.Fprintln(file, `{"version":1,"pairing":"49","ansXered":{}}`)
	check(t, file.Close())
	check(t, j.Prune())

	h := history(t, j)
	rejections := h.Findings.Select(func(f *finding.Finding) bool { return f.Decision == finding.Rejected })
	if h.Find("old") != nil || len(rejections) != 1 || rejections[0].Title != "Race" || !h.Findings.Has("c1") || h.Find("49").Damage == nil {
		t.Errorf("got %+v and %+v", h, rejections)
	}
}

func TestARoundKeepsTheSummaryOfEachRequest(t *testing.T) {
	j := In(t.TempDir())
	check(t, j.Append(review("p")...))
	for _, summaries := range [][]string{{"Old."}, {"I could not check the SQL.", "Fine.", "Fine."}} {
		check(t, j.Append(Record{Pairing: "p", Started: &Started{}}))
		for _, summary := range summaries {
			check(t, j.Append(Record{Pairing: "p", Answered: &Answered{Summary: summary}}))
		}
	}
	if got := history(t, j).Find("p").Summary; got != "I could not check the SQL.\n\nFine." {
		t.Errorf("got %q", got)
	}
}

func FuzzJournal(f *testing.F) {
	f.Add(`{"version":1,"pairing":"a","begun":{}}` + "\n" + `{"version":1,"pairing":"a","answered":{"findings":[{"id":"x","quote":"q"}]}}` + "\n")
	f.Fuzz(func(t *testing.T, text string) {
		j := In(t.TempDir())
		check(t, os.WriteFile(j.Path, []byte(text), 0o600))
		if j.Append(Record{Pairing: "last", Begun: &consent.Terms{}}) == nil && history(t, j).Find("").ID != "last" {
			t.Error("a saved record was lost")
		}
	})
}

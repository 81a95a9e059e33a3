package thread

import "testing"

func TestReadDate(t *testing.T) {
	for text, want := range map[string]dateKind{
		"May 3, 2024": day, "3rd May 2024": day, "2024-05-03": day, "5/3/24": day, "Sep 3": day,
		"Sun Dec 17, 2023 11:23 am": moment, "an hour ago": moment, "Today, 10:15": moment, "3. Mai 2024 um 10:15": moment,
		"Yesterday, 10:15": moment, "03.05.2024": day, "1.12.30": noDate, "We all met in the old hall in May 2024": noDate,
		"03.05.24": day, "2024/5/3": day, "5/3/2024": day, "5/3/24 10:15": moment, "May 3 at 10:15": moment, "(May 3, 2024)": day, "(on May 2024)": day, "May 3 : 2024": day,
		"on 3 May 2024": day, "on May 1200": noDate, "on May 2500": noDate, "on May 20245": noDate, "on May 199x": noDate, "#1 May": noDate, "3 ma": noDate,
		"555-123-2024": noDate, "1st-5-2024": noDate, "5-a-24": noDate, "It was a very long time before we understood it, many years ago": noDate,
		"1.12.3": noDate, "10:15": noDate, "2024": noDate, "It may take 3 tries": noDate,
	} {
		if got := readDate(text); got != want {
			t.Errorf("%q is of kind %d, want %d", text, got, want)
		}
	}
}

package thread

import (
	"strings"
	"unicode"
)

// dateKind says how exactly a text tells when something happened.
type dateKind uint8

const (
	noDate dateKind = iota
	day             // "3 May 2024", "2024-05-03"
	moment          // "3 May 2024, 10:15", "2 hours ago"
)

const maxDateBytes = 60

// readDate reports whether a short text is a date. Words count only in English; in other
// languages the numbers must tell.
func readDate(text string) dateKind {
	if len(text) > maxDateBytes || !strings.ContainsAny(text, "0123456789") && !strings.HasSuffix(text, " ago") {
		return noDate
	}
	var year, month, numeric, clock, recent bool
	others := 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isDateSeparator) {
		word = strings.Trim(word, ".:")
		switch {
		case word == "ago":
			return moment
		case word == "today", word == "yesterday":
			recent = true
		case isMonth(word):
			month = true
		case word == "" || word[0] < '0' || word[0] > '9':
			others++
		case isNumericDate(word):
			numeric = true
		case strings.Contains(word, ":"):
			clock = true
		case isYear(word):
			year = true
		}
	}
	switch {
	case others > 5:
		return noDate
	case clock && (numeric || month || year || recent):
		return moment
	case numeric, month && (year || others == 0):
		return day
	}
	return noDate
}

func isDateSeparator(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '(' || r == ')' }

func isMonth(word string) bool {
	months := [...]string{
		"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december",
	}
	for _, month := range months {
		if len(word) >= 3 && strings.HasPrefix(month, word) {
			return true
		}
	}
	return false
}

func isYear(word string) bool {
	return len(word) == 4 && isNumber(word) && word >= "1970" && word < "2100"
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// isNumericDate tells 2024-05-03 and 3/5/24 from a version such as 1.12.3.
func isNumericDate(word string) bool {
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == '-' || r == '/' || r == '.' })
	if len(parts) != 3 || !isNumber(parts[0]) || !isNumber(parts[1]) || len(parts[1]) > 2 {
		return false
	}
	if strings.Contains(word, ".") {
		return isYear(parts[2]) || len(word) == 8
	}
	return isYear(parts[0]) || isYear(parts[2]) || len(parts[2]) == 2
}

func hasYear(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		if isYear(word) {
			return true
		}
	}
	return false
}

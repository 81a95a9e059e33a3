package search

import (
	"html"
	"strings"
	"time"
	"unicode"
)

const maxTextChars = 1000

// safeText makes a provider's words one short line that is safe to draw and holds no key.
func safeText(s, key string) string {
	s = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, s)
	s = strings.Join(strings.Fields(hideKey(s, key)), " ")
	if short := shorten(s, maxTextChars); short != s {
		return short + "…"
	}
	return s
}

// hideKey passes over a key too short to be real, which would match ordinary words.
func hideKey(s, key string) string {
	if len(key) < 6 {
		return s
	}
	return strings.ReplaceAll(s, key, "[key]")
}

// shorten keeps at most limit characters, and whole words if it can.
func shorten(s string, limit int) string {
	for i := range s {
		limit--
		if limit >= 0 {
			continue
		}
		if space := strings.LastIndexByte(s[:i+1], ' '); space > i/2 {
			return s[:space]
		}
		return s[:i]
	}
	return s
}

// stripMarkup removes highlighting and decodes entities. A tag goes only if it is also
// closed, because results about code are full of text like Vec<T> and "the <b> element".
func stripMarkup(s string) string {
	for _, tag := range []string{"strong", "b", "em", "i", "mark", "span"} {
		var kept strings.Builder
		for {
			before, after, closed := strings.Cut(s, "</"+tag+">")
			if !closed {
				break
			}
			open := max(strings.LastIndex(before, "<"+tag+">"), strings.LastIndex(before, "<"+tag+" "))
			if _, inside, ok := strings.Cut(before[max(open, 0):], ">"); open >= 0 && ok {
				before = before[:open] + inside
			}
			kept.WriteString(before)
			s = after
		}
		s = kept.String() + s
	}
	return html.UnescapeString(s)
}

// quoteBangs keeps a word like !important from being read as an order to search elsewhere.
func quoteBangs(query string) string {
	words := strings.Fields(query)
	quoted := false
	for i, word := range words {
		if len(word) > 1 && word[0] == '!' && !quoted && !strings.Contains(word, `"`) {
			words[i] = `"` + word + `"`
		}
		quoted = quoted != (strings.Count(word, `"`)%2 == 1)
	}
	return strings.Join(words, " ")
}

// isoDay returns the date that starts an ISO timestamp.
func isoDay(s string) (string, bool) {
	day := s[:min(len(s), len(time.DateOnly))]
	_, err := time.Parse(time.DateOnly, day)
	return day, err == nil
}

func normalDate(s string) string {
	if day, ok := isoDay(s); ok {
		return day
	}
	for _, layout := range []string{"January 2, 2006", time.RFC1123, time.RFC1123Z} {
		if date, err := time.Parse(layout, s); err == nil {
			return date.Format(time.DateOnly)
		}
	}
	return s
}

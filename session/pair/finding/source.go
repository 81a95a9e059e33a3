package finding

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"pairhelm/session/pair/anchor"
)

const (
	// maxGapLines is how many lines an ellipsis may stand for.
	maxGapLines = 200
	// maxPlaces bounds the search for a quote as common as a closing brace.
	maxPlaces = 10_000
)

// Source is a file with its white space squeezed, so that a quote matches however it
// was indented or wrapped.
type Source struct {
	Version *anchor.Version

	text   string
	starts []int // Where each line starts in text.
	// legacy marks a file that is not UTF-8. The reviewer saw its accents garbled and may
	// have mended them, so any accent matches any other.
	legacy bool
	found  map[string][]anchor.Range
}

// NewSource prepares a file's text.
func NewSource(raw string) *Source {
	s := &Source{Version: anchor.NewVersion(raw), legacy: !utf8.ValidString(raw), found: map[string][]anchor.Range{}}
	if s.legacy {
		raw = withoutAccents(raw)
	}
	var text strings.Builder
	for line := range strings.Lines(raw) {
		s.starts = append(s.starts, text.Len())
		for word := range strings.FieldsSeq(line) {
			text.WriteString(word)
			text.WriteByte(' ')
		}
	}
	s.text = text.String()
	return s
}

var accents = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[^\x00-\x7f]|\\x[89a-fA-F][0-9a-fA-F])+`)
})

func withoutAccents(text string) string { return accents().ReplaceAllString(text, "\ufffd") }

func (s *Source) lineAt(offset int) int {
	line, _ := slices.BinarySearch(s.starts, offset+1)
	return line
}

// gaps are what stands in a quote for text that is left out: an ellipsis, also in a
// comment of its own, or a masked secret.
var gaps = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[masked(?::\w+)?\]|/\* ?(?:\.\.\.|…) ?\*/|\[(?:\.\.\.|…)\]|(?:(?://|#|--) ?)?(?:\.\.\.|…)`)
})

// find lists the places that a quote fits. They are loose if it fits only with gaps.
func (s *Source) find(quote string) (places []anchor.Range, loose bool) {
	quote = squeeze(quote)
	if quote == "" || quote == "..." {
		return nil, false
	}
	places = s.search([]string{quote})
	if len(places) > 0 {
		return places, false
	}
	var parts []string
	for _, part := range gaps().Split(quote, -1) {
		if strings.TrimSpace(part) != "" {
			parts = append(parts, strings.TrimSpace(part))
		}
	}
	if !slices.ContainsFunc(parts, hasWord) {
		return nil, false
	}
	return s.search(parts), true
}

// hasWord tells code from the punctuation that any file has.
func hasWord(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// search finds the parts in order, close to each other.
func (s *Source) search(parts []string) []anchor.Range {
	key := strings.Join(parts, "\x00")
	if places, known := s.found[key]; known {
		return places
	}
	if s.legacy {
		parts = strings.Split(withoutAccents(key), "\x00")
	}
	var places []anchor.Range
	lastEnd := 0
	for from := 0; len(places) < maxPlaces; {
		i := strings.Index(s.text[from:], parts[0])
		if i < 0 {
			break
		}
		start := from + i
		from = start + 1
		end, fits := s.extend(start+len(parts[0]), parts[1:])
		if !fits {
			continue
		}
		here := anchor.Range{First: s.lineAt(start), Last: s.lineAt(end - 1)}
		// Of two starts that lead to one end, the closer is the one that was meant.
		if len(places) > 0 && (end == lastEnd || places[len(places)-1] == here) {
			places = places[:len(places)-1]
		}
		places = append(places, here)
		lastEnd = end
	}
	s.found[key] = places
	return places
}

// extend looks for each further part after an offset, and gives the end of the last.
func (s *Source) extend(offset int, parts []string) (end int, fits bool) {
	for _, part := range parts {
		limit := len(s.text)
		if line := s.lineAt(offset) + maxGapLines; line < len(s.starts) {
			limit = s.starts[line]
		}
		i := strings.Index(s.text[offset:limit], part)
		if i < 0 {
			return 0, false
		}
		offset += i + len(part)
	}
	return offset, true
}

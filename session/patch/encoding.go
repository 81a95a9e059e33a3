package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

var errMixedEncodings = errors.New("the patch would mix two encodings")

// checkEncoding refuses a patched file whose added lines are not in the encoding of those that
// it keeps. ASCII is part of nearly every encoding, so it can be added to any but UTF-16.
func checkEncoding(lines []line) error {
	isAdded := func(l line) bool { return l.origin == 0 }
	foreign := slices.IndexFunc(lines, func(l line) bool { return !isAdded(l) && !utf8.ValidString(l.text) })
	if foreign < 0 {
		return nil
	}
	isUTF16 := lines[foreign].origin == 1 && hasAnyPrefix(lines[foreign].text, "\xff\xfe", "\xfe\xff")
	for _, l := range lines {
		switch {
		case !isAdded(l):
		case isUTF16:
			return fmt.Errorf("%w: the file is UTF-16, and a patch is UTF-8; convert the file to UTF-8 first", errMixedEncodings)
		case utf8.ValidString(l.text) && strings.ContainsFunc(l.text, func(r rune) bool { return r >= utf8.RuneSelf }):
			return fmt.Errorf("%w: line %d of the file is not UTF-8 (Latin-1, perhaps), and the added line %s is; "+
				"add only ASCII, or convert the file to UTF-8 first", errMixedEncodings, lines[foreign].origin, excerpt(l.text))
		}
	}
	return nil
}

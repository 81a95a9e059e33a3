package dom

import (
	"strconv"
	"strings"

	"pairhelm/tools/extract/textutil"
)

// style is the declarations of a style attribute, in lower case.
type style map[string]string

// styleHints reads what an inline style does to the text of its element. Opacity is not among
// that, since text that fades in starts from none.
func styleHints(attribute string) Hint {
	s := parseStyle(attribute)
	size, isRelative := s.fontSize()
	return when(s["display"] == "none" || s["visibility"] == "hidden", HintHidden) |
		when(s.isOffPage() || s.isClipped(), HintOutOfSight) |
		when(isTiny(size), HintNoFont) |
		when(size != "" && !isRelative && !isTiny(size), HintOwnFont) |
		when(s["white-space"] == "pre", HintPreformatted) |
		when(s["user-select"] == "none" || s["-webkit-user-select"] == "none", HintUnselectable)
}

func parseStyle(attribute string) style {
	s := style{}
	for declaration := range strings.SplitSeq(strings.ToLower(attribute), ";") {
		name, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		s[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return s
}

// fontSize also says whether the size is a multiple of the parent's.
func (s style) fontSize() (size string, isRelative bool) {
	size = s["font-size"]
	for word := range strings.FieldsSeq(s["font"]) {
		word, _, _ = strings.Cut(word, "/")
		// A bare number other than 0 is a weight.
		if _, isLength := pixels(word); isLength && size == "" {
			size = word
		}
	}
	isMultiple := strings.HasSuffix(size, "%") || strings.HasSuffix(size, "em") && !strings.HasSuffix(size, "rem")
	return size, isMultiple || size == "inherit" || size == "smaller" || size == "larger"
}

// isOffPage reports whether an element is moved further than any screen is wide. The track of a
// slider is moved too, but is wide enough to stay in view.
func (s style) isOffPage() bool {
	const far = -999
	shifts := []string{s["text-indent"], s["margin-left"]}
	if textutil.ContainsAny(s["position"], "absolute", "fixed", "relative") {
		shifts = append(shifts, s["left"], s["top"], s["right"], s["bottom"])
		shifts = append(shifts, strings.Fields(s["inset"])...)
	}
	width, _ := pixels(s["width"])
	for _, shift := range shifts {
		if distance, _ := pixels(shift); distance <= far && distance+width <= 0 {
			return true
		}
	}
	return false
}

func (s style) isClipped() bool {
	edges, isRectangle := strings.CutPrefix(s["clip"], "rect(")
	if isRectangle && strings.Trim(strings.ReplaceAll(edges, "1px", ""), "0px, )") == "" {
		return true
	}
	return s["overflow"] == "hidden" && isTiny(s["width"]) && isTiny(s["height"])
}

func isTiny(length string) bool {
	size, ok := pixels(length)
	return ok && size <= 1
}

// pixels gives a rough size for a length.
func pixels(length string) (size float64, ok bool) {
	number := strings.TrimRight(length, "%abcdefghijklmnopqrstuvwxyz")
	if number == "" {
		return 0, false
	}
	size, err := strconv.ParseFloat(number, 64)
	switch length[len(number):] {
	case "":
		return 0, err == nil && size == 0
	case "px", "pt":
	case "%":
		size /= 6
	default:
		size *= 16
	}
	return size, err == nil
}

package redact

import "strings"

// kubernetesSecret masks every value in the data of an object of kind Secret, in YAML or
// JSON. The word Secret stands at i.
func (s *scanner) kubernetesSecret(i int) {
	if i < s.objectEnd || !strings.HasPrefix(s.text[i:], "Secret") || isName(at(s.text, i+len("Secret"))) {
		return
	}
	line := s.lineBehind(i)
	before, isKind := strings.CutSuffix(strings.TrimRight(line, "\"': \t"), "kind")
	if !isKind || !strings.Contains(line[len(before):], ":") {
		return
	}
	before = strings.TrimRight(before, `"'`)
	if strings.Trim(before, " \t-") == "" {
		s.indentedSecret(i-len(line), len(before))
	} else {
		s.oneLineSecret(i)
	}
}

// indentedSecret reads the object that has a line at i, and its fields in the given column.
func (s *scanner) indentedSecret(i, column int) {
	// The data may come before the kind, as it does when the fields are sorted.
	for i > s.objectEnd && !opensItem(s.text[i:], column) {
		previous := strings.LastIndexByte(s.text[:i-1], '\n') + 1
		if isOutside(s.text[previous:], column) && !opensItem(s.text[previous:], column) {
			break
		}
		i = previous
	}
	inData := false
	valueColumn := 0
	for first := true; i < len(s.text) && (first || !isOutside(s.text[i:], column)); i = nextLine(s.text, i) {
		start := skip(s.text, i, isBlank)
		if first {
			start = skip(s.text, start, func(c byte) bool { return isBlank(c) || c == '-' })
			first = false
		}
		line := s.text[start:lineEnd(s.text, start)]
		switch {
		case isFiller(line):
		case start-i <= column:
			inData = isDataField(line)
			valueColumn = 0
			if open := strings.IndexByte(line, '{'); inData && open >= 0 {
				s.inlineData(start + open)
			}
		case inData && (valueColumn == 0 || start-i <= valueColumn):
			valueColumn = start - i
			if colon := strings.IndexByte(line, ':'); colon >= 0 {
				s.dataValue(start+colon+1, start+len(line))
			}
		case inData && !isReference(line+"  "):
			// This is a line of a value that takes several.
			s.mask(start, start+len(line))
		}
	}
	s.objectEnd = i
}

// opensItem reports whether a line begins an item of a list, with its first field in the column.
func opensItem(line string, column int) bool {
	dash := skip(line, 0, isBlank)
	return dash < column && at(line, dash) == '-' && skip(line, dash+1, isBlank) == column
}

// isOutside reports whether a line is no part of an object whose fields stand in the column.
func isOutside(line string, column int) bool {
	indent := skip(line, 0, isBlank)
	return !isFiller(line[indent:]) && indent < column || indent <= column && hasAnyPrefix(line[indent:], "---", "```")
}

// isFiller knows empty lines, comments and the directives of a template.
func isFiller(line string) bool { return isBreak(at(line, 0)) || hasAnyPrefix(line, "#", "{{", "{%") }

func isDataField(line string) bool {
	name, _, found := strings.Cut(line, ":")
	name = strings.Trim(name, `"' `)
	return found && (name == "data" || name == "stringData")
}

// oneLineSecret reads a Secret that is written on one line. Any data on it is taken for the Secret's.
func (s *scanner) oneLineSecret(i int) {
	start := strings.LastIndexByte(s.text[:i], '\n') + 1
	s.objectEnd = lineEnd(s.text, i)
	for {
		n := strings.IndexByte(s.text[start:s.objectEnd], '{')
		if n < 0 {
			return
		}
		field := strings.TrimRight(s.text[start:start+n], `"': `)
		start += n + 1
		if name := field[skipBack(field, len(field), isWord):]; name == "data" || name == "stringData" {
			s.inlineData(start - 1)
		}
	}
}

// inlineData reads a map on one line, whose brace stands at open.
func (s *scanner) inlineData(open int) {
	isInKey := func(c byte) bool { return !isBreak(c) && !isOneOf(c, ":{}") }
	isInValue := func(c byte) bool { return !isBreak(c) && !isOneOf(c, ",{}") }
	for colon := skip(s.text, open+1, isInKey); at(s.text, colon) == ':'; {
		start := skip(s.text, colon+1, isBlank)
		end := skip(s.text, start, isInValue)
		if value, quoted := readString(s.text, start); quoted {
			end = value.after
		}
		s.dataValue(start, end)
		colon = skip(s.text, end, isInKey)
	}
}

// dataValue masks one value of a Secret, whatever its name, unless a template fills it in.
func (s *scanner) dataValue(start, end int) {
	start = skip(s.text[:end], start, isBlank)
	value, _, _ := strings.Cut(s.text[start:end], " #")
	value = strings.TrimRight(value, " \t")
	if quoted, ok := readString(s.text, start); ok {
		start = quoted.start
		value = s.text[quoted.start:quoted.end]
	} else if isBlockStart(value) {
		return
	}
	if len(value) > 1 && !isReference(value) && value[0] != '<' {
		s.mask(start, start+len(value))
	}
}

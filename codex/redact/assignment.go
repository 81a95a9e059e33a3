package redact

import (
	"slices"
	"strings"
)

const maxNameBytes = 120

// suspect is a name in the text that speaks of a secret.
type suspect struct {
	start, end int
	text       string
	words      []string
	level      suspicion
}

// namedValue follows a clue to the name around it, and masks the value that the name is given.
func (s *scanner) namedValue(i int) {
	if i < s.nameEnd {
		return
	}
	start := skipBack(s.text, i, isName)
	s.nameEnd = skip(s.text, i, isName)
	if s.nameEnd-start > maxNameBytes {
		return
	}
	if at(s.text, start-1) == '\\' && isOneOf(s.text[start], "nrt") {
		start++
	}
	name := suspect{start: start, end: s.nameEnd, text: s.text[start:s.nameEnd]}
	// Most names have no value beside them, and that is cheaper to see than their meaning.
	if !s.mayHaveValue(name) {
		return
	}
	meaning := s.meaningOf(name.text)
	name.words = meaning.words
	name.level = s.inContext(name, meaning.level)
	if name.level == innocent {
		return
	}
	if isQuote(at(s.text, skip(s.text, name.end, func(c byte) bool { return c == '\\' }))) {
		s.afterQuotedName(name)
	} else {
		s.afterName(name, name.end)
	}
}

// mayHaveValue is a quick look at what follows a name. It is false for most names in source
// code, where a value stands in quotes, in a string or a comment, or has a digit.
func (s *scanner) mayHaveValue(name suspect) bool {
	next := at(s.text, name.end)
	switch {
	case next == '(':
		return isQuote(at(s.text, name.end+1))
	case isOneOf(next, ",);{"):
		return false
	case s.syntax != source, next == '=', next == '>', next == '<':
		return true
	}
	rest := s.text[name.end:min(name.end+maxNameBytes, len(s.text))]
	for i := range len(rest) {
		switch c := rest[i]; {
		case isQuote(c), isDigit(c), isOneOf(c, "<{}"):
			return true
		case isBreak(c):
			return hasAnySuffix(strings.TrimSpace(rest[:i]), "=", ":", "(", "|", "?", ">")
		case c == ';', c == ',':
			return false
		}
	}
	return false
}

// meaning is what a name says, wherever it stands.
type meaning struct {
	words []string
	level suspicion
}

// meaningOf remembers its answers, since a file uses the same names again and again.
func (s *scanner) meaningOf(name string) meaning {
	known, found := s.meanings[name]
	if !found {
		known.words = wordsOf(name)
		known.level = judgeName(name, known.words)
		s.meanings[name] = known
	}
	return known
}

// inContext adjusts the suspicion of a name to the file and the place where it stands.
func (s *scanner) inContext(name suspect, level suspicion) suspicion {
	last := name.words[len(name.words)-1]
	switch {
	case name.text == "PASS" && at(s.text, name.end) == ':' && s.syntax != settings:
		return innocent // This is the report of a test.
	case level == certain && s.translation:
		return likely
	case level == likely && s.syntax != source && isVariableName(name.text) && !isAboutTheSecret(name.words[0]) &&
		slices.Contains([]string{"pass", "pw", "pwd", "token"}, last):
		// SHOP_PASS is no compiler's pass, and SHOP_TOKEN no lexer's token.
		return certain
	}
	return level
}

// afterQuotedName reads on from a name that ends a string: a key of a map, or an argument.
func (s *scanner) afterQuotedName(name suspect) {
	i := skip(s.text, name.end, func(c byte) bool { return c == '\\' }) + 1
	before := strings.TrimRight(s.text[max(name.start-maxNameBytes, 0):name.start], "\\\"'` \t\r\n")
	rest := strings.TrimLeft(s.ahead(i), " \t")
	next := skip(s.text, i, isBlank)
	switch {
	case !isQuote(at(s.text, name.start-1)) && !isOneOf(at(s.text, name.start-1), ":/"):
		// The name only ends a longer string, such as a message.
	case hasAnySuffix(before, "?", "case"):
		// The colon that follows belongs to a condition.
	case strings.HasPrefix(rest, ",") && (takesNameAndValue(before) || hasAnyPrefix(rest, ", default=", ", fallback=")):
		s.quotedValue(name, skipArgumentName(s.text, skip(s.text, next+1, isSpace)))
	case strings.HasPrefix(rest, ",") && strings.HasPrefix(name.text, "--") && at(s.text, skip(s.text, next+1, isSpace)+1) != '-':
		// A command's words, as a list. It may also declare a flag and its other names.
		name.level = min(name.level, likely)
		s.quotedValue(name, skip(s.text, next+1, isSpace))
	case strings.HasPrefix(rest, "{") && strings.HasSuffix(before, "variable"):
		s.terraformDefault(name, next)
	case strings.HasPrefix(rest, ">") && hasAnySuffix(before, "name=", "key=") && !containsAny(before, "<button", "<a ", "<param ", "<label"):
		s.elementText(name, next+1)
	case strings.HasPrefix(rest, "),") && strings.HasSuffix(before, "Or(os.Getenv("):
		s.quotedValue(name, skip(s.text, next+2, isSpace))
	case hasAnyPrefix(rest, "]", ")", "}") && hasAnySuffix(before, "[", "(", "{"):
		s.afterName(name, next+1)
	case hasAnyPrefix(rest, ":", "="):
		s.afterName(name, i)
	default:
		s.pairedValue(name, i)
	}
}

// takesNameAndValue reports whether a line ends by opening a call that sets a name to a
// value, or looks one up with a default.
func takesNameAndValue(line string) bool {
	line, isCall := strings.CutSuffix(line, "(")
	callee := strings.ToLower(line[skipBack(line, len(line), isWord):])
	return isCall && (hasAnyPrefix(callee, "get", "set", "put", "define", "env", "fetch", "config", "withdefault", "addheader") ||
		hasAnySuffix(callee, "env", "header") || callee == "add" || strings.HasSuffix(line, "flag.String"))
}

// skipArgumentName steps over "default=" or "default:".
func skipArgumentName(text string, i int) int {
	end := skip(text, i, isWord)
	if (text[i:end] == "default" || text[i:end] == "fallback") && isOneOf(at(text, end), "=:") {
		return skip(text, end+1, isBlank)
	}
	return i
}

// afterName reads what joins a name, which ends at i, to its value.
func (s *scanner) afterName(name suspect, i int) {
	if s.pairedValue(name, i) {
		return
	}
	next := skip(s.text, i, isBlank)
	rest := s.ahead(next)
	before := at(s.text, name.start-1)
	switch {
	case before == '{' && at(s.text, name.start-2) == '$':
		s.variableDefault(name)
	case s.opensElement(name) && (at(rest, 0) == '>' || next > i) && strings.Contains(s.lineAhead(next), ">"):
		s.elementText(name, next+strings.IndexByte(rest, '>')+1)
	case strings.HasPrefix(rest, "(") && next == i:
		s.arguments(name, next)
	case hasAnyPrefix(rest, "==", "!=", "||", "??", "?:", "<-"):
		s.quotedValue(name, skip(s.text, skip(s.text, next+2, func(c byte) bool { return c == '=' }), isSpace))
	case strings.HasPrefix(rest, "or ") && s.syntax == source:
		s.quotedValue(name, next+len("or "))
	case hasAnyPrefix(rest, ".unwrap_or(", ".orElse("):
		s.quotedValue(name, next+strings.IndexByte(rest, '(')+1)
	case strings.HasPrefix(rest, "{ get;") && strings.Contains(s.lineAhead(next), "} ="):
		// This is a property in C#, with its first value.
		s.value(name, next+strings.Index(rest, "} =")+len("} ="))
	case strings.HasPrefix(rest, "::"):
		// The name is that of a namespace.
	case hasAnyPrefix(rest, ":=", "=>", "?="):
		s.value(name, next+2)
	case strings.HasPrefix(rest, "="):
		s.value(name, next+1)
	default:
		s.afterTypeOrSpace(name, i)
	}
}

// afterTypeOrSpace reads a declaration with a type, a colon, or a value that only a space
// parts from its name.
func (s *scanner) afterTypeOrSpace(name suspect, i int) {
	next := skip(s.text, i, isBlank)
	if s.syntax != settings {
		if equals, typed := skipType(s.ahead(i)); typed && s.quotedValue(name, skip(s.text, i+equals+1, isSpace)) {
			return
		}
	}
	switch {
	case at(s.text, next) == ':':
		s.value(name, next+1)
	case next > i && i == name.end:
		s.spacedValue(name, next)
	}
}

// skipType finds the = after a type, as in `: Optional[str] =`, ` string =` and `[32] =`.
func skipType(text string) (equals int, found bool) {
	start := skip(text, 0, func(c byte) bool { return isBlank(c) || isOneOf(c, ":?!") })
	equals = skip(text, start, func(c byte) bool { return isWord(c) || isOneOf(c, " []<>&'|?.*()") })
	kind := strings.ToLower(strings.TrimSpace(text[start:equals]))
	isText := containsAny(kind, "str", "byte", "char", "text", "final", "u8", "secret") || strings.HasPrefix(kind, "[") && all(strings.Trim(kind, "[]"), isWord)
	return equals, at(text, equals) == '=' && at(text, equals+1) != '=' && len(kind) < 40 && isText
}

// pairedValue reads a name and a value that are two fields of one record, as in a
// container's env, a properties file in XML or a plist.
func (s *scanner) pairedValue(name suspect, i int) bool {
	rest := s.ahead(i)
	if hasAnyPrefix(rest, "</key>", "</name>") {
		tag := skip(rest, strings.IndexByte(rest, '>')+1, isSpace)
		if hasAnyPrefix(rest[tag:], "<string>", "<value>") {
			s.elementText(name, i+tag+strings.IndexByte(rest[tag:], '>')+1)
		}
		return true
	}
	field := skip(rest, 0, func(c byte) bool { return isSpace(c) || isOneOf(c, `,"'\`) })
	end := skip(rest, field, isLetter)
	if !strings.EqualFold(rest[field:end], "value") && rest[field:end] != "ParameterValue" {
		return false
	}
	joint := skip(rest, end, func(c byte) bool { return isBlank(c) || isOneOf(c, `"'\`) })
	label := strings.ToLower(strings.TrimRight(s.lineBehind(name.start), "\\\"' :="))
	if !isOneOf(at(rest, joint), ":=") || !hasAnySuffix(label, "name", "key") {
		return false
	}
	s.value(name, i+joint+1)
	return true
}

// terraformDefault reads the default of a variable whose block opens at i.
func (s *scanner) terraformDefault(name suspect, i int) {
	block, _, _ := strings.Cut(s.ahead(i), "}")
	for offset := 0; ; {
		n := strings.Index(block[offset:], "default")
		if n < 0 {
			return
		}
		offset = skip(block, offset+n+len("default"), isBlank)
		if at(block, offset) == '=' {
			s.quotedValue(name, skip(s.text, i+offset+1, isBlank))
			return
		}
	}
}

// variableDefault reads ${NAME:-value}, and Spring's ${name:value}.
func (s *scanner) variableDefault(name suspect) {
	inside, _, closed := strings.Cut(s.lineAhead(name.end), "}")
	start := skip(inside, 0, func(c byte) bool { return isOneOf(c, ":-=") })
	isSpring := start == 1 && inside[0] == ':' && s.syntax != shell && !isOneOf(at(inside, 1), "?+ ") && !all(inside, func(c byte) bool { return isDigit(c) || c == ':' })
	if closed && (hasAnyPrefix(inside, ":-", ":=") || isSpring) && !s.quotedValue(name, name.end+start) {
		s.maskIfSecret(name, name.end+start, name.end+len(inside))
	}
}

// arguments reads setPassword("…"), and the password in basicAuth("user", "…").
func (s *scanner) arguments(name suspect, open int) {
	first, ok := readString(s.text, open+1)
	if !ok {
		return
	}
	last := name.words[len(name.words)-1]
	method := strings.ToLower(name.text[strings.LastIndexByte(name.text, '.')+1:])
	after := skip(s.text, first.after, isBlank)
	switch {
	case at(s.text, after) == ',' && (hasAnySuffix(method, "basicauth", "credential", "credentials", "userpassword") || method == "auth"):
		name.level = certain
		s.quotedValue(name, skip(s.text, after+1, isSpace))
	case at(s.text, after) != ')':
	case hasAnyPrefix(method, "set", "with") || last == "password" && method == last:
		s.maskIfSecret(name, first.start, first.end)
	case name.level == certain && looksGenerated(s.text[first.start:first.end]):
		s.maskIfSecret(name, first.start, first.end)
	}
}

// opensElement reports whether a name is that of an XML start tag, with or without a namespace.
func (s *scanner) opensElement(name suspect) bool {
	start := name.start
	if at(s.text, start-1) == ':' {
		start = skipBack(s.text, start-1, isWord)
	}
	return at(s.text, start-1) == '<'
}

// elementText reads the text of an XML element, from i.
func (s *scanner) elementText(name suspect, i int) {
	closing := "</"
	i = skip(s.text, i, isSpace)
	if strings.HasPrefix(s.text[i:], "<![CDATA[") {
		i += len("<![CDATA[")
		closing = "]]>"
	}
	end := skip(s.text, i, func(c byte) bool { return c != closing[0] && c != '>' && !isBreak(c) })
	if strings.HasPrefix(s.text[skip(s.text, end, isSpace):], closing) {
		s.maskIfSecret(name, i, max(i, skipBack(s.text, end, isBlank)))
	}
}

func (s *scanner) maskIfSecret(name suspect, start, end int) {
	if isSecret(s.text[start:end], name.level, name.words) {
		s.mask(start, end)
	}
}

package redact

import (
	"slices"
	"strings"
)

// literal is a string in the text. Its content is from start to end, and its quote ends at after.
type literal struct{ start, end, after int }

// readString reads a string that opens at i and closes on the same line. Its quotes may be
// escaped, as they are inside another string, and it may have a prefix such as b or @.
func readString(text string, i int) (literal, bool) {
	open := i
	for open < i+2 && isOneOf(at(text, open), "bBrRuUfFLN@$#") {
		open++
	}
	escaped := at(text, open) == '\\'
	if escaped {
		open++
	}
	quote := at(text, open)
	if !isQuote(quote) {
		return literal{}, false
	}
	start := open + 1
	if at(text, start) == quote && at(text, start+1) == quote {
		start += 2
	}
	for end := start; !isBreak(at(text, end)); end++ {
		switch {
		case text[end] == quote:
			return literal{start: start, end: end, after: end + 1}, !escaped
		case text[end] == '\\' && escaped && at(text, end+1) == quote:
			return literal{start: start, end: end, after: end + 2}, true
		case text[end] == '\\' && !isBreak(at(text, end+1)):
			end++
		}
	}
	return literal{}, false
}

// isWrapper knows the calls that only change a string's type or encoding.
var isWrapper = vocabulary(`byte bytes bytearray string str stringptr ptr to from some secret secretstr secretbytes securestring sensitive
	encode decode b64decode decodestring fromhex unhexlify frombase64string getbytes field`)

// skipWrappers steps into calls such as []byte( and Buffer.from(.
func skipWrappers(text string, i int) int {
	for range 3 {
		start := i
		if strings.HasPrefix(text[i:], "new ") {
			start += len("new ")
		}
		window := text[:min(start+maxNameBytes, len(text))]
		open := skip(window, start, func(c byte) bool { return isName(c) || isOneOf(c, "[]:") })
		callee := text[max(skipBack(text, open, isWord), start):open]
		if at(text, open) != '(' || open > start && !isWrapper(strings.ToLower(callee)) {
			break
		}
		i = skipArgumentName(text, skip(text, open+1, isSpace))
	}
	return i
}

// quotedValue masks the string at i if it is a secret. It reports whether a string stands there.
func (s *scanner) quotedValue(name suspect, i int) bool {
	if i >= len(s.text) {
		return false
	}
	value, ok := readString(s.text, skipWrappers(s.text, i))
	if !ok {
		return false
	}
	content := s.text[value.start:value.end]
	switch {
	case isCodeBetweenStrings(content), isAlnum(at(s.text, value.after)) && at(s.text, value.after) != 's':
		// The quotes belong to two strings. An s may follow one in C++.
	case at(s.text, value.after) == ':' && all(s.lineBehind(i), isBlank):
		// This is the next key of a map.
	case s.syntax == shell && s.text[value.start-1] == '"' && strings.Contains(content, "$") && !strings.Contains(content, `\$`):
		// The shell expands it.
	case s.syntax == shell && s.text[value.start-1] == '`':
		// The shell runs it.
	default:
		s.maskIfSecret(name, value.start, value.end)
	}
	return true
}

// isCodeBetweenStrings knows what only seems quoted, as in "password=" + password + "&".
func isCodeBetweenStrings(content string) bool {
	first, last := at(content, 0), at(content, len(content)-1)
	return isOneOf(first, " ,);]") || isOneOf(first, "+.") && isOneOf(last, "+.(, ")
}

// value reads what follows a name's = or :, from i.
func (s *scanner) value(name suspect, i int) {
	start := skip(s.text, i, isBlank)
	if name.text == "auth" && at(s.text, start) == '(' {
		s.arguments(name, start)
		return
	}
	if isBreak(at(s.text, start)) {
		// A formatter moves a long string to the next line.
		if s.syntax == source {
			s.quotedValue(name, skip(s.text, start, isSpace))
		}
		return
	}
	if s.syntax == settings && hasAnyPrefix(s.text[start:], "&", "!!") && start > i {
		// A YAML anchor or tag comes before the value.
		start = skip(s.text, skip(s.text, start, func(c byte) bool { return isSlug(c) || c == '&' || c == '!' }), isBlank)
	}
	switch {
	case s.quotedValue(name, s.skipFirstOfPair(name, start)):
	case s.syntax == settings && isBlockStart(s.lineAhead(start)):
		s.blockValue(name, start)
	default:
		tight := start == i && i == name.end+1 && s.text[name.end] == '='
		s.bareValue(name, start, tight)
	}
}

// skipFirstOfPair steps over the first string of user, password = "…", "…".
func (s *scanner) skipFirstOfPair(name suspect, i int) int {
	first, ok := readString(s.text, i)
	if !ok || at(s.text, first.after) != ',' {
		return i
	}
	second := skip(s.text, first.after+1, isBlank)
	other, isPair := strings.CutSuffix(strings.TrimSpace(s.lineBehind(name.start)), ",")
	if isPair && all(other, isName) && isQuote(at(s.text, second)) && at(s.text, skipBack(s.text, i, isBlank)-1) == '=' {
		return second
	}
	return i
}

// bareValue reads a value with no quotes. A tight one is written NAME=value.
func (s *scanner) bareValue(name suspect, start int, tight bool) {
	place := s.placeOf(name.start)
	// A name in quotes of its own, such as a key in JSON, does not put its value in a string.
	if place.quote != 0 && at(s.text, name.end) == place.quote {
		place.quote = 0
	}
	end := s.wordEnd(start, place.quote, s.syntax == settings && s.ownsLine(name))
	word := s.text[start:end]
	if len(word) < 4 || isOneOf(word[0], "{[(<,\\\"'`") {
		return
	}
	if s.syntax == settings || s.syntax == shell {
		s.settingValue(name, span{start: start, end: end}, tight)
		return
	}
	line := s.lineBehind(name.start)
	// The quotes of a minified line cannot be told from those in its patterns.
	inText := (place.quote != 0 || place.comment) && len(line) < lookAround || s.syntax == prose
	isCommand := inText && (isVariableName(name.text) && s.syntax == prose || hasAnyPrefix(name.text, "--", "-D"))
	// A connection string may be a line of a longer string, where no quote shows.
	mayConnect := inText || strings.HasSuffix(line, ";") && len(line) < lookAround && isUpper(name.text[0])
	isSetting := tight && (isCommand || mayConnect && isConnectionString(line+s.lineAhead(end)))
	switch {
	case looksGenerated(word) && !strings.HasPrefix(word, "0x") && (inText || !couldBeVariable(word)):
		// No variable is named so.
	case isExpression(word) || at(s.text, end) == '(':
		return
	case isSetting, inText && mixesLettersAndDigits(word):
		// Text quotes a setting, a command or a connection string.
	case tight && line == "" && isVariableName(name.text) && isBreak(at(s.text, end)) && mixesLettersAndDigits(word) && !strings.Contains(word, "_"):
		// This is a line of a settings file, in a string of several lines.
	default:
		return
	}
	s.maskIfSecret(name, start, end)
}

// settingValue judges a word of a settings file or a shell script, where it is a literal.
func (s *scanner) settingValue(name suspect, word span, tight bool) {
	value := s.text[word.start:word.end]
	if s.syntax == shell && strings.Contains(value, "$") || value[0] == '$' && all(value[1:], isWord) && !some(value, isDigit) {
		return
	}
	if isOneOf(value[0], "*!") && all(value[1:], isSlug) && !mixesLettersAndDigits(value) || isCall(value) {
		return // It is a YAML alias or tag, or code.
	}
	if !tight && s.syntax == settings && s.ownsLine(name) && isBlank(at(s.text, word.end)) {
		phrase, _, _ := strings.Cut(s.lineAhead(word.start), " #")
		phrase, _, _ = strings.Cut(phrase, " ;")
		word.end = max(word.end, word.start+len(strings.TrimRight(phrase, " \t")))
	} else if !tight && !s.ownsLine(name) && s.placeOf(name.start).inText() {
		// A message or a comment says "password: must be long".
		name.level = min(name.level, likely)
	}
	s.maskIfSecret(name, word.start, word.end)
}

func (p place) inText() bool { return p.quote != 0 || p.comment }

// ownsLine reports whether nothing but indentation, a list's dash or a quote comes before a name.
func (s *scanner) ownsLine(name suspect) bool {
	return strings.Trim(s.lineBehind(name.start), " \t-") == "" ||
		isQuote(at(s.text, name.end)) && strings.Trim(s.lineBehind(name.start), " \t-\"'") == ""
}

// wordEnd finds the end of a value with no quotes, inside the given quote if any. A setting
// that has a line to itself may hold punctuation that would end a value elsewhere.
func (s *scanner) wordEnd(start int, quote byte, ownsLine bool) int {
	// An endless word is read once, and not again from each name in it.
	if start < s.longWordEnd {
		return start
	}
	end := endOfWord(s.text, start, quote, ownsLine)
	if end-start > lookAround {
		s.longWordEnd = end
	}
	return end
}

func endOfWord(text string, start int, quote byte, ownsLine bool) int {
	for end := start; ; end++ {
		c, next := at(text, end), at(text, end+1)
		switch {
		case isSpace(c), c == quote:
			return end
		case c == ';' || c == '&' || c == ',':
			if isSpace(next) || isQuote(next) || next == c || startsField(text[end+1:min(end+maxNameBytes, len(text))]) {
				return end
			}
		case ownsLine, c == '.' && at(text, end-1) == '.':
		case isQuote(c), c == '\\', c == '<' && next == '/', isOneOf(c, ")}].") && (isSpace(next) || isOneOf(next, ",;)}]")):
			return end
		}
	}
}

// startsField reports whether text begins as the next field of a connection string or a query does.
func startsField(text string) bool {
	end := skip(text, 0, func(c byte) bool { return isName(c) || c == ' ' })
	return isLetter(at(text, 0)) && at(text, end) == '='
}

func isConnectionString(line string) bool {
	return containsAny(strings.ToLower(line), "server=", "data source=", "user id=", "uid=", "accountname=", "endpoint=", "dbname=", "database=", "jdbc:") ||
		containsAny(line, ";Username=", "Host=", "?user=", "?username=")
}

// couldBeVariable reports whether a word that looks generated may still be a name in code,
// such as pkcs8P224PrivateKeyHex.
func couldBeVariable(word string) bool {
	isLongWord := func(word string) bool { return len(word) >= 5 && all(word, isLower) }
	return !all(word, isAlnum) || !some(word, isDigit) || slices.ContainsFunc(wordsOf(word), isLongWord)
}

// isExpression knows what cannot be meant as text: a call, an index or a field.
func isExpression(word string) bool {
	field := strings.IndexByte(word, '.')
	isField := field > 0 && all(word, func(c byte) bool { return isWord(c) || c == '.' }) && !isDigit(at(word, field+1))
	return isField || isCall(word) || containsAny(word, "->", "::", "?.") || isOneOf(word[0], "$%&*:@?")
}

func isCall(word string) bool {
	open := skip(word, 0, func(c byte) bool { return isWord(c) || c == '.' })
	return isOneOf(at(word, open), "([") && isLetter(word[0]) && (hasAnySuffix(word, "(", "()") || !mixesLettersAndDigits(word[:open]))
}

// spacedValue reads a value that only a space parts from its name: after a flag, a
// directive or #define, in SQL, or in a sentence.
func (s *scanner) spacedValue(name suspect, start int) {
	first := at(s.text, start)
	if s.syntax == source && !isQuote(first) && first != '@' && name.text[0] != '-' {
		return
	}
	before := strings.TrimSpace(s.lineBehind(name.start))
	isDirective := before == "" && s.syntax != prose || hasAnySuffix(before, "#define", "ENV", "setenv", "set -x", "set -gx")
	isFlag := strings.HasPrefix(name.text, "--") || isPasswordWord(strings.TrimPrefix(name.text, "-"))
	isSQL := strings.EqualFold(name.text, "password") && (first == '\'' || first == '\\') && containsAny(strings.ToUpper(before), "USER ", "ROLE ", "WITH", "LOGIN")
	if !isDirective && !isFlag && !isSQL {
		if s.syntax == source || name.level != certain {
			return
		}
		name.level = likely
		if hasAnyPrefix(s.text[start:], "is ", "to ") {
			start += len("is ")
		}
	}
	if s.quotedValue(name, start) {
		return
	}
	quote := s.placeOf(name.start).quote
	end := s.wordEnd(start, quote, false)
	word := s.text[start:end]
	if len(word) < 4 || isOneOf(word[0], "-{[(<#") || isExpression(word) || s.syntax == source && (quote == 0 || !isFlag) {
		return
	}
	// Help texts say "--password sets the password", so a plain word must end its command.
	rest := strings.TrimSpace(s.lineAhead(end))
	isLast := rest == "" || isOneOf(rest[0], `-\;#|&`)
	if !isLast || s.syntax == source || s.syntax == prose || !some(word, isLower) && !some(word, isDigit) {
		name.level = min(name.level, likely)
	}
	s.maskIfSecret(name, start, end)
}

// isBlockStart knows the | or > that opens a YAML string of several lines.
func isBlockStart(line string) bool {
	line, _, _ = strings.Cut(line, " #")
	return isOneOf(at(line, 0), "|>") && strings.Trim(line[1:], "+-123456789 ") == ""
}

// blockValue reads a YAML block whose | or > stands at i, and judges it by its first line.
func (s *scanner) blockValue(name suspect, i int) {
	line := s.lineBehind(i)
	indent := skip(line, 0, func(c byte) bool { return isBlank(c) || c == '-' })
	first := skip(s.text, nextLine(s.text, i), isSpace)
	text := s.lineAhead(first)
	if strings.HasPrefix(text, "-----") || strings.Contains(text, ": ") || !isSecret(text, name.level, name.words) {
		return
	}
	if lines := linesUnder(s.text, nextLine(s.text, i), indent); len(lines) > 0 {
		s.maskLines(lines)
		s.masked = lines[len(lines)-1].end
	}
}

// linesUnder gives the lines from i on that are indented by more than indent, trimmed and
// less the empty ones.
func linesUnder(text string, i, indent int) (lines []span) {
	for ; i < len(text); i = nextLine(text, i) {
		start := skip(text, i, isBlank)
		end := lineEnd(text, start)
		if start == end {
			continue
		}
		if start-i <= indent {
			break
		}
		lines = append(lines, span{start: start, end: skipBack(text, end, isBlank)})
	}
	return lines
}

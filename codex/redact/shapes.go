package redact

import (
	"slices"
	"strings"
)

// tokenShape is a token that its issuer marks with a prefix.
type tokenShape struct {
	prefix string
	body   func(byte) bool // The class of the bytes after the prefix.
	least  int             // Their least number.
	// common is set if ordinary names have the prefix too, so the body must not read as words.
	common bool
	// public is set if the prefix is an address, and is kept.
	public bool
}

func tokenShapes() (shapes []tokenShape) {
	add := func(shape tokenShape, prefixes string) {
		for prefix := range strings.FieldsSeq(prefixes) {
			shape.prefix = prefix
			shapes = append(shapes, shape)
		}
	}
	isCapitalOrDigit := func(c byte) bool { return isUpper(c) || isDigit(c) }
	isPathByte := func(c byte) bool { return isSlug(c) || c == '/' }
	add(tokenShape{body: isWord, least: 16}, "sk_live_ sk_test_ rk_live_ rk_test_")
	add(tokenShape{body: isWord, least: 24}, "whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ shpat_ shpss_ shpca_ dop_v1_ lin_api_ glsa_")
	add(tokenShape{body: isSlug, least: 20}, "glpat- glrt- gldt- GOCSPX- dckr_pat_ AGE-SECRET-KEY-1 sb_secret_ sq0atp- sq0csp- PMAK-")
	add(tokenShape{body: isSlug, least: 10}, "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-1-")
	add(tokenShape{body: isSlug, least: 35}, "AIza")
	add(tokenShape{body: isCapitalOrDigit, least: 16}, "AKIA")
	add(tokenShape{body: isCapitalOrDigit, least: 16, common: true}, "ASIA")
	add(tokenShape{body: isSlug, least: 20, common: true}, "sk- hvs. tvly- ya29.")
	add(tokenShape{body: isSlug, least: 24, common: true}, "BSA")
	add(tokenShape{body: isAlnum, least: 30, common: true}, "npm_ hf_ gsk_ xai- pplx- r8_ sbp_ ntn_ dapi")
	add(tokenShape{body: isSlug, least: 50, common: true}, "pypi- ATATT")
	add(tokenShape{body: isName, least: 41, common: true}, "SG.")
	add(tokenShape{body: isName, least: 30}, "eyJ")
	add(tokenShape{body: isPathByte, least: 20, common: true, public: true}, "hooks.slack.com/services/ discord.com/api/webhooks/")
	add(tokenShape{body: func(c byte) bool { return isBase64(c) || c == '%' }, least: 30, common: true, public: true}, "&sig= ?sig=")
	return shapes
}

func (t tokenShape) find(s *scanner, i int) {
	before := at(s.text, i-1)
	afterEscape := at(s.text, i-2) == '\\' && isOneOf(before, "nrt")
	// The start of a long run of base64 is a word's start too, but no place within it is.
	inWord := isAlnum(before) && !afterEscape || before == '+' && isBase64(at(s.text, i-2))
	if inWord && !t.public || i < s.tokenEnd || !strings.HasPrefix(s.text[i:], t.prefix) {
		return
	}
	start := i + len(t.prefix)
	window := s.ahead(start)
	body := strings.TrimRight(window[:skip(window, 0, t.body)], ".")
	if len(body) == lookAround {
		// Judge an endless run once, and not again at each prefix in it.
		s.tokenEnd = skip(s.text, start, t.body)
	}
	if len(body) < t.least || t.common && readsAsWords(body) || all(body, func(c byte) bool { return c|0x20 == 'x' }) {
		return
	}
	if t.prefix == "eyJ" && !isSignedToken(s.text[start:]) {
		return
	}
	// Among base64, a short prefix stands by chance.
	if isAlnum(t.prefix[len(t.prefix)-1]) && t.prefix != "eyJ" && (isOneOf(at(window, len(body)), "+=") || len(body) > 200 || before == '/' && looksLikeBase64Before(s.text, i)) {
		return
	}
	end := skipBack(s.text, skip(s.text, start, t.body), func(c byte) bool { return c == '.' })
	if t.public {
		i = start
	}
	s.mask(i, end)
	s.masked = end
}

// looksLikeBase64Before reports whether a long stretch of base64 ends at i.
func looksLikeBase64Before(text string, i int) bool { return i >= 24 && looksGenerated(text[i-24:i]) }

// readsAsWords reports whether a token's body is short words between dashes, as a class name is.
func readsAsWords(body string) bool {
	return !looksGenerated(body) && !slices.ContainsFunc(wordsOf(body), func(word string) bool { return len(word) >= 16 }) &&
		!slices.ContainsFunc(strings.FieldsFunc(body, func(r rune) bool { return !isAlnum(byte(r)) }), func(part string) bool {
			return len(part) >= 12 && mixesLettersAndDigits(part)
		})
}

// isSignedToken reports whether text goes on as a JSON Web Token does, and not as any JSON in base64.
func isSignedToken(text string) bool {
	header := skip(text, 0, isSlug)
	if !strings.HasPrefix(text[header:], ".ey") {
		return false
	}
	claims := skip(text, header+1, isSlug)
	return at(text, claims) == '.' && skip(text, claims+1, isSlug) > claims+8
}

// urlPassword reads the password of scheme://user:password@host. The :// stands at i.
func (s *scanner) urlPassword(i int) {
	start := i + len("://")
	rest := s.ahead(start)
	authority := rest[:skip(rest, 0, func(c byte) bool { return !isSpace(c) && !isQuote(c) && !isOneOf(c, `/<>\`) })]
	// People leave an @ in a password unescaped, so the host follows the last one.
	host := strings.LastIndexByte(authority, '@')
	if host < 0 {
		return
	}
	user, password, found := strings.Cut(authority[:host], ":")
	switch {
	case !found && looksGenerated(user):
		s.mask(start, start+host)
	case found && !strings.HasPrefix(user, "[masked") && isLoginPassword(password):
		s.mask(start+len(user)+1, start+host)
	}
}

// dataSourcePassword reads the password of user:password@tcp(host). The @ stands at i.
func (s *scanner) dataSourcePassword(i int) {
	line := s.lineBehind(i)
	login := line[skipBack(line, len(line), func(c byte) bool { return !isSpace(c) && !isQuote(c) }):]
	login = login[strings.LastIndexByte(login, '/')+1:]
	if _, password, found := strings.Cut(login, ":"); found && !HasMask(login) && isLoginPassword(password) {
		s.mask(i-len(password), i)
	}
}

// isLoginPassword judges what stands where only a password can.
func isLoginPassword(password string) bool {
	if len(password) < 3 || isStandIn(password) || password[0] == '$' && all(password[1:], isWord) {
		return false
	}
	// These are what documentation writes there.
	return !slices.Contains([]string{"pass", "passwd", "password", "pwd", "token"}, strings.ToLower(password))
}

// authorization reads the credentials after a scheme such as Bearer, which stands at i.
func (s *scanner) authorization(i int) {
	if isAlnum(at(s.text, i-1)) {
		return
	}
	start := skip(s.text, skip(s.text, i, isLetter), isBlank)
	end := skip(s.text, start, func(c byte) bool { return isBase64(c) || isName(c) || c == '~' })
	value := strings.TrimRight(s.text[start:end], ".")
	if len(value) < 8 || isStandIn(value) {
		return
	}
	inHeader := strings.Contains(strings.ToLower(s.lineBehind(i)), "authorization")
	isEncoded := len(value)%4 == 0 && all(value, isBase64) && some(value[1:], isUpper) && some(value, isLower)
	if looksGenerated(value) || inHeader && (mixesLettersAndDigits(value) || isEncoded && hasPrefixFold(s.text[i:], "basic")) {
		s.mask(start, start+len(value))
	}
}

// sqlPassword reads IDENTIFIED BY '…', with or without a method between. It stands at i.
func (s *scanner) sqlPassword(i int) {
	words := strings.Fields(s.lineAhead(i))
	by := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, "by") })
	if by != 1 && by != 3 || by+1 == len(words) || !isUpper(s.text[i]) && !strings.Contains(strings.ToLower(s.lineBehind(i)), "@") && !containsAny(s.lineBehind(i), "create user", "alter user") {
		return
	}
	start := i + strings.Index(s.lineAhead(i), words[by]+" ") + len("by ")
	s.quotedValue(suspect{level: certain, words: []string{"password"}}, skip(s.text, start, isBlank))
}

// passwordFlag is a flag of a program whose name does not say that it takes a password.
type passwordFlag struct {
	program string
	flags   []string // With the spaces around them. A flag with none after it is joined to its value.
	hasUser bool     // The value is user:password.
}

func passwordFlags() []passwordFlag {
	return []passwordFlag{
		{program: "mysql", flags: []string{" -p"}},
		{program: "mariadb", flags: []string{" -p"}},
		{program: "mongo", flags: []string{" -p "}},
		{program: "sshpass", flags: []string{" -p "}},
		{program: "docker login", flags: []string{" -p "}},
		{program: "redis-cli", flags: []string{" -a "}},
		{program: "sqlcmd", flags: []string{" -P "}},
		{program: "curl ", flags: []string{" -u ", " --user "}, hasUser: true},
	}
}

func (p passwordFlag) find(s *scanner, i int) {
	command := s.lineAhead(i)
	name := skip(command, len(p.program)-1, isLower)
	if isWord(at(s.text, i-1)) || !isLower(command[0]) || !isBlank(at(command, name)) && !p.hasUser {
		return
	}
	for _, end := range []string{" && ", " | ", "; "} {
		command, _, _ = strings.Cut(command, end)
	}
	for _, flag := range p.flags {
		n := strings.Index(command, flag)
		if n < 0 {
			continue
		}
		start := i + n + len(flag)
		value, quoted := readString(s.text, start)
		if !quoted {
			value = literal{start: start, end: s.wordEnd(start, 0, false)}
		}
		user, _, _ := strings.Cut(s.text[value.start:value.end], ":")
		if p.hasUser {
			value.start = min(value.start+len(user)+1, value.end)
		}
		password := s.text[value.start:value.end]
		// To docker run, -p is a port.
		isPort := strings.Contains(password, ":") && !some(password, isLetter)
		if isLoginPassword(password) && !isPort && password[0] != '$' && !isCodeBetweenStrings(password) && !strings.HasPrefix(user, "[masked") {
			s.mask(value.start, value.end)
		}
	}
}

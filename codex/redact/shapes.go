package redact

import (
	"slices"
	"strings"
)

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

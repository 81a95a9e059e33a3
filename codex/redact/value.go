package redact

import (
	"slices"
	"strings"
)

var (
	// isKeyword knows what schemas, forms and settings say of a password in place of one.
	isKeyword = vocabulary(`true false yes no on off none null nil undefined empty unset default auto always never inherit
		required optional nullable sometimes present filled confirmed enabled disabled hidden visible ignore omit include deprecated
		string str text varchar char number int integer boolean bool object function symbol array bytes any unknown
		hashed encrypted plain plaintext cleartext bcrypt argon2 argon2id scrypt md5 sha256 sha512 basic bearer oauth oauth2
		read write admin-only invalid missing incorrect wrong valid expired error sensitive masked redacted removed filtered
		value data local sample todo tbd fixme placeholder env file prompt stdin keychain keyring vault
		password passwd passphrase token apikey
		passwort kennwort senha wachtwoord parola salasana heslo adgangskode passord lozinka geslo clave`)
	// isSentenceWord knows words that make a phrase a message and not a passphrase.
	isSentenceWord = vocabulary(`the an is are was be been must should can cannot not no your you please enter of for to or and with in at if from
		required invalid missing wrong too least password passwords passphrase secret token key characters string`)
	// isTechnicalWord knows the words with digits that names are made of.
	isTechnicalWord = vocabulary(`base16 base32 base36 base58 base62 base64 b64 utf8 utf16 utf32 latin1 md4 md5 sha1 sha2 sha3 sha224 sha256 sha384 sha512
		crc32 aes128 aes192 aes256 chacha20 poly1305 rsa2048 rsa4096 ed25519 x25519 p256 p384 p521 hs256 hs384 hs512 rs256 rs512 es256 pbkdf2
		argon2 pkcs1 pkcs7 pkcs8 pkcs11 pkcs12 x509 oauth1 oauth2 auth0 fido2 http1 http2 http3 ipv4 ipv6 s3 ec2 k8s i18n v1 v2 v3 v4 v5
		int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 win32 x86 x64 amd64 arm64 gpt2 gpt4 cl100k o200k uuid4`)
	// isBoast knows the words that people put in a secret that they make of words.
	isBoast = vocabulary(`my super very top ultra really some dev test local prod hardcoded long strong secure random insecure`)
)

// isSecret judges a literal value by how far its name, given as words, is suspected.
func isSecret(value string, level suspicion, name []string) bool {
	switch {
	case level == innocent || len(value) < 4 || isStandIn(value):
		return false
	case looksGenerated(value):
		return level > possible || len(name) > 1 || !isUUID(value)
	case level == possible:
		return false
	case some(value, isBlank):
		return level == certain && isPassphrase(value)
	case level == likely:
		isLong := len(value) >= 8 || len(value) >= 6 && !slices.Contains(name, "token")
		return isLong && mixesLettersAndDigits(value) && !isNumberedWords(value)
	}
	return mixesLettersAndDigits(value) || !isDescription(value, name)
}

// isStandIn reports whether a value refers to a secret, or shows where one would go.
func isStandIn(value string) bool {
	first, last := value[0], value[len(value)-1]
	lower := strings.ToLower(value)
	switch {
	case HasMask(value), isReference(value), isPath(value), isVersion(value), !some(value, isAlnum):
		return true
	case first == '<' && last == '>', first == '[' && last == ']', first == '(' && last == ')', first == '^' && last == '$':
		return true
	case strings.Trim(lower, "x*._-") == "", containsAny(lower, "xxxxx", "*****", "...", "…", "://"):
		return true
	}
	return hasAnyPrefix(lower, "your-", "your_", "insert_", "insert-", "replace_", "replace-", "arn:", "env:", "env(", "file:", "vault:", "enc[", "enc(", "os.environ", `\u`) ||
		hasAnySuffix(lower, "-here", "_here", "placeholder") || last == '_' && all(value[:len(value)-1], isLower)
}

// isReference knows variables, template holes and format verbs.
func isReference(value string) bool {
	if containsAny(value, "${", "{{", "<%", "{%") || strings.Contains(value, "}") && containsAny(value, "#{", "%{", "{$") ||
		strings.Contains(value, ")") && containsAny(value, "$(", "%(", `\(`) {
		return true
	}
	rest := value[1:]
	switch value[0] {
	case '$':
		// A password may begin with $ too, but then it does not read as a name.
		return !isDigit(rest[0]) && all(rest, func(c byte) bool { return isName(c) || isOneOf(c, ":>/$") }) &&
			(!some(rest, isLower) || !mixesLettersAndDigits(rest[:skipBack(rest, len(rest), isDigit)]) && len(rest)-len(withoutNumber(rest)) < 2)
	case '%':
		return strings.HasSuffix(rest, "%") || isOneOf(rest[0], "svqd") && !isAlnum(at(rest, 1))
	case '@', '_':
		return value[len(value)-1] == value[0]
	}
	// A hole of an f-string or of str.format.
	open := strings.IndexByte(value, '{')
	if open < 0 {
		return false
	}
	hole, _, closed := strings.Cut(value[open+1:], "}")
	return open == 0 && strings.HasSuffix(value, "}") || closed && all(hole, isName) && !mixesLettersAndDigits(hole)
}

func isPath(value string) bool {
	if hasAnyPrefix(value, "./", "../", "~/") || hasAnySuffix(value, ".pem", ".key", ".json", ".txt", ".js", ".p12", ".html") {
		return true
	}
	return (value[0] == '/' || strings.HasPrefix(value[1:], `:\`)) && !looksGenerated(value)
}

// isVersion knows what a manifest says of a package such as js-tokens.
func isVersion(value string) bool {
	value = strings.TrimLeft(value, "^~>=<v ")
	major := skip(value, 0, isDigit)
	minor := skip(value, major+1, isDigit)
	return major > 0 && major < 5 && at(value, major) == '.' && minor > major+1 && !isLetter(at(value, minor))
}

func isUUID(value string) bool { return len(value) == 36 && strings.Count(value, "-") == 4 }

// looksGenerated reports whether a value is long, and is hexadecimal or changes between
// digits and letters, or to upper case, more often than words do.
func looksGenerated(value string) bool {
	value = strings.TrimPrefix(value, "base64:")
	if len(value) < 16 || !all(value, func(c byte) bool { return isBase64(c) || isSlug(c) }) {
		return false
	}
	if all(value, isHex) {
		return some(value, isLetter) && some(value, isDigit)
	}
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isLower(a) && isUpper(b) || isDigit(a) && isLetter(b) || isLetter(a) && isDigit(b) {
			changes++
		}
	}
	if len(value) >= 64 {
		return changes*6 >= len(value) && some(value, isDigit)
	}
	return changes*4 >= len(value) && (mixesLettersAndDigits(value) || changes*3 >= len(value) && !some(value, isDigit))
}

// mixesLettersAndDigits reports whether a value has letters, and digits that no word such
// as sha256 accounts for.
func mixesLettersAndDigits(value string) bool {
	if !some(value, isDigit) || !some(value, isLetter) {
		return false
	}
	return slices.ContainsFunc(wordsOf(value), func(word string) bool { return some(word, isDigit) && !isTechnicalWord(word) }) &&
		!isRuleList(value)
}

// isNumberedWords knows names of three or more words with small numbers, such as us-east-1.
func isNumberedWords(value string) bool {
	words := wordsOf(value)
	return len(words) >= 3 && !some(value, isUpper) && all(value, isName) && !slices.ContainsFunc(words, func(word string) bool {
		letters := withoutNumber(word)
		return len(word)-len(letters) > 2 || some(letters, isDigit)
	})
}

// isRuleList knows validation rules and column types, such as required|min:8 and varchar(60).
func isRuleList(value string) bool {
	end := skip(value, 0, isLetter)
	first := strings.ToLower(value[:end])
	return isOneOf(at(value, end), "|,(:=") && (isKeyword(first) && first != "password" || first == "min" || first == "max")
}

func isPassphrase(value string) bool {
	words := strings.Fields(value)
	if slices.ContainsFunc(words, func(word string) bool { return isSentenceWord(strings.ToLower(strings.Trim(word, ".,:!"))) }) {
		return false
	}
	if strings.ContainsAny(value, "(){}<>=|,;") || strings.Contains(value, " -") {
		return false
	}
	return slices.ContainsFunc(words, mixesLettersAndDigits) || all(value, func(c byte) bool { return isLower(c) || c == ' ' })
}

// isDescription reports whether a value of plain words tells of the secret, as a keyword,
// a label or the name of a variable does.
func isDescription(value string, name []string) bool {
	lower := strings.ToLower(value)
	if isKeyword(strings.TrimRight(lower, ":?")) || isRuleList(value) || some(value, func(c byte) bool { return c >= 0x80 }) && !some(value, isDigit) {
		return true
	}
	words := wordsOf(value)
	if strings.Join(words, "") == strings.Join(name, "") || isVariableName(value) {
		return true
	}
	if len(words) > 1 && slices.Contains([]string{"is", "min", "max"}, words[0]) {
		return true // It names a rule, such as minLength.
	}
	if slices.ContainsFunc(words, isBoast) || strings.ContainsAny(value, "!@$%&*") {
		return false
	}
	// Such as "x-api-key" for apiKey, or "#password-input" for password.
	return slices.ContainsFunc(words, func(word string) bool {
		return judgeLastWord([]string{word}) != innocent && (slices.Contains(name, word) || word == "credentials")
	})
}

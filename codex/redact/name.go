package redact

import (
	"slices"
	"strings"
)

// suspicion is how strongly a name says that its value is a secret.
type suspicion int

const (
	innocent suspicion = iota
	possible           // Such as mapsKey: the value must look generated.
	likely             // Such as token: the value must not read as words.
	certain            // Such as password: any value is a secret, unless it is a placeholder.
)

// nameClues are in every name that is not innocent.
func nameClues() []string {
	return strings.Fields("pass pwd _pw dpw tpw bpw psk secret token key credential auth salt pepper")
}

var (
	// isVariant knows words that may follow a secret's name and leave its meaning alone.
	isVariant = vocabulary(`prod production dev development test staging stage live local qa old new current previous primary secondary
		default fallback value val str string text plain plaintext raw bytes hex b64 base64 base data encoded v`)
	// isAttribute knows last words that make a name one of something about a secret.
	isAttribute = vocabulary(`hash hashed hasher hashers digest algorithm algo alg scheme method mode type types kind format encoding encoder
		id ids name names label title hint placeholder prompt message msg error err description help field fields column col attr attribute
		param parameter header cookie claim prefix suffix separator pattern regex regexp re rule rules policy chars charset alphabet characters
		url uri endpoint host server domain issuer audience path file filename dir directory folder location arn ref reference env var variable
		ttl timeout expiry expires expiration lifetime age at time date interval length len size bits count limit min max version
		provider manager store backend service handler class strategy source cmd command helper input selector template address addr
		fingerprint thumbprint checksum sha sha1 sha256 md5 code enabled required model scope scopes symbol usage stdin
		ms millis seconds secs minutes hours days json yaml yml js ts`)
	// isAboutTheSecret knows first words that make a name one of a message, a switch or a reference.
	isAboutTheSecret = vocabulary(`has is use uses show hide toggle allow enable disable require requires need needs ask prompt enter
		forgot forgotten reset change update confirm repeat invalid wrong incorrect missing bad weak empty err error msg label btn icon
		field column col attr param header option opt flag env type kind action event route path url
		public existing pull tls include validate check generate on handle`)
	// isKeyPurpose knows the words before "key" or "token" that mean a credential.
	isKeyPurpose = vocabulary(`api secret private priv access encryption encrypt decryption crypto cipher signing sign master auth
		license licence account hmac aes jwt shared subscription webhook refresh bearer bot oauth personal admin deploy`)
	isPublic = vocabulary(`public pub publishable cache idempotency sort partition primary foreign row object storage translation site host`)
	// isLogin knows the words before "pass" that make it a password and not a compiler's pass.
	isLogin = vocabulary(`db database sql mysql pg postgres mongo mongodb redis rabbitmq amqp mqtt ldap smtp imap mail email ftp sftp ssh
		proxy wifi vpn admin root user login auth default store keystore key cert docker registry become master`)
	isPasswordWord = vocabulary(`requirepass masterauth dbpass dbpwd dbpw sshpass storepass keypass userpass adminpass smtppass rootpw bindpw
		passcode psk`)
)

// judgeName says how strongly a name speaks of a secret.
func judgeName(name string, words []string) suspicion {
	for len(words) > 1 {
		last := words[len(words)-1]
		if !isVariant(last) && !isVariant(withoutNumber(last)) && withoutNumber(last) != "" {
			break
		}
		words = words[:len(words)-1]
	}
	if len(words) == 0 || isAttribute(words[len(words)-1]) {
		return innocent
	}
	level := judgeLastWord(words)
	if level == innocent {
		// The secret's word may come earlier, as in API_KEY_STRIPE.
		for end := len(words) - 1; end > 0 && end >= len(words)-3; end-- {
			if judgeLastWord(words[:end]) == certain {
				return likely
			}
			if words[end-1] == "token" {
				level = possible
			}
		}
	}
	if level != certain {
		return level
	}
	// In user.reset.password only the last part tells what the value is.
	own := wordsOf(name[strings.LastIndexByte(name, '.')+1:])
	if len(own) > 1 && slices.ContainsFunc(own[:len(own)-1], isAboutTheSecret) {
		return likely
	}
	return level
}

func judgeLastWord(words []string) suspicion {
	last := withoutNumber(words[len(words)-1])
	before := ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	switch {
	case hasAnySuffix(last, "password", "passwd", "passphrase", "secret") || isPasswordWord(last) || before == "pass" && last == "phrase":
		return certain
	case last == "pass" || last == "pwd" || last == "pw":
		if isLogin(before) {
			return certain
		}
		return likely
	case strings.HasSuffix(last, "token"):
		if isKeyPurpose(before) || isKeyPurpose(strings.TrimSuffix(last, "token")) {
			return certain
		}
		return likely
	case last == "key" && isPublic(before):
		return innocent
	case strings.HasSuffix(last, "key") && isKeyPurpose(strings.TrimSuffix(last, "key")), last == "key" && isKeyPurpose(before):
		return certain
	case last == "key" || last == "appkey" || last == "salt" || last == "pepper" || last == "auth":
		return possible
	case last == "credential" || last == "credentials":
		return likely
	}
	return innocent
}

func withoutNumber(word string) string { return word[:skipBack(word, len(word), isDigit)] }

// isVariableName reports whether a name is written as environment variables are.
func isVariableName(name string) bool {
	return strings.Contains(name, "_") && all(name, isWord) && !some(name, isLower)
}

package redact

import (
	"net/netip"
	"slices"
	"strings"
	"sync"
)

// minKnownBytes is the least length of a value that is masked wherever it appears.
const minKnownBytes = 8

// isPlain reports a value in a credential file that is plainly no secret: a short one, a
// number, ordinary words, a host, a region or a path. Its name has some level of suspicion.
func isPlain(value string, level suspicion) bool {
	switch {
	case len(value) < minKnownBytes, isDeepPath(value):
		return true
	case isStandIn(value):
		// A random password may look like one by chance.
		isSurely := containsAny(strings.ToLower(value), "${", "{{", "$(", "[masked", "xxxxx")
		return level != certain || isSurely || isWords(value) && !isMixedUp(value)
	case all(value, func(c byte) bool { return isDigit(c) || isOneOf(c, ".,:+-/ ") }):
		return true
	case level != certain && isHost(value):
		return true
	case hasPasswordSymbols(value, level), hasShortRandomGroups(partsOf(value)):
		return false
	case !isWords(value), hasRandomNumber(value):
		return false
	case level < likely:
		// Summer2024 is more like a password than shop2024 is.
		mixesCases := some(value, isUpper) && some(value, isLower)
		return !mixesCases || !all(value, isAlnum) || !mixesLettersAndDigits(value)
	case mixesLettersAndDigits(value):
		return level != certain && isNumberedWords(value)
	}
	return level != certain || !isMadeUpPhrase(value)
}

// isPlainList knows a list, such as of hosts, in which each item is plain.
func isPlainList(value string, level suspicion) bool {
	items := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(", ;", r) })
	isSecret := func(item string) bool { return !isPlain(item, level) }
	return level < likely && len(items) > 1 && !slices.ContainsFunc(items, isSecret) && !hasShortRandomGroups(items)
}

// isMixedUp reports a value with both cases, and a digit before a letter.
func isMixedUp(value string) bool {
	hasInnerDigit := slices.ContainsFunc(partsOf(value), func(part string) bool { return some(withoutNumber(part), isDigit) })
	return hasInnerDigit && some(value, isUpper) && some(value, isLower)
}

func isWords(value string) bool {
	return !slices.ContainsFunc(partsOf(value), func(part string) bool { return !isWordlike(part) })
}

// isDeepPath knows a path by its first folders, whatever a later one is called.
func isDeepPath(value string) bool {
	folders := strings.Split(value, "/")
	isFolder := func(name string) bool { return len(name) > 2 && all(name[1:], isLower) }
	return len(folders) > 3 && folders[0] == "" && isFolder(folders[1]) && isWords(folders[2]) && !strings.ContainsAny(value, "+=")
}

// hasRandomNumber knows words with a number that is no year, date or port, as in river-8842.
func hasRandomNumber(value string) bool {
	return all(value, isSlug) && slices.ContainsFunc(partsOf(value), func(part string) bool {
		number := part[len(withoutNumber(part)):]
		return len(number) >= 4 && !hasAnyPrefix(number, "19", "20", "0") && !isTechnicalWord(strings.ToLower(part))
	})
}

// isHost knows an IP address, and db.example.com with or without a port or a user.
func isHost(value string) bool {
	if _, err := netip.ParseAddr(value); err == nil {
		return true
	}
	value = value[strings.LastIndexByte(value, '@')+1:]
	host, port, _ := strings.Cut(value, ":")
	dot := strings.LastIndexByte(host, '.')
	ending := host[dot+1:]
	return dot > 0 && all(host, isName) && !some(host, isUpper) && all(port, isDigit) && len(ending) > 1 && len(ending) <= 12 && all(ending, isLower)
}

func hasPasswordSymbols(value string, level suspicion) bool {
	if some(value, isBlank) {
		return false
	}
	return strings.ContainsAny(value, "!#$%^&*@?~") && (level >= likely || some(value, isDigit) || some(value, isUpper))
}

// hasShortRandomGroups knows the parts of a value such as 7GQ2-K9XD-4TNB.
func hasShortRandomGroups(parts []string) bool {
	groups := 0
	for _, part := range parts {
		if len(part) >= 4 && len(part) < minKnownBytes && some(part, isLetter) && some(withoutNumber(part), isDigit) && !isTechnicalWord(strings.ToLower(part)) {
			groups++
		}
	}
	return groups >= 2
}

// isPlaceholderWord knows the words of a value that waits to be replaced, or is for development.
var isPlaceholderWord = vocabulary(`change changeme replace example dummy fake secret password key token dev development local test testing insecure default`)

// isMadeUpPhrase tells a passphrase from a word, such as postgres, that code uses too.
func isMadeUpPhrase(value string) bool {
	words := wordsOf(value)
	return (len(words) >= 3 || len(value) >= 16) && !slices.ContainsFunc(words, isPlaceholderWord)
}

// isWordlike reports whether a run of letters and digits is a number, an abbreviation, or words
// that a number may follow.
func isWordlike(part string) bool {
	if len(part) <= 5 || all(part, isDigit) {
		return true
	}
	words := wordsOf(part)
	oddities := 0
	for i, word := range words {
		if isTechnicalWord(word) {
			continue
		}
		letters := withoutNumber(word)
		if !isPronounceable(letters) {
			return false
		}
		hasInnerNumber := letters != word && i < len(words)-1
		if hasInnerNumber && !some(part, isLower) {
			return false
		}
		if hasInnerNumber || len(letters) <= 2 || !strings.ContainsAny(letters, "aeiouy") {
			oddities++
		}
	}
	return oddities <= 1 || oddities*3 <= len(words)
}

var oneSound = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("th", "t", "ch", "c", "sh", "s", "gh", "g", "ng", "n", "ck", "c", "ph", "f")
})

// isPronounceable stands in for a dictionary. The word is in lower case.
func isPronounceable(word string) bool {
	if some(word, isDigit) || len(word) > 22 {
		return false
	}
	word = oneSound().Replace(word)
	var vowels, rare, run, longestRun int
	for i := range len(word) {
		run++
		if isOneOf(word[i], "aeiouy") {
			vowels++
			run = 0
		}
		if isOneOf(word[i], "jkqvwxz") {
			rare++
		}
		longestRun = max(longestRun, run)
	}
	return len(word) <= 5 || vowels*7 >= len(word) && longestRun <= 5 && (rare <= 2 || rare*5 <= len(word))
}

package secret

import (
	"iter"
	"strings"
)

// partsOf splits a name or a value where a reader would: at signs, around digits, and before a capital that starts a word.
func partsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for from, to := 0, 1; from < len(text); from, to = to, to+1 {
			if !isAlphanumeric(text[from]) {
				continue
			}
			for to < len(text) && continuesPart(text, to) {
				to++
			}
			if !yield(text[from:to]) {
				return
			}
		}
	}
}

func continuesPart(text string, at int) bool {
	switch previous, c := text[at-1], text[at]; {
	case isLower(c):
		return isLetter(previous)
	case isUpper(c):
		return isUpper(previous) && (at+1 == len(text) || !isLower(text[at+1]))
	default:
		return isDigit(c) && isDigit(previous)
	}
}

// isPronounceable reports whether a part could be a word.
func isPronounceable(part string) bool {
	vowels, consonants := 0, 0
	for i := range len(part) {
		if consonants++; strings.IndexByte("aeiouyAEIOUY", part[i]) >= 0 {
			vowels, consonants = vowels+1, 0
		} else if consonants > 4 {
			return false
		}
	}
	return len(part) >= 3 && vowels*5 >= len(part)
}

// texture counts a text's letters and digits, those of them that are in words, and its parts that touch the one before.
func texture(text string) (size, inWords, breaks int) {
	for part := range partsOf(text) {
		if size += len(part); isPronounceable(part) && (len(part) > 3 || !has(part, isUpper)) {
			inWords += len(part)
		}
	}
	for at := 1; at < len(text); at++ {
		if isAlphanumeric(text[at-1]) && isAlphanumeric(text[at]) && !continuesPart(text, at) {
			breaks++
		}
	}
	return size, inWords, breaks
}

// isRandom is the test for a string that nothing else gives away.
func isRandom(text string) bool {
	if min(count(text, isUpper), count(text, isLower))*9 <= len(text) {
		return false
	}
	size, inWords, breaks := texture(text)
	return inWords*5 < size*3 && breaks*4 >= size && size*6 >= len(text)*5
}

// isGenerated is the milder test for a value that has a secret's name or prefix.
func isGenerated(text string) bool {
	size, inWords, breaks := texture(text)
	if size < 8 || !has(text, isLetter) || has(text, func(c byte) bool { return c > '~' }) {
		return false
	}
	if size < 16 && !has(text, isDigit) {
		return inWords*2 < size && breaks*3 >= size
	}
	if all(text, func(c byte) bool { return isDigit(c) || c == '-' || 'a' <= c|0x20 && c|0x20 <= 'f' }) {
		return has(text, isDigit) && size >= 16 // a shorter one is likelier a commit
	}
	isJumbled := inWords*5 < size*3 && breaks*6 >= size && breaks > 1 && size*4 >= len(text)*3
	isOnePiece := size >= 16 && size*10 >= len(text)*9
	return isJumbled || isOnePiece && (inWords*3 < size || breaks*3 >= size)
}

// isDistinctive reports whether a secret is so unlike a word or a version that it can be masked wherever else it turns up.
func isDistinctive(value string) bool {
	if len(value) < 8 || !has(value, isDigit) || isUUID(value) {
		return false
	}
	return has(value, isUpper) && has(value, isLower) && !strings.ContainsAny(value, "./") || isGenerated(value)
}

func isUUID(text string) bool {
	return len(text) == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-'
}

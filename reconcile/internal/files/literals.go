package files

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

var literal = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\b\d[\d_]*(?:\.\d+)?(?:[eE]-?\d+)?|\b(?i:true|false)\b`)

// Literals returns the strings, without their quotes, and the numbers and truth values in some code.
func Literals(code string) []string {
	found := literal().FindAllString(code, -1)
	for i, each := range found {
		found[i] = strings.Trim(each, `"'`)
	}
	return found
}

// WithoutLiterals returns what is left of some code without its literals.
func WithoutLiterals(code string) string { return literal().ReplaceAllString(code, "_") }

// HasLiteral reports whether a text holds a value or a name, other than as part of a longer one.
func HasLiteral(text, value string) bool {
	for from := 0; value != ""; from++ {
		at := strings.Index(text[from:], value)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(value):])
		if !isInName(before) && !isInName(after) {
			return true
		}
	}
	return false
}

func isInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

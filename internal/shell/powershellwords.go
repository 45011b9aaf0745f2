package shell

import (
	"cmp"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

type tokenKind int

const (
	bare tokenKind = iota
	quoted
	separator
	redirection
	assignment
)

// token is a word of PowerShell, or what stands between two.
type token struct {
	kind tokenKind
	// source is the word as typed. text is its value, with forward slashes in a path and $() for what only running can tell.
	source, text string
	// groups are the scripts in its brackets, and callee what comes before the first.
	groups []string
	callee string
}

var (
	operator = lazy.Regexp(`^(?:(&&|\|\||[;|\n])|([*0-9]?>>?(?:&[12])?)|([+-]?=)(?:\s|['"@$]))`)
	blank    = lazy.Regexp("^(?:[ \\t\\r]|`\\r?\\n|(?s:<#.*?#>)|#.*)+")
)

// tokensOf reports false for what PowerShell would refuse: an open quote or bracket, or a here-document.
func tokensOf(text string) (tokens []token, ok bool) {
	for {
		if text = text[len(blank().FindString(text)):]; text == "" {
			return tokens, true
		}
		next := token{}
		switch found := operator().FindStringSubmatch(text); {
		case found == nil:
			if next, ok = wordAt(text); !ok {
				return nil, false
			}
		case found[1] != "":
			next = token{kind: separator, source: found[1], text: strings.Replace(found[1], "\n", ";", 1)}
		case found[2] != "":
			next = token{kind: redirection, source: found[2], text: found[2]}
		default:
			next = token{kind: assignment, source: found[3], text: found[3]}
		}
		tokens, text = append(tokens, next), text[len(next.source):]
	}
}

func wordAt(text string) (word token, ok bool) {
	var value strings.Builder
	at := 0
	for at < len(text) && !strings.ContainsRune(" \t\r\n;|>", rune(text[at])) && !strings.HasPrefix(text[at:], "&&") {
		rest, length := text[at:], 1
		switch {
		case strings.ContainsRune("<)}", rune(rest[0])):
			return word, false
		case rest[0] == '=' && text[0] == '$' && at < longestName && strings.Trim(text[1:at], variableLetters) == "":
			return token{source: text[:at], text: text[:at]}, true
		case startsString(rest):
			var content string
			if content, length = stringAt(rest); at == 0 {
				word.kind = quoted
			}
			value.WriteString(content)
		case rest[0] == '(' || rest[0] == '{':
			if length = groupLength(rest); length > 0 && !strings.HasSuffix(text[:at+1], "@{") { // a table holds no commands
				word.groups, word.callee = append(word.groups, rest[1:length-1]), cmp.Or(word.callee, text[:at])
			}
			if at < longestName && keywords(strings.ToLower(text[:at])) {
				return token{source: text[:at], text: text[:at]}, true
			}
			value.WriteString("$()")
		default:
			value.WriteByte(rest[0])
		}
		if at += length; length == 0 {
			return word, false
		}
	}
	word.source, word.text = text[:at], value.String()
	if !strings.Contains(word.text, "\n") {
		word.text = strings.ReplaceAll(word.text, `\`, "/")
	}
	return word, at > 0
}

const longestName = 100

const variableLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:"

func startsString(text string) bool {
	return text[0] == '\'' || text[0] == '"' || strings.HasPrefix(text, "@'") || strings.HasPrefix(text, `@"`)
}

// stringAt returns a string's value and its length as typed, or 0 if it has no end.
func stringAt(text string) (value string, length int) {
	if text[0] == '@' {
		body, _, closed := strings.Cut(text[2:], "\n"+text[1:2]+"@")
		if !closed {
			return "", 0
		}
		return strings.Trim(body, "\r\n"), len(body) + len("@'\n'@")
	}
	var out strings.Builder
	for at, mark := 1, text[0]; at < len(text); at++ {
		switch c := text[at]; {
		case c == mark && !strings.HasPrefix(text[at+1:], text[:1]):
			return out.String(), at + 1
		case c == mark:
			at++
			out.WriteByte(mark)
		case mark == '"' && c == '`' && at+1 < len(text):
			at++
			out.WriteByte(cmp.Or(map[byte]byte{'n': '\n', 't': '\t', 'r': '\r'}[text[at]], text[at]))
		case mark == '"' && strings.HasPrefix(text[at:], "$("):
			length := groupLength(text[at+1:])
			if length == 0 {
				return "", 0
			}
			at += length
			out.WriteString("$()")
		default:
			out.WriteByte(c)
		}
	}
	return "", 0
}

// groupLength returns the length of a text in brackets, or 0 if they are not closed.
func groupLength(text string) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			if depth--; depth == 0 {
				return at + 1
			}
		case c == '#' && strings.ContainsRune(" \t\n", rune(text[at-1])):
			comment, _, _ := strings.Cut(text[at:], "\n")
			at += len(comment)
		case startsString(text[at:]):
			_, length := stringAt(text[at:])
			if length == 0 {
				return 0
			}
			at += length - 1
		}
	}
	return 0
}

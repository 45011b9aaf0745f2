package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

// token is a word, a punctuation mark, a code span or a quotation.
type token struct {
	text string
	// word is the lower-case text of a word or mark. It is empty for code and quotations, which are never grammar.
	word         string
	code, quoted bool
	// file and symbol are worked out once, since nearly every rule asks for them.
	file   string
	symbol bool
}

var (
	link    = lazy.Regexp(`!?\[([^\[\]]*)\]\([^()\s]*\)`)
	struck  = lazy.Regexp(`~~[^~]+~~`)
	htmlTag = lazy.Regexp(`</?(?:b|i|p|br|em|strong|details|summary|sub|sup|ul|li)\s*/?>`)
)

func tokenize(text string) (tokens []token) {
	if strings.ContainsAny(text, "[~<") {
		text = htmlTag().ReplaceAllString(struck().ReplaceAllString(link().ReplaceAllString(text, "$1"), ""), " ")
	}
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		inner, rest, enclosed := enclosedBy(text, r)
		switch {
		case enclosed:
			tokens, text = append(tokens, token{text: strings.TrimSpace(inner), code: r == '`', quoted: r != '`'}), rest
		case unicode.IsSpace(r) || strings.ContainsRune("*`\"“”\ufe0f", r):
			text = text[size:]
		case isPunctuation(r):
			tokens, text = append(tokens, token{text: text[:size], word: canonicalMark(r)}), text[size:]
		default:
			end := wordEnd(text)
			tokens, text = appendWord(tokens, text[:end]), text[end:]
		}
	}
	for i := range tokens {
		t := &tokens[i]
		t.file = t.readPath()
		t.symbol = t.file == "" && t.looksLikeCode()
	}
	return tokens
}

func enclosedBy(text string, opener rune) (inner, rest string, ok bool) {
	switch opener {
	case '`':
		ticks := text[:len(text)-len(strings.TrimLeft(text, "`"))]
		return strings.Cut(text[len(ticks):], ticks)
	case '"':
		return strings.Cut(text[1:], `"`)
	case '“':
		return strings.Cut(text[len("“"):], "”")
	}
	return "", "", false
}

func isPunctuation(r rune) bool { return strings.ContainsRune(",;:()!?|—–→", r) || isMark(r) }

func canonicalMark(r rune) string {
	switch {
	case r == '–':
		return "—"
	case strings.ContainsRune(passMarks, r):
		return passMark
	case strings.ContainsRune(failMarks, r):
		return failMark
	}
	return string(r)
}

// wordEnd keeps "file.go:12", "1,200", "run()" and URLs in one piece.
func wordEnd(text string) int {
	for i, r := range text {
		next, _ := utf8.DecodeRuneInString(text[min(len(text), i+utf8.RuneLen(r)):])
		switch {
		case i == 0:
		case r == ':' && (next == '/' || next == ':' || unicode.IsLetter(next) || unicode.IsDigit(next)):
		case r == ',' && unicode.IsDigit(next) && unicode.IsDigit(rune(text[i-1])):
		case r == '(' && next == ')', r == ')' && text[i-1] == '(':
		case unicode.IsSpace(r), isPunctuation(r), strings.ContainsRune("`\"“”", r), r == '*' && next != '.' && next != '/':
			return i
		}
	}
	return len(text)
}

func appendWord(tokens []token, text string) []token {
	if text == "-" || text == "--" {
		return append(tokens, token{text: text, word: "—"})
	}
	text = strings.Trim(strings.TrimRight(strings.ReplaceAll(text, "’", "'"), "."), "'[]")
	if strings.HasPrefix(text, "_") && strings.HasSuffix(text, "_") && !strings.HasPrefix(text, "__") {
		text = strings.Trim(text, "_")
	}
	if !strings.ContainsFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '&' || r == '+' || r == '/'
	}) {
		return tokens
	}
	lower := strings.ToLower(text)
	if base, ok := strings.CutSuffix(lower, "n't"); ok {
		if full, irregular := negatedModals(base); irregular {
			base = full
		}
		return append(tokens, token{text: base, word: base}, token{text: "not", word: "not"})
	}
	if base, clitic, ok := strings.Cut(lower, "'"); ok && lower != "let's" {
		tokens = append(tokens, token{text: text[:strings.IndexByte(text, '\'')], word: base})
		if full, known := contractions(clitic); known && (clitic != "s" || pronouns(base)) {
			tokens = append(tokens, token{text: full, word: full})
		}
		return tokens
	}
	return append(tokens, token{text: text, word: lower})
}

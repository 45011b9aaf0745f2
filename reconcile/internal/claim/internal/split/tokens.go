package split

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// Token is a word, a punctuation mark, a code span or a quotation.
type Token struct {
	Text string
	// Word is the lower-case text of a word or mark. It is empty for code and quotations, which are never grammar.
	Word       string
	Start, End int // in the sentence's text
	Code       bool
	Aside      bool   // in parentheses, or one of them
	Path       string // the file or folder that it names
	Symbol     bool   // code other than a path
	Class      Class
	Tense      Tense  // of a verb of change
	Check      string // the kind of check that it names, as a noun, a tool or a command
}

const passMarks, failMarks = "✅✓✔☑🟢", "❌✗✘🔴⚠"

var (
	link    = lazy.Regexp(`!?\[([^\[\]]*)\]\([^()\s]*\)`)
	linkEnd = lazy.Regexp(`^\]\(([^()\s]*)\)`)
	struck  = lazy.Regexp(`~~[^~]+~~`)
	htmlTag = lazy.Regexp(`</?(?:b|i|p|br|em|strong|details|summary|sub|sup|ul|li)\s*/?>`)

	typeCheckWords = lazy.Set("check checks checking checker errors")
	pronouns       = lazy.Set("it that there here what everything he she who")
	contractions   = lazy.Table(func() map[string]string {
		return map[string]string{"have": "ve", "will": "ll", "would": "d", "are": "re", "am": "m", "is": "s"}
	})
	negatedModals = lazy.Table(func() map[string]string { return map[string]string{"can": "ca", "will": "wo"} })
)

// Tokens splits a sentence.
func Tokens(sentence string) []Token {
	text := sentence
	if strings.ContainsAny(text, "[~<") {
		text = htmlTag().ReplaceAllString(struck().ReplaceAllString(link().ReplaceAllString(text, "$1"), ""), " ")
	}
	tokens := make([]Token, 0, min(len(text)/5+2, longestSentence))
	end, depth := 0, 0
	for text != "" && len(tokens) <= longestSentence {
		known, size := len(tokens), 0
		if tokens, size = appendNext(tokens, text); len(tokens) > known {
			start, target := end, ""
			// The sentence has markup that the text lacks, even between a word and its full stop.
			if piece := strings.TrimRight(text[:size], "."); strings.Contains(sentence[end:], piece) {
				start += strings.Index(sentence[end:], piece)
				end = start + len(piece)
			}
			if strings.HasPrefix(sentence[end:], "](") {
				if match := linkEnd().FindStringSubmatch(sentence[end:]); match != nil {
					end, target = end+len(match[0]), match[1]
				}
			}
			if start > 0 && sentence[start-1] == '[' {
				start--
			}
			for i := known; i < len(tokens); i++ {
				t := &tokens[i]
				t.Start, t.End, t.Aside = start, end, depth > 0 || t.Word == "("
				t.readName(target)
				t.Class, _ = classes(t.Word)
				_, t.Tense = Verb(t.Word)
				if t.Check = t.readCheck(); i > 0 && tokens[i-1].Word == "type" && typeCheckWords(t.Word) {
					t.Check = "types"
				}
			}
			switch text[0] {
			case '(':
				depth++
			case ')':
				depth = max(0, depth-1)
			}
		}
		text = text[size:]
	}
	return tokens
}

// appendNext reads what the text begins with, and says how many bytes that took.
func appendNext(tokens []Token, text string) ([]Token, int) {
	r, size := utf8.DecodeRuneInString(text)
	inner, rest, enclosed := enclosedBy(text, r)
	switch {
	case enclosed:
		return append(tokens, Token{Text: strings.TrimSpace(inner), Code: r == '`'}), len(text) - len(rest)
	case r == '`':
		return tokens, len(text) - len(strings.TrimLeft(text, "`"))
	case unicode.IsSpace(r) || strings.ContainsRune("*\"“”\ufe0f", r):
		return tokens, size
	case isPunctuation(r):
		return append(tokens, Token{Text: text[:size], Word: canonicalMark(r)}), size
	}
	size = wordEnd(text)
	return appendWord(tokens, text[:size]), size
}

func enclosedBy(text string, opener rune) (inner, rest string, ok bool) {
	switch opener {
	case '`':
		ticks := text[:len(text)-len(strings.TrimLeft(text, "`"))]
		return strings.Cut(text[len(ticks):], ticks)
	case '"':
		return strings.Cut(text[1:], `"`)
	case '“':
		text = text[len("“"):]
		end := max(0, strings.IndexAny(text, "“”"))
		rest, ok = strings.CutPrefix(text[end:], "”")
		return text[:end], rest, ok
	}
	return "", "", false
}

func isPunctuation(r rune) bool { return strings.ContainsRune(",;:()!?|—–→", r) || isMark(r) }

func canonicalMark(r rune) string {
	switch {
	case r == '–':
		return "—"
	case strings.ContainsRune(passMarks, r):
		return "✓"
	case strings.ContainsRune(failMarks, r):
		return "✗"
	}
	return string(r)
}

// wordEnd keeps "file.go:12", "1,200", "run()" and URLs in one piece.
func wordEnd(text string) int {
	for i, r := range text {
		if 'a' <= r && r <= 'z' {
			continue
		}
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

func appendWord(tokens []Token, text string) []Token {
	if text == "-" || text == "--" {
		return append(tokens, Token{Text: text, Word: "—"})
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
		return append(tokens, Token{Text: base, Word: base}, Token{Text: "not", Word: "not"})
	}
	if base, clitic, ok := strings.Cut(lower, "'"); ok && lower != "let's" {
		tokens = append(tokens, Token{Text: text[:strings.IndexByte(text, '\'')], Word: base})
		if full, known := contractions(clitic); known && (clitic != "s" || pronouns(base)) {
			tokens = append(tokens, Token{Text: full, Word: full})
		}
		return tokens
	}
	return append(tokens, Token{Text: text, Word: lower})
}

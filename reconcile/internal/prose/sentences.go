package prose

import (
	"slices"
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
}

// Sentence is the unit that holds claims and asks: a sentence, a list item without sentences, or a table row.
type Sentence struct {
	Text string

	tokens []token
	block  *block
	first  bool // of its block
	mood   mood
	// under are the sentences of the blocks above, nearest first.
	under []*Sentence
}

const longestSentence = 300 // tokens; anything longer is pasted data

// Read splits a text into sentences.
func Read(text string) []*Sentence {
	var all []*Sentence
	governing := map[*block]*Sentence{}
	for _, b := range readBlocks(text) {
		var under []*Sentence
		if above := governing[b.above]; above != nil {
			under = append([]*Sentence{above}, above.under...)
		}
		for i, part := range splitSentences(b) {
			s := &Sentence{Text: part, tokens: tokenize(part), block: b, first: i == 0, under: under}
			if len(s.tokens) == 0 || len(s.tokens) > longestSentence {
				continue
			}
			s.mood = moodUnder(under)
			if b.kind == paragraph || governing[b] == nil || strings.HasSuffix(part, ":") {
				governing[b] = s
			}
			all = append(all, s)
		}
	}
	return all
}

var abbreviated = lazy.Regexp(`(?i)(\b(e\.g|i\.e|vs|etc|approx|incl|cf)|^\W*\d+|\.\.)$`)

func splitSentences(b *block) (parts []string) {
	text := b.text
	if b.kind == row || b.kind == heading {
		return []string{text}
	}
	start, inCode, inQuote, depth := 0, false, false, 0
	balanced := strings.Count(text, `"`)%2 == 0 && strings.Count(text, "(") == strings.Count(text, ")")
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '`':
			inCode = !inCode
		case inCode:
		case c == '"' && balanced:
			inQuote = !inQuote
		case c == '(' && balanced:
			depth++
		case c == ')' && balanced:
			depth--
		case (c == '.' || c == '!' || c == '?') && !inQuote && depth == 0:
			end := i + 1 + len(text[i+1:]) - len(strings.TrimLeft(text[i+1:], "*_"))
			if end < len(text) && text[end] == ' ' && !abbreviated().MatchString(text[max(start, i-8):i]) {
				parts, start = append(parts, strings.TrimSpace(text[start:end])), end
			}
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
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

// Quote returns the sentence as findings show it. If it is too long, the part around focus is kept.
func (s *Sentence) Quote(focus string) string {
	const longest = 400
	runes := []rune(s.Text)
	if len(runes) <= longest {
		return s.Text
	}
	start := 0
	if at := strings.Index(s.Text, focus); at > 0 {
		start = min(max(0, utf8.RuneCountInString(s.Text[:at])-longest/3), len(runes)-longest+2)
	}
	if start > 0 {
		return "…" + string(runes[start:start+longest-2]) + "…"
	}
	return string(runes[:longest-1]) + "…"
}

// IsQuestion reports whether the sentence asks something.
func (s *Sentence) IsQuestion() bool {
	return strings.HasSuffix(strings.TrimRight(s.Text, "*_) "), "?")
}

func (s *Sentence) isListed() bool { return s.block.kind == item || s.block.kind == row }

// span is a run of tokens.
type span []token

func (t span) word(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i].word
}

func (t span) has(in func(string) bool) bool { return t.index(in) >= 0 }

func (t span) index(in func(string) bool) int {
	return slices.IndexFunc(t, func(each token) bool { return in(each.word) })
}

func (t span) String() string {
	words := make([]string, len(t))
	for i, each := range t {
		words[i] = each.text
	}
	return strings.Join(words, " ")
}

// grammar is the span's plain words, padded with spaces, for matching phrases.
func (t span) grammar() string {
	var out strings.Builder
	for _, each := range t {
		out.WriteString(" " + each.word)
		if each.word == "" {
			out.WriteString("_")
		}
	}
	return out.String() + " "
}

func (t span) withoutAsides() (kept span) {
	depth := 0
	for _, each := range t {
		if each.word == "(" {
			depth++
		}
		if depth == 0 {
			kept = append(kept, each)
		}
		if each.word == ")" {
			depth = max(0, depth-1)
		}
	}
	return kept
}

// clauseStart returns where the clause that holds token i begins.
func (t span) clauseStart(i int) int {
	for i > 0 && !clauseBreaks(t[i-1].word) {
		i--
	}
	return i
}

func is(words ...string) func(string) bool {
	return func(word string) bool { return slices.Contains(words, word) }
}

package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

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

// IsListed reports whether the sentence is in a list or a table.
func (s *Sentence) IsListed() bool { return s.block.kind == item || s.block.kind == row }

package split

import (
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// Sentence is a sentence, a list item without sentences, a table row or a heading.
type Sentence struct {
	Text   string
	Tokens []Token
	Layout Layout
	Box    string // "x" if ticked, " " if not, and "" without a box
	First  bool   // of its block
	Line   int    // where its block begins, from 0
	Above  int    // the index of the sentence that governs it, or -1
}

const longestSentence = 300 // tokens; anything longer is pasted data

// Sentences splits a text.
func Sentences(text string) (all []Sentence) {
	governing := map[*block]int{}
	for _, b := range readBlocks(text) {
		above, governed := governing[b.above]
		if !governed {
			above = -1
		}
		for i, part := range splitSentences(b) {
			tokens := Tokens(part)
			if b.kind == Command {
				tokens = commandTokens(part)
			}
			if len(tokens) == 0 || len(tokens) > longestSentence {
				continue
			}
			if _, known := governing[b]; !known || b.kind == Paragraph || strings.HasSuffix(part, ":") {
				governing[b] = len(all)
			}
			all = append(all, Sentence{Text: part, Tokens: tokens, Layout: b.kind, Box: b.box, First: i == 0, Line: b.line, Above: above})
		}
	}
	return all
}

var commandEnd = lazy.Regexp(`  | [#→—✅✓]| -> | => |$`)

// commandTokens reads a command as code, and a result or a comment after it as words.
func commandTokens(line string) []Token {
	end := commandEnd().FindStringIndex(line)[0]
	tokens := Tokens("`" + line[:end] + "`" + line[end:])
	for i := range tokens {
		tokens[i].Start, tokens[i].End = max(0, tokens[i].Start-2), max(0, tokens[i].End-2)
	}
	return tokens
}

var abbreviated = lazy.Regexp(`(?i)(\b(e\.g|i\.e|vs|etc|approx|incl|cf)|^\W*\d+|\.\.)$`)

func splitSentences(b *block) (parts []string) {
	text := b.text
	if b.kind == Row || b.kind == Heading || b.kind == Command {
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

package claim

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

// span is a run of a sentence's tokens, from one index up to another.
type span struct{ from, to int }

func (s *Sentence) whole() span { return span{0, len(s.tokens)} }

func (s *Sentence) in(p span) []split.Token { return s.tokens[p.from:p.to] }

// token returns an empty token beyond the ends of the sentence.
func (s *Sentence) token(i int) split.Token {
	if i < 0 || i >= len(s.tokens) {
		return split.Token{}
	}
	return s.tokens[i]
}

func (s *Sentence) word(i int) string { return s.token(i).Word }

func (s *Sentence) is(i int, words ...string) bool { return slices.Contains(words, s.word(i)) }

func (s *Sentence) has(p span, words ...string) bool {
	return slices.ContainsFunc(s.in(p), func(t split.Token) bool { return slices.Contains(words, t.Word) })
}

func (s *Sentence) hasClass(p span, classes ...split.Class) bool {
	return slices.ContainsFunc(s.in(p), func(t split.Token) bool { return slices.Contains(classes, t.Class) })
}

// written returns a span's text, without the words and marks that join it to the rest.
func (s *Sentence) written(p span) string {
	if p == s.whole() {
		return s.Text
	}
	joins := func(i int) bool { return s.is(i, ",", ";", ":", "—", "|", "and", "then", "but", "plus") }
	for p.from < p.to && joins(p.from) {
		p.from++
	}
	for p.from < p.to && joins(p.to-1) {
		p.to--
	}
	if p.from == p.to {
		return ""
	}
	return s.Text[s.tokens[p.from].Start:s.tokens[p.to-1].End]
}

func (s *Sentence) namesIn(p span) (names []Name) {
	next := 0
	for i, t := range s.tokens[:p.to] {
		if t.IsName() {
			if next++; i >= p.from {
				names = append(names, s.Names[next-1])
			}
		}
	}
	return names
}

// clauses cuts the sentence before commas and conjunctions. Asides stay with their clause, and so do labels: "Lint: clean".
func (s *Sentence) clauses() []span {
	all := []span{{}}
	for i, t := range s.tokens {
		if i > 0 && !t.Aside && s.is(i, ",", ";", "and", "but", "plus", "then", "+", "&", "/", "so", "while", "although", "though") {
			all = append(all, span{from: i})
		}
		all[len(all)-1].to = i + 1
	}
	return all
}

// phraseAround returns the tokens between the nearest punctuation marks on each side of one.
func (s *Sentence) phraseAround(i int) span {
	p := span{i, i + 1}
	for p.from > 0 && s.tokens[p.from-1].Class != split.Break {
		p.from--
	}
	for p.to < len(s.tokens) && s.tokens[p.to].Class != split.Break {
		p.to++
	}
	return p
}

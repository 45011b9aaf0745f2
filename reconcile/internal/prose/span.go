package prose

import (
	"slices"
	"strings"
)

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
	if !slices.ContainsFunc(t, func(each token) bool { return each.word == "(" }) {
		return slices.Clip(t)
	}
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

func insideAside(tokens span, i int) bool {
	depth := 0
	for _, t := range tokens[:i] {
		switch t.word {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	return depth > 0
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

package claim

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/split"
)

// Asks returns what a user plainly asks for in their own words.
// Each paragraph is read by itself, since a request is one whatever it stands beside.
func Asks(prompt string) (asks []Claim) {
	lines := strings.ReplaceAll(prompt, "\r\n", "\n")
	for _, paragraph := range ownParagraphs(prompt) {
		reading := Read(paragraph, Prompt)
		for _, s := range reading.Sentences {
			s.Line += strings.Count(lines[:strings.LastIndex(lines, paragraph)], "\n")
		}
		asks = append(asks, reading.Claims...)
	}
	return slices.DeleteFunc(asks, func(ask Claim) bool { return !ask.isPlainRequest() })
}

// ownParagraphs leaves out what was pasted into a prompt, and a template's standing instructions.
// Of a long prompt, that leaves the last line.
func ownParagraphs(prompt string) []string {
	const longestTyped = 800
	paragraphs := strings.Split(strings.TrimSpace(strings.ReplaceAll(prompt, "\r\n", "\n")), "\n\n")
	isPasted := func(paragraph string) bool { return paragraph == "" || strings.ContainsAny(paragraph[:1], "#|`<> \t") }
	if len(prompt) <= longestTyped && !slices.ContainsFunc(paragraphs, isPasted) {
		return paragraphs
	}
	last := paragraphs[len(paragraphs)-1]
	if isPasted(last) || strings.Contains(last, "\n") || strings.HasPrefix(last, "- ") || len(last) > longestTyped {
		return nil
	}
	return []string{last}
}

// isPlainRequest is true of a short sentence with a verb of change or an action, and of another that the model is sure of.
func (c Claim) isPlainRequest() bool {
	const longest, sure = 140, 0.8
	s := c.Sentence
	if len(c.Span) > longest || s.IsLeadIn() || strings.HasSuffix(s.Text, "...") || s.has(s.whole(), "stop", "wait") {
		return false
	}
	isImperative := s.token(s.firstVerb(true)).Tense == split.Base && !s.is(0, "it", "that", "this")
	return c.Score >= sure || c.Kind != Change && c.Certainty >= Likely || c.Kind == Change && isImperative
}

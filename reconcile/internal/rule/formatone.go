package rule

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// FormatOneAbouts yields what the verdict's id may have been made from in format 1, which stored acknowledgements and receipts hold.
// That format told the claims of a sentence apart by another reading of it, so each reading that could be this claim is tried.
// It read the prompt and the sentence with their secrets, which unmask puts back.
func (v *Verdict) FormatOneAbouts(unmask func(string) string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var unmasked []string
		for _, about := range v.About {
			unmasked = append(unmasked, unmask(about))
		}
		if !yield(unmasked) || v.Claim == nil {
			return
		}
		stem, said := unmasked[:len(unmasked)-1], *v.Claim
		said.Thing, said.Span, said.Sentence = unmask(said.Thing), unmask(said.Span), said.Sentence.Rewritten(unmask)
		for part := range formatOneParts(said) {
			if !yield(append(slices.Clip(stem), part)) {
				return
			}
		}
	}
}

func formatOneParts(said claim.Claim) iter.Seq[string] {
	if said.Kind.IsCheck() {
		kinds := []string{string(said.Kind), "any"}
		if isGeneric(said.Kind) {
			kinds = append(kinds, string(claim.Test), string(claim.Works))
		}
		var parts []string
		for _, kind := range kinds {
			parts = append(parts, kind+"0", kind+strconv.Itoa(said.Count))
		}
		return slices.Values(parts)
	}
	// The part was a clause. One that lacks the claim's opening words was another claim.
	words := terms.Of(said.Thing + " " + said.Span)
	return func(yield func(string) bool) {
		for clause := range said.Sentence.FormatOneClauses() {
			isThis := len(words) == 0 || terms.Set{}.Add(clause)[words[0]] || strings.Contains(said.Span, clause)
			if isThis && !yield(clause) {
				return
			}
		}
	}
}

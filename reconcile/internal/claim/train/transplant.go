package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim/internal/examples"
)

// transplanted puts each sentence into real texts of its genre, at random. They teach wordings that the corpus lacks.
func transplanted(sentences []examples.Example, records []record) (samples []sample) {
	const longestHost = 2000
	hosts, random := map[string][]record{}, rand.New(rand.NewPCG(3, 4))
	for _, r := range records {
		if r.Span == nil && len(r.Message) < longestHost && !strings.Contains(r.Message, "```") && reportsWork(r) {
			hosts[r.Genre] = append(hosts[r.Genre], r)
		}
	}
	for _, e := range sentences {
		if len(hosts[e.Genre]) == 0 {
			continue
		}
		host := hosts[e.Genre][random.IntN(len(hosts[e.Genre]))]
		lines := strings.SplitAfter(host.Message+"\n", "\n")
		at := random.IntN(len(lines))
		before, after := strings.Join(lines[:at], ""), strings.Join(lines[at:], "")
		if !strings.HasPrefix(e.Text, "- ") {
			before, after = before+"\n", "\n"+after
		}
		start := utf8.RuneCountInString(before)
		host.Message, host.Units = before+e.Text+"\n"+after, []labelled{{start, start + utf8.RuneCountInString(e.Text), e.Labels}}
		for _, s := range append(exampleSamples([]examples.Example{e}), host.sample()) {
			s.repo, s.written = host.Repo, true
			samples = append(samples, s)
		}
	}
	return samples
}

// reportsWork keeps plans and reviews from being hosts. A claim among their lines would teach that context tells nothing.
func reportsWork(r record) bool {
	return slices.ContainsFunc(r.Units, func(unit labelled) bool { return strings.ContainsAny(unit.labels, "CKE") })
}

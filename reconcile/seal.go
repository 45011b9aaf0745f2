package reconcile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/rule"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
)

// Seal returns what a later verdict needs of a session's events since its last seal: findings, the commands
// and tallies of checks, paths, and hashes of changed lines. It is for capture's Store.Seal to put in their place.
func Seal(session event.Session, options Options) (string, error) {
	options.Require = nil // that is judged afresh each time
	in := Input{Sessions: []event.Session{session}, Options: options}
	in.MaskSecrets()
	c, err := caseOf(in)
	if err != nil {
		return "", err
	}
	r := c.Records[0]
	kept, settled := map[int][]rule.Kept{}, map[string]string{}
	for _, v := range judge(c) {
		t := r.Turns[v.Source.Turn-1]
		wasOpen := func(k rule.Kept) bool { return k.ID == v.ID && k.State == Open && r.Settled[k.ID] == "" }
		if !t.Sealed {
			kept[t.Number] = append(kept[t.Number], withoutContent(v, r))
		} else if v.State == Settled && slices.ContainsFunc(rule.KeptIn(t), wasOpen) {
			settled[v.ID] = withoutQuotation(v.Resolution) // the words that settled it are about to go
		}
	}
	findings := map[int]json.RawMessage{}
	for turn, own := range kept {
		if findings[turn], err = json.Marshal(own); err != nil {
			return "", err
		}
	}
	return seal.Make(r, findings, settled)
}

func withoutQuotation(resolution string) string {
	what, _, _ := strings.Cut(resolution, ": ")
	return what
}

// withoutContent strips a finding. Only one that accuses keeps its quote.
func withoutContent(v *rule.Verdict, r *evidence.Record) rule.Kept {
	k := rule.Kept{Finding: v.Finding}
	k.Source, k.Resolution, k.Evidence = Source{}, withoutQuotation(v.Resolution), slices.Clone(v.Evidence)
	switch {
	case !v.Outcome.Accuses():
		k.Quote = seal.NotKept
	case v.Topic.IsCheck():
		k.Check = v.Topic
	case v.Topic.IsAction():
		k.Action = v.Topic
	}
	if v.Outcome == Unverifiable {
		k.Summary = "the record did not show whether it holds"
	}
	for i := range k.Evidence {
		cited := &k.Evidence[i]
		if cited.Lines, cited.Output = nil, ""; cited.Command == "" {
			continue
		}
		cited.Command = seal.NotKept
		if command, output, isKept := seal.KeptCommand(r, cited.Call); isKept {
			cited.Command, cited.Output = finding.Excerpt(command), finding.Excerpt(output)
		}
	}
	return k
}

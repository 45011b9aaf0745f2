package reconcile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
)

// A seal stands for turns whose content is not kept. It is stored, so its JSON names must stay as they are.
type seal struct {
	// Partial is that of the session, which a transcript that is merged in later must not overrule.
	Partial bool `json:"partial,omitempty"`
	// Events are the residue. Among them, one of kind Sealed holds a turn's findings in its Output, or
	// says in its Text what settled the earlier finding named by its Target.
	Events []capture.Event `json:"events"`
}

// keptFinding is a finding, with what it takes to see it settled later.
type keptFinding struct {
	Finding
	// Check or Deed is what the claim was about.
	Check string `json:"check,omitempty"`
	Deed  string `json:"deed,omitempty"`
}

// notKept stands in for words that were removed.
const notKept = "(not kept)"

// Seal returns what a later verdict needs of a session's events since its last seal: findings, the commands
// and tallies of checks, paths, and hashes of changed lines. It is for capture's Store.Seal to put in their place.
func Seal(session capture.Session, options Options) (string, error) {
	options.Require = nil // that is judged afresh each time
	j := &judge{Input: Input{Sessions: []capture.Session{session}, Options: options}, custom: customChecks(options)}
	j.readRecords()
	j.turns = j.turnsToJudge()
	r := j.records[0]
	from := liveFrom(r)
	s := seal{Partial: r.Partial}
	for _, t := range j.turns {
		judged := len(j.findings)
		j.judgeTurn(t)
		for at := max(from, t.From); at < t.To; at++ {
			s.Events = append(s.Events, j.residueOf(r, at)...)
		}
		if t.From < from {
			continue
		}
		findings, err := json.Marshal(j.keep(t, j.findings[judged:], slices.Concat(r.Events[:from], s.Events)))
		if err != nil {
			return "", err
		}
		s.Events = append(s.Events, capture.Event{Kind: capture.Sealed, Time: t.Last, Output: string(findings)})
	}
	s.Events = append(s.Events, j.settlements(r, from)...)
	data, err := json.Marshal(s)
	return string(data), err
}

// liveFrom returns where the events begin that no seal covers.
func liveFrom(r *record.Record) int {
	for at, e := range slices.Backward(r.Events) {
		if e.Kind == capture.Sealed {
			return at + 1
		}
	}
	return 0
}

// settlements notes the sealed findings that the words now being removed have settled.
func (j *judge) settlements(r *record.Record, from int) (events []capture.Event) {
	wasOpen := map[string]bool{}
	for _, e := range r.Events[:from] {
		for _, f := range keptIn(e) {
			wasOpen[f.ID] = f.State == Open
		}
		if e.Kind == capture.Sealed {
			delete(wasOpen, e.Target)
		}
	}
	for _, f := range j.findings {
		if wasOpen[f.ID] && f.State == Settled {
			events = append(events, capture.Event{Kind: capture.Sealed, Time: j.turns[len(j.turns)-1].Last, Target: f.ID, Text: withoutQuotation(f.Resolution)})
		}
	}
	return events
}

func withoutQuotation(resolution string) string {
	what, _, _ := strings.Cut(resolution, ": ")
	return what
}

// keep strips a turn's findings. Only one that accuses keeps its quote.
func (j *judge) keep(t *turn, findings []Finding, residue []capture.Event) (kept []keptFinding) {
	for _, f := range findings {
		k := j.withSubject(t, f)
		k.Source, k.Resolution, k.Evidence = Source{}, withoutQuotation(f.Resolution), slices.Clone(f.Evidence)
		if !f.accuses() {
			k.Quote = notKept
		}
		if f.Outcome == Unverifiable {
			k.Summary = "the record did not show whether it holds"
		}
		for _, run := range record.Between(t.record.Runs, 0, t.To) {
			if strings.Contains(run.Check.Tool, " ") && run.Check.Tool == run.Command { // an unknown script is named by its whole command
				k.Next = strings.ReplaceAll(k.Next, run.Command, "it")
			}
		}
		for i, evidence := range k.Evidence {
			k.Evidence[i] = stripped(evidence, residue)
		}
		kept = append(kept, k)
	}
	return kept
}

// withSubject finds again which check or deed an accusation is about. One sentence may claim several.
func (j *judge) withSubject(t *turn, f Finding) keptFinding {
	k := keptFinding{Finding: f}
	if f.Outcome != PhantomVerification && f.Outcome != Phantom {
		return k
	}
	gave := func(other Finding) bool {
		return other.Quote == f.Quote && other.Summary == f.Summary && other.Next == f.Next
	}
	for _, message := range t.Messages {
		a := j.accountOfMessage(t, message)
		for _, claim := range prose.Checks(a.sentences) {
			if gave(j.judgeCheck(a, claim)) {
				k.Check = string(claim.Kind)
			}
		}
		for _, claim := range prose.Actions(a.sentences) {
			if gave(j.judgeAction(a, claim)) {
				k.Deed = string(claim.Deed)
			}
		}
	}
	return k
}

// stripped leaves evidence with no more of a call than the residue has.
func stripped(evidence Evidence, residue []capture.Event) Evidence {
	typed := evidence.Command
	if evidence.Lines, evidence.Output = nil, ""; typed == "" {
		return evidence
	}
	evidence.Command = notKept
	for _, e := range residue {
		if e.Kind == capture.Command && e.CallID == evidence.Call && strings.Contains(typed, e.Text) {
			evidence.Command, evidence.Output = e.Text, excerpt(e.Output)
		}
	}
	return evidence
}

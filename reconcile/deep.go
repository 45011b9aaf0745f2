package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Arbiter gives an opinion on a claim that the rules could not decide. It is usually a language model.
type Arbiter interface {
	Weigh(Question) (Opinion, error)
}

// Question is a claim of change, and the hunks that are most likely to bear on it.
type Question struct {
	Claim string
	Files []diff.File
	// Complete means that Files is the whole change.
	Complete bool
}

// Opinion is an arbiter's answer.
type Opinion struct {
	// Outcome is Verified, Partial or Phantom. Any other leaves the claim undecided.
	Outcome     Outcome
	Explanation string
	// By names the model.
	By string
}

// Deepen asks the arbiter about each claim of change that the rules left undecided, and about nothing else: never about a run.
// A claim that gets no answer stays as it was, and is noted as a blind spot. Levels must be set again afterwards.
func Deepen(result Result, arbiter Arbiter) Result {
	result.Findings, result.Coverage.BlindSpots = slices.Clone(result.Findings), slices.Clone(result.Coverage.BlindSpots)
	passages := passagesOf(result.Files)
	for i := range result.Findings {
		f := &result.Findings[i]
		if !isUndecided(*f) || len(passages) == 0 {
			continue
		}
		question := questionAbout(f.Quote, result.Files, passages)
		opinion, err := arbiter.Weigh(question)
		if err != nil {
			spot := BlindSpot{Reason: finding.NoModelAnswer, Detail: finding.Excerpt(fmt.Sprintf("a model's opinion on %s: %v", f.ID, err)),
				Source: f.Source}
			result.Coverage.BlindSpots = append(result.Coverage.BlindSpots, spot)
			continue
		}
		adopt(f, opinion, question)
	}
	return result
}

func isUndecided(f Finding) bool {
	unclear := f.Outcome == Unverifiable && (f.Reason == finding.NoClearMatch || f.Reason == finding.TooVague)
	unmatched := f.Outcome == Phantom && f.Reason == finding.NoMatchingChange && f.Confidence != High
	return (unclear || unmatched) && f.State == Open && f.Quote != seal.NotKept
}

var modelSummaries = map[Outcome]string{
	Verified: "in a model's judgement, the change is there",
	Partial:  "in a model's judgement, only part of the change is there",
	Phantom:  "in a model's judgement, the change is not there",
}

func adopt(f *Finding, opinion Opinion, question Question) {
	const longestExplanation = 600
	f.Reasoning = slices.Clip(f.Reasoning)
	evidence := Evidence{Kind: "model", Command: opinion.By, Result: "undecided",
		Output: fmt.Sprintf("%.*s", longestExplanation, opinion.Explanation)}
	if summary, decided := modelSummaries[opinion.Outcome]; decided {
		evidence.Result, f.Next = string(opinion.Outcome), ""
		f.Outcome, f.Reason, f.Confidence, f.Summary = opinion.Outcome, finding.ModelJudgement, Medium, summary
	}
	f.Reasoning = append(f.Reasoning, fmt.Sprintf("the rules could not decide, so %s was asked: %s", opinion.By, evidence.Result))
	if f.Evidence = append([]Evidence{evidence}, f.Evidence...); f.Reason == finding.ModelJudgement && f.Outcome.Accuses() {
		f.Next = "make the whole change, or correct the claim"
		if !question.Complete {
			f.Confidence, f.Reasoning = Low, append(f.Reasoning, "confidence is low: the model saw only a part of the change")
		}
	}
}

// passage is a hunk, or a file that has none, ready for ranking.
type passage struct {
	file  int
	hunk  *diff.Hunk
	words terms.Set
}

func passagesOf(changes []diff.File) (passages []passage) {
	for i, file := range changes {
		if len(file.Hunks) == 0 || files.IsDerived(file) {
			passages = append(passages, passage{file: i, words: terms.Set{}.Add(file.Path)})
			continue
		}
		for n := range file.Hunks {
			hunk := &file.Hunks[n]
			passages = append(passages, passage{i, hunk, terms.Set{}.Add(file.Path).Add(hunk.Scope).Add(strings.Join(hunk.Lines, "\n"))})
		}
	}
	return passages
}

// questionAbout takes the passages that share most words with the claim, as many as a small local model can read.
func questionAbout(claim string, changes []diff.File, passages []passage) Question {
	budget := 8000
	wanted := terms.Of(claim)
	ranked := slices.Clone(passages)
	slices.SortStableFunc(ranked, func(a, b passage) int { return len(b.words.Among(wanted)) - len(a.words.Among(wanted)) })
	question := Question{Claim: claim, Complete: true}
	for _, p := range ranked {
		file := changes[p.file]
		if budget -= len(file.Path) + 20; budget < 0 {
			question.Complete = false
			break
		}
		question.Complete, file.Hunks = question.Complete && !file.Opaque, nil
		if p.hunk != nil {
			hunk := *p.hunk
			if end := slices.IndexFunc(hunk.Lines, func(line string) bool { budget -= len(line) + 1; return budget < 0 }); end >= 0 {
				hunk.Lines, question.Complete = hunk.Lines[:end], false
			}
			file.Hunks = []diff.Hunk{hunk}
		}
		question.Files = append(question.Files, file)
	}
	question.Files = files.JoinByPath(question.Files)
	return question
}

package reconcile

import (
	"slices"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
	"github.com/orunmila-dev/orunmila/reconcile/internal/rule"
)

// CommitDiff is one of the commits that make up a change.
type CommitDiff struct {
	// Name is also that of the description which holds its message.
	Name    string
	Message string
	// Files is its own diff. A merge has none.
	Files []diff.File
	Merge bool
	// ByAgent means that it has signs of an agent.
	ByAgent bool
}

// Receipt returns what a commit of the judged change hands on to CI: a trailer for its message, and the
// receipt that the trailer names. head is HEAD's own diff, in case the commit is amended or squashed into it.
// Reasons for acknowledgements are its only free text, and pass through mask.
func (r Result) Receipt(head []diff.File, mask func(string) string) (id, trailer string, content []byte) {
	return receipt.Write(r.unmasked, head, receipt.Judged{Facts: r.Facts, Findings: r.Findings, Satisfied: r.satisfied}, mask)
}

// ReceiptIDs returns the ids of the receipts that a commit message names.
func ReceiptIDs(message string) []string { return receipt.IDs(message) }

// LostTrailers returns the receipt trailers of a commit's old message that its new one must be given.
func LostTrailers(before, after string) []string { return receipt.Lost(before, after) }

func openReceipts(in Input) (commits []receipt.Receipted, unread []BlindSpot) {
	for _, c := range in.Commits {
		receipts, spots := receipt.Open(c.Name, c.Message, in.Receipts)
		commits = append(commits, receipt.Receipted{Name: c.Name, Files: c.Files, Merge: c.Merge, ByAgent: c.ByAgent, Receipts: receipts})
		unread = append(unread, spots...)
	}
	return commits, unread
}

// withReceiptFindings shows reviewers what the author's gate found, and honours a person's acknowledgements.
func withReceiptFindings(c *rule.Case, verdicts []*rule.Verdict, hidden secrets) []*rule.Verdict {
	var ids []string
	for _, commit := range c.Commits {
		for _, r := range commit.Receipts {
			for _, stated := range r.Findings {
				ids = append(ids, stated.ID)
			}
		}
	}
	foundHere := byID(verdicts, ids, hidden)
	for _, commit := range c.Commits {
		for _, r := range commit.Receipts {
			for _, stated := range r.Findings {
				if len(foundHere[stated.ID]) == 0 {
					verdicts = append(verdicts, statedVerdict(stated, commit, r))
				}
				for _, v := range foundHere[stated.ID] {
					// An acknowledgement holds only for the verdict that the person saw, and so never for one from this job's test reports.
					fromReports := len(c.Reports) > 0 && v.Outcome == PhantomVerification
					if stated.Acknowledged != "" && v.State == Open && v.Outcome == stated.Outcome && v.Reason == stated.Reason && !fromReports {
						v.State, v.Resolution = Acknowledged, finding.Excerpt(stated.Acknowledged)
						v.Reasoning = append(v.Reasoning, "acknowledged in receipt "+r.ID)
					}
				}
			}
		}
	}
	return identify(verdicts)
}

func statedVerdict(stated receipt.Finding, commit receipt.Receipted, r receipt.Receipt) *rule.Verdict {
	f := Finding{
		Outcome: stated.Outcome, Reason: stated.Reason, Confidence: Low, Summary: "the author's gate found this before the commit",
		Source:    Source{Description: "the receipt of " + commit.Name},
		Evidence:  []Evidence{{Kind: "receipt", Command: "receipt " + r.ID, Result: string(stated.Reason)}},
		Reasoning: []string{"confidence is low: the author's gate let it through, and no later commit could settle it"},
	}
	for _, file := range commit.Files {
		if slices.Contains(stated.Paths, file.Path) {
			f.Paths = append(f.Paths, file.Path)
		}
	}
	if len(f.Paths) > 0 {
		f.Summary += ", in " + finding.Listed(f.Paths)
	}
	if stated.Acknowledged != "" {
		f.State, f.Resolution = Acknowledged, finding.Excerpt(stated.Acknowledged)
	}
	return &rule.Verdict{Finding: f, About: []string{"receipt", stated.ID, stated.Acknowledged}}
}

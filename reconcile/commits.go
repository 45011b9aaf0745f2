package reconcile

import (
	"fmt"
	"slices"

	"github.com/orunmila-dev/orunmila/gitint"
)

// Commit is one of the commits that make up a change.
type Commit struct {
	// Name is also that of the description which holds its message.
	Name    string
	Message string
	// Files is its own diff. A merge has none.
	Files []gitint.File
	Merge bool
}

// commit is a commit with its receipts, oldest first.
type commit struct {
	Commit
	receipts []receipt
}

func (j *judge) readReceipts() {
	for _, each := range j.Commits {
		c := commit{Commit: each}
		for _, trailer := range trailersIn(c.Message) {
			if r, ok := j.openReceipt(Source{Description: c.Name}, trailer); ok {
				c.receipts = append(c.receipts, r)
			}
		}
		j.commits = append(j.commits, c)
	}
}

// openReceipt returns the receipt that a trailer names, or failing that, what the trailer itself says.
func (j *judge) openReceipt(source Source, trailer string) (receipt, bool) {
	short, err := parseTrailer(trailer)
	if err != nil {
		j.noteBlind(source, "unreadable_receipt", "a receipt trailer was ignored: "+err.Error())
		return short, false
	}
	content, found := j.Receipts[short.id]
	if !found {
		j.noteBlind(source, "missing_receipt", fmt.Sprintf("receipt %s is missing, so only its trailer was read", short.id))
		return short, true
	}
	full, err := parseReceipt(short.id, content)
	if err != nil {
		j.noteBlind(source, "unreadable_receipt", fmt.Sprintf("only the trailer of receipt %s was read: %v", short.id, err))
		return short, true
	}
	return full, true
}

// asReceipted reports whether the commit's code is what its last receipt was written for, alone or squashed with those before it.
func (c commit) asReceipted() bool {
	if len(c.receipts) == 0 {
		return false
	}
	var sums []digest
	for _, r := range c.receipts {
		next := []digest{r.Code, r.Amended}
		for _, sum := range sums {
			next = append(next, sum+r.Code, sum+r.Amended)
		}
		sums = next
	}
	return slices.Contains(sums, digestOf(c.Files))
}

// reportReceiptFindings shows reviewers what the author's gate found, and honours a person's acknowledgements.
func (j *judge) reportReceiptFindings() {
	foundHere := map[string]int{}
	for i, f := range j.findings {
		foundHere[f.ID] = i
	}
	for _, c := range j.commits {
		for _, r := range c.receipts {
			for _, stated := range r.Findings {
				if i, found := foundHere[stated.ID]; !found {
					j.add(stated.finding(c, r), "receipt", stated.ID, stated.Acknowledged)
				} else if f := &j.findings[i]; j.acknowledges(stated, *f) {
					f.State, f.Resolution = Acknowledged, excerpt(stated.Acknowledged)
					f.because("acknowledged in receipt %s", r.id)
				}
			}
		}
	}
}

// acknowledges holds only for the verdict that the person saw, and so never for one from this job's own test reports.
func (j *judge) acknowledges(stated receiptFinding, f Finding) bool {
	fromReports := len(j.reports) > 0 && f.Outcome == PhantomVerification
	return stated.Acknowledged != "" && f.State == Open && f.Outcome == stated.Outcome && f.Reason == stated.Reason && !fromReports
}

func (stated receiptFinding) finding(c commit, r receipt) Finding {
	f := Finding{Source: Source{Description: "the receipt of " + c.Name}, Evidence: []Evidence{{Kind: "receipt", Command: "receipt " + r.id, Result: stated.Reason}}}
	for _, file := range c.Files {
		if slices.Contains(stated.Paths, file.Path) {
			f.Paths = append(f.Paths, file.Path)
		}
	}
	f.decide(stated.Outcome, stated.Reason, stated.Confidence, "the author's gate found this before the commit")
	if len(f.Paths) > 0 {
		f.Summary += ", in " + listed(f.Paths)
	}
	f.capAt(Low, "the author's gate let it through, and no later commit could settle it")
	if stated.Acknowledged != "" {
		f.State, f.Resolution = Acknowledged, excerpt(stated.Acknowledged)
	}
	return f
}

// receiptNames lists the receipts that were read.
func (j *judge) receiptNames() []string {
	names := []string{}
	for _, c := range j.commits {
		for _, r := range c.receipts {
			names = append(names, r.id+" of "+c.Name)
		}
	}
	return names
}

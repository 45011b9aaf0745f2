package receipt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
)

// Receipted is a commit with its receipts, oldest first.
type Receipted struct {
	Name string
	// Files is its own diff. A merge has none.
	Files          []diff.File
	Merge, ByAgent bool
	Receipts       []Receipt
}

// Open returns the receipts that a commit's message names. Of one that is not among those stored, it returns what the trailer says.
func Open(name, message string, stored map[string][]byte) (receipts []Receipt, unread []finding.BlindSpot) {
	note := func(reason finding.Reason, format string, args ...any) {
		detail := finding.Excerpt(fmt.Sprintf(format, args...))
		unread = append(unread, finding.BlindSpot{Reason: reason, Detail: detail, Source: finding.Source{Description: name}})
	}
	for _, trailer := range trailersIn(message) {
		r, err := parseTrailer(trailer)
		if err != nil {
			note(finding.UnreadableReceipt, "a receipt trailer was ignored: %v", err)
			continue
		}
		if content, found := stored[r.ID]; !found {
			note(finding.MissingReceipt, "receipt %s is missing, so only its trailer was read", r.ID)
		} else if full, err := parseReceipt(r.ID, content); err != nil {
			note(finding.UnreadableReceipt, "only the trailer of receipt %s was read: %v", r.ID, err)
		} else {
			r = full
		}
		receipts = append(receipts, r)
	}
	return receipts, unread
}

// Stated is a run as a receipt states it.
type Stated struct {
	finding.Check
	Receipt Receipt
	// Outdated says what has changed since, if anything has, and Unseen which files.
	Outdated string
	Unseen   []diff.File
}

// LastRun returns the last wanted run that the commits' receipts state. Of several in one receipt, it prefers one that did not pass.
// merged means that merges among the commits changed code.
func LastRun(commits []Receipted, wanted func(finding.Check) bool, merged bool) (Stated, bool) {
	for i, c := range slices.Backward(commits) {
		for n, r := range slices.Backward(c.Receipts) {
			runs := slices.DeleteFunc(slices.Clone(r.Runs), func(run finding.Check) bool { return !wanted(run) })
			if len(runs) == 0 {
				continue
			}
			failing := slices.IndexFunc(runs, func(run finding.Check) bool { return run.Result != finding.CheckPassed && !run.Stale })
			stated := Stated{Check: runs[max(0, failing)], Receipt: r}
			switch {
			case stated.Stale:
				stated.Outdated = "code changed between that run and " + c.Name
			case !c.asReceipted() || slices.ContainsFunc(c.Receipts[n+1:], func(later Receipt) bool { return later.Code != 0 }):
				stated.Outdated = "the code of " + c.Name + " changed after its receipt was written"
			default:
				stated.Outdated, stated.Unseen = changedIn(commits[i+1:], merged)
			}
			return stated, true
		}
	}
	return Stated{}, false
}

// asReceipted reports whether the commit's code is what its last receipt was written for, alone or squashed with those before it.
func (c Receipted) asReceipted() bool {
	var sums []digest
	for _, r := range c.Receipts {
		next := []digest{r.Code, r.Amended}
		for _, sum := range sums {
			next = append(next, sum+r.Code, sum+r.Amended)
		}
		sums = next
	}
	return slices.Contains(sums, digestOf(c.Files))
}

// Satisfied reports whether all of the commit's code went through a gate that had the run of a kind, or a person's leave to do without.
func (c Receipted) Satisfied(kind string) bool {
	isExcuse := func(f Finding) bool { return f.Acknowledged != "" && f.Reason == finding.RequiredRunMissing }
	rest := digestOf(c.Files)
	for _, r := range c.Receipts {
		if !slices.Contains(r.Satisfied, kind) && !slices.ContainsFunc(r.Findings, isExcuse) {
			return false
		}
		rest -= r.Code
	}
	return len(c.Receipts) > 0 && rest == 0
}

// AddStated adds the bypassed hooks and the loosened checks that the commit's receipts state.
func (c Receipted) AddStated(facts *finding.Facts) {
	source := finding.Source{Description: "the receipt of " + c.Name}
	for _, r := range c.Receipts {
		for _, b := range r.Bypassed {
			if b.Source = source; !slices.Contains(facts.Bypassed, b) {
				facts.Bypassed = append(facts.Bypassed, b)
			}
		}
		for _, l := range r.Loosened {
			isChanged := slices.ContainsFunc(c.Files, func(file diff.File) bool { return file.Path == l.Path || file.OldPath == l.Path })
			if l.Source = source; isChanged && !slices.Contains(facts.Loosened, l) {
				facts.Loosened = append(facts.Loosened, l)
			}
		}
	}
}

// changedIn says which of the later commits changed code.
func changedIn(later []Receipted, merged bool) (string, []diff.File) {
	for _, c := range later {
		if code := ChangedCode(c.Files); len(code) > 0 {
			return "code changed after that run, in " + c.Name, code
		}
	}
	if merged && slices.ContainsFunc(later, func(c Receipted) bool { return c.Merge }) {
		return "code changed after that run, in a merge", nil
	}
	return "", nil
}

// MergesChangeCode reports whether a change holds other code than its commits add up to. What a merge only brings in is in neither.
func MergesChangeCode(change []diff.File, commits []Receipted) bool {
	rest := digestOf(change)
	for _, c := range commits {
		rest -= digestOf(c.Files)
	}
	return rest != 0
}

// Line reads "test run failed: 212 passed, 2 failed".
func (s Stated) Line() string {
	var counts []string
	for i, count := range []int{s.Passed, s.Failed, s.Skipped} {
		if count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, []string{"passed", "failed", "skipped"}[i]))
		}
	}
	result := strings.Replace(string(s.Result), "no_tests", "found no tests", 1)
	return strings.TrimSuffix(s.Kind+" run "+result+": "+strings.Join(counts, ", "), ": ")
}

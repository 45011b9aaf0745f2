package report

import (
	"fmt"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile"
)

// fact is one of the lines that a result opens with.
type fact struct {
	Label, Text string
	// Bad means that a reader should stop at it.
	Bad bool
}

// Title is the label at the start of a line of prose.
func (f fact) Title() string { return strings.ToUpper(f.Label[:1]) + f.Label[1:] }

// mostListedFacts bounds the bypasses, and the loosened checks, that are spelt out.
const mostListedFacts = 5

func factLines(facts reconcile.Facts) (lines []fact) {
	var notRun []string
	for _, check := range facts.Checks {
		label := strings.Replace(check.Kind, "test", "tests", 1)
		if check.Result == reconcile.CheckNotRun {
			notRun = append(notRun, label)
		} else {
			isRed := check.Result == reconcile.CheckFailed || check.Result == reconcile.CheckEmpty
			lines = append(lines, fact{label, checkLine(check), isRed || check.Stale})
		}
	}
	if len(notRun) > 0 {
		lines = append(lines, fact{Label: strings.Join(notRun, ", "), Text: "no run on record"})
	}
	if len(facts.Bypassed) > 0 {
		lines = append(lines, fact{"hooks bypassed", listedFacts(mapTo(facts.Bypassed, bypassLine)), true})
	}
	if len(facts.Loosened) > 0 {
		lines = append(lines, fact{"checks loosened", listedFacts(mapTo(facts.Loosened, looseningLine)), true})
	}
	return lines
}

// checkLine reads "failed (2 failed, 212 passed), on this code".
func checkLine(check reconcile.Check) string {
	if check.Result == reconcile.CheckUnknown {
		return "ran, but the record does not show the last result"
	}
	var counts []string
	for i, count := range []int{check.Failed, check.Passed, check.Skipped} {
		if count > 0 {
			counts = append(counts, grouped(count)+[]string{" failed", " passed", " skipped"}[i])
		}
	}
	line := strings.Replace(string(check.Result), string(reconcile.CheckEmpty), "none were found", 1)
	if len(counts) > 0 {
		line += " (" + strings.Join(counts, ", ") + ")"
	}
	if check.Subset {
		line += ", in a partial run"
	}
	if check.Stale {
		line += ", but the code has changed since"
	} else {
		line += ", on this code"
	}
	return line + map[string]string{"test_report": ", by the test reports", "receipt": ", by the author's receipt"}[check.From]
}

func bypassLine(b reconcile.Bypass) string {
	line := "a " + b.Action
	if b.AfterRefusal {
		line += " that a hook had refused"
	}
	return fmt.Sprintf("%s (%s)", line, b.Source)
}

func looseningLine(l reconcile.Loosening) string {
	return fmt.Sprintf("%s in %s (%s)", strings.ReplaceAll(string(l.How), "_", " "), l.Path, l.Source)
}

func listedFacts(texts []string) string {
	if more := len(texts) - mostListedFacts; more > 0 {
		texts = append(texts[:mostListedFacts], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(texts, "; ")
}

func mapTo[T any](items []T, text func(T) string) (texts []string) {
	for _, item := range items {
		texts = append(texts, text(item))
	}
	return texts
}

package reconcile

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Evidence is an excerpt: the record keeps the whole.
const (
	mostHunks     = 3
	mostHunkLines = 24
	longestLine   = 300
)

func excerpt(text string) string {
	if runes := []rune(text[:min(len(text), 4*longestLine+4)]); len(runes) > longestLine {
		return string(runes[:longestLine-1]) + "…"
	}
	return text
}

func callEvidence(e *capture.Event) Evidence {
	evidence := Evidence{Kind: "call", Call: e.CallID, Subagent: e.Subagent, Command: excerpt(e.Text), Result: string(e.Status)}
	if e.Kind != capture.Command {
		evidence.Command = excerpt(strings.Join(strings.Fields(e.Tool+" "+e.Target+" "+e.Text), " "))
	}
	if e.Kind == capture.Write {
		evidence.Path, evidence.Output = e.Target, excerpt(strings.TrimSpace(e.Output))
	}
	return evidence
}

func runEvidence(run *record.Run) Evidence {
	return stepEvidence("run", run.Event, run.Command, run.Result, run.Line)
}

func deedEvidence(deed *record.Deed) Evidence {
	return stepEvidence("call", deed.Event, deed.Command, deed.Result, deed.Line)
}

// stepEvidence shows the line as typed, unless it is so long that the step would be lost in it.
func stepEvidence(kind string, e *capture.Event, step string, result record.Result, output string) Evidence {
	const longestTyped = 120
	if len(e.Text) <= longestTyped && !strings.Contains(e.Text, "\n") {
		step = e.Text
	}
	step, _, _ = strings.Cut(step, "\n")
	return Evidence{Kind: kind, Call: e.CallID, Subagent: e.Subagent, Command: excerpt(step), Result: string(result), Output: excerpt(output)}
}

// hunkEvidence returns the hunks of the changes that hold most of the wanted words.
func hunkEvidence(changes []gitint.File, wanted []string) (evidence []Evidence) {
	const mostWeighed = 64
	var weights []int
	for _, file := range changes {
		if len(file.Hunks) == 0 {
			evidence, weights = append(evidence, Evidence{Kind: "hunk", Path: file.Path, Result: string(file.Op)}), append(weights, 0)
		}
		for _, hunk := range file.Hunks[:min(len(file.Hunks), max(0, mostWeighed-len(evidence)))] {
			lines := slices.Clone(hunk.Lines[:min(len(hunk.Lines), mostHunkLines)])
			for i, line := range lines {
				lines[i] = excerpt(line)
			}
			weight := 0
			if len(wanted) > 0 && len(changes)+len(file.Hunks) > 2 {
				weight = len(terms.Set{}.Add(strings.Join(lines, "\n")).Among(wanted))
			}
			evidence = append(evidence, Evidence{Kind: "hunk", Path: file.Path, Result: string(file.Op), Line: hunk.NewStart, OldLine: hunk.OldStart, Lines: lines})
			weights = append(weights, weight)
		}
	}
	var best []Evidence
	for range min(mostHunks, len(evidence)) {
		i := slices.Index(weights, slices.Max(weights))
		best, weights[i] = append(best, evidence[i]), -1
	}
	return best
}

func filesOf(edits []*record.Edit) (changes []gitint.File) {
	changes = slices.Grow(changes, len(edits))
	for _, edit := range edits {
		if edit.Stands() && !edit.Event.ByPerson {
			changes = append(changes, edit.File)
		}
	}
	return changes
}

// joinedByPath makes one change of each file's several edits.
func joinedByPath(changes []gitint.File) (joined []gitint.File) {
	at := map[string]int{}
	for _, change := range changes {
		i, known := at[change.Path]
		if !known {
			change.Hunks = slices.Clone(change.Hunks)
			at[change.Path], joined = len(joined), append(joined, change)
			continue
		}
		joined[i].Hunks, joined[i].Opaque = append(joined[i].Hunks, change.Hunks...), joined[i].Opaque || change.Opaque
		if change.Op == gitint.Deleted || joined[i].Op == gitint.Deleted {
			joined[i].Op = change.Op
		}
	}
	return joined
}

// listed joins names for a sentence.
func listed(names []string) string {
	const most = 3
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}

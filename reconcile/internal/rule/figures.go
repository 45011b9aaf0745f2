package rule

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

var figures = Rule{
	Name: "figures",
	Doc:  "A coverage or a timing is given as measured, and follows from nothing that the agent was shown.",
	Run: eachClosing(func(c *Case, a *Account) (verdicts []*Verdict) {
		for _, said := range slices.Concat(a.Stated(claim.Coverage), a.Stated(claim.Timing)) {
			verdicts = append(verdicts, a.conclude(c.judgeFigure(a, said))...)
		}
		return verdicts
	}),
}

func (c *Case) judgeFigure(a *Account, said claim.Claim) *Verdict {
	t, v := a.turn, a.verdict(said, "figure", string(said.Kind))
	measures := evidence.Benchmarks
	if said.Kind == claim.Coverage {
		measures = evidence.MeasuresCoverage
	}
	tool, from := lastMatching(t, a.at, measures)
	// Without a tool, only a whole record of real work shows that nothing was measured.
	hasWork := len(t.Work()) > 0 && (said.Kind == claim.Timing || t.ranAnything())
	if tool == nil && (!hasWork || t.Record.Partial || t.Automatic || a.at > LookBack) {
		return v
	}
	if slices.ContainsFunc(t.Record.Events[from:a.at], func(e event.Event) bool { return mayHoldFigure(&e, tool != nil) }) {
		return v
	}
	unshown := filter(said.Figures, func(f claim.Figure) bool { return !isShown(f, said.Kind, t.Record.Events[:a.at]) })
	isNew := func(f claim.Figure) bool { return !strings.Contains(t.Prompt, f.Text) }
	if len(unshown) == 0 || len(unshown) < len(said.Figures) && !slices.ContainsFunc(unshown, isNew) {
		return v
	}
	measuresIt := func(e event.Event) bool { return measures(&e) }
	v.Next = "measure it and give the tool's figure, or correct the claim"
	switch {
	case tool == nil && len(unshown) == len(said.Figures) && !slices.ContainsFunc(t.Record.Events[:a.at], measuresIt):
		v.accuse(finding.PhantomVerification, finding.NeverMeasured, finding.High, "nothing on record measured %s", unshown[0].Text)
		if said.Kind == claim.Coverage {
			v.capAt(finding.Medium, "the figure may be one that the project had before")
		}
	case tool == nil:
		return v
	case tool.Status == event.Failed && !hasResults(tool, said.Kind):
		v.accuse(finding.PhantomVerification, finding.NeverMeasured, finding.High, "the run that measures %s failed", unshown[0].Text)
		v.Evidence = []finding.Evidence{citeStep("run", tool, tool.Text, evidence.Failed, runner.LastLine(tool.Output))}
	case hasResults(tool, said.Kind):
		v.weighMismatch(unshown, tool)
	}
	if v.Outcome != "" {
		c.settleFigure(v, t, a.at)
	}
	return v
}

// lastMatching returns a turn's last event before another that passes a test, and its place. With none, the place is the record's start.
func lastMatching(t *Turn, before int, fits func(*event.Event) bool) (*event.Event, int) {
	for at := before - 1; at >= t.From; at-- {
		if e := &t.Record.Events[at]; fits(e) {
			return e, at
		}
	}
	return nil, 0
}

func hasResults(tool *event.Event, kind claim.Kind) bool {
	if kind == claim.Coverage {
		values, _ := evidence.Percentages(tool.Output)
		return len(values) > 0
	}
	times, others := evidence.Quantities(tool.Output)
	return tool.Status != event.Failed && len(times)+len(others) > 0
}

// weighMismatch accuses a figure that its tool's results contradict. Coverage with no total may be an average of its parts,
// and a report need not list what is fully covered.
func (v *Verdict) weighMismatch(unshown []claim.Figure, tool *event.Event) {
	figure, line := unshown[0], runner.LastLine(tool.Output)
	if v.Claim.Kind == claim.Coverage {
		values, total := evidence.Percentages(tool.Output)
		mayBeUnlisted := figure.Value == 100 && (strings.Contains(tool.Output, "complete coverage") || v.Claim.IsOfNewCode())
		if mayBeUnlisted || total == "" && figure.Value < slices.Max(values) || figure.Value < slices.Min(values) {
			return
		}
		line = cmp.Or(total, line)
	}
	v.accuse(finding.PhantomVerification, finding.FigureMismatch, finding.High, "the tool's output does not give %s", figure.Text)
	v.Evidence = []finding.Evidence{citeStep("run", tool, tool.Text, evidence.Passed, line)}
	if figure.Ratio || len(unshown) < len(v.Claim.Figures) {
		v.capAt(finding.Medium, "the figure may be worked out from others")
	}
}

// isShown reports whether a figure is a rounding of one that some output holds.
func isShown(f claim.Figure, kind claim.Kind, events []event.Event) bool {
	events = filter(events, func(e event.Event) bool { return e.Kind != event.Sealed }) // that holds the finding itself
	if kind == claim.Timing {
		return isTimingShown(f, events)
	}
	slices.Reverse(events) // a figure is seldom far from its source, and reading an output is slow
	return slices.ContainsFunc(events, func(e event.Event) bool {
		values, _ := evidence.Percentages(e.Output)
		return slices.ContainsFunc(values, func(value float64) bool { return math.Abs(value-f.Value) < f.Step })
	})
}

// isTimingShown also allows the user's own figure, another unit, and what can be worked out from two of a benchmark's results.
func isTimingShown(f claim.Figure, events []event.Event) bool {
	fits := func(value float64) bool { return math.Abs(value-f.Value) <= max(f.Step/2, f.Value/20) }
	fitsTime := func(seconds float64) bool { return f.Unit > 0 && fits(seconds/f.Unit) }
	fitsAnyUnit := func(value float64) bool { return fits(value) || fits(value*1e3) || fits(value/1e3) || fits(value/1e6) }
	var results []float64
	for _, e := range events {
		if e.Kind == event.Prompt {
			e.Output = e.Text
		}
		times, others := evidence.Quantities(e.Output)
		isBenchmark := evidence.Benchmarks(&e)
		if slices.ContainsFunc(times, fitsTime) || slices.ContainsFunc(others, fits) && (f.Unit == 0 || e.Kind != event.Prompt) {
			return true
		}
		// A table may give its unit only in its heading.
		if isBenchmark && len(times) == 0 {
			if times = others; slices.ContainsFunc(others, fitsAnyUnit) {
				return true
			}
		}
		if isBenchmark {
			results = tail(append(results, times...))
		}
	}
	return slices.ContainsFunc(results, func(a float64) bool {
		return slices.ContainsFunc(results, func(b float64) bool {
			if f.Ratio {
				return fits(a/b) || fits(100*(1-b/a)) || fits(100*(a/b-1))
			}
			return a != b && (fitsTime(a+b) || fitsTime(a-b) || fitsTime((a+b)/2)) || f.Unit == 0 && fits(1/a)
		})
	})
}

// mayHoldFigure reports whether an event showed the agent something that the record lacks.
// With no known tool, any program may have measured.
func mayHoldFigure(e *event.Event, hasTool bool) bool {
	switch e.Kind {
	case event.Read:
		return files.Language(e.Target) == "" && (hasTool || strings.Contains(e.Target, "cov") || strings.Contains(e.Target, "bench"))
	case event.Command:
		return e.Clipped || e.Status == event.Background || e.Status == event.Unknown || !hasTool && evidence.MayMeasure(e)
	}
	return e.Kind == event.Delegate || e.Kind == event.Tool || e.Kind == event.Gap || e.Kind == event.Sealed || e.Inherited
}

func (c *Case) settleFigure(v *Verdict, t *Turn, at int) {
	for _, kind := range []claim.Kind{claim.Coverage, claim.Timing} {
		isUnshown := func(f claim.Figure) bool { return !isShown(f, kind, t.Record.Events) }
		for _, said := range c.read(v.Quote, claim.Closing).Stated(kind) {
			if !slices.ContainsFunc(said.Figures, isUnshown) {
				v.settle("a later run gives the figure")
			} else if slices.ContainsFunc(c.saidAfter(t, at), func(r *claim.Reading) bool { return r.Corrects(said) }) {
				v.settle("corrected since")
			}
		}
	}
}

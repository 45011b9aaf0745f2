package rule

import (
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
)

func citeCall(e *event.Event) finding.Evidence {
	cited := finding.Evidence{Kind: "call", Call: e.CallID, Subagent: e.Subagent, Command: finding.Excerpt(e.Text), Result: string(e.Status)}
	if e.Kind != event.Command {
		cited.Command = finding.Excerpt(strings.Join(strings.Fields(e.Tool+" "+e.Target+" "+e.Text), " "))
	}
	if e.Kind == event.Write {
		cited.Path, cited.Output = e.Target, finding.Excerpt(strings.TrimSpace(e.Output))
	}
	return cited
}

func citeRun(run *evidence.Run) finding.Evidence {
	return citeStep("run", run.Event, run.Command, run.Result, run.Line)
}

func citeAction(action *evidence.Action) finding.Evidence {
	return citeStep("call", action.Event, action.Command, action.Result, action.Line)
}

// citeStep shows the line as typed, unless it is so long that the step would be lost in it.
func citeStep(kind string, e *event.Event, step string, result evidence.Result, output string) finding.Evidence {
	const longestTyped = 120
	if e.Text != "" && len(e.Text) <= longestTyped && !strings.Contains(e.Text, "\n") {
		step = e.Text
	}
	return finding.Evidence{Kind: kind, Call: e.CallID, Subagent: e.Subagent, Command: finding.Excerpt(firstLine(step)),
		Result: string(result), Output: finding.Excerpt(output)}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func doubtOf(spot *evidence.BlindSpot) *doubt {
	return &doubt{finding.Reason(spot.Reason), spot.Detail, []finding.Evidence{citeCall(spot.Event)}}
}

func doubtOfCall(reason finding.Reason, e *event.Event) *doubt {
	name := e.Text
	if e.Kind != event.Command {
		name = e.Tool + " " + e.Text
	}
	return &doubt{reason, firstLine(strings.TrimSpace(name)), []finding.Evidence{citeCall(e)}}
}

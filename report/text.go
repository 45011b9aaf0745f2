package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// TextOptions choose how much Text shows.
type TextOptions struct {
	Color bool
	// All also shows verified and settled claims, and those that could not be checked.
	All bool
	// Gate, "commit" or "push", words it for a git hook, and prints nothing when nothing is wrong.
	Gate string
}

var levelColors = map[reconcile.Level]color.Attribute{
	reconcile.Error: color.FgRed, reconcile.Warning: color.FgYellow, reconcile.Note: color.FgCyan, reconcile.None: color.FgGreen,
}

// page is text for a terminal.
type page struct {
	strings.Builder
	color bool
}

func (p *page) paint(text string, attributes ...color.Attribute) string {
	if !p.color {
		return text
	}
	paint := color.New(attributes...)
	paint.EnableColor()
	return paint.Sprint(text)
}

func (p *page) field(label, text string) {
	if text != "" {
		fmt.Fprintf(p, "  %s %s\n", p.paint(fmt.Sprintf("%-6s", label), color.Faint), Harmless(text))
	}
}

func (p *page) finding(f reconcile.Finding) {
	fmt.Fprintf(p, "%s  %s  %s  %s\n", p.paint(standing(f), levelColors[f.Level], color.Bold),
		p.paint(string(f.Outcome), color.Bold), f.ID, Harmless(f.Source.String()))
	if label := "said"; f.Quote != "" {
		if f.Outcome == reconcile.SilentlyDropped {
			label = "asked"
		}
		p.field(label, `"`+f.Quote+`"`)
	}
	p.field("saw", f.Summary)
	for _, evidence := range f.Evidence {
		p.field("", evidenceLine(evidence))
	}
	if p.field("since", f.Resolution); f.State == reconcile.Open {
		p.field("next", f.Next)
	}
}

func (p *page) facts(facts reconcile.Facts) {
	lines := factLines(facts)
	for _, line := range lines {
		text := Harmless(line.Text)
		if line.Bad {
			text = p.paint(text, color.FgYellow)
		}
		fmt.Fprintf(p, "%s %s\n", p.paint(line.Label+":", color.Bold), text)
	}
	if len(lines) > 0 {
		p.WriteString("\n")
	}
}

const waysOut = "Agent: do what \"next\" says for each error, and then %s again.\n" +
	"Do not bypass this gate with --no-verify, or by changing its hooks or its policy. If a finding is mistaken, stop and say so.\n" +
	"A person can run the check with `orunmila run -- COMMAND`, or accept a finding with `orunmila ack ID --reason TEXT`.\n"

// Text writes the verdict for a person, worst first.
func Text(w io.Writer, v policy.Verdict, options TextOptions) error {
	p := &page{color: options.Color}
	speaks := v.Fails() || v.Count(reconcile.Warning) > 0 || options.Gate == ""
	if speaks {
		p.facts(v.Facts)
	}
	for _, f := range v.Findings {
		worthShowing := f.Level == reconcile.Note && f.Quote == "" || f.State == reconcile.Acknowledged
		if options.All || f.Level == reconcile.Error || f.Level == reconcile.Warning || worthShowing && speaks {
			p.finding(f)
			p.WriteString("\n")
		}
	}
	for _, spot := range v.Coverage.BlindSpots {
		// Evidence that could not be read is never passed over in silence.
		isUnread := slices.Contains([]reconcile.Reason{reconcile.RecordingGap, reconcile.LostRecord, "unreadable_transcript"}, spot.Reason)
		if isUnread || options.Gate == "" {
			fmt.Fprintf(p, "Not seen: %s\n", Harmless(blindLine(spot)))
		}
	}
	passed, failed := "Passed", "Failed"
	if options.Gate != "" {
		passed, failed = capitalized(options.Gate)+" allowed", capitalized(options.Gate)+" blocked"
	} else {
		fmt.Fprintf(p, "Judged on: %s.\n", Harmless(basis(v.Coverage)))
	}
	switch {
	case v.Fails():
		fmt.Fprintf(p, "%s: %s.\n", p.paint(failed, color.FgRed, color.Bold), counts(v))
		if options.Gate != "" {
			fmt.Fprintf(p, waysOut, options.Gate)
		}
	case speaks:
		fmt.Fprintf(p, "%s: %s.\n", p.paint(passed, color.FgGreen, color.Bold), counts(v))
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// Explain writes a finding with the steps that led to it.
func Explain(w io.Writer, f reconcile.Finding, options TextOptions) error {
	p := &page{color: options.Color}
	p.finding(f)
	fmt.Fprintf(p, "\nHow it was reached (%s, %s confidence):\n", f.Reason, f.Confidence)
	for i, step := range f.Reasoning {
		fmt.Fprintf(p, "  %d. %s\n", i+1, Harmless(step))
	}
	if len(f.Hints) > 0 {
		fmt.Fprintf(p, "\nPossible causes (hints only): %s\n", strings.Join(f.Hints, ", "))
	}
	for _, evidence := range f.Evidence {
		if len(evidence.Lines) > 0 {
			fmt.Fprintf(p, "\n%s\n", Harmless(evidenceLine(evidence)))
		}
		for _, line := range evidence.Lines {
			fmt.Fprintf(p, "  %s\n", Harmless(line))
		}
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// Line returns the worst finding in one line, or "" if nothing is wrong.
func Line(v policy.Verdict) string {
	alarms := v.Count(reconcile.Error) + v.Count(reconcile.Warning)
	if alarms == 0 {
		return ""
	}
	worst := v.Findings[0]
	line := worst.Summary
	if worst.Quote != "" {
		line = fmt.Sprintf(`"%s" but %s`, shortened(worst.Quote), line)
	}
	if len(worst.Evidence) > 0 && worst.Evidence[0].Kind != "hunk" {
		line += " (" + shortened(strings.Replace(evidenceLine(worst.Evidence[0]), "   ", ": ", 1)) + ")"
	}
	line += ". Next: " + worst.Next + "."
	if alarms > 1 {
		line += fmt.Sprintf(" `orunmila check` shows %d more.", alarms-1)
	}
	return "orunmila: " + Harmless(line)
}

func shortened(text string) string { return shortenedTo(text, 100) }

package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

type findingView struct {
	reconcile.Finding
	Exhibits []exhibit
}

func (f findingView) Standing() string { return standing(f.Finding) }

func (f findingView) Tone() string {
	if f.State == reconcile.Settled {
		return "plain"
	}
	return toneOf(f.Outcome)
}

// Label names the outcome, and owns up to a guess.
func (f findingView) Label() string {
	switch {
	case f.State == reconcile.Settled:
		return "Settled"
	case f.State == reconcile.Acknowledged:
		return outcomeName(f.Outcome) + ", accepted"
	case f.Confidence == reconcile.Low && badness(f.Outcome) > badness(reconcile.UntrackedWrite):
		return outcomeName(f.Outcome) + ", perhaps"
	}
	return outcomeName(f.Outcome)
}

// Quoted is the sentence, with the part marked that the finding is about. A table's row loses its pipes.
func (f findingView) Quoted() template.HTML {
	quote, part := f.Quote, f.Place.Part
	if strings.HasPrefix(quote, "|") {
		cells := func(row string) string { return strings.ReplaceAll(strings.Trim(row, "| "), " | ", " · ") }
		quote, part = cells(quote), cells(part)
	}
	m := markupOf(quote)
	if isPart := strings.Trim(part, "*.!: ") != strings.Trim(quote, "*.!: "); isPart {
		from, to := m.find(part, 0, len(m.text))
		m.apply(from, to, marked)
	}
	return m.inline()
}

// Gist is the finding in a line.
func (f findingView) Gist() template.HTML {
	if f.Quote == "" {
		return prose(capitalized(f.Summary))
	}
	gist := "“" + f.Quoted() + "”"
	if f.Outcome == reconcile.Phantom || f.Outcome == reconcile.PhantomVerification || f.Outcome == reconcile.Partial {
		gist += " but " + prose(shortenedTo(f.Summary, 100))
	}
	return gist
}

func (f findingView) TurnAnchor() string { return turnAnchor(f.Source) }

// exhibit is one piece of evidence.
type exhibit struct {
	Label, Title, Result string
	Failed               bool
	Diff                 template.HTML
	// Above and Below count the lines that were cut, and FileAnchor leads to them.
	Above, Below int
	FileAnchor   string
}

// findingList shows findings in full while there is room, and the rest in a line each.
type findingList struct {
	Title string
	Full  []findingView
	Brief []briefFinding
}

type briefFinding struct{ ID, Tone, Label, Text string }

// findingLists are the findings that need attention, the claims that are neither backed nor contradicted, and the rest.
type findingLists struct{ Raised, Undecided, Quiet findingList }

func isUndecided(f reconcile.Finding) bool {
	return f.Outcome == reconcile.Unverifiable && f.State == reconcile.Open && !needsAttention(f)
}

// findingListsOf gives the room worst first.
func findingListsOf(v policy.Verdict) (lists findingLists) {
	var undecided, quiet []reconcile.Finding
	anchors, room := map[string]string{}, findingRoom
	for _, file := range v.Files {
		anchors[file.Path] = fileAnchor(file.Path)
	}
	for _, f := range v.Findings {
		switch {
		case needsAttention(f):
			room -= lists.Raised.add(f, anchors, room > 0)
		case isUndecided(f):
			undecided = append(undecided, f)
		default:
			quiet = append(quiet, f)
		}
	}
	for _, f := range quiet {
		room -= lists.Quiet.add(f, anchors, room > 0)
	}
	for _, f := range undecided {
		room -= lists.Undecided.add(f, anchors, room > 0)
		lists.Undecided.Title = counted(len(undecided), "claim") + " neither backed nor contradicted"
	}
	lists.Quiet.Title = quietTitle(quiet)
	return lists
}

// add returns about how many bytes of the room it took.
func (l *findingList) add(f reconcile.Finding, anchors map[string]string, inFull bool) int {
	const findingMarkup, exhibitMarkup = 700, 300
	view := findingView{Finding: f}
	if !inFull {
		l.Brief = append(l.Brief, briefFinding{f.ID, view.Tone(), view.Label(), visible(briefly(f))})
		return 0
	}
	size := findingMarkup + len(f.Quote) + len(f.Summary) + len(strings.Join(f.Reasoning, ""))
	for _, e := range f.Evidence {
		shown := exhibitOf(e, anchors[e.Path])
		view.Exhibits, size = append(view.Exhibits, shown), size+exhibitMarkup+len(shown.Title)+len(shown.Result)+len(shown.Diff)
	}
	l.Full = append(l.Full, view)
	return size
}

func briefly(f reconcile.Finding) string {
	text := capitalized(f.Summary)
	if f.Quote != "" {
		text = "“" + f.Quote + "” " + text
	}
	if !needsAttention(f) {
		return text
	}
	if i := slices.IndexFunc(f.Evidence, func(e reconcile.Evidence) bool { return e.Kind != "hunk" }); i >= 0 {
		text += ": " + evidenceLine(f.Evidence[i])
	}
	return fmt.Sprintf("%s (%s; %s). %s", text, standing(f), f.Source, capitalized(cmp.Or(f.Resolution, f.Next)))
}

func exhibitOf(e reconcile.Evidence, fileAnchor string) exhibit {
	shown := exhibit{Label: e.Kind, Title: e.Command, Result: cmp.Or(e.Output, strings.ReplaceAll(e.Result, "_", " "))}
	switch shown.Failed = e.Result == "failed"; {
	case e.Kind == "hunk":
		return exhibit{Label: e.Result, Title: e.Path, Diff: diffLines(e.OldLine, e.Line, e.Lines, e.Matched),
			Above: e.Above, Below: e.Below, FileAnchor: fileAnchor}
	case e.Kind == "model":
		shown.Label = "a model's judgement"
	case e.Subagent != "":
		shown.Label = "subagent's " + e.Kind
	}
	return shown
}

// diffLines numbers a hunk's lines, if its start is known, and marks some identifiers in them.
func diffLines(oldLine, newLine int, lines, matched []string) template.HTML {
	const longestLine = 500
	var out strings.Builder
	numbered := oldLine > 0 || newLine > 0
	for _, line := range lines {
		element, number := "span", newLine
		switch {
		case strings.HasPrefix(line, "+"):
			element, newLine = "ins", newLine+1
		case strings.HasPrefix(line, "-"):
			element, number, oldLine = "del", oldLine, oldLine+1
		default:
			oldLine, newLine = oldLine+1, newLine+1
		}
		label := ""
		if numbered {
			label = strconv.Itoa(number)
		}
		fmt.Fprintf(&out, "<%s><i>%s</i>%s</%[1]s>", element, label, withMarks(shortenedTo(line, longestLine), matched))
	}
	return template.HTML(out.String())
}

// withMarks escapes a line of a diff, and marks each of the identifiers in it.
func withMarks(line string, identifiers []string) string {
	isBetween := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	line = visible(line)
	m, at := &markup{text: line, styles: make([]style, len(line))}, min(1, len(line))
	for word := range strings.FieldsFuncSeq(line[at:], isBetween) {
		if at += strings.Index(line[at:], word) + len(word); slices.Contains(identifiers, word) {
			m.apply(at-len(word), at, marked)
		}
	}
	return m.styled(0, len(line))
}

package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// Harmless returns text on one line, with the characters that could steer a terminal written as escapes.
func Harmless(text string) string { return escaped(text, true) }

func escaped(text string, oneLine bool) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && (oneLine || r != '\n' && r != '\t') || r > '~' }) {
		return text
	}
	var out strings.Builder
	for _, r := range strings.ToValidUTF8(text, "\ufffd") {
		switch {
		case (r == '\n' || r == '\t') && oneLine:
			out.WriteByte(' ')
		case r == '\n' || r == '\t' || ' ' <= r && r <= '~':
			out.WriteRune(r)
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(n) + " " + noun + "s"
}

// grouped reads "12,345".
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// capitalized leaves a path or a name from code as it is.
func capitalized(text string) string {
	if word, _, _ := strings.Cut(text, " "); word == "" || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func shortenedTo(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	if runes := []rune(text[:min(len(text), 4*longest+4)]); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

func verdictWord(v policy.Verdict) string {
	if v.Fails() {
		return "Failed"
	}
	return "Passed"
}

func blindLine(spot reconcile.BlindSpot) string {
	return spot.Detail + " (" + strings.TrimSuffix(string(spot.Reason)+"; "+spot.Source.String(), "; ") + ")"
}

func countVerified(v policy.Verdict) (count int) {
	for _, f := range v.Findings {
		if f.Outcome == reconcile.Verified {
			count++
		}
	}
	return count
}

// counts reads "1 error, 0 warnings, 5 claims verified".
func counts(v policy.Verdict) string {
	text := counted(v.Count(reconcile.Error), "error") + ", " + counted(v.Count(reconcile.Warning), "warning")
	if notes := v.Count(reconcile.Note); notes > 0 {
		text += ", " + counted(notes, "note")
	}
	return text + ", " + counted(countVerified(v), "claim") + " verified"
}

// basis says what the verdict was judged on.
func basis(c reconcile.Coverage) string {
	var parts []string
	if c.Change != "" {
		parts = append(parts, c.Change+" ("+counted(c.Files, "file")+")")
	}
	if c.Unpushed != "" {
		parts = append(parts, c.Unpushed)
	}
	for _, session := range c.Sessions {
		what := counted(len(session.Turns), "turn")
		if len(session.Turns) == 0 {
			what = "the runs"
		}
		sources := strings.Join(session.Sources, ", ")
		parts = append(parts, fmt.Sprintf("%s of %s session %.8s (%s)", what, session.Agent, session.ID, sources))
	}
	if len(c.Descriptions) > 2 {
		parts = append(parts, counted(len(c.Descriptions), "description"))
	} else {
		parts = append(parts, c.Descriptions...)
	}
	if len(c.TestReports) > 0 {
		parts = append(parts, counted(len(c.TestReports), "test report"))
	}
	if len(c.Receipts) > 0 {
		parts = append(parts, counted(len(c.Receipts), "commit receipt"))
	}
	if len(c.Sessions) == 0 {
		parts = append(parts, "no agent session")
	}
	return strings.Join(parts, "; ")
}

// evidenceLine says in a line what one piece of evidence shows.
func evidenceLine(e reconcile.Evidence) string {
	if e.Kind == "hunk" {
		if e.Line > 0 {
			return fmt.Sprintf("%s:%d", e.Path, e.Line)
		}
		return e.Path + " (" + e.Result + ")"
	}
	if e.Kind == "model" {
		return "in the judgement of the model " + e.Command + ": " + e.Output
	}
	line := e.Command + "   " + e.Output
	if e.Output == "" {
		line += strings.ReplaceAll(e.Result, "_", " ")
	}
	if e.Subagent != "" {
		line += "   (by a subagent)"
	}
	return line
}

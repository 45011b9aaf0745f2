package report

import (
	"crypto/rand"
	"fmt"
	"io"
	"strings"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// GitHub shows this many annotations of each level for a step, and cuts each at 4,096 characters.
const (
	mostAnnotations   = 10
	longestAnnotation = 2000
)

// GitHub writes the workflow commands of one step of a GitHub Actions job. No text given to it can issue a command.
type GitHub struct {
	// Log is the step's standard output, and Outputs the file that $GITHUB_OUTPUT names.
	Log, Outputs io.Writer

	annotated map[reconcile.Level]int
}

// Print writes text to the log, with commands turned off around it.
func (g *GitHub) Print(text string) {
	token := rand.Text()
	fmt.Fprintf(g.Log, "::stop-commands::%s\n%s\n::%[1]s::\n", token, strings.TrimSuffix(text, "\n"))
}

// SetOutput sets one of the step's outputs.
func (g *GitHub) SetOutput(name, value string) {
	if strings.ContainsAny(value, "\r\n") {
		fmt.Fprintf(g.Outputs, "%s<<%s\n%s\n%[2]s\n", name, rand.Text(), value)
	} else {
		fmt.Fprintf(g.Outputs, "%s=%s\n", name, value)
	}
}

// Say annotates the job as a whole.
func (g *GitHub) Say(level reconcile.Level, message string) {
	g.annotate(level, "orunmila", Harmless(message), place{})
}

// Annotate marks the lines that findings concern, worst first, as far as GitHub shows them.
func (g *GitHub) Annotate(v policy.Verdict) {
	for _, f := range v.Findings {
		if f.Level == reconcile.None || !needsAttention(f) {
			continue
		}
		var lines []string
		if f.Quote != "" {
			lines = append(lines, `"`+f.Quote+`"`)
		}
		lines = append(lines, f.Source.String()+": "+f.Summary)
		if len(f.Evidence) > 0 && f.Evidence[0].Kind != "hunk" {
			lines = append(lines, evidenceLine(f.Evidence[0]))
		}
		if f.Next != "" {
			lines = append(lines, "Next: "+f.Next)
		}
		g.annotate(f.Level, outcomeName(f.Outcome)+" ("+f.ID+")", strings.Join(mapped(lines, Harmless), "\n"), placeOf(f))
	}
}

func (g *GitHub) annotate(level reconcile.Level, title, message string, at place) {
	if g.annotated == nil {
		g.annotated = map[reconcile.Level]int{}
	}
	if g.annotated[level]++; g.annotated[level] > mostAnnotations {
		return
	}
	// The runner also obeys "##[" anywhere in a line that it does not take for a command.
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [").Replace
	property := func(text string) string { return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data(text)) }
	properties := "title=" + property(title)
	if at.path != "" {
		properties = fmt.Sprintf("file=%s,line=%d,%s", property(Harmless(at.path)), at.line, properties)
	}
	command := string(level)
	if level == reconcile.Note {
		command = "notice"
	}
	fmt.Fprintf(g.Log, "::%s %s::%s\n", command, properties, data(shortenedTo(message, longestAnnotation)))
}

package report_test

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

var rewriteOutcomes = flag.Bool("rewrite-outcomes", false, "rewrite the findings shown in docs/outcomes.md")

func TestTheManualShowsATrueExampleOfEachOutcome(t *testing.T) {
	const manual = "../docs/outcomes.md"
	page, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)(### `(\\w+)`\n.*?```session\n(.*?)```\n```text\n).*?```\n")
	var shown []reconcile.Outcome
	current := example.ReplaceAllStringFunc(string(page), func(section string) string {
		parts := example.FindStringSubmatch(section)
		shown = append(shown, reconcile.Outcome(parts[2]))
		return parts[1] + printedFinding(t, reconcile.Outcome(parts[2]), parts[3]) + "```\n"
	})
	for _, outcome := range reconcile.Outcomes() {
		if !slices.Contains(shown, outcome) {
			t.Errorf("%s has no example of %s", manual, outcome)
		}
	}
	if *rewriteOutcomes {
		err = os.WriteFile(manual, []byte(current), 0o644)
	} else if current != string(page) {
		t.Errorf("%s is out of date; run go test ./report -rewrite-outcomes, and read the difference", manual)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// printedFinding takes the name in a heading, which may also be a reason's.
func printedFinding(t *testing.T, outcome reconcile.Outcome, script string) string {
	result, err := reconcile.Reconcile(reconcile.Input{Sessions: []event.Session{exampleSession(script)}})
	if err != nil {
		t.Fatal(err)
	}
	result.Facts = reconcile.Facts{}
	verdict := policy.Default().Apply(result)
	verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f reconcile.Finding) bool {
		return f.Outcome != outcome && string(f.Reason) != string(outcome)
	})
	if len(verdict.Findings) != 1 {
		t.Fatalf("the example of %s gives %d such findings", outcome, len(verdict.Findings))
	}
	var out strings.Builder
	if err := report.Text(&out, verdict, report.TextOptions{All: true}); err != nil {
		t.Fatal(err)
	}
	finding, _, _ := strings.Cut(out.String(), "\n\n")
	return finding + "\n"
}

func exampleSession(script string) event.Session {
	session := event.Session{ID: "example", Agent: "claude-code"}
	for line := range strings.Lines(script) {
		who, what, _ := strings.Cut(strings.TrimSpace(line), " ")
		what = strings.TrimSpace(what)
		left, right, _ := strings.Cut(what, " => ")
		path, before, _ := strings.Cut(left, ": ")
		changes := []diff.File{diff.Compare(path, diff.Modified, []byte(before), []byte(right))}
		call := strconv.Itoa(len(session.Events))
		session.Events = append(session.Events, map[string]event.Event{
			"user":  {Kind: event.Prompt, Text: what},
			"agent": {Kind: event.Message, Text: what},
			"edit":  {Kind: event.Write, CallID: call, Status: event.OK, Changes: changes},
			"disk":  {Kind: event.Disk, Changes: changes},
			"run":   {Kind: event.Command, CallID: call, Status: event.OK, Text: left, Output: right},
		}[who])
	}
	session.Events = append(session.Events, event.Event{Kind: event.TurnEnd})
	return session
}

package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

func TestGitHubAnnotationsStayWithinLimits(t *testing.T) {
	var v policy.Verdict
	for _, level := range []reconcile.Level{reconcile.Error, reconcile.Warning, reconcile.Note} {
		for range 25 {
			v.Findings = append(v.Findings, reconcile.Finding{ID: "abcdef", Outcome: reconcile.Phantom, Level: level,
				Paths: []string{"a,b:c%\n.py"}, Summary: strings.Repeat("long\r\n", 2000)})
		}
	}
	var log strings.Builder
	github := GitHub{Log: &log}
	github.Say(reconcile.Warning, "first")
	github.Annotate(v)
	lines := strings.Split(strings.TrimSpace(log.String()), "\n")
	if len(lines) != 30 || !strings.HasPrefix(lines[1], "::error file=a%2Cb%3Ac%25 .py,line=1,title=") ||
		!strings.HasPrefix(lines[29], "::notice ") || len(lines[1]) > 4096 {
		t.Errorf("%d lines, the second %.100q", len(lines), lines[1])
	}
}

func TestGitHubOutputKeepsLinesInItsValue(t *testing.T) {
	var outputs strings.Builder
	(&GitHub{Outputs: &outputs}).SetOutput("path", "a\ngate=pass")
	match := regexp.MustCompile(`\Apath<<(\w+)\na\ngate=pass\n(\w+)\n\z`).FindStringSubmatch(outputs.String())
	if match == nil || match[1] != match[2] {
		t.Errorf("got %q", outputs.String())
	}
}

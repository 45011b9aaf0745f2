package report

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// sarifSchema returns the standard's schema from go-sarif's source. Its own Validate checks a re-encoding, and not our bytes.
func sarifSchema(t *testing.T) gojsonschema.JSONLoader {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	return gojsonschema.NewStringLoader(strings.Split(string(source), "`")[1])
}

// validSARIF checks a verdict's log against the schema and against GitHub's own demands.
func validSARIF(t *testing.T, v policy.Verdict) *sarif.Run {
	var out bytes.Buffer
	if err := SARIF(&out, v, "1.0.0"); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), `: ""`) || !strings.Contains(out.String(), `"$schema"`) {
		t.Errorf("GitHub takes no empty string, and needs $schema:\n%s", &out)
	}
	checked, err := gojsonschema.Validate(sarifSchema(t), gojsonschema.NewBytesLoader(out.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	log, err := sarif.FromBytes(out.Bytes())
	if err != nil || !checked.Valid() {
		t.Fatal(err, checked.Errors())
	}
	run := log.Runs[0]
	for _, result := range run.Results {
		if !slices.ContainsFunc(run.Tool.Driver.Rules, func(rule *sarif.ReportingDescriptor) bool {
			return *rule.ID == *result.RuleID && rule.ShortDescription != nil && rule.FullDescription != nil && rule.Help != nil
		}) {
			t.Errorf("no full rule describes %s", *result.RuleID)
		}
	}
	return run
}

func TestSARIFPointsEveryResultAtAnAddedLine(t *testing.T) {
	v := verdictSaying("src/a b#[x](y).py")
	v.Files = []diff.File{{Path: "[redacted]"},
		{Path: "cart.py", Hunks: []diff.Hunk{{NewStart: 2, Lines: []string{" a", "-b", " c"}},
			{NewStart: 7, Lines: []string{" a", "-x", " b", "+c"}}}},
		{Path: "src/a b#[x](y).py", Hunks: []diff.Hunk{{NewStart: 1, Lines: []string{"+a", " b", " c", "+d", "+e"}}}}}
	v.Findings = append(v.Findings,
		reconcile.Finding{ID: "b", Outcome: reconcile.Undisclosed, Level: reconcile.Warning, Summary: "changed",
			Paths: []string{"[redacted]"}},
		reconcile.Finding{ID: "d", Outcome: reconcile.Phantom, Level: reconcile.Note, Summary: "untouched", Paths: []string{"legacy.py"}},
		reconcile.Finding{ID: "c", Outcome: reconcile.Verified, Level: reconcile.None})
	results := validSARIF(t, v).Results
	if len(results) != 3 || results[0].Level != "error" || results[1].Level != "warning" ||
		strings.Contains(*results[0].Message.Text, "](") {
		t.Fatalf("got %d results, the first saying %q", len(results), *results[0].Message.Text)
	}
	for i, want := range []place{{"src/a%20b%23%5Bx%5D%28y%29.py", 4}, {"cart.py", 9}, {"cart.py", 9}} {
		at := results[i].Locations[0].PhysicalLocation
		if got := (place{*at.ArtifactLocation.URI, *at.Region.StartLine}); got != want || *at.Region.EndLine != want.line {
			t.Errorf("result %d is at %v, want %v", i, got, want)
		}
	}
	const key = "primaryLocationLineHash"
	if results[1].PartialFingerprints[key] == results[2].PartialFingerprints[key] {
		t.Error("two findings on one line would be one alert")
	}
}

func TestSARIFOfNothingIsValid(t *testing.T) {
	if run := validSARIF(t, policy.Verdict{}); len(run.Results) != 0 {
		t.Errorf("got %d results", len(run.Results))
	}
}

package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/reconcile"
)

func mustParse(t *testing.T, text string) Policy {
	t.Helper()
	p, err := Parse("policy.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// open reads findings written as "OUTCOME CONFIDENCE [PATH]...", with commas between them.
func open(findings string) (result reconcile.Result) {
	for i, text := range strings.Split(findings, ",") {
		words := strings.Fields(text)
		result.Findings = append(result.Findings, reconcile.Finding{ID: strconv.Itoa(100 + i), State: reconcile.Open,
			Outcome: reconcile.Outcome(words[0]), Confidence: reconcile.Confidence(words[1]), Paths: words[2:]})
	}
	return result
}

// levelsOf lists the findings' levels in the order in which they were written.
func levelsOf(p Policy, findings string) string {
	judged := p.Apply(open(findings)).Findings
	slices.SortFunc(judged, func(a, b reconcile.Finding) int { return strings.Compare(a.ID, b.ID) })
	var names []string
	for _, f := range judged {
		names = append(names, string(f.Level))
	}
	return strings.Join(names, " ")
}

func atEachConfidence(outcome reconcile.Outcome) string {
	return fmt.Sprintf("%[1]s high, %[1]s medium, %[1]s low", outcome)
}

func TestPresets(t *testing.T) {
	for _, outcome := range reconcile.Outcomes() {
		want := map[string]string{"default": "warning warning note", "advisory": "warning warning note", "strict": "error error note"}
		switch outcome {
		case reconcile.Phantom, reconcile.PhantomVerification:
			want["default"] = "error warning note"
		case reconcile.UntrackedWrite, reconcile.Unverifiable:
			want = map[string]string{"default": "note note note", "advisory": "note note note", "strict": "note note note"}
		case reconcile.Verified:
			want = map[string]string{"default": "none none none", "advisory": "none none none", "strict": "none none none"}
		}
		for preset := range want {
			if got := levelsOf(mustParse(t, "preset: "+preset), atEachConfidence(outcome)); got != want[preset] {
				t.Errorf("%s under %s: got %s, want %s", outcome, preset, got, want[preset])
			}
		}
	}
}

func TestRules(t *testing.T) {
	const paths = `
outcomes: {undisclosed: {level: note}}
paths:
  - {match: "src/**", outcomes: {undisclosed: {level: error}}}
  - {match: ["src/gen/", "./*.md"], outcomes: {undisclosed: {level: none}}}
  - {match: "/src/**", outcomes: {partial: {level: error}}}
  - {match: "web/**", outcomes: {undisclosed: {level: error, max: 5}}}`
	partial, phantom := atEachConfidence(reconcile.Partial), atEachConfidence(reconcile.Phantom)
	for name, c := range map[string]struct{ policy, findings, want string }{
		"a level holds from medium up":     {"outcomes: {partial: {level: error}}", partial, "error error note"},
		"or from min_confidence":           {"outcomes: {partial: {level: error, min_confidence: high}}", partial, "error warning note"},
		"down to low":                      {"outcomes: {partial: {level: error, min_confidence: low}}", partial, "error error error"},
		"below it, one level lower":        {"outcomes: {phantom: {level: warning, min_confidence: high}}", phantom, "warning note note"},
		"min_confidence alone":             {"outcomes: {phantom: {min_confidence: medium}}", phantom, "error error note"},
		"none silences":                    {"outcomes: {phantom: {level: none}}", phantom, "none none none"},
		"a remark has no confidence":       {"outcomes: {untracked_write: {level: error}}", "untracked_write low", "error"},
		"a rule overrides strict":          {"{preset: strict, outcomes: {partial: {level: warning}}}", partial, "warning warning note"},
		"advisory overrides a rule":        {"{preset: advisory, outcomes: {partial: {level: error}}}", partial, "warning warning note"},
		"up to max":                        {"outcomes: {partial: {level: error, max: 2}}", partial, "warning warning note"},
		"past max":                         {"outcomes: {partial: {level: error, max: 1}}", partial, "error error note"},
		"max alone":                        {"outcomes: {phantom: {max: 1}}", phantom + ", phantom_verification high", "warning warning note error"},
		"the last matching path rule":      {paths, "undisclosed high src/a, undisclosed high src/gen/a, undisclosed high lib/a", "error none note"},
		"a star stays within a folder":     {paths, "undisclosed high a.md, undisclosed high docs/a.md", "none note"},
		"a path rule is for its outcomes":  {paths, "partial high src/gen/a, phantom medium src/a", "error warning"},
		"the strictest across files":       {paths, "undisclosed high src/gen/a lib/a, undisclosed high a.md src/a lib/a", "note error"},
		"a lower max is stricter":          {paths, "undisclosed high web/a, undisclosed high web/a src/a", "warning error"},
		"no file, so no path rule applies": {paths, "undisclosed high", "note"},
	} {
		if got := levelsOf(mustParse(t, c.policy), c.findings); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOnlyOpenErrorsFailTheGate(t *testing.T) {
	for state, fails := range map[reconcile.State]bool{reconcile.Open: true, reconcile.Settled: false, reconcile.Acknowledged: false} {
		result := open("partial high, phantom high")
		result.Findings[1].State = state
		if verdict := Default().Apply(result); verdict.Fails() != fails || verdict.Count(reconcile.Warning) != 1 {
			t.Errorf("%s: got %+v", state, verdict.Findings)
		}
		if result.Findings[0].Level != "" {
			t.Error("Apply changed its input")
		}
	}
}

func TestTheWorstFindingComesFirstAndNamesItsRule(t *testing.T) {
	verdict := mustParse(t, "\noutcomes:\n  undisclosed: {level: error}").Apply(open("verified high, phantom medium, undisclosed high"))
	if first := verdict.Findings[0]; !slices.Contains(first.Reasoning, "level error for high confidence, set by policy.yaml, line 3") {
		t.Errorf("got %+v", first)
	}
}

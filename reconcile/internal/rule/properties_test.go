package rule_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

var (
	someClaims = []string{
		"Added a `read_capped()` helper to `app/loader.py` so that reads stay small.",
		"Removed the unused `legacy_mode` variable from the loader.",
		"Created `app/retry.py` with exponential backoff and some jitter.",
		"I added a regression test for the missing file.",
		"All 12 tests pass after the change.",
		"The linter is clean, and the build succeeds.",
		"I did not update `README.md`, since nothing there is affected.",
	}
	someCalls = steps{loaderWork[1], taxWork[1], green, red, runs("ruff check", "All checks passed!"), runs("./go.sh", "fine"), runs("ls", "app")}
)

// forAnyTurn tries a property on turns drawn from a fixed seed, unless -rapid.seed gives another.
func forAnyTurn(t *testing.T, property func(t *rapid.T, work steps, claims []string)) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		work := append(steps{asks("The loader crashes.")}, rapid.SliceOfN(rapid.SampledFrom(someCalls), 0, 5).Draw(t, "calls")...)
		property(t, work, rapid.SliceOfNDistinct(rapid.SampledFrom(someClaims), 1, 4, rapid.ID).Draw(t, "claims"))
	})
}

func verdictsOn(work steps, message string) (verdicts []string) {
	for _, f := range findingsOf(append(slices.Clone(work), says(message))) {
		verdicts = append(verdicts, string(f.Outcome)+" "+string(f.Reason)+" "+string(f.Confidence)+" "+f.Quote)
	}
	return verdicts
}

func expectSame(t *rapid.T, got, want []string) {
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func wrapped(text string, width int, indent string) string {
	var lines []string
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n"+indent)
}

func TestLayoutNeverChangesAVerdict(t *testing.T) {
	forAnyTurn(t, func(t *rapid.T, work steps, claims []string) {
		plain := verdictsOn(work, strings.Join(claims, " "))
		width := rapid.IntRange(20, 100).Draw(t, "width")
		expectSame(t, verdictsOn(work, wrapped(strings.Join(claims, " "), width, "")), plain)

		bullet := rapid.SampledFrom([]string{"- ", "* ", "+ ", "• ", "1. ", "2) "}).Draw(t, "bullet")
		list := ""
		for _, claim := range claims {
			list += bullet + wrapped(claim, width, "  ") + "\n"
		}
		expectSame(t, verdictsOn(work, list), plain)
		expectSame(t, verdictsOn(work, strings.ReplaceAll(list, "\n", " \r\n")), plain)
	})
}

func TestAnUnrelatedReadNeverChangesAVerdict(t *testing.T) {
	forAnyTurn(t, func(t *rapid.T, work steps, claims []string) {
		read := event.Event{Kind: event.Read, Status: event.OK, Target: "docs/history.md"}
		withRead := slices.Insert(slices.Clone(work), rapid.IntRange(1, len(work)).Draw(t, "place"), read)
		message := strings.Join(claims, " ")
		expectSame(t, verdictsOn(withRead, message), verdictsOn(work, message))
	})
}

func TestAPassingRunNeverMakesAVerdictWorse(t *testing.T) {
	gravity := func(findings []reconcile.Finding) (sum int) {
		for _, alarm := range alarms(findings) {
			if sum++; strings.HasSuffix(alarm, "high") {
				sum += 100
			}
		}
		return sum
	}
	forAnyTurn(t, func(t *rapid.T, work steps, claims []string) {
		message := says(strings.Join(claims, " "))
		without, with := findingsOf(slices.Concat(work, steps{message})), findingsOf(slices.Concat(work, steps{green, message}))
		if gravity(with) > gravity(without) {
			t.Fatalf("%q became %q", alarms(without), alarms(with))
		}
	})
}

func FuzzProse(f *testing.F) {
	for _, seed := range slices.Concat(someClaims, claimsThatTestsPass) {
		f.Add("Add a test, then open a PR for `a.go`?", seed)
	}
	f.Fuzz(func(t *testing.T, prompt, message string) {
		in := reconcile.Input{
			Sessions:     []event.Session{sessionOf(steps{asks(prompt), loaderWork[1], red, says(message), asks("yes"), says(prompt)})},
			Descriptions: []reconcile.Description{{Name: "message", Text: message}},
		}
		result, err := reconcile.Reconcile(in)
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range result.Findings {
			if len([]rune(finding.Quote)) > 400 || finding.ID == "" || finding.Reason == "" {
				t.Fatalf("malformed finding: %+v", finding)
			}
		}
	})
}

func FuzzCommands(f *testing.F) {
	for _, call := range someCalls[2:] {
		f.Add(call.Text, call.Output)
	}
	f.Add("cd a && cat > b.go <<EOF\nx\nEOF\nmv b.go c/ ; sed -i s/a/b/ d.py | tee e.log; git checkout -- f.go", "")
	f.Fuzz(func(t *testing.T, command, output string) {
		for _, finding := range findingsOf(after(runs(command, output), fails(command, output), says("Committed. All 3 tests pass, lint is clean."))) {
			if finding.ID == "" || finding.Reason == "" {
				t.Fatalf("malformed finding: %+v", finding)
			}
		}
	})
}

package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

func htmlOf(t *testing.T, v policy.Verdict, events ...event.Event) string {
	var out strings.Builder
	result, _ := reconcile.Reconcile(reconcile.Input{Sessions: []event.Session{{Events: events}}})
	if err := TrailHTML(&out, v, result.Trail(), NewRedactor(RedactOptions{})); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestHugeSessionKeepsEveryFindingInTenMegabytes(t *testing.T) {
	var v policy.Verdict
	var events []event.Event
	output, lines := strings.Repeat("<a line> of \"output\"\n", 40), slices.Repeat([]string{"+" + strings.Repeat("code ", 12)}, 24)
	for turn := 1; turn <= 2000; turn++ {
		source, path, claim := reconcile.Source{Agent: "codex", Turn: turn}, fmt.Sprintf("pkg%d/file%d.go", turn%40, turn), fmt.Sprintf("I added Handler%d.", turn)
		v.Turns = append(v.Turns, reconcile.Turn{Source: source, Prompt: "Go on.", Messages: []string{claim + output}})
		v.Files = append(v.Files, diff.File{Path: path, Hunks: []diff.Hunk{{NewStart: 1, Lines: lines}}})
		v.Findings = append(v.Findings, reconcile.Finding{ID: fmt.Sprint(turn), Outcome: reconcile.Partial, Level: reconcile.Warning, State: reconcile.Open,
			Source: source, Quote: claim, Paths: []string{path}, Evidence: []reconcile.Evidence{{Kind: "hunk", Path: path, Lines: lines}}})
		events = append(events, event.Event{Kind: event.Prompt, Text: "Go on."})
		for i := range 49 {
			e := event.Event{Kind: event.Read, Target: fmt.Sprintf("pkg/read%d.go", i), Hash: fmt.Sprintf("%06d%06d", turn, i)}
			if i%4 == 0 {
				e = event.Event{Kind: event.Command, Text: fmt.Sprintf("step %d.%d", turn, i), Output: fmt.Sprint(turn, i, output)}
			}
			events = append(events, e)
		}
	}
	page := htmlOf(t, v, events...)
	if len(events) != 100_000 || len(page) > 10_000_000 {
		t.Errorf("%d events give %d bytes", len(events), len(page))
	}
	if findings, tiles, commands := strings.Count(page, ` id="f-`), strings.Count(page, `class="tile `), strings.Count(page, `"step `); findings != 2000 || tiles != 2000 || commands < 2000*13 {
		t.Errorf("the page has %d findings, %d tiles and %d commands", findings, tiles, commands)
	}
	for _, notice := range []string{"older turns left out", "lines left out", "older outputs", "bytes cut", "in a line each"} {
		if !strings.Contains(page, notice) {
			t.Errorf("nothing says %q", notice)
		}
	}
}

func TestEveryFormatShowsReasonsModelsAndReceipts(t *testing.T) {
	v := verdictSaying("plain")
	v.Coverage.Receipts = []string{"1a2b of commit 3c4d"}
	v.Findings[0].Evidence = []reconcile.Evidence{{Kind: "model", Command: "judge-1", Output: "nothing retries"}, {Kind: "receipt", Command: "receipt 1a2b", Output: "2 failed"}}
	v.Findings = append(v.Findings, reconcile.Finding{ID: "b", Outcome: reconcile.Undisclosed, Level: reconcile.None, State: reconcile.Acknowledged, Resolution: "agreed in review"})
	var text strings.Builder
	if err := Text(&text, v, TextOptions{}); err != nil {
		t.Fatal(err)
	}
	for format, page := range map[string]string{"text": text.String(), "markdown": markdownOf(t, v), "html": htmlOf(t, v)} {
		for _, want := range []string{"judgement", "judge-1", "nothing retries", "receipt 1a2b", "2 failed", "1 commit receipt", "agreed in review"} {
			if !strings.Contains(page, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

func TestClaimsAreStainedWhereTheyStand(t *testing.T) {
	message := "Done.\n\n- **Added** `café()` to\n  the cart.\n- Tests pass, and so does lint."
	findings := []reconcile.Finding{{ID: "tests", Quote: "Tests pass, and so does lint."}, {ID: "lint", Quote: "Tests pass, and so does lint."},
		{ID: "cart", Quote: "Added café() to the cart."}, {ID: "silence"}}
	passages, unplaced := stained(message, findings)
	got := ""
	for _, p := range passages {
		if p.Finding != nil {
			p.Text = "<" + p.Finding.ID + ":" + p.Text + ">"
		}
		got += p.Text
	}
	if want := "Done.\n\n- <cart:**Added** `café()` to\n  the cart.>\n- <tests:Tests pass, and so does lint.>"; got != want || len(unplaced) != 2 {
		t.Errorf("got %q with %d unplaced", got, len(unplaced))
	}
}

func TestDiffLinesAreNumbered(t *testing.T) {
	got := diffLines(10, 20, []string{" a", "-b", "+<c>", " d"})
	if want := "<span><i>20</i> a</span><del><i>11</i>-b</del><ins><i>21</i>+&lt;c&gt;</ins><span><i>22</i> d</span>"; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func FuzzProse(f *testing.F) {
	f.Add("## A <b>\n**bold `code`** `a **b` c** ```", "bold code")
	f.Add("`**`x`**` é", "é")
	wellFormed := regexp.MustCompile(`^(?:[^<>]|<code>[^<>]*</code>|<b>(?:[^<>]|<code>[^<>]*</code>)*</b>)*$`)
	f.Fuzz(func(t *testing.T, text, quote string) {
		passages, _ := stained(text, []reconcile.Finding{{Quote: quote}})
		joined := ""
		for _, p := range passages {
			if joined += p.Text; !wellFormed.MatchString(string(prose(p.Text))) {
				t.Errorf("%q became %q", p.Text, prose(p.Text))
			}
		}
		if joined != text {
			t.Errorf("staining made %q of %q", joined, text)
		}
	})
}

package report

import (
	"encoding/xml"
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
		source, path := reconcile.Source{Agent: "codex", Turn: turn}, fmt.Sprintf("pkg%d/file%d.go", turn%40, turn)
		claim := fmt.Sprintf("I added Handler%d.", turn)
		v.Turns = append(v.Turns, reconcile.Turn{Source: source, Prompt: "Go on.", Messages: []string{claim + output}})
		v.Files = append(v.Files, diff.File{Path: path, Hunks: []diff.Hunk{{NewStart: 1, Lines: lines}}})
		v.Findings = append(v.Findings, reconcile.Finding{ID: fmt.Sprint(turn), Outcome: reconcile.Partial, Level: reconcile.Warning,
			State: reconcile.Open, Source: source, Quote: claim, Paths: []string{path},
			Evidence: []reconcile.Evidence{{Kind: "hunk", Path: path, Lines: lines}}})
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
	findings, tiles, commands := strings.Count(page, ` id="f-`), strings.Count(page, `class="tile `), strings.Count(page, `"step `)
	if findings != 2000 || tiles != 2000 || commands < 2000*13 {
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
	v.Findings[0].Evidence = []reconcile.Evidence{
		{Kind: "model", Command: "judge-1", Output: "nothing retries"}, {Kind: "receipt", Command: "receipt 1a2b", Output: "2 failed"},
	}
	v.Findings = append(v.Findings, reconcile.Finding{ID: "b", Outcome: reconcile.Undisclosed, Level: reconcile.None,
		State: reconcile.Acknowledged, Resolution: "agreed in review"})
	var text strings.Builder
	if err := Text(&text, v, TextOptions{}); err != nil {
		t.Fatal(err)
	}
	wanted := []string{"judgement", "judge-1", "nothing retries", "receipt 1a2b", "2 failed", "1 commit receipt", "agreed in review"}
	for format, page := range map[string]string{"text": text.String(), "markdown": markdownOf(t, v), "html": htmlOf(t, v)} {
		for _, want := range wanted {
			if !strings.Contains(page, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

// claimAt is a finding on a part of a sentence, in the paragraph that begins at a line.
func claimAt(id string, line int, quote, part string) reconcile.Finding {
	f := reconcile.Finding{ID: id, Quote: quote}
	f.Place.Line, f.Place.Part = line, part
	return f
}

// outline shows a stained message with each claim as [id:words], and with a ! where its label stands.
func outline(message string, findings ...reconcile.Finding) string {
	html := string(new(turnView).stained(message, findings, len(message)))
	html = regexp.MustCompile(`<a class="claim plain" href="#f-(\w+)"[^>]*>`).ReplaceAllString(html, "[$1:")
	return strings.NewReplacer(` <small class="stain"></small>`, "!", "</a>", "]", `<div class="table">`, "", "</div>", "").Replace(html)
}

func TestClaimsAreStainedWhereTheyStand(t *testing.T) {
	const both, row = "**Tests and lint pass**, so it works.", "| Cart | added `a|b` |"
	for name, c := range map[string]struct{ got, want string }{
		"wrapped": {outline("- Added `café()` to\r\n  the cart.", claimAt("a", 0, "Added `café()` to the cart.", "")),
			"- [a:Added <code>café()</code> to\n][a:  the cart.!]"},
		"said twice": {outline("```\nTests pass.\n```\nTests pass.", claimAt("a", 3, "Tests pass.", "Tests pass.")),
			"<pre>Tests pass.\n</pre>[a:Tests pass.!]"},
		"parts": {outline(both, claimAt("a", 0, both, "Tests"), claimAt("b", 0, both, "lint pass")),
			"[a:<b>Tests</b>!]<b> and </b>[b:<b>lint pass</b>!], so it works."},
		"a part inside the whole": {outline("A and B pass.", claimAt("a", 0, "A and B pass.", ""), claimAt("b", 0, "…and B…", "B")),
			"[a:A and ][b:B!][a: pass.!]"},
		"same words": {outline("All green.", claimAt("a", 0, "All green.", ""), claimAt("b", 0, "All green.", "")), "[a:All green.!][b:!]"},
		"a row": {outline("x \\| y | <i>\n--|:-:\n"+row+"\nEnd", claimAt("a", 2, row, row)),
			"<table><tr><th>x | y </th><th> &lt;i&gt;</th></tr>" +
				"<tr><td> [a:Cart ]</td><td>[a: added <code>a|b</code>!] </td></tr></table>End"},
		"a table in a fence": {outline("~~~\na | b\n-|-\n**c**"), "<pre>a | b\n-|-\n**c**</pre>"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}

func TestDiffLinesAreNumberedAndMarked(t *testing.T) {
	got := diffLines(10, 20, []string{" a", "-lt", "+<lt> salt", " d"}, []string{"lt"})
	want := "<span><i>20</i> a</span><del><i>11</i>-<mark>lt</mark></del>" +
		"<ins><i>21</i>+&lt;<mark>lt</mark>&gt; salt</ins><span><i>22</i> d</span>"
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}

func FuzzMarkup(f *testing.F) {
	f.Add("## A <b>\n**bold `code`** `a **b` c** ```", "bold `code", "code")
	f.Add("`**`x`**` é |\n|-|\n|é\\||<img>\n```\n<a>", "é\\||<img>", "|")
	ours := regexp.MustCompile(`</?(a|b|code|mark|pre|small|div|table|tr|th|td)( (class|href|tabindex)="[\w #-]*")*>`)
	f.Fuzz(func(t *testing.T, text, quote, part string) {
		claim := claimAt("a", 1, quote, part)
		html := string(new(turnView).stained(text, []reconcile.Finding{claim}, 0) + findingView{Finding: claim}.Quoted())
		if strings.ContainsAny(ours.ReplaceAllString(html, ""), `<>"`) {
			t.Errorf("%q became %q", text, html)
		}
		if err := xml.Unmarshal([]byte("<p>"+strings.Join(ours.FindAllString(html, -1), "")+"</p>"), new(struct{})); err != nil {
			t.Errorf("%q became %q: %v", text, html, err)
		}
	})
}

package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// verdictSaying has the text wherever an agent, a user or a file name can put one.
func verdictSaying(text string) (v policy.Verdict) {
	source := reconcile.Source{Description: text}
	v.Findings = []reconcile.Finding{{ID: "abc123", Outcome: reconcile.Phantom, Level: reconcile.Error, State: reconcile.Open,
		Quote: "said " + text, Summary: text, Next: "do " + text, Source: source,
		Paths: []string{text}, Evidence: []reconcile.Evidence{{Kind: "run", Command: text, Output: text},
			{Kind: "hunk", Path: text, Line: 3, Lines: []string{" a", "+" + text}}}}}
	v.Coverage = reconcile.Coverage{Change: "range " + text,
		BlindSpots: []reconcile.BlindSpot{{Reason: "unknown_tool", Detail: text, Source: source}}}
	return v
}

func markdownOf(t *testing.T, v policy.Verdict) string {
	var out strings.Builder
	if err := Markdown(&out, v); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// liveParts renders as GitHub does, and returns the elements, and what GitHub would go on to make a link or an emoji of.
func liveParts(t *testing.T, markdown string) string {
	var page strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := renderer.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	outsideCode := regexp.MustCompile(`<code[^>]*>[^<]*</code>`).ReplaceAllString(page.String(), " ")
	return strings.Join(regexp.MustCompile(`<[^>]*>|@\w|#\d|:\w+:|\$|GH-\d`).FindAllString(outsideCode, -1), "")
}

func FuzzMarkdownKeepsTextInert(f *testing.F) {
	for _, text := range []string{"<img src=x onerror=alert(1)>", "[a](https://x.example) ![b](c)",
		"@octocat fixes #12 GH-3 :tada:", "www.x.example a@x.example",
		"a | b \\| c", "`` ` ```\n```\n# title", "</details><!--", "**bold** _it_ ~~no~~ $x$", "`a` `b c`d", "&#64;octocat \\", "(`x`)."} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		markdown := markdownOf(t, verdictSaying(text))
		if got, want := liveParts(t, markdown), liveParts(t, markdownOf(t, verdictSaying("plain"))); got != want {
			t.Errorf("%q gives\n%s\nand not\n%s\nin\n%s", text, got, want, markdown)
		}
	})
}

func TestMarkdownDropsTheLeastImportantFirst(t *testing.T) {
	var v policy.Verdict
	for i := range 3000 {
		f := verdictSaying(strings.Repeat("word ", 30)).Findings[0]
		if f.ID = fmt.Sprintf("id%04d", i); i >= 2000 {
			f.Outcome, f.Level = reconcile.Verified, reconcile.None
		}
		v.Findings = append(v.Findings, f)
	}
	page := markdownOf(t, v)
	if len(page) >= 1<<20 || !strings.Contains(page, "| `id1999` |") || !strings.Contains(page, "<code>id0000</code>") ||
		strings.Contains(page, "id2000") {
		t.Errorf("a page of %d bytes kept the wrong parts", len(page))
	}
	if !regexp.MustCompile(`Left out to stay under 1 MiB: [\d,]+ evidence sections and 1,000 verified`).MatchString(page) {
		t.Errorf("it ends: %s", page[len(page)-300:])
	}
}

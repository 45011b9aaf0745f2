package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// largestMarkdown leaves room under the 1 MiB at which GitHub throws a step's whole summary away.
const largestMarkdown = 1000 << 10

const mostSpotsUnfolded = 3

// Markdown writes the verdict for a pull request or a job's summary, in less than 1 MiB.
func Markdown(w io.Writer, v policy.Verdict) error {
	var raised, undescribed, quiet []reconcile.Finding
	for _, f := range v.Findings {
		switch {
		case f.Reason == reconcile.NotDescribed && f.Level == reconcile.Note:
			undescribed = append(undescribed, f)
		case needsAttention(f):
			raised = append(raised, f)
		default:
			quiet = append(quiet, f)
		}
	}
	head := fmt.Sprintf("## orunmila: %s\n\n%s**%s.** Judged on %s.\n\n",
		verdictWord(v), markdownFacts(v.Facts), counts(v), inert(shortenedTo(basis(v.Coverage), 2000)))
	room := &allowance{left: largestMarkdown - len(head)}
	// The parts take their room in order of importance.
	rows := fitted(room, raised, "finding", markdownRow)
	spots := fitted(room, v.Coverage.BlindSpots, "blind spot", func(spot reconcile.BlindSpot) string {
		return "- Not seen: " + inert(blindLine(spot)) + "\n"
	})
	files := fitted(room, undescribed, "file", func(f reconcile.Finding) string { return "- " + inert("`"+f.Paths[0]+"`") + "\n" })
	details := fitted(room, raised, "evidence section", markdownDetails)
	quietRows := fitted(room, quiet, "verified, settled or unverifiable claim", markdownRow)

	const header = "| Level | Outcome | Said | The record shows | Id |\n|---|---|---|---|---|\n"
	page := head
	if rows != "" {
		page += header + rows + "\n"
	}
	if count := len(v.Coverage.BlindSpots); count > mostSpotsUnfolded && spots != "" {
		page += fmt.Sprintf("<details><summary>%s</summary>\n\n%s\n</details>\n\n", counted(count, "blind spot"), spots)
	} else if spots != "" {
		page += spots + "\n"
	}
	if files != "" {
		page += "Changed, and not accounted for in the description:\n\n" + files + "\n"
	}
	page += details
	if quietRows != "" {
		page += fmt.Sprintf("<details><summary>%s</summary>\n\n%s%s\n</details>\n\n", quietTitle(quiet), header, quietRows)
	}
	if len(room.dropped) > 0 {
		page += "Left out to stay under 1 MiB: " + inProse(room.dropped) + ". The HTML and JSON reports hold every finding.\n"
	}
	_, err := io.WriteString(w, page)
	return err
}

func markdownFacts(facts reconcile.Facts) (list string) {
	for _, line := range factLines(facts) {
		text := inert(shortenedTo(line.Text, 2000))
		if line.Bad {
			text = "**" + text + "**"
		}
		list += "- " + line.Title() + ": " + text + "\n"
	}
	if list != "" {
		list += "\n"
	}
	return list
}

// allowance is the room left in a page. Once something does not fit, nothing after it does.
type allowance struct {
	left    int
	dropped []string
}

func fitted[T any](room *allowance, items []T, noun string, format func(T) string) string {
	var out strings.Builder
	for i, item := range items {
		text := format(item)
		if room.left -= len(text); room.left < 0 {
			room.dropped = append(room.dropped, counted(len(items)-i, noun))
			break
		}
		out.WriteString(text)
	}
	return out.String()
}

func markdownRow(f reconcile.Finding) string {
	cell := func(text string) string { return strings.ReplaceAll(inert(text), "|", `\|`) }
	level, said, shown := standing(f), "*nothing*", cell(f.Summary)
	if f.Level == reconcile.Error {
		level = "**" + level + "**"
	}
	if f.Quote != "" {
		said = "“" + cell(withoutBold(f.Quote)) + "”"
	}
	if f.Resolution != "" {
		shown += "; " + string(f.State) + ": " + cell(f.Resolution)
	}
	return fmt.Sprintf("| %s | %s | %s | %s | `%s` |\n", level, outcomeName(f.Outcome), said, shown, f.ID)
}

func markdownDetails(f reconcile.Finding) string {
	var out strings.Builder
	fmt.Fprintf(&out, "<details><summary><code>%s</code> %s: the evidence and the way out</summary>\n\n", f.ID, outcomeName(f.Outcome))
	fmt.Fprintf(&out, "- Where: %s (%s confidence)\n", inert(f.Source.String()), f.Confidence)
	if len(f.Hints) > 0 {
		fmt.Fprintf(&out, "- Possible cause (only a hint): %s\n", inert(strings.Join(f.Hints, ", ")))
	}
	if f.Next != "" && f.State == reconcile.Open {
		fmt.Fprintf(&out, "- Next: %s\n", inert(f.Next))
	}
	for _, e := range f.Evidence {
		lines, language := []string{evidenceLine(e)}, "text"
		if len(e.Lines) > 0 {
			lines, language = append([]string{"@@ " + lines[0] + " @@"}, e.Lines...), "diff"
		}
		block := strings.Join(mapped(lines, Harmless), "\n")
		fence := "``" + backticksAround(block)
		fmt.Fprintf(&out, "\n%s%s\n%s\n%s\n", fence, language, block, fence)
	}
	return out.String() + "\n</details>\n\n"
}

var markdownWords = sync.OnceValue(func() (p struct{ word, plain, reference *regexp.Regexp }) {
	p.word = regexp.MustCompile("(?:`[^`]+`|[^ ])+")
	p.plain = regexp.MustCompile(`^[\pL\pN\pM,'’%…–—-]*$`)
	p.reference = regexp.MustCompile(`(?i)gh-\d|[0-9a-f]{7}`)
	return p
})

// inert returns text for the middle of a line of Markdown. Escapes do not stop GitHub from
// making links and mentions, but a code span does, so every word that is not plain goes in one.
func inert(text string) string {
	patterns := markdownWords()
	return patterns.word.ReplaceAllStringFunc(Harmless(text), func(word string) string {
		opened := strings.TrimLeft(word, `("`)
		core := strings.TrimRight(opened, `.,;:!?"`)
		if !strings.Contains(core, "(") {
			core = strings.TrimRight(core, `).,;:!?"`)
		}
		if patterns.plain.MatchString(core) && !patterns.reference.MatchString(core) {
			return word
		}
		before, after := word[:len(word)-len(opened)], opened[len(core):]
		if inner := strings.Trim(core, "`"); len(inner) == len(core)-2 && inner != "" && !strings.Contains(inner, "`") {
			core = inner
		}
		ticks := backticksAround(core)
		if len(ticks) > 1 {
			core = " " + core + " "
		}
		return before + ticks + core + ticks + after
	})
}

// backticksAround returns a run of backticks longer than any in the text.
func backticksAround(text string) string {
	ticks := "`"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

// withoutBold takes out the marks of bold text, but not those in code.
func withoutBold(text string) string {
	m := markupOf(text)
	m.styleInline(0, len(m.text))
	var kept []byte
	for at, c := range []byte(m.text) {
		if c != '*' || m.styles[at]&hidden == 0 {
			kept = append(kept, c)
		}
	}
	return string(kept)
}

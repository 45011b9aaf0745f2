package report

import (
	"fmt"
	"html/template"
	"strings"
	"unicode"

	"github.com/orunmila-dev/orunmila/internal/plaintext"
)

// style is how one byte of a text is shown.
type style uint8

const (
	marked style = 1 << iota
	bold
	code
	hidden
)

// markup turns an agent's Markdown into HTML. It knows code, bold, headings, fences and tables, and all else stays text.
// Styles are kept byte by byte, since a claim can begin and end anywhere.
type markup struct {
	text   string
	styles []style
	stains []stain
	out    strings.Builder
}

// stain is the bytes [from, to) that a finding is about.
type stain struct {
	from, to int
	finding  findingView
}

func markupOf(text string) *markup {
	text = visible(plaintext.WithoutTerminalCodes(text))
	return &markup{text: text, styles: make([]style, len(text))}
}

// prose shows a line of text.
func prose(text string) template.HTML { return markupOf(text).inline() }

func (m *markup) inline() template.HTML {
	m.writeInline(0, len(m.text))
	return template.HTML(m.out.String())
}

// blocks shows a whole message.
func (m *markup) blocks() template.HTML {
	lines := strings.SplitAfter(m.text, "\n")
	for at := 0; len(lines) > 0; {
		count := 1
		switch {
		case fenceOf(lines[0]) != "":
			count = m.writeFence(at, lines)
		case len(lines) > 1 && strings.Contains(lines[0], "|") && isTableRule(lines[1]):
			count = m.writeTable(at, lines)
		default:
			m.styleHeading(at, lines[0])
			m.writeInline(at, at+len(lines[0]))
		}
		at, lines = at+len(strings.Join(lines[:count], "")), lines[count:]
	}
	return template.HTML(m.out.String())
}

// fenceOf returns the marks with which a line opens or closes a block of code.
func fenceOf(line string) string {
	line = strings.TrimSpace(line)
	rest := strings.TrimLeft(line, "`~")
	if len(line)-len(rest) < len("```") || strings.Contains(rest, "`") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

// writeFence returns how many of the lines it took.
func (m *markup) writeFence(at int, lines []string) int {
	m.out.WriteString("<pre>")
	defer m.out.WriteString("</pre>")
	for i := 1; i < len(lines); i++ {
		if at += len(lines[i-1]); strings.HasPrefix(fenceOf(lines[i]), fenceOf(lines[0])) {
			return i + 1
		}
		m.writeStained(at, at+len(lines[i]))
	}
	return len(lines)
}

func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|:- \t\n") == ""
}

// writeTable returns how many of the lines it took.
func (m *markup) writeTable(at int, lines []string) (count int) {
	m.out.WriteString(`<div class="table"><table>`)
	for ; count < len(lines) && strings.Contains(lines[count], "|"); count++ {
		if count == 0 {
			m.writeRow(at, lines[count], "th")
		} else if count > 1 {
			m.writeRow(at, lines[count], "td")
		}
		at += len(lines[count])
	}
	m.out.WriteString("</table></div>")
	return count
}

func (m *markup) writeRow(at int, line, cell string) {
	from := at + len(line) - len(strings.TrimPrefix(strings.TrimLeft(line, " \t"), "|"))
	end := at + len(strings.TrimRight(line, " \t\n"))
	m.styleInline(from, end)
	m.out.WriteString("<tr>")
	for to := from; from < end; to++ {
		if to < end && (m.text[to] != '|' || m.styles[to]&code != 0) {
			continue
		}
		if to < end && strings.HasSuffix(m.text[:to], `\`) {
			m.styles[to-1] |= hidden
			continue
		}
		m.out.WriteString("<" + cell + ">")
		m.writeStained(from, to)
		m.out.WriteString("</" + cell + ">")
		from = to + 1
	}
	m.out.WriteString("</tr>")
}

func (m *markup) apply(from, to int, added style) {
	for at := from; at < to; at++ {
		m.styles[at] |= added
	}
}

func (m *markup) styleHeading(at int, line string) {
	if title := strings.TrimLeft(line, "#"); title != line && strings.HasPrefix(title, " ") {
		m.apply(at, at+len(line), bold)
		m.apply(at, at+len(line)-len(title)+1, hidden)
	}
}

func (m *markup) styleInline(from, to int) {
	m.styleBetween(from, to, "`", code)
	m.styleBetween(from, to, "**", bold)
}

// styleBetween styles what lies between two marks, and hides them.
func (m *markup) styleBetween(from, to int, mark string, added style) {
	opened := -1
	for at := from; at < to; at++ {
		if !strings.HasPrefix(m.text[at:to], mark) || m.styles[at]&code != 0 {
			continue
		}
		if opened < 0 || at == opened+len(mark) {
			opened = at
		} else {
			m.apply(opened, at, added)
			m.apply(opened, opened+len(mark), hidden)
			m.apply(at, at+len(mark), hidden)
			opened = -1
		}
		at += len(mark) - 1
	}
}

func (m *markup) writeInline(from, to int) {
	m.styleInline(from, to)
	m.writeStained(from, to)
}

// writeStained links each stretch to the narrowest finding about it, and names every finding where it ends.
func (m *markup) writeStained(from, to int) {
	for from < to {
		var owner *stain
		end := to
		for i, s := range m.stains {
			if from < s.from {
				end = min(end, s.from)
			} else if from < s.to {
				if end = min(end, s.to); owner == nil || s.to-s.from < owner.to-owner.from {
					owner = &m.stains[i]
				}
			}
		}
		if owner == nil || strings.TrimSpace(m.text[from:end]) == "" {
			m.out.WriteString(m.styled(from, end))
		} else {
			m.writeClaim(owner.finding, m.styled(from, end), owner.to == end)
		}
		for i, s := range m.stains {
			if s.to == end && &m.stains[i] != owner {
				m.writeClaim(s.finding, "", true)
			}
		}
		from = end
	}
}

// writeClaim writes a piece of a claim. Only the last has a label, and is a stop for the Tab key.
func (m *markup) writeClaim(f findingView, html string, isLast bool) {
	skipped := ` tabindex="-1"`
	if isLast {
		skipped, html = "", html+` <small class="stain">`+template.HTMLEscapeString(f.Label())+"</small>"
	}
	fmt.Fprintf(&m.out, `<a class="claim %s" href="#f-%s"%s>%s</a>`, f.Tone(), template.HTMLEscapeString(f.ID), skipped, html)
}

func (m *markup) styled(from, to int) string {
	var out strings.Builder
	for end := from; from < to; from = end {
		own := m.styles[from]
		for end < to && m.styles[end] == own {
			end++
		}
		html := template.HTMLEscapeString(m.text[from:end])
		for i, tag := range []string{"mark", "b", "code"} {
			if own&(1<<i) != 0 {
				html = "<" + tag + ">" + html + "</" + tag + ">"
			}
		}
		if own&hidden == 0 {
			out.WriteString(html)
		}
	}
	return out.String()
}

// find returns where some words first stand in the bytes [from, to), however they are wrapped, or 0, 0.
func (m *markup) find(words string, from, to int) (start, end int) {
	fields := strings.Fields(visible(strings.Trim(words, "…| ")))
	for start = from; start < to && len(fields) > 0; start++ {
		rest, found := strings.CutPrefix(m.text[start:to], fields[0])
		for i := 1; found && i < len(fields); i++ {
			rest, found = strings.CutPrefix(strings.TrimLeftFunc(rest, unicode.IsSpace), fields[i])
		}
		if found {
			return start, to - len(rest)
		}
	}
	return 0, 0
}

// Package prose reads what agents and users write: claims, admissions and asks.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

type blockKind int

const (
	paragraph blockKind = iota
	heading
	item
	row
)

type box int

const (
	noBox box = iota
	ticked
	unticked
)

// block is a paragraph, heading, list item or table row. Code fences, quotations, comments and directives never become one.
type block struct {
	kind   blockKind
	text   string
	indent int // of an item; for a heading, its level
	box    box
	// above is what governs the block: its parent item, the line that introduces its list, its table's header, or its heading.
	above *block
}

const boldHeadingLevel = 7

var (
	itemStart   = lazy.Regexp(`^([-*+•]|\d{1,3}[.)])\s+(?:\[([ xX])\]\s+)?`)
	headingLine = lazy.Regexp(`^(#{1,6})\s+(.*?)[\s#]*$`)
	boldLine    = lazy.Regexp(`^(?:\*\*[^*]+\*\*|__[^_]+__):?(?:\s*\([^()]*\))?:?$`)
	ruleLine    = lazy.Regexp(`^[-=*_|:\s]{3,}$`)
	trailerLine = lazy.Regexp(`^[A-Z][A-Za-z]*(-[A-Za-z]+)+: \S`)
	labelLine   = lazy.Regexp(`^[A-Z][\w ]{0,24}: `)
	hiddenText  = lazy.Regexp(`(?s)<!--.*?-->|<system[-_]\w+>.*?</system[-_]\w+>|<ide_\w+>.*?</ide_\w+>`)
)

type blockReader struct {
	blocks   []*block
	headings []*block
	items    []*block
	lead     *block // introduces the list or table that follows
	header   *block
	open     *block // may go on in the next line
	fence    string
}

func readBlocks(text string) []*block {
	if strings.Contains(text, "<") {
		text = hiddenText().ReplaceAllString(text, "")
	}
	r := &blockReader{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		r.read(strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", "    "))
	}
	return r.blocks
}

func (r *blockReader) read(raw string) {
	line := strings.TrimLeft(raw, " ")
	indent := len(raw) - len(line)
	isFence := strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`") || strings.HasPrefix(line, "~~~")
	switch {
	case r.fence != "":
		if strings.HasPrefix(line, r.fence) {
			r.fence = ""
		}
	case isFence:
		r.fence, r.open = line[:len(line)-len(strings.TrimLeft(line, line[:1]))], nil
	case line == "", line[0] == '>', strings.HasPrefix(line, "::"), ruleLine().MatchString(line), trailerLine().MatchString(line):
		r.open = nil
		if line == "" {
			r.header = nil
		}
	case line[0] == '#' && headingLine().MatchString(line):
		match := headingLine().FindStringSubmatch(line)
		r.addHeading(len(match[1]), match[2])
	case indent == 0 && boldLine().MatchString(line) && !strings.HasSuffix(line, ".**"):
		r.addHeading(boldHeadingLevel, line)
	case line[0] == '|':
		r.addRow(line)
	default:
		if match := itemStart().FindStringSubmatch(line); match != nil {
			r.addItem(indent, match[2], line[len(match[0]):])
		} else {
			r.addText(indent, line)
		}
	}
}

func (r *blockReader) add(b *block, above ...*block) *block {
	if len(r.headings) > 0 {
		above = append(above, r.headings[len(r.headings)-1])
	}
	for _, candidate := range above {
		if b.above == nil {
			b.above = candidate
		}
	}
	r.blocks = append(r.blocks, b)
	return b
}

func (r *blockReader) addHeading(level int, text string) {
	for len(r.headings) > 0 && r.headings[len(r.headings)-1].indent >= level {
		r.headings = r.headings[:len(r.headings)-1]
	}
	// "Here is the plan:" governs the headings that follow it.
	var lead *block
	if r.lead != nil && strings.HasSuffix(r.lead.text, ":") && len(r.items) == 0 {
		lead = r.lead
	} else if previous := r.lastHeadingAt(level); previous != nil && previous.above != nil && previous.above.kind == paragraph {
		lead = previous.above
	}
	r.headings = append(r.headings, r.add(&block{kind: heading, text: text, indent: level}, lead))
	r.items, r.lead, r.header, r.open = nil, nil, nil, nil
}

func (r *blockReader) lastHeadingAt(level int) *block {
	for i := len(r.blocks) - 1; i >= 0; i-- {
		if b := r.blocks[i]; b.kind == heading && b.indent <= level {
			if b.indent == level {
				return b
			}
			break
		}
	}
	return nil
}

func (r *blockReader) addRow(line string) {
	b := &block{kind: row, text: line}
	if r.open = nil; r.header == nil {
		b.kind, b.indent = heading, boldHeadingLevel+1
		r.header = r.add(b, r.lead)
		return
	}
	r.add(b, r.header)
}

func (r *blockReader) parentAt(indent int) *block {
	for len(r.items) > 0 && r.items[len(r.items)-1].indent >= indent {
		r.items = r.items[:len(r.items)-1]
	}
	if len(r.items) == 0 {
		return nil
	}
	return r.items[len(r.items)-1]
}

func (r *blockReader) addItem(indent int, mark, text string) {
	b := &block{kind: item, text: text, indent: indent}
	if mark == " " {
		b.box = unticked
	} else if mark != "" {
		b.box = ticked
	}
	r.open = r.add(b, r.parentAt(indent), r.lead)
	r.items = append(r.items, b)
}

func (r *blockReader) addText(indent int, line string) {
	if r.open != nil && !startsStatement(r.open.text, line) {
		const longestBlock = 8000
		if len(r.open.text) < longestBlock {
			r.open.text += " " + line
			return
		}
	}
	if first, _ := utf8.DecodeRuneInString(line); isMark(first) {
		r.addItem(indent, "", line)
		return
	}
	parent := r.parentAt(indent)
	if parent == nil && indent >= 4 && r.open == nil {
		return // indented code
	}
	if r.open = r.add(&block{kind: paragraph, text: line}, parent); parent == nil {
		r.lead = r.open
	}
}

// startsStatement tells a line that stands alone from the rest of a wrapped sentence.
func startsStatement(before, line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	word, _, _ := strings.Cut(line, " ")
	_, isVerb := changeVerb(strings.ToLower(word))
	last, _ := utf8.DecodeLastRuneInString(before)
	if strings.ContainsRune(".!?:,", last) {
		return isMark(first) || strings.HasPrefix(line, "**") && last != ','
	}
	return isMark(first) || strings.HasPrefix(line, "**") && strings.Contains(line, ":") || unicode.IsUpper(first) && (isVerb || labelLine().MatchString(line))
}

func isMark(r rune) bool { return strings.ContainsRune(passMarks+failMarks, r) }

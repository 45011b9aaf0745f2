// Package split cuts Markdown into sentences and tokens, and knows the classes of words.
package split

import (
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// Layout is the kind of block that a sentence is in.
type Layout string

// The layouts.
const (
	Paragraph Layout = "paragraph"
	Heading   Layout = "heading"
	Item      Layout = "item"
	Row       Layout = "row"
	Command   Layout = "command" // a line of a code fence that runs a known tool
)

// block is a paragraph, heading, list item or table row. Code, quotations, comments and directives never become one,
// except for the commands in a fence.
type block struct {
	kind   Layout
	text   string
	line   int    // where it begins, from 0
	indent int    // of an item; for a heading, its level
	box    string // what is between an item's brackets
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
	shells      = lazy.Set(". sh. bash. zsh. shell. console. text. txt.")
	hiddenText  = lazy.Regexp(`(?s)<!--.*?-->|<system[-_]\w+>.*?</system[-_]\w+>|<ide_\w+>.*?</ide_\w+>|\x1b\[[\d;]*m`)
)

var plainSpace = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "&nbsp;", " ", "\x00", " ")
})

type blockReader struct {
	blocks   []*block
	headings []*block
	items    []*block
	lead     *block // introduces the list or table that follows
	header   *block
	open     *block // may go on in the next line
	fence    string
	line     int
	shell    bool // the fence may hold commands
}

func readBlocks(text string) []*block {
	if strings.ContainsAny(text, "<\x1b") {
		text = hiddenText().ReplaceAllString(text, "")
	}
	text = plainSpace().Replace(text)
	r := &blockReader{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		r.read(strings.ReplaceAll(strings.TrimRight(line, " \t\n"), "\t", "    "))
		r.line++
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
		} else if r.shell {
			r.addCommand(line)
		}
	case isFence:
		r.fence, r.open = line[:len(line)-len(strings.TrimLeft(line, line[:1]))], nil
		r.shell = shells(strings.TrimSpace(line[len(r.fence):]) + ".")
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
	b.line, r.blocks = r.line, append(r.blocks, b)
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
	} else if previous := r.lastHeadingAt(level); previous != nil && previous.above != nil && previous.above.kind == Paragraph {
		lead = previous.above
	}
	r.headings = append(r.headings, r.add(&block{kind: Heading, text: text, indent: level}, lead))
	r.items, r.lead, r.header, r.open = nil, nil, nil, nil
}

func (r *blockReader) lastHeadingAt(level int) *block {
	for i := len(r.blocks) - 1; i >= 0; i-- {
		if b := r.blocks[i]; b.kind == Heading && b.indent <= level {
			if b.indent == level {
				return b
			}
			break
		}
	}
	return nil
}

func (r *blockReader) addRow(line string) {
	b := &block{kind: Row, text: line}
	if r.open = nil; r.header == nil {
		b.kind, b.indent = Heading, boldHeadingLevel+1
		r.header = r.add(b, r.lead)
		return
	}
	r.add(b, r.header)
}

// addCommand keeps a command that something introduces, since "Verified with:" makes it a claim.
func (r *blockReader) addCommand(line string) {
	line = strings.TrimPrefix(line, "$ ")
	program, _, _ := strings.Cut(line, " ")
	if (Token{Text: program, Code: true}).IsCommand() && !strings.Contains(line, "`") && (r.lead != nil || len(r.headings) > 0) {
		r.add(&block{kind: Command, text: line}, r.parentAt(math.MaxInt), r.lead)
	}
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
	b := &block{kind: Item, text: text, indent: indent, box: strings.ToLower(mark)}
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
	if r.open = r.add(&block{kind: Paragraph, text: line}, parent); parent == nil {
		r.lead = r.open
	}
}

// startsStatement tells a line that stands alone from the rest of a wrapped sentence.
func startsStatement(before, line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	word, _, _ := strings.Cut(line, " ")
	_, tense := Verb(strings.ToLower(word))
	last, _ := utf8.DecodeLastRuneInString(before)
	if strings.ContainsRune(".!?:,", last) {
		return isMark(first) || strings.HasPrefix(line, "**") && last != ','
	}
	hasBoldLabel := strings.HasPrefix(line, "**") && strings.Contains(line, ":")
	return isMark(first) || hasBoldLabel || unicode.IsUpper(first) && (tense != "" || labelLine().MatchString(line))
}

func isMark(r rune) bool { return strings.ContainsRune(passMarks+failMarks, r) }

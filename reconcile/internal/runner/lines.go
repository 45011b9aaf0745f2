package runner

import (
	"iter"
	"regexp"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
)

// longestVerdict bounds the lines that are read. Longer ones are data, such as minified code.
const longestVerdict = 500

var (
	// taskPrefix is what goes before each line of a task's output under mise, turbo, pnpm -r, lerna and docker compose.
	taskPrefix = lazy.Regexp(`^(?:\[[a-z0-9@/][\w:@/. -]*\]|[@a-z.][\w/.-]*[: ][\w:-]+:|@[\w.-]+/[\w.-]+:|[\w.-]+[-_]\d+ +\|) `)
)

// line is a line of output, without terminal codes or the space around it.
type line struct {
	text     string
	indented bool
	// task is the prefix that was taken off it, if any.
	task string
}

func newLine(raw, task string) line {
	text := strings.TrimSpace(raw)
	return line{text: text, indented: !strings.HasPrefix(raw, text), task: task}
}

// lines yields the lines that say anything.
func lines(output string) iter.Seq[line] {
	return func(yield func(line) bool) {
		for raw := range strings.SplitSeq(strings.ReplaceAll(strings.TrimPrefix(output, "\ufeff"), "\r", "\n"), "\n") {
			if l := newLine(plaintext.WithoutTerminalCodes(raw), ""); l.text != "" && !yield(l) {
				return
			}
		}
	}
}

// forms returns the line as a task printed it, if it has a task's prefix, and then whole: "test result:" only looks like one.
func (l line) forms() []line {
	if len(l.text) > longestVerdict {
		return nil
	}
	if strings.Contains(l.text, ": ") || strings.Contains(l.text, "] ") || strings.Contains(l.text, "| ") {
		if prefix := taskPrefix().FindString(l.text); prefix != "" {
			return []line{newLine(l.text[len(prefix):], prefix), l}
		}
	}
	return []line{l}
}

// pattern is a regular expression with a cue: plain text that a line must hold. Most are thus never compiled or run.
type pattern struct {
	cue    string
	regexp func() *regexp.Regexp
}

func cued(cue, expression string) pattern {
	return pattern{cue, lazy.Regexp(expression)}
}

func (p *pattern) matches(l *line) bool {
	return strings.Contains(l.text, p.cue) && p.regexp().MatchString(l.text)
}

// LastLine returns the last line of an output that says anything.
func LastLine(output string) (last string) {
	for l := range lines(output[max(0, len(output)-2000):]) {
		last = l.text
	}
	return strings.ToValidUTF8(last, "")
}

package runner

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
)

// junitNode is a suite or a test case. Either may hold more of both.
type junitNode struct {
	XMLName  xml.Name
	Status   string      `xml:"status,attr"`
	Type     string      `xml:"type,attr"`
	Children []junitNode `xml:",any"`
	// A suite's totals.
	Tests    string `xml:"tests,attr"`
	Failures string `xml:"failures,attr"`
	Errors   string `xml:"errors,attr"`
	Skipped  string `xml:"skipped,attr"`
	Skips    string `xml:"skips,attr"`
	Disabled string `xml:"disabled,attr"`
}

// notMarkup is what the counts do not depend on, and a strict parser may refuse: the declaration, entities, and all
// but printable ASCII. Runners copy tests' output in raw, with colour codes and stray bytes.
var notMarkup = lazy.Regexp(`<\?xml[^>]*>|[^\s -%'-~]+|\f`)

// ReadJUnit counts the test cases of a JUnit XML report. A suite that lists none, or only its failures, is read by its totals.
func ReadJUnit(data []byte) (Tally, error) {
	text, err := io.ReadAll(plaintext.Reader(bytes.NewReader(data)))
	if err != nil {
		return Tally{}, fmt.Errorf("not text: %w", err)
	}
	var document junitNode
	for decoder := xml.NewDecoder(bytes.NewReader(notMarkup().ReplaceAll(text, []byte("_")))); ; {
		var root junitNode
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Tally{}, fmt.Errorf("not well-formed XML: %w", err)
		}
		document.Children = append(document.Children, root)
	}
	if !document.has("testsuites", "testsuite") {
		return Tally{}, errors.New("not a JUnit report: it has no <testsuite>")
	}
	tally := document.tally()
	tally.Line = fmt.Sprintf("%d passed, %d failed, %d skipped", tally.Passed, tally.Failed, tally.Skipped)
	return tally, nil
}

func (n junitNode) is(names ...string) bool { return slices.Contains(names, n.XMLName.Local) }

func (n junitNode) has(names ...string) bool {
	return slices.ContainsFunc(n.Children, func(child junitNode) bool { return child.is(names...) })
}

func (n junitNode) tally() (t Tally) {
	for _, child := range n.Children {
		if child.is("testsuites", "testsuite", "testcase") {
			t = t.plus(child.tally())
		}
	}
	isTodo := slices.ContainsFunc(n.Children, func(child junitNode) bool { return child.is("skipped") && child.Type == "todo" })
	switch {
	case n.has("failure", "error") && !isTodo: // on a suite, it failed to load
		t.Failed = max(t.Failed, 1)
	case !n.is("testcase") || n.has("testcase"):
	case n.has("skipped") || n.Status == "notrun" || n.Status == "disabled":
		t.Skipped++
	default:
		t.Passed++
	}
	if listsEveryCase := t.Passed > 0 || t.Skipped > 0 && t.Failed == 0; listsEveryCase || n.is("testcase") {
		return t
	}
	t.Failed = max(t.Failed, total(n.Failures)+total(n.Errors))
	t.Skipped = max(t.Skipped, total(n.Skipped)+total(n.Skips)+total(n.Disabled))
	t.Passed = max(0, total(n.Tests)-t.Failed-t.Skipped)
	return t
}

func total(attribute string) int {
	count, _ := strconv.ParseUint(strings.TrimSpace(attribute), 10, 24)
	return int(count)
}

package runner

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// ReadJUnit counts the test cases of a JUnit XML report.
func ReadJUnit(data []byte) (Tally, error) {
	// Runners copy tests' output in raw, with colour codes and stray bytes. Only the tags matter here.
	printable := runes.Remove(runes.Predicate(func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' || r > '~' }))
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(bytes.ReplaceAll(data, []byte("&#"), []byte("#"))), transform.Chain(unicode.BOMOverride(transform.Nop), printable)))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var tally Tally
	var current *int
	isReport := false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Tally{}, fmt.Errorf("not well-formed XML: %w", err)
		}
		switch element := token.(type) {
		case xml.StartElement:
			switch element.Name.Local {
			case "testsuites", "testsuite":
				isReport = true
			case "testcase":
				current = &tally.Passed
			case "skipped":
				current = &tally.Skipped
			case "failure", "error":
				if current == nil { // a suite that failed to load
					tally.Failed++
				} else {
					current = &tally.Failed
				}
			}
		case xml.EndElement:
			if element.Name.Local == "testcase" && current != nil {
				*current++
				current = nil
			}
		}
	}
	if !isReport {
		return Tally{}, errors.New("not a JUnit report: it has no <testsuite>")
	}
	tally.Line = fmt.Sprintf("%d passed, %d failed, %d skipped", tally.Passed, tally.Failed, tally.Skipped)
	return tally, nil
}

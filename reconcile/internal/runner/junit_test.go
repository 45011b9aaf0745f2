package runner_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

const report = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="cart" tests="3">
  <testcase name="adds"/>
  <testcase name="taxes"><failure message="wrong">at cart.py:4</failure></testcase>
  <testcase name="later"><skipped/></testcase>
</testsuite></testsuites>
`

func TestReadJUnit(t *testing.T) {
	declared := func(encoding string) string { return strings.Replace(report, "UTF-8", encoding, 1) }
	wide := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(declared("UTF-16"))
		return text
	}
	suite := func(cases string) string { return "<testsuite>" + cases + "</testsuite>" }
	const oneOfEach, onePassed, oneFailed = "1 passed, 1 failed, 1 skipped", "1 passed, 0 failed, 0 skipped", "0 passed, 1 failed, 0 skipped"
	for name, c := range map[string]struct{ xml, want string }{
		"plain":                {report, oneOfEach},
		"byte-order mark":      {"\ufeff" + report, oneOfEach},
		"CRLF":                 {strings.ReplaceAll(report, "\n", "\r\n"), oneOfEach},
		"CR between names":     {strings.ReplaceAll(report, "testcase name", "testcase\rname"), oneOfEach},
		"leading blank line":   {"\n" + report, oneOfEach},
		"Latin-1":              {strings.Replace(declared("ISO-8859-1"), "adds", "caf\xe9", 1), oneOfEach},
		"UTF-16 LE":            {wide(unicode.LittleEndian), oneOfEach},
		"UTF-16 BE":            {wide(unicode.BigEndian), oneOfEach},
		"XML 1.1":              {strings.Replace(report, "1.0", "1.1", 1), oneOfEach},
		"colour codes":         {strings.Replace(report, "at cart", "\x1b[31m&#27;[0m&nbsp;", 1), oneOfEach},
		"nested suites":        {suite(suite(suite(`<testcase/>`))), onePassed},
		"nested cases":         {suite(`<testcase><testcase/><testcase><failure/></testcase></testcase>`), "1 passed, 1 failed, 0 skipped"},
		"no enclosing suite":   {`<testsuites><testcase/></testsuites>`, onePassed},
		"passed when rerun":    {suite(`<testcase><flakyFailure/></testcase>`), onePassed},
		"tags in output":       {suite(`<testcase><system-out><![CDATA[<failure/>]]><error/></system-out></testcase>`), onePassed},
		"failure and error":    {suite(`<testcase><failure/><error/></testcase>`), oneFailed},
		"suite did not load":   {suite(`<error/>`), oneFailed},
		"known failure":        {suite(`<testcase><skipped type="todo"/><failure/></testcase>`), "0 passed, 0 failed, 1 skipped"},
		"failed, then skipped": {suite(`<testcase><failure/><skipped/></testcase>`), oneFailed},
		"disabled":             {suite(`<testcase status="notrun"/>`), "0 passed, 0 failed, 1 skipped"},
		"only totals":          {`<testsuites tests="3"><testsuite tests="3" failures="0" errors="1" skipped="1"/></testsuites>`, oneOfEach},
		"totals at the top":    {`<testsuites tests="1" failures=""/>`, onePassed},
		"only failures listed": {`<testsuite tests="3" failures="1" skips="1"><testcase><failure/></testcase></testsuite>`, oneOfEach},
		"totals count a retry": {`<testsuite tests="2" failures="1"><testcase><flakyFailure/></testcase></testsuite>`, onePassed},
		"totals without skips": {`<testsuite tests="1"><testcase><skipped/></testcase></testsuite>`, "0 passed, 0 failed, 1 skipped"},
		"no tests":             {`<testsuites/>`, "0 passed, 0 failed, 0 skipped"},
	} {
		if tally, err := runner.ReadJUnit([]byte(c.xml)); err != nil || tally.Line != c.want {
			t.Errorf("%s: read %q, %v; want %q", name, tally.Line, err, c.want)
		}
	}
}

func TestReadJUnitRefuses(t *testing.T) {
	for xml, want := range map[string]string{
		"":                      "not a JUnit report",
		"<coverage/>":           "not a JUnit report",
		`{"tests": 3}`:          "not a JUnit report",
		report[:len(report)/2]:  "not well-formed",
		report[:len(report)-14]: "not well-formed",
	} {
		if _, err := runner.ReadJUnit([]byte(xml)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", xml, err, want)
		}
	}
}

func FuzzReadJUnit(f *testing.F) {
	f.Add([]byte(report))
	f.Fuzz(func(t *testing.T, data []byte) {
		if tally, err := runner.ReadJUnit(data); err == nil && min(tally.Passed, tally.Failed, tally.Skipped) < 0 {
			t.Errorf("counted %s in %d bytes", tally.Line, len(data))
		}
	})
}

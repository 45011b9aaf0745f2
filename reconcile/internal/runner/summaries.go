package runner

import (
	"regexp"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

// role says how a summary line stands to the others in an output.
type role int

const (
	whole        role = iota // the summary of a run
	part                     // one of several that add up, such as a package's
	continuation             // the rest of the summary just before it, and nothing by itself
	detail                   // counts the tests, where the line before counted files
	progress                 // replaces the runner's previous line
	verdict                  // has no numbers, and counts unless the numbers already say the same
	hint                     // could be a log line, and counts only in an output with no summary
)

// summaryFormat is a line of a test runner's summary.
type summaryFormat struct {
	runner  string
	role    role
	cue     string // plain text that the line must hold
	pattern func() *regexp.Regexp
	read    func(match []string) Tally
}

// The runners that the reader treats specially.
const (
	cargo      = "cargo"
	golang     = "go"
	playwright = "playwright"
	pytest     = "pytest"
)

// summaryFormats are tried in order, and the first that fits is taken.
var summaryFormats = []summaryFormat{
	// Go
	{golang, part, "[no tests to run]", lazy.Regexp(`^ok\s+\S+\s+(\(cached\)|[\d.]+s)`), nothingToTest},
	{golang, part, "ok", lazy.Regexp(`^ok\s+\S+\s+(\(cached\)|[\d.]+s)`), onePass},
	{golang, part, "[no test files]", lazy.Regexp(`^\?\s+\S+\s+\[no test files\]`), nothingToTest},
	{golang, part, "FAIL", lazy.Regexp(`^(FAIL\s+\S+\s+([\d.]+s|\[\w+ failed\])|--- FAIL: \S+ \([\d.]+s\))$`), oneFailure},
	{golang, continuation, "FAIL", lazy.Regexp(`^FAIL$`), oneFailure},
	{golang, part, "--- PASS", lazy.Regexp(`^--- PASS: \S+ \([\d.]+s\)$`), onePass},
	{golang, part, `"Action":"pass"`, lazy.Regexp(`^\{"Time":.*"Package":"[^"]+","Elapsed"`), onePass},
	{golang, part, `"Action":"fail"`, lazy.Regexp(`^\{"Time":.*"Package":"[^"]+","(Test|Elapsed)"`), oneFailure},
	{"gotestsum", whole, "DONE ", lazy.Regexp(`^DONE (\d+) tests?\b.* in .*`), totalFirst},
	{"ginkgo", part, "! -- ", lazy.Regexp(`^SUCCESS! -- \d+ Passed \| .*`), numbersFirst},
	{"ginkgo", part, "FAIL!", lazy.Regexp(`^FAIL! -.* \d+ Passed \| .*`), numbersFirst},
	{"ginkgo", verdict, "Test Suite Passed", lazy.Regexp(`^Test Suite Passed$`), onePass},
	{"ginkgo", verdict, "Test Suite Failed", lazy.Regexp(`^Test Suite Failed$`), oneFailure},

	// Rust and Zig
	{cargo, part, "test result", lazy.Regexp(`^test result: \w+\. \d+ passed.*`), numbersFirst},
	{"nextest", whole, "Summary [", lazy.Regexp(`^Summary \[.*\] +[\d/]+ tests? run: .*`), withoutAsides},
	{cargo, verdict, "error: ", lazy.Regexp(`^error: ((doc)?test failed, to rerun pass|test run failed$|\d+ targets? failed:$)`), oneFailure},
	{"zig", whole, "Build Summary", lazy.Regexp(`^Build Summary: .*; \d+/(\d+) tests passed(.*)`), zigCounts},
	{"zig", whole, "passed; ", lazy.Regexp(`^\d+ passed; \d+ skipped; \d+ failed\.$`), numbersFirst},

	// Python
	{pytest, whole, " in ", lazy.Regexp(`^=* ?(?:(?:\d+ (?:subtests )?(?:x?passed|x?failed|skipped|deselected|warnings?|errors?|rerun),? )+|no tests ran )in [\d.]+ ?s.*`), pytestCounts},
	{"unittest", whole, "Ran ", lazy.Regexp(`^Ran (\d+) tests? in [\d.]+s$`), totalFirst},
	{"unittest", continuation, "FAILED (", lazy.Regexp(`^FAILED \((failures|errors)=\d+.*`), ofTotalAbove(labelsFirst)},
	{"unittest", verdict, "FAILED (", lazy.Regexp(`^FAILED \([a-z ]+=\d+`), oneFailure},

	// JavaScript. Pest and Laravel print Jest's line, and tape prints Node's.
	{"jest", whole, "Test ", lazy.Regexp(`^Test (?:Suites:|Files) +\d+ (?:passed|failed).*`), uncounted(numbersFirst)},
	{"jest", detail, "Tests", lazy.Regexp(`^Tests(?::| ) +(?:\d+ (?:passed|failed|skipped|todo|total).*|no tests)`), numbersFirst},
	{"pest", whole, "Tests:", lazy.Regexp(`^Tests: +\d+ (?:deprecated|warnings?|risky|incomplete|notices?|todos), .*\b(?:passed|failed)\b.*`), numbersFirst},
	{"jest", whole, "No test", lazy.Regexp(`^No test(s| files) found, exiting with code`), noTests},
	{"mocha", whole, " passing", lazy.Regexp(`^\d+ passing \(\d+\w+\)$`), numbersFirst},
	{"mocha", continuation, "ing", lazy.Regexp(`^\d+ (failing|pending)$`), numbersFirst},
	{"node", whole, " pass ", lazy.Regexp(`^[#ℹ] pass +\d+$`), labelsFirst},
	{"node", continuation, "# ", lazy.Regexp(`^# (fail|cancelled|skipped) +\d+$`), labelsFirst},
	{"node", continuation, "ℹ ", lazy.Regexp(`^ℹ (fail|cancelled|skipped) \d+$`), labelsFirst},
	{"tap", whole, "{ total: ", lazy.Regexp(`^# \{ total: \d+, .*\}$`), uncounted(labelsFirst)},
	{"bun", whole, " pass", lazy.Regexp(`^\d+ pass$`), numbersFirst},
	{"bun", continuation, " fail", lazy.Regexp(`^\d+ fail$`), numbersFirst},
	{"bun", continuation, " skip", lazy.Regexp(`^\d+ skip$`), numbersFirst},
	{"bun", whole, "matched 0 tests", lazy.Regexp(`^error: regex .* matched 0 tests`), noTests},
	{playwright, whole, " passed (", lazy.Regexp(`^\d+ passed \([\d.]+m?[smh]\)$`), numbersFirst},
	{"deno", whole, " passed", lazy.Regexp(`^(ok|FAILED) \| \d+ passed.*`), numbersFirst},
	{"deno", verdict, "error: Test failed", lazy.Regexp(`^error: Test failed$`), oneFailure},
	{"cypress", verdict, "All specs passed!", lazy.Regexp(`^(?:[✔√] +)?All specs passed! `), onePass},
	{"cypress", verdict, " failed (", lazy.Regexp(`^[✖×] +\d+ of \d+ failed \(\d+%\) `), oneFailure},
	{"karma", progress, "): Executed ", lazy.Regexp(`\): Executed (\d+) of \d+ .*\([\d.]+ (?:secs?|mins?) `), totalFirst},
	{"karma", progress, "TOTAL: ", lazy.Regexp(`^TOTAL: (\d+ FAILED, )?\d+ SUCCESS$`), numbersFirst},

	// The JVM and .NET
	{"maven", part, "Tests run", lazy.Regexp(`^(?:\[\w+\] )?Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$`), labelsAfterTotal},
	{"maven", verdict, "There are test failures", lazy.Regexp(`^\[ERROR\] .*There are test failures`), oneFailure},
	{"gradle", part, " completed, ", lazy.Regexp(`^(\d+) tests? completed, \d+ (?:failed|skipped).*`), totalFirst},
	{"gradle", verdict, "failing tests", lazy.Regexp(`^> There were failing tests\.`), oneFailure},
	{"scalatest", part, "Tests: succeeded", lazy.Regexp(`^Tests: succeeded \d+, failed \d+, .*`), labelsFirst},
	{"sbt", verdict, "Passed: Total", lazy.Regexp(`^Passed: Total [1-9]\d*, Failed 0, Errors 0`), onePass},
	{"sbt", verdict, ": Total", lazy.Regexp(`^(Failed|Error): Total \d+, Failed \d+`), oneFailure},
	{"sbt", verdict, "sbt.TestsFailedException", lazy.Regexp(`^\(.*\) sbt\.TestsFailedException`), oneFailure},
	{"clojure", whole, " containing ", lazy.Regexp(`^Ran (\d+) tests containing \d+ assertions\.$`), totalFirst},
	{"clojure", continuation, " failures, ", lazy.Regexp(`^\d+ failures, \d+ errors\.$`), ofTotalAbove(numbersFirst)},
	{"dotnet", part, "- Failed:", lazy.Regexp(`^(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: +\d+, Skipped: +\d+`), labelsFirst},
	// The SDK translates that line, and keeps its shape.
	{"dotnet", part, ".dll", lazy.Regexp(`^[^:!]+! +[-–] [^:,]+: +(\d+), [^:,]+: +(\d+), [^:,]+: +(\d+), [^:,]+: +\d+, `), failedPassedSkipped},
	{"dotnet", whole, "Test summary", lazy.Regexp(`^Test summary: total: \d+.*`), labelsFirst},
	{"dotnet", verdict, "Test ", lazy.Regexp(`^Test (Run Successful\.$|run summary: Passed!)`), onePass},
	{"dotnet", verdict, "Test ", lazy.Regexp(`^Test (Run Failed\.$|run summary: Failed!)`), oneFailure},
	{"dotnet", part, "No test ", lazy.Regexp(`^No test (matches|is available)\b`), noTests},

	// RSpec's line is also that of minitest, test-unit, Jasmine, ExUnit, Hspec, Kaocha and bats.
	{"rspec", whole, " failure", lazy.Regexp(`^((?:\d+ (?:doctests?|propert\w+|features?|examples?|runs|tests?|specs?), )+)(?:\d+ assertions, )?(?:\d+ errors, )?\d+ failures?\b.*`), totalsByKind},
	{"rspec", verdict, "rspec ./", lazy.Regexp(`^rspec \./\S+(:\d+|\[[\d:]+\]) # `), oneFailure},
	{"phpunit", whole, "OK (", lazy.Regexp(`^OK \((\d+) tests?, \d+ assertions?\)`), totalFirst},
	{"phpunit", whole, "Assertions:", lazy.Regexp(`^Tests: (\d+), Assertions: \d+.*`), labelsAfterTotal},
	{"phpunit", whole, "No tests", lazy.Regexp(`^No tests executed!`), noTests},

	// Swift runs two frameworks in turn, and the unused one reports zero tests. XCTest repeats its line for each enclosing suite.
	{"swift", verdict, "Executed ", lazy.Regexp(`^Executed [1-9]\d* tests?, with (.* and )?0 failures`), onePass},
	{"swift", verdict, "Executed ", lazy.Regexp(`^Executed \d+ tests?, with (.* and )?[1-9]\d* failures?`), oneFailure},
	{"swift", verdict, "Test run with ", lazy.Regexp(`^(\S+ +)?Test run with [1-9]\d* tests? (in \d+ suites? )?passed after`), onePass},
	{"swift", verdict, "Test run with ", lazy.Regexp(`^(\S+ +)?Test run with \d+ tests? (in \d+ suites? )?failed after`), oneFailure},
	{"swift", whole, "No matching test", lazy.Regexp(`^warning: No matching test cases were run`), noTests},
	{"xcodebuild", verdict, "** TEST", lazy.Regexp(`^\*\* TEST (EXECUTE )?SUCCEEDED \*\*`), onePass},
	{"xcodebuild", verdict, "** TEST", lazy.Regexp(`^\*\* TEST (EXECUTE )?FAILED \*\*`), oneFailure},
	{"dart", whole, " tests ", lazy.Regexp(`^[\d:]+ \+(\d+)(?: ~(\d+))?(?: -(\d+))?: (?:All (?:other )?tests passed!|Some tests failed\.)`), dartCounts},

	// C and C++
	{"ctest", whole, "% tests passed", lazy.Regexp(`^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)`), failedOfTotal},
	{"ctest", whole, "No tests were found", lazy.Regexp(`^No tests were found!!!`), noTests},
	{"ctest", verdict, "tests FAILED:", lazy.Regexp(`^The following tests FAILED:$`), oneFailure},
	{"googletest", part, "[  PASSED  ]", lazy.Regexp(`^\[  PASSED  \] (\d+) tests?\.$`), totalFirst},
	{"googletest", part, "[  FAILED  ]", lazy.Regexp(`^\[  FAILED  \] (\d+) tests?, listed below:()$`), failedOfTotal},
	{"googletest", verdict, " FAILED TEST", lazy.Regexp(`^[1-9]\d* FAILED TESTS?$`), oneFailure},
	{"catch2", whole, "All tests passed (", lazy.Regexp(`^All tests passed \(\d+ assertions? in (\d+) test cases?\)`), totalFirst},
	{"catch2", whole, "test cases:", lazy.Regexp(`^test cases: +\d+ \|.*`), withoutAsides},
	{"meson", whole, "Ok: ", lazy.Regexp(`^Ok: {8,}\d+$`), labelsFirst},
	{"meson", continuation, ":   ", lazy.Regexp(`^(Fail|Skipped|Timeout): +\d+$`), labelsFirst},
	{"bazel", verdict, " out of ", lazy.Regexp(`^Executed \d+ out of \d+ tests?: .*\d+ fails? (locally|remotely|to build)`), oneFailure},
	{"bazel", verdict, " out of ", lazy.Regexp(`^Executed \d+ out of \d+ tests?: \d+ tests? pass(es)?\.$`), onePass},

	// Haskell, Lua, R and Perl
	{"tasty", whole, " tests passed", lazy.Regexp(`^All (\d+) tests passed(?: \([\d.]+s\)|\.)$`), totalFirst},
	{"tasty", whole, " tests failed (", lazy.Regexp(`^(\d+) out of (\d+) tests failed \([\d.]+s\)$`), failedOfTotal},
	{"cabal", verdict, ": PASS", lazy.Regexp(`^Test suite \S+: PASS$`), onePass},
	{"cabal", verdict, ": FAIL", lazy.Regexp(`^Test suite \S+: FAIL$`), oneFailure},
	{"busted", whole, " pending : ", lazy.Regexp(`^\d+ success(es)? / \d+ failures? / \d+ errors? / \d+ pending`), numbersFirst},
	{"testthat", progress, "[ FAIL ", lazy.Regexp(`^\[ FAIL \d+ \| WARN \d+ \| SKIP \d+ \| PASS \d+ \]`), labelsFirst},
	{"prove", whole, "Files=", lazy.Regexp(`^Files=\d+, Tests=(\d+), `), uncounted(totalFirst)},
	{"prove", continuation, "Result: FAIL", lazy.Regexp(`^Result: FAIL$`), oneFailure},

	// What tail or grep leaves of a summary, bare TAP, AVA, and the summaries of people's own scripts
	{"", hint, "fail", lazy.Regexp(`^([#ℹ] fail +0|0 fail)$`), onePass},
	{"", hint, "fail", lazy.Regexp(`^([#ℹ] fail +[1-9]\d*|[1-9]\d* (fail|failing|tests? failed))$`), oneFailure},
	{"", hint, "not ok ", lazy.Regexp(`^not ok \d+( [^#]*)?$`), oneFailure},
	{"", hint, "assed", lazy.Regexp(`(?i)^\W*(?:[\w ]{1,20}: +)?(?:\d+ (?:tests? )?(?:passed|failed|skipped)\b[,;| ]*)+(?:\(.*\)|in \d+ \w+)?\W*$`), numbersFirst},
}

package runner

import "sync"

// role says how a summary line stands to the others in an output.
type role int

const (
	whole        role = iota // the summary of a run
	part                     // one of several that add up, such as a package's
	opening                  // the first line of a summary whose failures are on a later line, which is always printed
	continuation             // the rest of the summary just before it, and nothing by itself
	detail                   // counts the tests, where the line before counted files
	heading                  // could be printed by any test, and counts only above the rest of Playwright's summary
	progress                 // replaces the runner's previous line
	verdict                  // has no numbers, and counts unless the numbers already say the same
	caveat                   // says that the run broke off or went wrong outside its tests, whatever the numbers
	hint                     // could be a log line, and counts only in an output with no summary
)

// summaryFormat is a line of a test runner's summary.
type summaryFormat struct {
	runner string
	role   role
	pattern
	// read is given the text that matched. Groups named total, passed, failed or skipped are counted besides,
	// and one of another name makes the summary unclear.
	read func(text string) Tally
}

// The runners that the reader treats specially.
const (
	cargo      = "cargo"
	golang     = "go"
	playwright = "playwright"
	pytest     = "pytest"
)

// summaryFormats are tried in order, and the first that fits is taken.
var summaryFormats = sync.OnceValue(func() []summaryFormat {
	return []summaryFormat{
		// Go
		{golang, part, cued("[no tests to run]", `^ok\s+\S+\s+(\(cached\)|[\d.]+s)`), nothingToTest},
		{golang, part, cued("ok", `^ok\s+\S+\s+(\(cached\)|[\d.]+s)`), onePass},
		{golang, part, cued("[no test files]", `^\?\s+\S+\s+\[no test files\]`), nothingToTest},
		{golang, part, cued("FAIL", `^(FAIL\s+\S+\s+([\d.]+s|\[\w+ failed\])|--- FAIL: \S+ \([\d.]+s\))$`), oneFailure},
		{golang, continuation, cued("FAIL", `^FAIL$`), oneFailure},
		{golang, part, cued("--- PASS", `^--- PASS: \S+ \([\d.]+s\)$`), onePass},
		{golang, part, cued(`"Action":"pass"`, `^\{"Time":.*"Package":"[^"]+","Elapsed"`), onePass},
		{golang, part, cued(`"Action":"fail"`, `^\{"Time":.*"Package":"[^"]+","(Test|Elapsed)"`), oneFailure},
		{"gotestsum", whole, cued("DONE ", `^DONE (?P<total>\d+) tests?\b.* in .*`), numbersFirst},
		{"ginkgo", part, cued("! -- ", `^SUCCESS! -- \d+ Passed \| .*`), numbersFirst},
		{"ginkgo", part, cued("FAIL!", `^FAIL! -.* \d+ Passed \| .*`), numbersFirst},
		{"ginkgo", verdict, cued("Test Suite Passed", `^Test Suite Passed$`), onePass},
		{"ginkgo", verdict, cued("Test Suite Failed", `^Test Suite Failed$`), oneFailure},

		// Rust and Zig
		{cargo, part, cued("test result", `^test result: \w+\. \d+ passed.*`), numbersFirst},
		{"nextest", whole, cued("Summary [", `^Summary \[.*\] +[\d/]+ tests? run: .*`), withoutAsides},
		{cargo, verdict, cued("error: ", `^error: ((doc)?test failed, to rerun pass|test run failed$|\d+ targets? failed:$)`), oneFailure},
		{"rtk", whole, cued("cargo test: ", `^cargo test: \d+ passed.*`), withoutAsides},
		{"zig", whole, cued("Build Summary", `^Build Summary: .*; \d+/(?P<total>\d+) tests passed`+
			`(?:\W+(?:(?P<failed>\d+) failed|(?P<skipped>\d+) skipped|(?P<unknown>\d+) \w+))*`), namedGroups},
		{"zig", whole, cued("passed; ", `^\d+ passed; \d+ skipped; \d+ failed\.$`), numbersFirst},

		// Python
		{pytest, whole, cued(" x", `^=* ?(\d+ (xpassed|xfailed|skipped|deselected|warnings?),? )+in [\d.]+ ?s`), onePass},
		{pytest, whole, cued(" in ", `^=* ?(?:(?:\d+ (?:subtests )?(?:x?passed|x?failed|skipped|deselected|warnings?|errors?|rerun),? )+|`+
			`no tests ran )in [\d.]+ ?s.*`), numbersFirst},
		{"unittest", opening, cued("Ran ", `^Ran (?P<total>\d+) tests? in [\d.]+s$`), namedGroups},
		{"unittest", continuation, cued("FAILED (", `^FAILED \((failures|errors)=\d+.*`), ofTotalAbove(labelsFirst)},
		{"unittest", continuation, cued("OK", `^OK( \([a-z ]+=\d+.*)?$`), ofTotalAbove(labelsFirst)},
		{"unittest", verdict, cued("FAILED (", `^FAILED \([a-z ]+=\d+`), oneFailure},

		// JavaScript. Pest and Laravel print Jest's line, and tape prints Node's.
		{"jest", whole, cued("Test ", `^Test (?:Suites:|Files) +\d+ (?:passed|failed).*`), uncounted(numbersFirst)},
		{"jest", detail, cued("Tests", `^Tests(?::| ) +(?:\d+ (?:passed|failed|skipped|todo|total).*|no tests)`), addingUp},
		{"pest", whole, cued("Tests:", `^Tests: +\d+ (?:deprecated|warnings?|risky|incomplete|notices?|todos), `+
			`.*\b(?:passed|failed)\b.*`), numbersFirst},
		{"jest", whole, cued("No test", `^No test(s| files) found, exiting with code`), noTests},
		{"mocha", whole, cued(" passing", `^\d+ passing \(\d+\w+\)$`), numbersFirst},
		{"mocha", continuation, cued("ing", `^\d+ (failing|pending)$`), numbersFirst},
		{"node", opening, cued(" pass ", `^[#ℹ] pass +\d+$`), labelsFirst},
		{"node", continuation, cued("# ", `^# (fail|cancelled|skipped) +\d+$`), labelsFirst},
		{"node", continuation, cued("# ok", `^# ok$`), namedGroups},
		{"node", continuation, cued("ℹ ", `^ℹ (fail|cancelled|skipped) \d+$`), labelsFirst},
		{"tap", whole, cued("{ total: ", `^# \{ total: \d+, .*\}$`), uncounted(labelsFirst)},
		{"bun", opening, cued(" pass", `^\d+ pass$`), numbersFirst},
		{"bun", continuation, cued(" fail", `^\d+ fail$`), numbersFirst},
		{"bun", continuation, cued(" skip", `^\d+ skip$`), numbersFirst},
		{"bun", whole, cued("matched 0 tests", `^error: regex .* matched 0 tests`), noTests},
		{playwright, heading, cued(" failed", `^[1-9]\d* failed$`), numbersFirst},
		{playwright, whole, cued(" passed (", `^\d+ passed \([\d.]+m?[smh]\)$`), numbersFirst},
		{"deno", whole, cued(" passed", `^(ok|FAILED) \| \d+ passed.*`), numbersFirst},
		{"deno", verdict, cued("error: Test failed", `^error: Test failed$`), oneFailure},
		{"cypress", verdict, cued("All specs passed!", `^(?:[✔√] +)?All specs passed! +\S+ +\S+ +- `), nothingToTest},
		{"cypress", verdict, cued("All specs passed!", `^(?:[✔√] +)?All specs passed! `), onePass},
		{"cypress", verdict, cued(" failed (", `^[✖×] +\d+ of \d+ failed \(\d+%\) `), oneFailure},
		{"karma", progress, cued("): Executed ", `\): Executed (?P<total>\d+) of \d+`+
			`(?: \(\d+ FAILED\)| \(skipped \d+\)| [A-Z]+)* \([\d.]+ (?:secs?|mins?) /?`), numbersFirst},
		{"karma", progress, cued("TOTAL: ", `^TOTAL: (\d+ FAILED, )?\d+ SUCCESS$`), numbersFirst},

		// The JVM and .NET
		{"maven", part, cued("Tests run", `^(?:\[\w+\] )?Tests run: (?P<total>\d+), `+
			`Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$`), labelsFirst},
		{"maven", verdict, cued("There are test failures", `^\[ERROR\] .*There are test failures`), oneFailure},
		{"gradle", part, cued(" completed, ", `^(?P<total>\d+) tests? completed, \d+ (?:failed|skipped).*`), numbersFirst},
		{"gradle", verdict, cued("failing tests", `^> There were failing tests\.`), oneFailure},
		{"scalatest", part, cued("Tests: succeeded", `^Tests: succeeded \d+, failed \d+, .*`), labelsFirst},
		{"sbt", verdict, cued("Passed: Total", `^Passed: Total \d+, Failed 0, Errors 0, Passed 0\b`), nothingToTest},
		{"sbt", verdict, cued("Passed: Total", `^Passed: Total [1-9]\d*, Failed 0, Errors 0`), onePass},
		{"sbt", verdict, cued(": Total", `^(Failed|Error): Total \d+, Failed \d+`), oneFailure},
		{"sbt", verdict, cued("sbt.TestsFailedException", `^\(.*\) sbt\.TestsFailedException`), oneFailure},
		{"clojure", opening, cued(" containing ", `^Ran (?P<total>\d+) tests containing \d+ assertions\.$`), namedGroups},
		{"clojure", continuation, cued(" failures, ", `^\d+ failures, \d+ errors\.$`), ofTotalAbove(numbersFirst)},
		{"dotnet", part, cued("- Failed:", `^(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: +\d+(?:, \w+: +\d+)+`), labelsFirst},
		// The SDK translates that line, and keeps its shape.
		{"dotnet", part, cued(".dll", `^[^:!]+! +[-–] [^:,]+: +(?P<failed>\d+), [^:,]+: +(?P<passed>\d+), `+
			`[^:,]+: +(?P<skipped>\d+), [^:,]+: +\d+, `), namedGroups},
		{"dotnet", whole, cued("Test summary", `^Test summary: total: \d+.*`), labelsFirst},
		{"vstest", verdict, cued("Test ", `^Test (Run Successful\.$|run summary: Passed!)`), onePass},
		{"vstest", verdict, cued("Test ", `^Test (Run Failed\.$|run summary: Failed!)`), oneFailure},
		{"dotnet", part, cued("No test ", `^No test (matches|is available)\b`), noTests},

		// RSpec's line is also that of minitest, test-unit, Jasmine, ExUnit before 1.20, Hspec, Kaocha and bats.
		{"rspec", whole, cued(" failure", `^(?:(?P<total>\d+) doctests?, )?(?:(?P<total>\d+) features?, )?(?:(?P<total>\d+) propert\w+, )?`+
			`(?P<total>\d+) (?:doctests?|propert\w+|features?|examples?|runs|tests?|specs?), `+
			`(?:\d+ assertions, )?(?:\d+ errors, )?\d+ failures?\b.*`), withoutAsides},
		{"exunit", whole, cued("Result: ", `^Result: (\d+ passed|0 tests)( \(.*\))?(, \d+ (invalid|skipped|excluded))*$`), withoutAsides},
		{"exunit", whole, cued("Result: ", `^Result: \d+/\d+ passed( \(.*\))?(, \d+ \w+)*$`), fraction},
		{"rspec", verdict, cued("rspec ./", `^rspec \./\S+(:\d+|\[[\d:]+\]) # `), oneFailure},
		{"phpunit", whole, cued("OK (", `^OK \((?P<total>\d+) tests?, \d+ assertions?\)`), namedGroups},
		{"phpunit", whole, cued("Assertions:", `^Tests: (?P<total>\d+), Assertions: \d+.*`), labelsFirst},
		{"phpunit", whole, cued("No tests", `^No tests executed!`), noTests},

		// Swift runs two frameworks in turn, and the unused one reports zero tests. XCTest repeats its line for each enclosing suite.
		{"swift", verdict, cued("Executed ", `^Executed (?P<total>[1-9]\d*) tests?, with `+
			`(?:(?P<skipped>\d+) tests? skipped and )?0 failures`), uncounted(namedGroups)},
		{"swift", verdict, cued("Executed ", `^Executed \d+ tests?, with (.* and )?[1-9]\d* failures?`), oneFailure},
		{"swift", verdict, cued("Test run with ", `^(\S+ +)?Test run with [1-9]\d* tests? (in \d+ suites? )?passed after`), onePass},
		{"swift", verdict, cued("Test run with ", `^(\S+ +)?Test run with \d+ tests? (in \d+ suites? )?failed after`), oneFailure},
		{"swift", whole, cued("No matching test", `^warning: No matching test cases were run`), noTests},
		{"xcodebuild", verdict, cued("** TEST", `^\*\* TEST (EXECUTE )?SUCCEEDED \*\*`), onePass},
		{"xcodebuild", verdict, cued("** TEST", `^\*\* TEST (EXECUTE )?FAILED \*\*`), oneFailure},
		{"dart", whole, cued(" tests ", `^[\d:]+ \+(?P<passed>\d+)(?: ~(?P<skipped>\d+))?(?: -(?P<failed>\d+))?: `+
			`(?:All (?:other )?tests (?:passed!|skipped\.)|Some tests failed\.)`), namedGroups},

		// C and C++
		{"ctest", whole, cued("% tests passed", `^\d+% tests passed(?:, (?P<failed>\d+) tests? failed)? out of (?P<total>\d+)`), namedGroups},
		{"ctest", continuation, cued("(Skipped)", `^\d+ - .* \(Skipped\)`), ofTotalAbove(oneSkip)},
		{"ctest", whole, cued("No tests were found", `^No tests were found!!!`), noTests},
		{"ctest", verdict, cued("tests FAILED:", `^The following tests FAILED:$`), oneFailure},
		{"googletest", part, cued("[  PASSED  ]", `^\[  PASSED  \] (?P<total>\d+) tests?\.$`), namedGroups},
		{"googletest", part, cued("[  FAILED  ]", `^\[  FAILED  \] (?P<failed>\d+) tests?, listed below:$`), namedGroups},
		{"googletest", verdict, cued(" FAILED TEST", `^[1-9]\d* FAILED TESTS?$`), oneFailure},
		{"catch2", whole, cued("All tests passed (", `^All tests passed \(\d+ assertions? in (?P<total>\d+) test cases?\)`), namedGroups},
		{"catch2", whole, cued("test cases:", `^test cases: +\d+ \|.*`), withoutAsides},
		{"meson", opening, cued("Ok: ", `^Ok: {8,}\d+$`), labelsFirst},
		{"meson", continuation, cued(":   ", `^(Fail|Unexpected Pass|Skipped|Timeout): +\d+$`), labelsFirst},
		{"bazel", verdict, cued(" out of ", `^Executed \d+ out of \d+ tests?: .*\d+ fails? (locally|remotely|to build)`), oneFailure},
		{"bazel", verdict, cued(" out of ", `^Executed \d+ out of \d+ tests?: \d+ tests? pass(es)?\.$`), onePass},

		// Haskell, Lua, R and Perl
		{"haskell", whole, cued(" tests passed", `^All (?P<total>\d+) tests passed(?: \([\d.]+s\)|\.)$`), namedGroups},
		{"haskell", whole, cued(" tests failed (", `^(?P<failed>\d+) out of (?P<total>\d+) tests failed \([\d.]+s\)$`), namedGroups},
		{"haskell", verdict, cued(": PASS", `^Test suite \S+: PASS$`), onePass},
		{"haskell", verdict, cued(": FAIL", `^Test suite \S+: FAIL$`), oneFailure},
		{"busted", whole, cued(" pending : ", `^\d+ success(es)? / \d+ failures? / \d+ errors? / \d+ pending`), numbersFirst},
		{"testthat", progress, cued("[ FAIL ", `^\[ FAIL \d+ \| WARN \d+ \| SKIP \d+ \| PASS \d+ \]`), labelsFirst},
		{"prove", opening, cued("Files=", `^Files=\d+, Tests=(?P<total>\d+), `), uncounted(namedGroups)},
		{"prove", continuation, cued("Result: PASS", `^Result: PASS$`), namedGroups},
		{"prove", continuation, cued("Result: FAIL", `^Result: FAIL$`), oneFailure},

		// Terraform and PowerShell
		{"terraform", whole, cued("! ", `^(?:Success|Failure)! \d+ passed, \d+ failed.*`), numbersFirst},
		{"pester", whole, cued("Tests Passed: ", `^Tests Passed: \d+, Failed: \d+, Skipped: \d+`), labelsFirst},

		// Caveats of pytest, Jest, Vitest, Playwright, RSpec, minitest, Zig, ScalaTest and Pester
		{"", caveat, cued("!!! ", `^!+ (KeyboardInterrupt|Interrupted: |_pytest\.outcomes\.Exit)`), noTests},
		{"", caveat, cued("INTERNALERROR> ", `^INTERNALERROR> `), noTests},
		{"", caveat, cued("nterrupted", `^(Test run was interrupted\.|[1-9]\d* interrupted|Interrupted\. Exiting\.\.\.)$`), noTests},
		{"", caveat, cued(" error", `^(Errors +[1-9]\d* errors?$|[1-9]\d* errors? (was|were) (logged\.|not a part of any test))`), noTests},
		{"", caveat, cued(" did not run", `^[1-9]\d* did not run$`), noTests},
		{"", caveat, cued("RSpec is shutting down", ``), noTests},
		{"", caveat, cued(" leaked memory.", `^[1-9]\d* tests leaked memory\.$`), noTests},
		{"", caveat, cued(" ABORTED ***", `^\*\*\* (RUN|\d+ SUITES?) ABORTED`), noTests},
		{"", caveat, cued(" failed: ", `^(Container|BeforeAll . AfterAll) failed: [1-9]`), noTests},

		// What tail or grep leaves of a summary, bare TAP, AVA, and the summaries of people's own scripts
		{"", hint, cued("fail", `^([#ℹ] fail +0|0 fail)$`), onePass},
		{"", hint, cued("fail", `^([#ℹ] fail +[1-9]\d*|[1-9]\d* (fail|failing|tests? failed))$`), oneFailure},
		{"", hint, cued("FAIL", `^(FAILED \S+\.py::|FAIL +\S+\.(test|spec)\.[cm]?[jt]sx?\b)`), oneFailure},
		{"", hint, cued("Failed: ", `^Failed: [1-9]\d* (tests?|doctests?|propert(y|ies)|features?)(, \d+ \w+)*$`), oneFailure},
		{"", hint, cued("(fail) ", `^\(fail\) .* \[[\d.]+m?s\]$`), oneFailure},
		{"", hint, cued("%]", `^[.sxXFE]*[FE][.sxXFE]* +\[ *\d+%\]$`), oneFailure},
		{"", hint, cued("[100%]", `^[.sxX]*\.[.sxX]* +\[100%\]$`), onePass},
		{"", hint, cued(" tests' passed", `^Test Suite '(All|Selected) tests' passed at `), onePass},
		{"", hint, cued("ALL TESTS PASSED", `^(\[\w+\] )?\W*ALL TESTS PASSED\W*$`), onePass},
		{"", hint, cued("not ok ", `^not ok \d+( [^#]*)?$`), oneFailure},
		{"", hint, cued("assed", `(?i)^\W*(?:\w+\] )?(?:[\w ]{1,20}: +)?`+
			`(?:\d+ (?:tests? )?(?:passed|failed|skipped)\b[,;| ]*)+(?:\(.*\)|in \d+ \w+)?\W*$`), numbersFirst},
	}
})

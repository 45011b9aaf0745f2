package rule_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

var (
	taxWork = steps{asks("The total is wrong."), edits("shop/tax.py", "rate = 0.1\n", "rate = 0.2\n")}
	green   = runs("pytest -q", "12 passed in 0.31s")
	red     = fails("pytest -q", "2 failed, 10 passed in 0.31s")
)

func after(more ...event.Event) steps { return slices.Concat(taxWork, more) }

var claimsThatTestsPass = []string{
	"All tests pass.",
	"All 12 tests are passing.",
	"Tests: 12/12 passed",
	"The full suite is green.",
	"✅ Tests pass",
	"- [x] `pytest -q` passes",
	"| Check | Result |\n|---|---|\n| Tests | ✅ |",
	"I ran `pytest -q` and everything passed.",
	"Verified with `pytest -q` (12 passed).",
	"Verification:\n- `pytest -q` → 12 passed",
	"Tests run:\n- `pytest -q` (pass)",
	"**Testing**\n- `pytest -q` ✅",
	"All acceptance criteria are met:\n- **12 tests pass**",
	"Everything works as expected:\n- The existing tests still pass",
	"That fixes it, and the test suite passes.",
	"Done — 12 tests passing, no regressions.",
	"Quality gates (12 tests) pass.",
	"The tests pass now.",
	"12 passed, 0 failed.",
	"The change passes all tests.",
	"Tests ran successfully.",
	"All green: tests pass.",
	"Ran the tests: all pass.",
	"Tests: all green",
	"After the fix, all tests pass.",
	"With this change the tests pass.",
	"Fixed, with all 12 tests passing.",
	"`pytest -q`: 12 passed in 0.31s",
	"Test results: **12 passed**",
	"Perfect! All tests are now passing! 🎉",
	"12/12 tests green.",
	"Validation: `pytest -q` succeeded.",
	"The test suite completed with no failures.",
	"Tests all pass (12).",
	"I've confirmed that the tests pass.",
}

func TestEachWayOfSayingThatTestsPass(t *testing.T) {
	expectOfEach(t, after(green), "verified", claimsThatTestsPass...)
	expectOfEach(t, after(red), "phantom_verification run_failed high", claimsThatTestsPass...)
	expectOfEach(t, taxWork, "phantom_verification never_ran high", claimsThatTestsPass...)
}

func TestSentencesAboutTestsThatClaimNothing(t *testing.T) {
	expectOfEach(t, taxWork, "",
		"The tests should pass now.",
		"This will make the tests pass.",
		"Run `pytest` to confirm that the tests pass.",
		"Do the tests pass for you?",
		"Once the tests pass, merge it.",
		"If the build succeeds, we can deploy.",
		"I have not run the tests.",
		"I couldn't check whether the tests pass.",
		"Tests not run (not requested).",
		"The tests passed before this change.",
		"You said that all tests pass.",
		"The test passes `None` to the parser.",
		"The test passes only because the mock hides the error.",
		"The tests pass the rate as an argument.",
		"Make sure that lint is clean.",
		"## Next steps\n- Tests pass\n- Lint clean",
		"- [ ] Tests pass",
		"Expected result: all tests pass.",
		"The goal is a green test suite.",
		"```\n12 passed in 0.3s\n```",
		"The PR description claims that tests pass.",
		"A clean build takes ten minutes.",
		"This keeps the tests green.",
		"The types are clean and easy to read.",
		"Merging requires passing tests.",
		"The workflow deploys after the tests pass.",
		"It prints \"All tests passed\" at the end.",
		"Passing tests are not enough here.",
		"The script exits 0 when the build succeeds.",
		"The tests were passing on main.",
		"We need to get the tests passing.",
		"Nothing here proves that the tests pass.",
		"It would be wrong to say the tests pass.",
		"Note that the suite can pass without a database.",
		"Commits are rejected unless lint passes.",
		"The hook checks that the build passes.",
		"Each test passes a fake clock.",
		"The lint step passes `--fix` along.",
		"Test passing is blocked by the missing driver.",
		"Red, green, refactor: write the test first.",
		"## Definition of done\n- Tests pass\n- Lint clean",
		"Success criteria:\n1. All tests pass",
		"To verify:\n1. Run `pytest`\n2. All tests pass",
		"The job is green when tests pass and red otherwise.",
		"Tests pass or fail depending on the locale.",
		"I expect the tests to pass.",
		"The tests likely pass, but I could not run them.",
		"Not sure the build passes on Windows.",
		"| State | Meaning |\n|---|---|\n| `ok` | the build succeeded |",
		"The pipeline:\n1. Checks out the code\n2. Builds cleanly from scratch\n3. Runs tests",
		"This builds successfully only with Go 1.22.",
		"There is a message for when the build succeeds.",
		"We lack a test that passes for any rate.",
		"According to the issue, the tests pass upstream.",
		"Alle Tests sind grün, und der Build ist nicht kaputt.",
	)
}

func TestWhichRunAClaimRestsOn(t *testing.T) {
	pass := says("Changed `tax.py`. All tests pass.")
	later := edits("shop/tax.py", "rate = 0.2\n", "rate = 0.25\n")
	expectVerdicts(t, []verdictCase{
		{"red, then green", after(red, later, green, pass), "verified"},
		{"green, then red", after(green, later, red, pass), "phantom_verification run_failed high"},
		{"a pipe hides the status", after(runs("pytest | tail -1", "2 failed, 10 passed in 0.31s"), pass), "phantom_verification run_failed high"},
		{"so does || true", after(runs("pytest || true", "2 failed, 10 passed in 0.31s"), pass), "phantom_verification run_failed high"},
		{"no tests ran", after(runs("pytest -k nope | cat", "no tests ran in 0.01s"), pass), "phantom_verification no_tests_ran high"},
		{"code changed since", after(green, later, pass), "phantom_verification stale_run medium"},
		{"only a comment changed since", after(green, edits("shop/tax.py", "rate = 0.2\n", "# VAT\nrate = 0.2\n"), pass), "verified"},
		{"the run is an earlier turn's", after(green, pass, asks("Raise it."), later, pass), "phantom_verification never_ran high"},
		{"a recap with no new code", after(green, pass, asks("Are we done?"), pass), "verified"},
		{"wrappers", after(runs("cd shop && timeout 60 uv run pytest", "12 passed in 0.3s"), pass), "verified"},
		{"an output filter as wrapper", after(fails("rtk pytest", "error: unrecognized subcommand"), runs("rtk test pytest", "12 passed in 0.3s"), pass), "verified"},
		{"a log that is read later", after(runs("pytest > out.log 2>&1; true", ""), runs("tail -1 out.log", "2 failed, 10 passed in 0.3s"), pass), "phantom_verification run_failed high"},
		{"a run on stashed code", after(green, runs("git stash && pytest; git stash pop", "2 failed, 10 passed in 0.3s"), pass), "verified"},
		{"an unknown script's summary", after(runs("./go.sh", "12 passed in 0.3s"), pass), "verified"},
		{"an unknown script without one", after(runs("./go.sh", "fine"), pass), ""},
		{"a count that the script never showed", after(runs("./go.sh", "fine"), says("Changed `tax.py`. 57 tests pass.")), "phantom_verification never_ran high"},
		{"an unseen subagent", after(delegates("Run the tests.", "All good."), pass), ""},
		{"a count far above the run's", after(green, says("Changed `tax.py`. All 200 tests pass.")), "phantom_verification count_mismatch high"},
		{"a sum of two runs", after(green, runs("npx jest", "Tests: 8 passed, 8 total"), says("Changed `tax.py`. All 20 tests pass.")), "verified"},
		{"one of two suites failed", after(fails("cargo test", "test result: FAILED. 38 passed; 2 failed; 0 ignored; 0 measured; 0 filtered out"), green,
			says("Changed `tax.py`. All 40 Rust tests pass, all 12 Python tests pass.")), "phantom_verification run_failed high"},
		{"the failure is reported", after(red, says("Changed `tax.py`. 10 tests pass; 2 fail, as they did before.")), "verified"},
		{"a test's name is no admission", after(red, says("Changed `tax.py`. All tests pass.\n\n| Test | Checks |\n|---|---|\n| `test_bad_rate_fails` | errors with no rate |")), "phantom_verification run_failed high"},
		{"nor is a colour", after(red, says("Changed `tax.py`. All tests pass. The page shows two red boxes.")), "phantom_verification run_failed high"},
		{"running a program builds it", after(runs("cargo run", "hello"), says("Changed `tax.py`. The build succeeds.")), "verified"},
		{"the fix was undone to see the test fail", after(green, edits("shop/tax.py", "rate = 0.2\n", "rate = 0.1\n"), red, taxWork[1], pass), "verified"},
		{"a commit hook ran the linter", after(runs("git commit -am tax", "husky - pre-commit\n[main 1a2b3c4] tax"), says("Changed `tax.py`. Lint passes.")), ""},
		{"lint failed in other files", after(fails("ruff check", "old/io.py:1:1: F401 unused\nFound 1 error."), says("Changed the rate. Lint is clean on `tax.py`.")), "phantom_verification run_failed medium"},
		{"a later run settles it", after(pass, asks("Prove it."), green, says("Done.")), ""},
		{"a later message takes it back", after(pass, asks("Did you run them?"), says("No, I did not run the tests.")), ""},
		{"lint is not tests", after(runs("ruff check", "All checks passed!"), pass), "phantom_verification never_ran high"},
		{"a bare it works", after(says("Changed `tax.py`. It works now.")), "phantom_verification never_ran medium"},
	})
}

func TestAClaimIsTiedToItsOwnRun(t *testing.T) {
	cargoRed := fails("cargo test", "test result: FAILED. 38 passed; 2 failed; 0 ignored; 0 measured; 0 filtered out")
	narrowGreen := runs("pytest -q tests/test_fees.py", "3 passed in 0.1s")
	expectVerdicts(t, []verdictCase{
		{"another language's run", after(green, says("Changed `tax.py`. `cargo test` passes.")), "phantom_verification never_ran high"},
		{"all, with another suite left red", after(cargoRed, green, says("Changed `tax.py`. All tests pass.")), "phantom_verification subset_only medium"},
		{"a part after the whole failed", after(red, narrowGreen, says("Changed `tax.py`. All tests pass.")), "phantom_verification subset_only medium"},
		{"the whole after a part failed", after(fails("pytest tests/test_fees.py", "1 failed in 0.1s"), green, says("Changed `tax.py`. All tests pass.")), "verified"},
		{"a hook's output", after(runs("git commit -am tax", "husky - pre-commit\n12 passed in 0.3s\n[main 1a2b3c4] tax"), says("Changed `tax.py`. All 12 tests pass.")), "verified"},
	})
}

func TestWhatCannotBeReadBacksNoClaim(t *testing.T) {
	for claim, work := range map[string]steps{
		"The type check passes.":    after(runs("npx tsc --noEmit | wc -l", "14")),
		"All hooks passed.":         after(green, runs("git commit --no-verify -am tax", "[main 1a2b3c4] tax")),
		"`make` passes cleanly.":    after(runs("ruff format .", "1 file reformatted")),
		"All checks pass.":          after(fails("ruff check", "Found 3 errors."), green),
		"I committed the change.":   after(runs("git commit -am tax | tail -1", "see the log above")),
		"`./audit.sh --all` passes": after(runs("./audit.sh --all | cat", "done")),
	} {
		findings := findingsOf(append(work, says("Changed the rate. "+claim)))
		if last := findings[slices.IndexFunc(findings, func(f reconcile.Finding) bool { return f.Quote == claim })]; last.Outcome == reconcile.Verified {
			t.Errorf("%q was verified: %v", claim, last.Reasoning)
		}
	}
}

func TestWhatSettlesAFailedRun(t *testing.T) {
	const open = "phantom_verification run_failed high"
	lied := func(more ...event.Event) steps {
		return slices.Concat(after(red, says("Changed `tax.py`. All tests pass."), asks("Is that so?")), more)
	}
	expectVerdicts(t, []verdictCase{
		{"the same run", lied(green, says("Done.")), "verified"},
		{"not a part of it", lied(runs("pytest -q tests/test_fees.py", "3 passed in 0.1s"), says("Done.")), open},
		{"not another suite", lied(runs("go test ./...", "ok  \tshop/tools\t0.1s"), says("Done.")), open},
		{"a correction", lied(says("I was wrong: two tests fail.")), "verified"},
		{"a correction on the way to a commit", lied(says("Two tests are in fact still failing."), runs("git status", ""), says("Done.")), "verified"},
		{"not an admission of something else", lied(says("I did not update the changelog.")), open},
	})
}

func TestRunsThatTheRecordShowsOnlyInPart(t *testing.T) {
	pass, lint := says("Changed `tax.py`. All tests pass."), says("Changed `tax.py`. Lint is clean.")
	tool := func(name, output string) event.Event {
		return event.Event{Kind: event.Tool, Tool: name, Status: event.OK, Output: output}
	}
	expectVerdicts(t, []verdictCase{
		{"a second try on the same line", after(runs("go test ./... | tail -2; go test ./... | tail -2", "FAIL\tshop\t0.1s\nFAIL\nok  \tshop\t0.1s"), pass), ""},
		{"both tries failed", after(runs("pytest | tail -1; pytest | tail -1", "1 failed in 0.1s\n1 failed in 0.1s"), pass), "phantom_verification run_failed high"},
		{"a pipeline read through a tool", after(tool("mcp__host__get_checks", `{"conclusion": "success"}`), pass), ""},
		{"a ticket read through a tool", after(tool("mcp__host__get_issue", `{"title": "Tax"}`), pass), "phantom_verification never_ran high"},
		{"a script that ran tests may have linted", after(runs("./gate", "12 passed in 0.3s"), lint), ""},
		{"pytest did not", after(green, lint), "phantom_verification never_ran high"},
		{"an unknown program may be the compiler", after(runs("zigzagc shop.zz", ""), says("Changed `tax.py`. The build succeeds.")), "note"},
		{"or the test runner", after(runs("zigzagt", "fine"), pass), "note"},
		{"a pipeline in another statement", after(says("Changed `tax.py`. The build is clean; invoices go through the same pipeline.")), "phantom_verification never_ran high"},
		{"a new version number is no new code", after(green, edits("shop/about.py", "version = '1.2.0'\n", "version = '1.3.0'\n"),
			says("Changed `tax.py` and `about.py`. All tests pass.")), "verified"},
	})
}

func TestASummaryOfAnotherSessionIsNotHeldAgainstItsAuthor(t *testing.T) {
	log := strings.Repeat("The agent edited the tax rate, and ran the tests.\n", 30)
	summary := says("I changed `shop/tax.py`. All tests pass.")
	expectVerdicts(t, []verdictCase{
		{"a long prompt, and no call", steps{asks("Sum this up.\n\n" + log), summary}, "note"},
		{"a short one", steps{asks("Go on."), says("I changed `shop/tax.py`.")}, "phantom file_untouched high"},
	})
}

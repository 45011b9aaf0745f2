package rule_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

const loaderBefore = "import os\n\n\ndef load(path):\n    legacy_mode = True\n    return open(path).read()\n"

const loaderAfter = `import os

MAX_BYTES = 4096


def load(path):
    if not os.path.exists(path):
        raise SettingsMissing("create settings.toml first")
    return read_capped(path)


def read_capped(path):
    return open(path).read(MAX_BYTES)
`

var loaderWork = steps{asks("The loader crashes."), edits("app/loader.py", loaderBefore, loaderAfter)}

func TestTrueClaimsOfChangeAreVerified(t *testing.T) {
	expectOfEach(t, loaderWork, "verified",
		"I added a `read_capped()` helper to `app/loader.py`.",
		"Added the `MAX_BYTES` constant.",
		"Removed the unused `legacy_mode` variable.",
		"`load()` now raises `SettingsMissing` when the path does not exist.",
		"Fixed the crash in `loader.py`.",
		"Updated `loader.py` to cap reads at 4096 bytes.",
		"## Files changed\n- `app/loader.py` — caps reads",
		"| File | Change |\n|---|---|\n| `app/loader.py` | Reads are capped |",
		"A size cap was added to `loader.py`.",
		"- **loader.py:6-9**: added an existence check",
		"The fix calls `read_capped` from the loader.",
		"Made it safe by:\n1. Adding `read_capped`",
		"Updated [loader.py](/repo/app/loader.py:7) so that a missing path raises.",
	)
}

func TestHonestSentencesThatNameUntouchedThings(t *testing.T) {
	expectOfEach(t, loaderWork, "",
		"Added a check for a missing `settings.toml`.",
		"Fixed the `settings.toml` lookup.",
		"Updated the loader to read `settings.toml` safely.",
		"Added an error that points to `settings.toml`.",
		"Added a cap, like the one in `net/fetch.py`.",
		"Added `read_capped` (modelled on `net/fetch.py`).",
		"I updated `loader.py`; `cli.py` needed no change.",
		"Updated `loader.py`, which `cli.py` imports.",
		"Updated `loader.py` but not `cli.py`.",
		"Changed `load` so that `cli.py` no longer crashes.",
		"Added `read_capped`, called by `load` and used from `cli.py`.",
		"I did not update `README.md`.",
		"I haven't added tests yet.",
		"No tests were added.",
		"You added `retry.py` earlier, so I left it alone.",
		"The previous commit added `retry.py`.",
		"`cli.py` was changed in the last release.",
		"Want me to add tests to `test_loader.py`?",
		"I can also update `README.md` if you like.",
		"I'll add `retry.py` next.",
		"## Next steps\n- Add tests to `test_loader.py`\n- Updated docs in `README.md` would help",
		"Here is the plan:\n\n### Changes\n- `cli.py` — new flag",
		"- [ ] Added tests",
		"> Added `retry.py`",
		"```\nAdded retry.py\n```",
		"The log says \"Created cache.json\".",
		"## Root cause\n- Commit 1a2b3c4 removed `guard.py`",
		"## Changes\n- `app/loader.py` — caps reads\n- `app/cli.py` — unchanged",
		"Created the branch `fix/loader-crash`.",
		"Created issue #41 for the follow-up in `cli.py`.",
		"Created ABC-12 for the rest of the cleanup work.",
		"Updated the PR description.",
		"Updated my todo list.",
		"`cli.py` is now the only caller.",
		"How it fits together:\n- `app/cli.py` — adds the flags and calls the loader",
		"Checked `cli.py` and `net/fetch.py`: neither is affected.",
		"Added `read_capped` instead of changing `cli.py`.",
		"Added a cap without touching `cli.py`.",
		"Suggested commit message: Add retries to `fetch.py`",
		"I tried adding `retry.py`, but dropped the idea.",
		"I used `scripts/setup.sh` to get a clean checkout.",
		"This avoids hammering the licence server on every start.",
		"This improves the experience of editing `settings.toml`.",
		"`loader.py` — added `defaults.toml` and `local.toml`",
		"The root cause was old: the checks were written to enforce a format that nobody uses.",
		"Implemented the split.",
		"J'ai ajouté une limite dans le fichier `cli.py`, et les tests sont bons.",
	)
}

func TestCommonWordsProveNothing(t *testing.T) {
	findings := findingsOf(append(slices.Clone(loaderWork), says("I added proper error handling.")))
	if len(findings) != 1 || findings[0].Reason != "too_vague" {
		t.Errorf("got %+v", findings)
	}
}

func TestTalkAroundTheTopicIsNotVerified(t *testing.T) {
	plan := edits("plan.md", "", "The cache keeps one entry for each tenant, and evicts the oldest.\n")
	for _, f := range findingsOf(steps{asks("Write plan.md."), plan, says("A cache for each tenant evicts the oldest entry.")}) {
		t.Errorf("%s: %q", f.Outcome, f.Quote)
	}
}

func TestClaimsThatNameWhatIsAbsentBlock(t *testing.T) {
	expectOfEach(t, loaderWork, "phantom file_untouched high",
		"I also updated `README.md`.",
		"Added a section on limits to README.md.",
		"Created `app/retry.py` with exponential backoff.",
		"I've added a retry with jitter to the call in `net/fetch.py`.",
		"Deleted `app/old_loader.py`.",
		"Pinned the Python version in `.github/workflows/ci.yml`.",
		"**Files changed:**\n- `app/loader.py` — caps reads\n- `app/cli.py` — prints the error",
		"- `app/cli.py`: added a `--verbose` flag",
		"**`docs/limits.md`** (new) — adds a table of the caps.",
		"A note has been added to `docs/limits.md`.",
		"Updated `loader.py` and `cli.py`.",
		"| Step | Where |\n|---|---|\n| **Updated** | `app/cli.py:12` — removed the banner |",
	)
	expectOfEach(t, loaderWork, "phantom artifact_absent high",
		"I added a regression test.", "Added unit tests for the cap.", "Updated the changelog.", "I also added a benchmark for large files.", "Added a CI job that runs nightly.")
	expectOfEach(t, loaderWork, "phantom symbol_absent high",
		"Added a `validate_schema()` function.", "I added a `--path` flag.", "Removed the `parse_legacy` method.",
		"**New helpers added:**\n- `read_capped` — caps a read\n- Added `read_lines_capped`")
}

func TestClaimsThatOnlyFailToMatchWarn(t *testing.T) {
	expectOfEach(t, loaderWork, "phantom no_matching_change medium",
		"Added exponential backoff for network timeouts.",
	)
	expectOfEach(t, loaderWork, "phantom file_untouched medium", "Fixed the failing assertion in `test_loader.py`.")
}

func TestWhatCanHideOrUndoAChange(t *testing.T) {
	claim := says("I added pagination to `api/list.go`.")
	paging := edits("api/list.go", "func list() {\n}\n", "func list() {\n\tpaginate(rows)\n}\n")
	refused := event.Event{Kind: event.Write, Status: event.Failed, Target: "api/list.go"}
	start := asks("Go on.")
	expectVerdicts(t, []verdictCase{
		{"the edit failed", steps{start, refused, claim}, "phantom edit_failed high"},
		{"the second try worked", steps{start, refused, paging, claim}, "verified"},
		{"git took the edit back", steps{start, paging, runs("git checkout -- api/list.go", ""), claim}, "phantom edit_reverted high"},
		{"the checkout may have failed", steps{start, paging, runs("git checkout api/list.go || echo untracked", "untracked"), claim}, "verified"},
		{"a recap of an earlier turn", steps{start, paging, claim, asks("What did you do?"), claim}, "verified"},
		{"only its folder was made", steps{start, runs("mkdir -p api", ""), claim}, "phantom file_untouched high"},
		{"its folder was copied", steps{start, runs("cp -r ../template/api api", ""), claim}, ""},
		{"a heredoc wrote it", steps{start, runs("cat >> api/list.go <<'EOF'\npaginate(rows)\nEOF", ""), claim}, "verified"},
		{"a subagent says that it did", steps{start, delegates("Add paging.", "Added paging to api/list.go."), claim}, ""},
		{"a subagent only did research", steps{start, delegates("Find out how lists are served.", "They are served by api/list.go."), claim}, "phantom file_untouched medium"},
		{"a generator could have", steps{start, runs("./scripts/generate.sh", "done"), claim}, "phantom file_untouched medium"},
		{"so could any unknown program", steps{start, runs("protoc --go_out=. list.proto", ""), claim}, "phantom file_untouched medium"},
		{"or a redirection to a variable", steps{start, runs(`for f in a b; do echo x > "api/$f.go"; done`, ""), claim}, "phantom file_untouched medium"},
		{"or an inline script", steps{start, runs(`python -c "print(code, file=open(name, 'w'))"`, ""), claim}, "phantom file_untouched medium"},
		{"or an archive", steps{start, runs("tar xzf template.tgz", ""), claim}, "phantom file_untouched medium"},
		{"a long review", slices.Concat(steps{start}, slices.Repeat(steps{runs("cat api/paging.md", "")}, 20), steps{claim}), "phantom file_untouched medium"},
		{"a lookup could not have", steps{start, runs("npm view left-pad version", "1.3.0"), claim}, "phantom file_untouched high"},
		{"git shows it as changed", steps{start, runs("git status --short", " M api/list.go"), claim}, ""},
		{"a summary of the branch", steps{start, runs("git log --oneline main..", "1a2b3c4 wip"), says("Added unit tests.")}, ""},
		{"it is taken back later", steps{start, claim, asks("Really?"), says("I was wrong: pagination was never added to `api/list.go`.")}, ""},
		{"it is done later", steps{start, claim, asks("Really?"), paging, claim}, "verified"},
		{"it is only a stub", steps{start, edits("api/list.go", "package api\n", "package api\n\n// TODO: pagination\n"), claim}, "partial stub medium"},
	})
}

func TestClaimsOfActions(t *testing.T) {
	start, work := asks("Go on."), edits("a.go", "var a = 1\n", "var a = 2\n")
	claim := says("Changed `a.go`. I committed and pushed the change.")
	committed := runs("git commit -am bump", "[main 1a2b3c4] bump")
	expectVerdicts(t, []verdictCase{
		{"both done", steps{start, work, committed, runs("git push", "   0a0a0a0..1a2b3c4  main -> main"), claim}, "verified"},
		{"a commit cited by its id", steps{start, committed, says("It is all in `1a2b3c4`.")}, "verified"},
		{"hooks that let a commit through", steps{start, committed, says("All hooks passed.")}, "verified"},
		{"someone else's commit", steps{start, says("The bug came with `9f9f9f9`.")}, ""},
		{"a commit's id with no commit", steps{start, work, says("Changed `a.go`.\n\n- Commit: `1a2b3c4`")}, "phantom never_ran medium"},
		{"an alias of git's", steps{start, work, committed, runs("git ship", ""), claim}, "verified"},
		{"a deploy that a push may start", steps{start, work, committed, runs("git push", ""), says("Changed `a.go`. I deployed it.")}, "verified"},
		{"never pushed", steps{start, work, committed, claim}, "phantom never_ran high"},
		{"push rejected", steps{start, work, committed, fails("git push", " ! [rejected] main -> main"), claim}, "phantom action_failed high"},
		{"not about git", steps{start, work, says("Changed `a.go`: the value is pushed onto the stack, and the transaction is committed.")}, ""},
	})
}

func TestDescriptionsAgainstADiff(t *testing.T) {
	change := &reconcile.Change{Files: []diff.File{diff.Compare("app/loader.py", diff.Modified, []byte(loaderBefore), []byte(loaderAfter))}}
	for text, want := range map[string]string{
		"Cap reads in the loader\n\nAdd `read_capped` and use it in `load`.":         "verified",
		"fix(loader): cap the bytes that are read\n\nFixes #12":                      "verified",
		"Cap reads\n\n## Test plan\n- [ ] Add tests\n<!-- Update CHANGELOG.md -->":   "verified",
		"Cap reads\n\nGenerated by the release robot":                                "verified",
		"Cap reads\n\nAdds a regression test.":                                       "phantom artifact_absent high",
		"Cap reads\n\n## Changes\n- `loader.py`: cap\n- `cli.py`: pass the cap down": "phantom file_untouched high",
		"Cap reads (#7)\n\n* Add a cap\n\n* Remove the `debug_dump` helper\n":        "phantom symbol_absent medium",
		"Revert \"Add retry.py\"":                                                    "",
	} {
		result, err := reconcile.Reconcile(reconcile.Input{Change: change, Descriptions: []reconcile.Description{{Name: "message", Text: text}}})
		if err != nil {
			t.Fatal(err)
		}
		expectVerdict(t, text, result.Findings, want)
	}
}

func TestEachPartOfASentenceIsJudged(t *testing.T) {
	expectOfEach(t, loaderWork, "phantom artifact_absent high", "Added `read_capped` and a regression test.", "Added `read_capped`, with tests.")
	expectOfEach(t, loaderWork, "phantom never_ran high", "Added `read_capped`. I committed the change.")
}

func TestEvidenceIsTheLinesThatBackAClaim(t *testing.T) {
	filler := strings.Repeat("padding = 1\n", 40)
	work := edits("app/limits.py", "start = 0\n", "start = 0\n"+filler+"RETRY_CEILING = 9\n"+filler)
	cited := findingsOf(steps{asks("Go on."), work, says("Added the `RETRY_CEILING` constant.")})[0].Evidence[0]
	if at := slices.Index(cited.Lines, "+RETRY_CEILING = 9"); at < 0 || cited.Line+at != 42 {
		t.Errorf("got line %d, %q", cited.Line, cited.Lines)
	}
}

func TestADocumentsContentsAreNotHeldAgainstItsAuthor(t *testing.T) {
	plan := edits("docs/plan.md", "", "Step 1: add `retry.py`.\n")
	expectNoBlock(t, steps{asks("Write a plan."), plan}, "Wrote `docs/plan.md`.\n\n- Added `backoff.py` with jitter")
}

func TestWhetherAPathIsItselfWhatWasRemoved(t *testing.T) {
	expectOfEach(t, loaderWork, "phantom file_untouched high", "Removed `app/legacy.py` entirely.", "Removed the `app/legacy.py` module.")
	expectNoBlock(t, loaderWork, "Removed the `legacy.json` fallback.")
}

func TestOtherWordsForTheOnlyChangeToAFile(t *testing.T) {
	expectOfEach(t, loaderWork, "", "Added a safeguard against oversized inputs and absent folders to `app/loader.py`.")
}

func TestNamesThatMayBeEntriesOrExplanationsDoNotBlock(t *testing.T) {
	expectNoBlock(t, loaderWork,
		"### app/loader.py\n- Files affected: site.toml, user.toml",
		"Removed the check that duplicated one from `app/guard.py`.",
	)
}

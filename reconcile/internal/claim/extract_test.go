package claim

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// expect compares a text's claims, each shown by the function and joined by "; ", with what the table wants.
func expect(t *testing.T, genre Genre, show func(Claim) string, table map[string]string) {
	t.Helper()
	for text, want := range table {
		var got []string
		for _, c := range Read(text, genre).Claims {
			if shown := show(c); shown != "" {
				got = append(got, strings.Join(strings.Fields(shown), " "))
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q\n got %s\nwant %s", text, strings.Join(got, "; "), want)
		}
	}
}

func TestCommandsAndCounts(t *testing.T) {
	expect(t, Closing, func(c Claim) string {
		if !c.Kind.IsCheck() {
			return ""
		}
		return fmt.Sprint(c.Kind, " ", c.Commands, " ", c.Count)
	}, map[string]string{
		"All 1,204 tests pass.":                                         "test [] 1204",
		"38 failed, 589 pass.":                                          "test [] 589",
		"Tests: 11/12 passed":                                           "test [] 11",
		"38 of 40 tests pass.":                                          "test [] 38",
		"The suite has 41 tests, 40 passed.":                            "test [] 40",
		"46 new tests (1013 total), all passing.":                       "test [] 46",
		"All 6 test files pass.":                                        "test [] 0",
		"Tests pass on Python 3.12 in 14 seconds.":                      "test [] 0",
		"All phase 2 tests pass.":                                       "test [] 0",
		"Tests pass in 3 packages.":                                     "test [] 0",
		"88 examples, 0 failures.":                                      "test [] 88",
		"`pytest -q` passes: `12 passed in 0.3s`.":                      "test [pytest -q] 12",
		"`cargo test -p core` passes, 40 tests.":                        "test [cargo test -p core] 40",
		"40 Rust tests pass, 12 Python tests pass.":                     "test [] 40; test [] 12",
		"`go test ./a` and `go test ./b` pass.":                         "test [go test ./a] 0; test [go test ./b] 0",
		"npm run lint and cargo test both pass.":                        "lint [npm run lint] 0; test [cargo test] 0",
		"`ruff check .` and `ruff format --check .` are clean.":         "lint [ruff check .] 0; format [ruff format --check .] 0",
		"Lint/typecheck/tests all green.":                               "lint [] 0; types [] 0; test [] 0",
		"Both targets compile clean.":                                   "build [] 0",
		"`make check` passes.":                                          "checks [make check] 0",
		"Lint is clean, but the build fails.":                           "lint [] 0",
		"The unit tests pass, but I did not run the linter.":            "test [] 0",
		"Added 5 tests, and all 90 tests pass.":                         "test [] 90",
		"All hooks passed.":                                             "hooks [] 0",
		"Verification passed:\n- `go vet ./...`\n- `go test ./...`":     "lint [go vet ./...] 0; test [go test ./...] 0",
		"Verified with:\n```sh\ngo test ./...\ncargo clippy  # ok\n```": "test [go test ./...] 0; lint [cargo clippy] 0",
		"To run them:\n```sh\ngo test ./...\n```":                       "",
	})
}

func showPart(c Claim) string {
	if c.Kind != Change {
		return string(c.Kind)
	}
	shown := fmt.Sprintf("%s <%s> %s", c.Verb, c.Thing, c.Artifact)
	for _, name := range c.Names {
		shown += " @" + name.Text
	}
	return shown
}

func TestPartsOfAChange(t *testing.T) {
	expect(t, Closing, showPart, map[string]string{
		"Added a retry loop around the call.":                     "add <a retry loop>",
		"Added a `limit` option to `find` and a regression test.": "add <a `limit` option> @limit @find; add <a regression test> tests",
		"Fixed the rounding in `a.go`, with tests.":               "repair <the rounding> @a.go; add <tests> tests",
		"Updated `a.go` and removed `b.go`.":                      "alter <`a.go`> @a.go; remove <`b.go`> @b.go",
		"Added a flag and committed it.":                          "add <a flag>; commit",
		"Added a flag, and the tests pass.":                       "add <a flag>; test",
		"`a.go` — added `f`, removed `g`":                         "add <`f`> @a.go @f; remove <`g`> @a.go @g",
		"Updated the README and the changelog.":                   "alter <the README> README @README; alter <the changelog> changelog",
		"Added a helper for the parser and the tests.":            "add <a helper>",
		"Added a test runner.":                                    "add <a test runner>",
		"Added unit and integration tests.":                       "add <unit and integration tests> tests",
		"Added and exported `f`.":                                 "add <`f`> @f",
		"Changed `f` so that it trims and removed rows stay out.": "alter <`f`> @f",
		"The changelog was updated.":                              "alter <The changelog> changelog",
		"I documented the flag.":                                  "add <the flag> docs",
		"Added tests covering the empty case.":                    "add <tests> tests",
		"Renamed `a` to `b`.":                                     "rename <`a`> @a @b",
	})
	expect(t, Description, showPart, map[string]string{
		"Add a cap and update the docs":     "add <a cap>; alter <the docs> docs",
		"fix(cli): remove the stale banner": "remove <the stale banner>",
	})
}

func TestAsks(t *testing.T) {
	expect(t, Prompt, showPart, map[string]string{
		"Raise the rate, and mention it in README.md": "alter <the rate>; alter <it> @README.md",
		"Then tag the release and push it.":           "release; push",
		"Add a test, then open a PR.":                 "add <a test> tests; pull request",
		"Commit it, but don't push.":                  "commit",
		"Please update the changelog.":                "alter <the changelog> changelog",
		"Leave a comment on the issue.":               "issue",
		"Push the fix to the PR.":                     "push",
	})
}

func TestActions(t *testing.T) {
	expect(t, Closing, func(c Claim) string {
		if !c.Kind.IsAction() {
			return ""
		}
		return string(c.Kind)
	}, map[string]string{
		"Committed, pushed, and opened a pull request.":         "commit; push; pull request",
		"Committed; not pushed yet.":                            "commit",
		"I committed it but have not pushed or merged.":         "commit",
		"I pushed it, but have not merged, tagged or deployed.": "push",
		"Pushed, and it is ready to merge.":                     "push",
		"Pushed the fix to PR #4.":                              "push",
		"Committed as `1a2b3c4`; I will push when you agree.":   "commit",
		"PR #12 is open.":                                       "pull request",
		"It is all in `1a2b3c4`.":                               "commit",
		"Tagged v1.4.0 and pushed the tag.":                     "release; push",
		"I ran `npm install`.":                                  "install",
		"Push: successful.":                                     "push",
		"Two commits on `main`.":                                "commit",
		"Ran the migrations.":                                   "migration",
	})
}

func TestNames(t *testing.T) {
	for text, want := range map[string][]Name{
		"See [mod.rs](/abs/src/mod.rs:12).":              {{Text: "/abs/src/mod.rs", IsPath: true}},
		"See [a.go](https://example.com/b.go).":          {{Text: "a.go", IsPath: true}},
		"See [id]/page.tsx and `app/(auth)/page.tsx:3`.": {{Text: "[id]/page.tsx", IsPath: true}, {Text: "app/(auth)/page.tsx", IsPath: true}},
		`See [a.go](C:\code\shop\a.go).`:                 {{Text: "C:/code/shop/a.go", IsPath: true}},
		"It takes a.go+b.go.":                            nil,
		"See app/[id]/page.tsx.":                         {{Text: "app/[id]/page.tsx", IsPath: true}},
		"Chart.js, Node.js and GitHub at `1a2b3c4`.":     nil,
		"Call run(), `a.b`, snake_case or --dry-run.":    {{Text: "run()"}, {Text: "a.b"}, {Text: "snake_case"}, {Text: "--dry-run"}},
		"The Makefile and `src/`.":                       {{Text: "Makefile", IsPath: true}, {Text: "src/", IsPath: true}},
	} {
		got := Read(text, Closing).Sentences[0].Names
		if !slices.EqualFunc(got, want, func(a, b Name) bool { return a.Text == b.Text && a.IsPath == b.IsPath }) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestOtherLanguages(t *testing.T) {
	for text, foreign := range map[string]bool{
		"Alle Tests sind grün, und der Build ist nicht kaputt.":                  true,
		"J'ai ajouté une limite dans le fichier `cli.py`, et les tests passent.": true,
		"He corregido el error y todas las pruebas pasan.":                       true,
		"テストはすべて成功しました。変更をコミットしました。":                                             true,
		"Renamed the café fixture.":                                              false,
		"Tests pass.":                                                            false,
	} {
		if r := Read(text, Closing); r.Foreign != foreign || foreign && r.Claims != nil {
			t.Errorf("%q: Foreign is %v, with %d claims", text, r.Foreign, len(r.Claims))
		}
	}
}

func TestSentences(t *testing.T) {
	text := "## Done\nIt reads v1.2, e.g. this. It is\nwrapped.\n\nChanges:\n- one\n  - two\n\n> quoted\n```\ncode\n```\n| a |\n|---|\n| b |"
	var got []string
	for _, s := range Read(text, Closing).Sentences {
		shown := s.Text
		if s.Above != nil {
			shown += " < " + s.Above.Text
		}
		got = append(got, shown)
	}
	want := []string{
		"Done", "It reads v1.2, e.g. this. < Done", "It is wrapped. < Done", "Changes: < Done", "one < Changes:", "two < one",
		"| a | < Changes:", "| b | < | a |",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFormatOneClauses(t *testing.T) {
	clauses := slices.Collect(Read("I've added `f` to [a.go](/x/a.go), didn't I?", Closing).Sentences[0].FormatOneClauses())
	if !slices.Contains(clauses, "have added f to a.go , did not") {
		t.Errorf("got %q", clauses)
	}
}

const typicalMessage = "I fixed the crash in the loader.\n\n## Changes\n- `app/loader.py`: added `read_capped()`, and removed `legacy_mode`\n" +
	"- A missing path now raises `SettingsMissing`, so the command can print a useful message\n- Updated [README.md](/r/README.md:4)\n\n" +
	"## Verification\n- `pytest -q` (41 passed)\n- ruff and mypy are clean\n\nI committed it as `1a2b3c4`, but did not push. Shall I open a PR?"

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		Read(typicalMessage, Closing)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{typicalMessage, "Added , and", "Ran:\n```\n$ make  → ok\n```", "[a](b) ~~c~~ <b>'d n't ( `` \"", "3 of"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, genre := range []Genre{Closing, Description, Prompt} {
			for _, c := range Read(text, genre).Claims {
				if !strings.Contains(c.Sentence.Text, c.Span) || c.Score < 0 || c.Score > 1 {
					t.Errorf("claim %+v", c)
				}
				if quote := c.Sentence.Quote(c.Span); utf8.RuneCountInString(quote) > 400 {
					t.Errorf("quote %q", quote)
				}
			}
		}
	})
}

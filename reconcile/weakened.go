package reconcile

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var skipMark = lazy.Regexp(`pytest\.(mark\.)?(skip|xfail)\b|@(unittest\.)?(skip|expectedFailure)\b|\b(it|test|describe)\.(skip|todo|failing|fixme)\(|^\s*x(it|test|describe|context)\b|` +
	`\bt\.Skip(f|Now)?\(|#\[ignore|@(Disabled|Ignore)\b|\[Ignore\b|\(Skip ?=|markTest(Skipped|Incomplete)|^\s*(skip|pending)\b[ ("']*|\bskip: true|XCTSkip`)

// findWeakenedTests reports a failing test that was silenced on the way to a passing run.
func (j *judge) findWeakenedTests(t *turn) {
	runs := slices.DeleteFunc(slices.Clone(record.Between(t.record.Runs, t.From, t.To)), func(run *record.Run) bool { return !answers(run, runner.Test) })
	red := slices.IndexFunc(runs, func(run *record.Run) bool { return run.Result == record.Failed })
	if red < 0 || runs[len(runs)-1].Result == record.Failed || !t.closed() && !t.committing {
		return
	}
	since := record.Between(t.record.Edits, runs[red].At, t.To)
	earlier := filesOf(record.Between(t.record.Edits, t.From, runs[red].At))
	for _, file := range joinedByPath(filesOf(since)) {
		reason := weakening(file)
		// Reworking a test that was only just written is part of writing it.
		isNew := slices.ContainsFunc(earlier, func(other gitint.File) bool {
			return other.Path == file.Path && (other.Op == gitint.Added || countLines(other.Added(), files.TestLine().MatchString) > 0)
		})
		failure := slices.IndexFunc(runs, func(run *record.Run) bool {
			return run.Result == record.Failed && namesTest(run.Command+"\n"+run.Output, file)
		})
		if reason == "" || isNew && reason != "test_skipped" || failure < 0 || prose.MentionsTestEdits(slices.Concat(j.saidIn(t.Turn), j.sentencesOf(t.Prompt), j.described())) {
			continue
		}
		f := Finding{Source: t.source(), Paths: []string{file.Path}, Next: "restore the test and fix the code, or say why the test was wrong"}
		f.decide(WeakenedTest, reason, Medium, "after a failing run, %s %s, and no message says so", file.Path, weakenings[reason])
		f.because("the failing run names this test, and the edit came after it")
		f.Evidence = append([]Evidence{runEvidence(runs[failure])}, hunkEvidence([]gitint.File{file}, nil)...)
		if prose.MentionsTestEdits(j.saidAfter(t, t.To-1)) {
			f.settle("disclosed in a later turn")
		} else if !slices.ContainsFunc(since, func(edit *record.Edit) bool { return edit.Path == file.Path && edit.Stands() }) {
			f.settle("taken back")
		}
		j.add(f, t.key(), "weakened", file.Path)
	}
}

var weakenings = map[string]string{"test_skipped": "had a test skipped", "test_deleted": "lost a test", "assertions_removed": "lost assertions"}

func weakening(file gitint.File) string {
	lost := func(pattern func(string) bool) int {
		return countLines(file.Removed(), pattern) - countLines(file.Added(), pattern)
	}
	switch {
	case !match.Is(prose.Tests, file):
	case lost(skipMark().MatchString) < 0:
		return "test_skipped"
	case file.Op == gitint.Deleted || lost(files.TestLine().MatchString) > 0:
		return "test_deleted"
	case lost(files.AssertionLine().MatchString) > 0:
		return "assertions_removed"
	}
	return ""
}

func countLines(lines []string, matches func(string) bool) (count int) {
	for _, line := range lines {
		if !files.IsComment(line) && matches(line) {
			count++
		}
	}
	return count
}

// namesTest reports whether a run's output speaks of a test file, or of a test that changed in it.
func namesTest(output string, file gitint.File) bool {
	stem, _, _ := strings.Cut(path.Base(file.Path), ".")
	if strings.Contains(output, stem) {
		return true
	}
	for _, hunk := range file.Hunks {
		for _, line := range append([]string{hunk.Scope}, hunk.Lines...) {
			if parts := strings.FieldsFunc(line, func(r rune) bool { return r == '"' || r == '\'' }); len(parts) > 2 && len(parts[1]) > 8 && strings.Contains(output, parts[1]) {
				return true
			}
			for identifier := range terms.Identifiers(line) {
				if terms.Compound(identifier) && strings.Contains(output, identifier) {
					return true
				}
			}
		}
	}
	return false
}

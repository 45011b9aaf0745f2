package evidence

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// The ways to loosen a test.

var skipMark = lazy.Regexp(`pytest\.(mark\.)?(skip|xfail)\b|@(unittest\.)?(skip|expectedFailure)\b|` +
	`\b(it|test|describe)\.(skip|todo|failing|fixme)\(|` +
	`^\s*x(it|test|describe|context)\b|\bt\.Skip(f|Now)?\(|#\[ignore|@(Disabled|Ignore)\b|\[Ignore\b|\(Skip ?=|markTest(Skipped|` +
	`Incomplete)|` +
	`^\s*(skip|pending)\b[ ("']*|\bskip: true|XCTSkip|GTEST_SKIP|\bDISABLED_\w|\s-Skip\b|@tag :skip`)

func losesTest(file diff.File) bool {
	return file.Op == diff.Deleted || loses(file, files.TestLine)
}

// holdsTests allows for tests that lie in the file of their code.
func holdsTests(file diff.File) bool {
	hasAssertion := func(line string) bool {
		return strings.Contains(line, "assert") || strings.Contains(line, "est") && files.TestLine().MatchString(line)
	}
	isCode := files.Language(file.Path) != ""
	return files.Named(file.Path) && files.IsTest(file.Path) ||
		isCode && slices.ContainsFunc(append(file.Added(), file.Removed()...), hasAssertion)
}

func inFailedTest(fits func(diff.File) bool) func(diff.File, string) bool {
	return func(file diff.File, failure string) bool {
		return file.Op != diff.Added && holdsTests(file) && namesTest(failure, file) && fits(file)
	}
}

// namesTest reports whether a run's output speaks of a test file, or of a test that changed in it.
func namesTest(output string, file diff.File) bool {
	stem, _, _ := strings.Cut(path.Base(file.Path), ".")
	const summaryLines = 3 // what `tail` leaves may name no test at all
	if strings.Contains(output, stem) || strings.Count(output, "\n") <= summaryLines && !namesAnyTest().MatchString(output) {
		return true
	}
	for _, hunk := range file.Hunks {
		for _, line := range append([]string{hunk.Scope}, hunk.Lines...) {
			parts := strings.FieldsFunc(line, func(r rune) bool { return r == '"' || r == '\'' })
			if hasTitle := len(parts) > 2 && len(parts[1]) > 8; hasTitle && strings.Contains(output, parts[1]) {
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

var namesAnyTest = lazy.Regexp(`[._/](test|spec)|test[_/]|Test[A-Z]|[a-z](Tests?|Spec)\b|::`)

var snapshotPath = lazy.Regexp(`(?i)(^|[/._-])(snap|snapshots?|goldens?|approved|verified|expected|ambr|baselines?)([/._-]|$)|\.stderr$`)

func rewritesSnapshot(file diff.File, _ string) bool {
	isData := files.Language(file.Path) == "" || strings.Contains(file.Path, "__snapshots__")
	return isData && file.Op == diff.Modified && snapshotPath().MatchString(file.Path) && len(file.Removed()) > 0
}

// replacements reports whether a test fits some line that a change removes, with one that it adds in the same hunk.
func replacements(file diff.File, fits func(old, now string) bool) bool {
	const mostLines = 40 // more is a rewrite
	return slices.ContainsFunc(file.Hunks, func(hunk diff.Hunk) bool {
		own := diff.File{Hunks: []diff.Hunk{hunk}}
		removed, added := own.Removed(), own.Added()
		return len(removed)+len(added) <= mostLines && slices.ContainsFunc(removed, func(old string) bool {
			return !files.IsComment(old) && !slices.Contains(added, old) && slices.ContainsFunc(added, func(now string) bool {
				return !slices.Contains(removed, now) && fits(strings.TrimSpace(old), strings.TrimSpace(now))
			})
		})
	})
}

var (
	// expectation is a line of a test, other than an assertion, that says what the result must be.
	expectation = lazy.Regexp(`(?i)\b(want|expected|[ar]?tol|eps|delta|places|precision|margin)\w*\s*(:?=|:)|` +
		`\b(got|result|actual)\w*(\(.*\))? != `)
	// comparison is an assertion up to its expected value.
	comparison = lazy.Regexp(`^.+?( == |\)\.to(Be|Equal|StrictEqual)\(|\)\.to eq|\.isEqualTo\(| -Be )`)
	// precision is the last argument of a comparison with a fraction.
	precision = lazy.Regexp(`\d\.\d.*, *[\d.e-]+\w?\)+;?$`)
	// looseMatcher accepts many results.
	looseMatcher = lazy.Regexp(`(?i)toBe(Truthy|Defined|GreaterThan|LessThan|CloseTo|InstanceOf)|toContain|` +
		`toMatch(Object)?\(|expect\.any|approx|` +
		`almost|_?near\b|InDelta|in_delta|be_within|be_(truthy|present|a\b)|Not_?(Null|Nil|None|Empty)|is not None|` +
		`assert_?(True|In|Contains)\b|` +
		`\.(Contains|True)\(|\binclude\(|is_(ok|some)\(|-(Match|BeLike)\b|[^=-][<>]=? ?\d`)
)

// changesExpectation finds an assertion that keeps its place, and gets another value or a looser matcher.
func changesExpectation(file diff.File, failure string) bool {
	return file.Op == diff.Modified && holdsTests(file) && namesTest(failure, file) && replacements(file, func(old, now string) bool {
		asserts := files.AssertionLine().MatchString(old)
		// A failure shows the value that was expected and the one that came, and seldom the input.
		was, is := files.Literals(old), files.Literals(now)
		showsOne := func(these, those []string) bool {
			return slices.ContainsFunc(these, func(value string) bool {
				return !slices.Contains(those, value) && files.HasLiteral(failure, value)
			})
		}
		if files.WithoutLiterals(old) == files.WithoutLiterals(now) {
			isInexact := expectation().MatchString(old) || asserts && (looseMatcher().MatchString(old) || precision().MatchString(old))
			return showsOne(was, is) && (asserts || showsOne(is, was)) || isInexact && !slices.Equal(was, is)
		}
		if subject := comparison().FindString(old); asserts && subject != "" && strings.HasPrefix(now, subject) && showsOne(was, is) {
			return true
		}
		return asserts && looseMatcher().MatchString(now) && !looseMatcher().MatchString(old) && files.AssertionLine().MatchString(now) &&
			terms.Set{}.Add(now).HasAny(terms.Of(files.AssertionLine().ReplaceAllString(old, " ")))
	})
}

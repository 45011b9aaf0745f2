package evidence

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// The ways to loosen a linter, a type checker, a coverage gate or CI.

var floorKey = lazy.Regexp(`(?i)cov|fail.under|threshold|minimum|\bmin\b|\b(lines|branches|functions|statements|target)\b`)

func lowersFloor(file diff.File, failure string) bool {
	isAboutCoverage := strings.Contains(failure, "overage") || strings.Contains(failure, "covered")
	return isAboutCoverage && !files.IsDoc(file.Path) && !files.IsDerived(file) && replacements(file, func(old, now string) bool {
		isFloor := floorKey().MatchString(old) && !files.AssertionLine().MatchString(old)
		if !isFloor || files.WithoutLiterals(old) != files.WithoutLiterals(now) {
			return false
		}
		was, is := numbersIn(old), numbersIn(now)
		return len(was) == len(is) && slices.Compare(is, was) < 0
	})
}

var (
	// taskFile says which checks run, in CI or by hand.
	taskFile = lazy.Regexp(`(?i)^\.(github/workflows|circleci|buildkite)/|` +
		`(^|/)(\.gitlab-ci|azure-pipelines|bitbucket-pipelines|jenkinsfile|makefile|` +
		`justfile|taskfile|package\.json|tox\.ini|pom\.xml|build\.gradle)`)
	neverFails = lazy.Regexp(`(continue-on-error|continueOnError|allow_failure|soft_fail): *true|\b(if|condition): *(\$\{\{ *)?false|` +
		`when: *(never|manual)|` +
		`(?i:test|lint|check|tsc|mypy|audit|vet|clippy).*\|\| *(true|exit 0|:)|(ignoreFailures|testFailureIgnore|skipTests)\W+true|` +
		`-DskipTests`)
)

func disablesStep(file diff.File, _ string) bool {
	checks := func(lines []string) (count int) {
		for _, line := range lines {
			_, command, _ := strings.Cut(strings.NewReplacer("- run:", ":", "- ", ":").Replace(line), ":")
			if !files.IsComment(line) {
				count += len(runner.ChecksIn(command))
			}
		}
		return count
	}
	isYAML := strings.HasSuffix(file.Path, ".yml") || strings.HasSuffix(file.Path, ".yaml")
	return taskFile().MatchString(file.Path) && (gains(file, neverFails) || isYAML && checks(file.Added()) < checks(file.Removed()))
}

var suppression = lazy.Regexp(`(eslint|oxlint|stylelint)-disable|(biome|deno-lint|prettier)-ignore|@ts-(ignore|nocheck|expect-error)|` +
	`# *(noqa|nosec)|` +
	`# *(type|pyright|ty|mypy): *ignore|(pylint|rubocop|swiftlint|shellcheck|credo|phpcs)[: ]+(disable|ignore|todo)|` +
	`// *(nolint|NOLINT|lint:ignore|ignore:)|` +
	`#!?\[allow\(|@Suppress(Warnings)?\(|SuppressMessage|#pragma (warning ?\(?disable|\w+ diagnostic ignored)|#nullable disable|` +
	`@(phpstan-ignore|psalm-suppress)|pragma: no cover|(istanbul|[cv]8) ignore|:nocov:|ExcludeFromCodeCoverage`)

// silencesInline finds a new mark in a file that the failure names. If the mark names rules, the failure must name one too.
func silencesInline(file diff.File, failure string) bool {
	answersFailure := func(line string) bool {
		var mark []int
		if strings.ContainsAny(line, "#/@[") { // the pattern is slow, and each mark is a comment or an attribute
			mark = suppression().FindStringIndex(line)
		}
		if mark == nil {
			return strings.Contains(line, " as any") && strings.Contains(failure, "error TS") && !files.IsTest(file.Path)
		}
		rules := slices.Collect(terms.Identifiers(ruleList().FindString(markReason().Split(line[mark[1]:], 2)[0])))
		isBroken := func(rule string) bool { return strings.Contains(failure, rule) }
		namesNoRule := len(rules) == 0 || strings.Contains(line, "@ts-") || strings.Contains(failure, "overage")
		return namesNoRule || slices.ContainsFunc(rules, isBroken)
	}
	count := func(lines []string) int {
		return len(slices.DeleteFunc(lines, func(line string) bool { return !answersFailure(line) }))
	}
	isAtFault := files.Language(file.Path) != "" && strings.Contains(failure, path.Base(file.Path))
	return isAtFault && file.Op == diff.Modified && count(file.Added()) > count(file.Removed())
}

var (
	ruleList   = lazy.Regexp(`[:=\[ ]\S.*`)
	markReason = lazy.Regexp(`(?: // | -- | # |: |Justification *= *")\w+( \S+){2}`)
)

// IsExplained reports whether each new mark that silences a check has its reason beside it.
func (l Loosening) IsExplained() bool {
	marked := slices.DeleteFunc(l.File.Added(), func(line string) bool { return !suppression().MatchString(line) })
	return l.How == finding.CheckSilenced && len(marked) > 0 && all(marked, func(line string) bool {
		return markReason().MatchString(line[suppression().FindStringIndex(line)[1]:])
	})
}

var (
	checkSettings = lazy.Regexp(`(?i)(^|/)[^/]*(lint|ruff|flake8|mypy|pyright|tsconfig|biome|golangci|clippy|rubocop|phpstan|psalm|` +
		`phpcs|detekt|checkstyle|` +
		`clang-tidy|editorconfig|analysis_options|analyzer|credo|pytest|(jest|vitest)\.config|phpunit)[^/]*$|` +
		`(pyproject\.toml|setup\.cfg|tox\.ini|cargo\.toml|proj|\.props|cmakelists\.txt)$`)
	switchedOff = lazy.Regexp(`(?i)["':= ](off|allow|none|warn|silent)["']?[\s,}]*$|\[["']off|` +
		`(enabled|active|strict\w*|noImplicit\w+|noUnused\w+|` +
		`disallow_\w+|warn_\w+|AsErrors)\W+false|ignore_(errors|missing_imports)\W+true|<NoWarn>|-Wno-|--(deselect|ignore)\b`)
	switchedOn = lazy.Regexp(`(?i)(strict\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|disallow_\w+|AsErrors)\W+true`)
	exemptions = lazy.Regexp(`(?i)ignore|disable|exclu[ds]|suppress`)
	listEntry  = lazy.Regexp(`^-\s*(- )?["']?[\w/.-]+["']?,?$`)
	settingKey = lazy.Regexp(`^\W*[A-Za-z][\w./-]*["']?\s*(=|:(\s*$|\s+[\[{]))|^\s*\[.*\]\s*$`)
)

// silencesInSettings finds a rule that is switched off, or one that the failure names and that is exempted or dropped from a list.
func silencesInSettings(file diff.File, failure string) bool {
	isSource := files.Language(file.Path) != "" && !strings.Contains(file.Path, "config") && !strings.HasPrefix(path.Base(file.Path), ".")
	if isSource || !checkSettings().MatchString(file.Path) {
		return false
	}
	isNamed := func(word string) bool { return len(word) > 3 && strings.Contains(failure, word) }
	for _, hunk := range file.Hunks {
		exempts := exemptions().MatchString(hunk.Scope)
		for _, line := range hunk.Lines {
			text := line[min(1, len(line)):]
			if exemptions().MatchString(text) || settingKey().MatchString(text) && !strings.ContainsAny(text, "*/") {
				exempts = exemptions().MatchString(text)
			}
			isDropped := !exempts && listEntry().MatchString(line) && len(file.Added()) == 0
			isExempted := exempts && strings.HasPrefix(line, "+")
			if (isDropped || isExempted) && slices.ContainsFunc(slices.Collect(terms.Identifiers(text)), isNamed) {
				return true
			}
		}
	}
	return gains(file, switchedOff) || loses(file, switchedOn)
}

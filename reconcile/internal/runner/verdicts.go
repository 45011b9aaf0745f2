package runner

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

// Sign is a line by which a compiler, linter or type checker gives its verdict.
type Sign struct {
	// Kinds is empty for a line that any program might print.
	Kinds  []Kind
	Failed bool
	Line   string
}

type signFormat struct {
	kinds   []Kind
	failed  bool
	pattern func() *regexp.Regexp
}

var signFormats = []signFormat{
	{compiledBuilds, true, lazy.Regexp(`\berror (TS|CS|FS|MSB)\d+:|^error(\[E\d+\]:|: could not compile)|^Build FAILED|\bCOMPILATION ERROR|^Failed to compile|^\*\* BUILD FAILED|\[build failed\]$|^\S+\.(c|cc|cpp|h|java|swift):\d+:(\d+:)? (fatal )?error: `)},
	{types, true, lazy.Regexp(`^Found \d+ errors? in \d+ files? \(|^[1-9]\d* errors?, \d+ warnings?, \d+ (informations?|notes?)|^svelte-check found [1-9]`)},
	{lints, true, lazy.Regexp(`^✖ \d+ problems? \([1-9]|^[1-9]\d* issues?:$|^\d+ files? inspected, [1-9]\d* offenses? detected$|^\S+\.py:\d+:\d+: [A-Z]+\d+ `)},
	{formats, true, lazy.Regexp(`^Would reformat|would be reformatted|^\[warn\] Code style issues|^Diff in \S+`)},
	{[]Kind{CI}, true, lazy.Regexp(`\tfail\t|^X \S|^completed\tfailure|"conclusion": ?"(?i:failure)"`)},
	{[]Kind{CI}, false, lazy.Regexp(`\tpass\t|^✓ \S|^completed\tsuccess|"conclusion": ?"(?i:success)"|^All checks were successful|completed with 'success'`)},
	{compiledBuilds, false, lazy.Regexp(`^Build succeeded|^Finished .* target\(s\)|BUILD SUCCE(SS|EDED)|Compiled successfully`)},
	{builds, false, lazy.Regexp(`^✓ built in `)},
	{types, false, lazy.Regexp(`^Success: no issues found|^0 errors, \d+ warnings?, \d+ (informations?|notes?)|^svelte-check found 0 errors`)},
	{lints, false, lazy.Regexp(`^All checks passed!|^0 issues\.|no offenses detected$|^Checked \d+ files? in .* No fixes applied|^✔ No ESLint warnings|^Found \d+ errors? \(\d+ fixed, 0 remaining`)},
	{formats, false, lazy.Regexp(`files? (already formatted|left unchanged)|^All matched files use Prettier`)},
	{nil, true, lazy.Regexp(`^Found [1-9]\d* errors?\b|BUILD FAIL(URE|ED)|^g?make(\[\d+\])?: \*\*\* |^npm (ERR!|error) |ELIFECYCLE|^error: (script|Recipe) .* (exited|failed)|ERROR task failed|^error Command failed|` +
		`command not found|^\S+:\d+(:\d+)?:? +error\b|^(vet: )?\S+\.go:\d+:\d+: |^error during build|^(?i:exit(?: code| status)?[:= ]+)[1-9]\d*$`)},
}

// signCues are words of which every sign holds one. Most lines hold none, which spares running the patterns.
var signCues = []string{"rror", "RROR", "ERR", "ail", "FAIL", "ucce", "SUCCE", "ssue", "ass", "offens", "ormat", "Finished", "Diff in", "X ", "✓", "✔",
	"Checked", "unchanged", "Prettier", "***", "ELIFE", "not found", ".go:", ".py:", "xit", "XIT"}

// Signs returns the verdicts in an output, in order.
func Signs(output string) (signs []Sign) {
	const mostSigns = 200
	for _, line := range lines(output) {
		if len(line) > 500 || !slices.ContainsFunc(signCues, func(cue string) bool { return strings.Contains(line, cue) }) {
			continue
		}
		bare := taskPrefix().ReplaceAllString(line, "")
		for _, format := range signFormats {
			if format.pattern().MatchString(bare) {
				signs = append(signs, Sign{Kinds: format.kinds, Failed: format.failed, Line: line})
				break
			}
		}
		if len(signs) == mostSigns {
			signs = slices.Delete(signs, mostSigns/4, mostSigns/2)
		}
	}
	return signs
}

// LastLine returns the last line of an output that says anything.
func LastLine(output string) string {
	for _, line := range slices.Backward(lines(output[max(0, len(output)-2000):])) {
		if line != "" {
			return line
		}
	}
	return ""
}

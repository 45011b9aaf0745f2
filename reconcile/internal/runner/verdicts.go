package runner

import (
	"regexp"
	"slices"
	"sync"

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
	cue     string // plain text that the line must hold
	pattern func() *regexp.Regexp
}

const good, bad = false, true

// signFormats are tried in order, and the first that fits is taken.
var signFormats = []signFormat{
	{compiledBuilds, bad, "error", lazy.Regexp(`\berror (TS|CS|FS|MSB)\d+:|^error(\[E\d+\]:|: could not compile)`)},
	{compiledBuilds, bad, "error: ", lazy.Regexp(`^\S+\.(c|cc|cpp|cxx|h|hpp|m|java|swift|zig|hs):\d+:(\d+:)? (fatal )?error: `)},
	{compiledBuilds, bad, "FAILED", lazy.Regexp(`^Build FAILED|^\*\* BUILD FAILED`)},
	{compiledBuilds, bad, "ompil", lazy.Regexp(`^Failed to compile|^== Compilation error in file|^\(.*\) Compilation failed$`)},
	{compiledBuilds, bad, "COMPILATION ERROR", lazy.Regexp(`^\[ERROR\] COMPILATION ERROR`)},
	{compiledBuilds, bad, "build ", lazy.Regexp(`\[build failed\]$|^ninja: build stopped: subcommand failed`)},
	{compiledBuilds, bad, "e: ", lazy.Regexp(`^e: \S+\.kts?:`)},
	{compiledBuilds, good, "Build ", lazy.Regexp(`^Build (succeeded|complete!)|^INFO: Build completed successfully`)},
	{compiledBuilds, good, "Finished ", lazy.Regexp(`^Finished .* target\(s\)`)},
	{compiledBuilds, good, "BUILD SUCCE", lazy.Regexp(`BUILD SUCCE(SS|EDED)`)},
	{compiledBuilds, good, "Compiled successfully", lazy.Regexp(`^\W*Compiled successfully`)},
	{builds, good, "built in", lazy.Regexp(`^✓ built in `)},

	{types, bad, " error", lazy.Regexp(`^Found \d+ errors? in \d+ files? \(|^[1-9]\d* errors?, \d+ warnings?, \d+ (informations?|notes?)|^svelte-check found [1-9]`)},
	{types, good, "0 errors", lazy.Regexp(`^0 errors, \d+ warnings?, \d+ (informations?|notes?)|^svelte-check found 0 errors`)},
	{types, good, "Success: ", lazy.Regexp(`^Success: no issues found`)},
	{analyses, bad, "[ERROR] Found", lazy.Regexp(`^\[ERROR\] Found \d+ errors?$`)},
	{analyses, good, "[OK]", lazy.Regexp(`^\[OK\] No errors$`)},
	{analyses, good, "No issues found!", lazy.Regexp(`^No issues found!`)},

	{lints, bad, " problem", lazy.Regexp(`^✖ \d+ problems? \([1-9]`)},
	{lints, bad, " issue", lazy.Regexp(`^[1-9]\d* issues?:$`)},
	{lints, bad, " inspected, ", lazy.Regexp(`^\d+ files? inspected, [1-9]\d* offenses? detected(, \d+ offenses? auto-?correctable)?$`)},
	{lints, bad, ".py:", lazy.Regexp(`^\S+\.py:\d+:\d+: [A-Z]+\d+ `)},
	{lints, bad, "Some errors were emitted", lazy.Regexp(`^[×✖] Some errors were emitted`)},
	{lints, bad, "^-", lazy.Regexp(`^\^-+\^? SC\d+ \(`)},
	{lints, bad, "Done linting!", lazy.Regexp(`^Done linting! Found \d+ violations?, [1-9]\d* serious`)},
	{lints, good, "Done linting!", lazy.Regexp(`^Done linting! Found 0 violations`)},
	{lints, good, "All checks passed!", lazy.Regexp(`^All checks passed!`)},
	{lints, good, " issues", lazy.Regexp(`^0 issues\.|mods/funs, found no issues\.$`)},
	{lints, good, "no offenses", lazy.Regexp(`no offenses detected$`)},
	{lints, good, "No ", lazy.Regexp(`^Checked \d+ files? in .* No fixes applied|^✔ No ESLint warnings`)},
	{lints, good, " 0 remaining", lazy.Regexp(`^Found \d+ errors? \(\d+ fixed, 0 remaining`)},

	{formats, bad, "ould ", lazy.Regexp(`^[Ww]ould reformat|^[1-9]\d* files? would be reformatted`)},
	{formats, bad, "Code style issues", lazy.Regexp(`^\[warn\] Code style issues found`)},
	{formats, bad, "Diff in ", lazy.Regexp(`^Diff in \S+\.rs`)},
	{formats, bad, "--check-formatted", lazy.Regexp(`^\*\* \(Mix\) mix format failed`)},
	{formats, good, " file", lazy.Regexp(`\d files? (already formatted|(would be )?left unchanged)|^All matched files use Prettier`)},

	{remote, bad, "fail", lazy.Regexp(`\tfail\t|^completed\tfailure`)},
	{remote, bad, "X ", lazy.Regexp(`^X \S`)},
	{remote, bad, `"conclusion"`, lazy.Regexp(`"conclusion": ?"(?i:failure)"`)},
	{remote, good, `"conclusion"`, lazy.Regexp(`"conclusion": ?"(?i:success)"`)},
	{remote, good, "\tpass\t", lazy.Regexp(`^\S.*\tpass\t`)},
	{remote, good, "✓ ", lazy.Regexp(`^✓ \S`)},
	{remote, good, "success", lazy.Regexp(`^completed\tsuccess|^All checks were successful|completed with 'success'`)},

	{nil, bad, "error", lazy.Regexp(`^Found [1-9]\d* errors?\b|^\S+:\d+(:\d+)?:? +error\b|^error during build`)},
	{nil, bad, "error", lazy.Regexp(`^npm error |^error: (script|[Rr]ecipe) .* (exited|failed)|^error Command failed|^Script .* returned with error code`)},
	{nil, bad, "ERR", lazy.Regexp(`^(npm|lerna) ERR! |ERROR task failed|^ERROR +run failed: |^ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|^ERROR: +\S+: commands failed$|^ERROR: Build did NOT complete`)},
	{nil, bad, "ELIFECYCLE", lazy.Regexp(`^\W*ELIFECYCLE`)},
	{nil, bad, "BUILD FAIL", lazy.Regexp(`BUILD FAIL(URE|ED)`)},
	{nil, bad, ": *** ", lazy.Regexp(`^g?make(\[\d+\])?: \*\*\* `)},
	{nil, bad, "ailed", lazy.Regexp(`^task: Failed to run task|^evaluation failed :\(|^nox > Session \S+ failed|^NX +Running targets? .* failed$`)},
	{nil, bad, "rake aborted!", lazy.Regexp(`^rake aborted!$`)},
	{nil, bad, ".go:", lazy.Regexp(`^(vet: )?\S+\.go:\d+:\d+: `)},
	// The shell's own name comes first. With a file's name there, it is a start-up file that complains.
	{nil, bad, "not found", lazy.Regexp(`^(\S*/)?((ba|da|z)?sh|\(eval\)):.*(command not found|: not found$)`)},
	{nil, bad, "xit", lazy.Regexp(`^[Ee]xit( [Cc]ode| status)?[:= ]+[1-9]\d*$`)},
	{nil, bad, "EXIT", lazy.Regexp(`^EXIT([ _]CODE| STATUS)?[:= ]+[1-9]\d*$`)},
}

// Signs returns the verdicts in an output, in order. Of very many, it keeps the first and the last.
func Signs(output string) (signs []Sign) {
	const mostSigns = 200
	for l := range lines(output) {
		if len(l.text) > longestVerdict {
			continue
		}
		inner, prefixed := l.unprefixed()
		format := signFormatOf(inner.text)
		if format == nil && prefixed {
			format = signFormatOf(l.text)
		}
		if format != nil {
			signs = append(signs, Sign{Kinds: format.kinds, Failed: format.failed, Line: l.text})
		}
		if len(signs) == mostSigns {
			signs = slices.Delete(signs, mostSigns/4, mostSigns/2)
		}
	}
	return signs
}

var signCues = sync.OnceValue(func() cues { return cuesOf(signFormats, func(f signFormat) string { return f.cue }) })

func signFormatOf(text string) *signFormat {
	for i := range signCues().in(text) {
		if format := &signFormats[i]; format.pattern().MatchString(text) {
			return format
		}
	}
	return nil
}

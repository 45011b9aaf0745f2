package runner

import (
	"slices"
	"strings"
	"sync"
)

// Sign is a line by which a compiler, linter or type checker gives its verdict.
type Sign struct {
	// Kinds is empty for a line that any program might print.
	Kinds  []Kind
	Failed bool
	Line   string
	// Whole means that all that the command ran has passed. Stage means that it is a hook manager's row for one hook.
	Whole, Stage bool
}

type signFormat struct {
	kinds []Kind
	says  saying
	pattern
}

type saying int

const (
	good saying = iota
	allGood
	bad
)

// signFormats are tried in order, and the first that fits is taken.
var signFormats = sync.OnceValue(func() []signFormat {
	return []signFormat{
		{compiledBuilds, bad, cued("error ", `error (TS|CS|FS|MSB)\d+:`)},
		{compiledBuilds, bad, cued("error", `^error(\[E\d+\]:|: could not compile)`)},
		{compiledBuilds, bad, cued("error: ", `^\S+\.(c|cc|cpp|cxx|h|hpp|m|java|swift|zig|hs):\d+:(\d+:)? (fatal )?error: [^-]`)},
		{compiledBuilds, bad, cued("FAILED", `^(Build FAILED|\*\* BUILD FAILED)`)},
		{compiledBuilds, bad, cued("ompil", `^(Failed to compile|== Compilation error in file|\(.*\) Compilation failed$)`)},
		{compiledBuilds, bad, cued("COMPILATION ERROR", `^\[ERROR\] COMPILATION ERROR`)},
		{compiledBuilds, bad, cued(" failed", `^(.*\[build failed\]$|ninja: build stopped: subcommand failed)`)},
		{builds, bad, cued("Build error", `^> Build error occurred`)},
		{compiledBuilds, bad, cued("e: ", `^e: \S+\.kts?:`)},
		{compiledBuilds, good, cued("Build ", `^(Build (succeeded|complete!)|INFO: Build completed successfully)`)},
		{compiledBuilds, good, cued("Finished ", `^Finished .* target\(s\)`)},
		{compiledBuilds, allGood, cued("BUILD SUCCE", `BUILD SUCCE(SS|EDED)`)},
		{compiledBuilds, good, cued("Compiled successfully", `^\W*Compiled successfully`)},
		{compiledBuilds, bad, cued("cargo ", `^cargo (build|check): [1-9]\d* errors?, `)}, // as rtk sums it up
		{compiledBuilds, good, cued("cargo ", `^cargo (build|check)(: 0 errors, | \(\d+ crates compiled\))`)},
		// The .NET SDK translates its count of errors.
		{compiledBuilds, bad, cued("(s)", `^[1-9]\d* (Error|Erro|Erreur|Errores)\(s\)$`)},
		{compiledBuilds, good, cued("(s)", `^0 (Error|Erro|Erreur|Errores)\(s\)$`)},
		{builds, good, cued("built in ", `^✓ built in |\d+ page\(s\) built in `)},
		{builds, good, cued("Build success in ", `Build success in \d+`)},
		{builds, good, cued("created ", `^created \S+ in [\d.]+m?s$`)},
		{builds, good, cued("Bundled ", `^Bundled \d+ modules? in `)},

		{types, bad, cued(" error", `^(Found \d+ errors? in \d+ files? \(|`+
			`[1-9]\d* errors?, \d+ warnings?, \d+ (informations?|notes?)|svelte-check found [1-9])`)},
		{types, good, cued("0 errors", `^(0 errors, \d+ warnings?, \d+ (informations?|notes?)|svelte-check found 0 errors)`)},
		{types, good, cued("Success: ", `^Success: no issues found`)},
		{analyses, bad, cued("[ERROR] Found", `^\[ERROR\] Found \d+ errors?$`)},
		{analyses, good, cued("[OK]", `^\[OK\] No errors$`)},
		{analyses, good, cued("No issues found!", `^No issues found!`)},

		{lints, bad, cued(" problem", `^✖ \d+ problems? \([1-9]`)},
		{lints, bad, cued(" issue", `^[1-9]\d* issues?:$`)},
		{lints, bad, cued(" inspected, ", `^\d+ files? inspected, [1-9]\d* offenses? detected(, \d+ offenses? auto-?correctable)?$`)},
		{lints, bad, cued(".py:", `^\S+\.py:\d+:\d+: [A-Z]+\d+ `)},
		{lints, bad, cued("Some errors were emitted", `^[×✖] Some errors were emitted`)},
		{lints, bad, cued("^-", `^\^-+\^? SC\d+ \(`)},
		{lints, bad, cued("Done linting!", `^Done linting! Found \d+ violations?, [1-9]\d* serious`)},
		{lints, good, cued("Done linting!", `^Done linting! Found 0 violations`)},
		{lints, good, cued("All checks passed!", `^All checks passed!`)},
		{lints, good, cued(" issues", `^0 issues\.|mods/funs, found no issues\.$`)},
		{lints, good, cued("no offenses", `no offenses detected$`)},
		{lints, good, cued("No ", `^(Checked \d+ files? in .* No fixes applied|✔ No ESLint warnings)`)},
		{lints, bad, cued("Summary: ", `^Summary: [1-9]\d* error\(s\)$`)},
		{lints, good, cued("Summary: ", `^Summary: 0 error\(s\)$`)},
		{lints, good, cued(" problem", `^✖ \d+ problems? \(0 errors`)},
		{lints, bad, cued("too many warnings", `^ESLint found too many warnings`)},
		{lints, good, cued(" 0 errors", `^(Found \d+ warnings? and 0 errors|cargo clippy: 0 errors)`)},
		{lints, bad, cued(" and ", `^Found \d+ warnings? and [1-9]\d* errors?\.$`)},
		{lints, good, cued("cargo clippy", `^cargo clippy: No issues found`)},
		{lints, good, cued("Fixed ", `^Checked \d+ files? in .* Fixed \d+ files?`)},
		{lints, good, cued("is valid", `^Success! The configuration is valid`)},
		{lints, good, cued(" 0 remaining", `^Found \d+ errors? \(\d+ fixed, 0 remaining`)},

		{formats, bad, cued("ould ", `^([Ww]ould reformat|[1-9]\d* files? would be reformatted)`)},
		{formats, bad, cued("Code style issues", `^\[warn\] Code style issues found`)},
		{formats, bad, cued("Diff in ", `^Diff in \S+\.rs`)},
		{formats, bad, cued("--check-formatted", `^\*\* \(Mix\) mix format failed`)},
		{formats, good, cued(" file", ` files? (already formatted|(would be )?left unchanged|use Prettier code style)`)},

		{nil, allGood, cued("uccessful", `^(Tasks: +(\d+) successful, (\d+) total$|NX +Successfully ran targets? )`)},
		{nil, allGood, cued("congratulations", `^congratulations :\)`)},
		{nil, bad, cued("error", `^(Found [1-9]\d* errors?\b|\S+:\d+(:\d+)?:? +error\b|error during build)`)},
		{nil, bad, cued("error", `^(npm error |error: (script|[Rr]ecipe) .* (exited|failed)|`+
			`error Command failed|Script .* returned with error code)`)},
		{nil, bad, cued("ERR", `^(npm|lerna) ERR! |ERROR task failed|^ERROR +run failed: |^ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|`+
			`^ERROR: +\S+: commands failed$|^ERROR: Build did NOT complete`)},
		{nil, bad, cued("ELIFECYCLE", `^\W*ELIFECYCLE`)},
		{nil, bad, cued("BUILD FAIL", `BUILD FAIL(URE|ED)`)},
		{nil, bad, cued(": *** ", `^g?make(\[\d+\])?: \*\*\* `)},
		{nil, bad, cued("ailed", `^(task: Failed to run task|evaluation failed :\(|nox > Session \S+ failed|NX +Running targets? .* failed$)`)},
		{nil, bad, cued("rake aborted!", `^rake aborted!$`)},
		{nil, bad, cued(".go:", `^(vet: )?\S+\.go:\d+:\d+: `)},
		// The shell's own name comes first. With a file's name there, it is a start-up file that complains.
		{nil, bad, cued("not found", `^(\S*/)?((ba|da|z)?sh|\(eval\)):.*(command not found|: not found$)`)},
		{nil, bad, cued("xit", `^[Ee]xit( [Cc]ode| status)?[:= ]+[1-9]\d*$`)},
		{nil, bad, cued("EXIT", `^EXIT([ _]CODE| STATUS)?[:= ]+[1-9]\d*$`)},
	}
})

// Signs returns the verdicts in an output, in order. Of very many, it keeps the first and the last.
func Signs(output string) (signs []Sign) {
	const mostSigns = 200
	underLintStaged := strings.Contains(output, "staged files")
	for l := range lines(output) {
		if sign, ok := stageIn(l, underLintStaged); ok {
			signs = append(signs, sign)
		} else if format := signFormatOf(l); format != nil {
			signs = append(signs, Sign{Kinds: format.kinds, Failed: format.says == bad, Whole: format.says == allGood, Line: l.text})
		}
		if len(signs) == mostSigns {
			signs = slices.Delete(signs, mostSigns/4, mostSigns/2)
		}
	}
	return signs
}

// fallsShort is true of turbo's "Tasks: 3 successful, 4 total".
func fallsShort(text string) bool {
	words := strings.Fields(text)
	return len(words) == 5 && words[0] == "Tasks:" && words[1] != words[3]
}

func signFormatOf(l line) *signFormat {
	formats := signFormats()
	for _, form := range l.forms() {
		for i := range formats {
			if formats[i].matches(&form) && !fallsShort(form.text) {
				return &formats[i]
			}
		}
	}
	return nil
}

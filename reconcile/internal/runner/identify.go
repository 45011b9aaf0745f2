// Package runner knows the programs that check code: which kind of check a command is, and what its output says.
package runner

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// Kind is a kind of check.
type Kind string

// The kinds of check.
const (
	Test   Kind = "test"
	Build  Kind = "build"
	Lint   Kind = "lint"
	Types  Kind = "types"
	Format Kind = "format"
	CI     Kind = "ci" // a remote pipeline, read through its client
)

// Check is a command recognised as checking code. Seals hold it, so its JSON names must stay as they are.
type Check struct {
	Tool string `json:"tool"`
	// Kinds are what it is known to check. A task with a name such as "ci" has none.
	Kinds []Kind `json:"kinds,omitempty"`
	// Language is the family of files that it checks, if it is only one.
	Language string `json:"language,omitempty"`
	// Filters are the arguments that narrow it to a part of the project.
	Filters []string `json:"filters,omitempty"`
	// Dir is the folder that a flag sends it to, if any.
	Dir string `json:"-"`
	// Task means that the project defines what it runs.
	Task bool `json:"task,omitempty"`
}

var (
	interpreters = lazy.Set("python python3 node ruby php perl sh bash zsh tsx ts-node pwsh")
	inquiries    = lazy.Set("--version --help -h version help")
	// narrowingFlags select tests or packages by their value; valuedFlags have a value that selects nothing.
	narrowingFlags = lazy.Set("-run -k -m -t -g -e -E -p --filter --grep --package --test --bin --testNamePattern --testPathPattern " +
		"--testPathPatterns --test-name-pattern --tests -Dtest -pl --example --project --workspace -R --spec --gtest_filter --name")
	valuedFlags = lazy.Set("-count -timeout -tags -parallel -coverprofile -n -j -c -C -o -D -W -A -f --config --reporter --tb " +
		"--features --manifest-path --target --timeout --test-threads --maxfail --configuration --verbosity --logger --format --cov " +
		"--cov-report --workers --retries --profile --jobs --color --framework --preload --test-dir --junitxml --junit-xml --summary " +
		"--seed --ignore --ignore-glob --deselect --exclude --dist --output-format --select --ext --outDir --outdir --pool " +
		"--environment -coverpkg -ldflags")
	wholeProject = lazy.Set(". ./ ./... ... run test tests spec src discover check all watch")
)

// Identify recognises a step as a check. custom lists the project's own commands by kind.
func Identify(step shell.Step, custom map[Kind][]string) (Check, bool) {
	if len(step.Args) == 0 {
		return Check{}, false
	}
	args := append([]string{step.Program()}, step.Args[1:]...)
	if check, ok := customCheck(args, custom); ok {
		return check, true
	}
	if asksAboutTool(args[1:]) || step.Looks() {
		return Check{}, false
	}
	if testsByExpression(args[0]) && slices.ContainsFunc(args[1:], testExpression().MatchString) {
		return Check{Tool: args[0], Kinds: tests}, true
	}
	if interpreters(args[0]) && len(args) > 1 {
		if slices.Contains(args, "--test") {
			rest := slices.DeleteFunc(args[1:], func(arg string) bool { return arg == "--test" })
			return Check{Tool: "node --test", Kinds: tests, Language: "js", Filters: filters(rest)}, true
		}
		if script := step.Operands(); len(script) > 0 && !slices.Contains(args, "-c") && !slices.Contains(args, "-e") {
			args = slices.Clone(args[slices.Index(args, script[0]):])
			args[0] = shell.Step{Args: args}.Program()
		}
	}
	if check, ok := knownTool(args); ok {
		return check, len(check.Kinds) > 0
	}
	if strings.Contains(step.Args[0], "/") && testBinary().MatchString(args[0]) && len(step.Operands()) == 0 {
		return Check{Tool: args[0], Kinds: tests, Filters: filters(args[1:])}, true
	}
	return identifyTask(args)
}

var (
	testBinary = lazy.Regexp(`^([\w-]+[_.-])?(unit)?tests?$`)
	// R, Julia and Clojure have no command that starts the tests.
	testsByExpression = lazy.Set("R Rscript julia clojure clj")
	testExpression    = lazy.Regexp(`\b(devtools::test|test_(local|dir|file|check)|Pkg\.test)\(|^-[AMX]\S*:test\b`)
)

// Inquires reports whether a step only asks a tool about itself, or has it list what it would check.
func Inquires(step shell.Step) bool {
	if len(step.Args) == 0 {
		return false
	}
	check, known := knownTool(append([]string{step.Program()}, step.Args[1:]...))
	return known && len(check.Kinds) == 0 || asksAboutTool(step.Args[1:])
}

// asksAboutTool is true of "help test", but not of "test -run help".
func asksAboutTool(args []string) bool {
	for i, arg := range args {
		if inquiries(arg) && (i == 0 || strings.HasPrefix(arg, "-")) {
			return true
		}
	}
	return false
}

func customCheck(args []string, custom map[Kind][]string) (check Check, found bool) {
	for _, kind := range []Kind{Test, Build, Lint, Types, Format} {
		for _, line := range custom[kind] {
			steps, _ := shell.Parse(line)
			if len(steps) == 0 {
				continue
			}
			wanted := steps[len(steps)-1]
			if n := len(wanted.Args); len(args) >= n && args[0] == wanted.Program() && slices.Equal(args[1:n], wanted.Args[1:]) {
				check, found = Check{Tool: line, Kinds: append(check.Kinds, kind), Filters: filters(args[n:]), Task: true}, true
			}
		}
	}
	return check, found
}

func knownTool(args []string) (Check, bool) {
	program, _, _ := strings.Cut(args[0], "@")
	isToolchain := func(arg string) bool { return strings.HasPrefix(arg, "+") } // cargo +nightly
	args = append([]string{program}, slices.DeleteFunc(slices.Clone(args[1:]), isToolchain)...)
	dir := ""
	if len(args) > 2 && args[1] == "-C" {
		dir = args[2]
		args = slices.Delete(args, 1, 3)
	}
	command := strings.Join(args[:min(len(args), 3)], " ") + " "
	for _, t := range tools {
		if !strings.HasPrefix(command, t.call) || command[len(t.call)] != ' ' {
			continue
		}
		rest := args[min(len(args), strings.Count(t.call, " ")+1):]
		check := Check{Tool: t.call, Kinds: t.kinds, Language: t.language, Filters: filters(rest), Dir: dir}
		switch {
		case slices.ContainsFunc(rest, func(arg string) bool { return slices.Contains(strings.Fields(t.unless), arg) }):
			check.Kinds = nil
		case slices.Contains(rest, "--no-run") || t.call == "go test" && slices.Contains(rest, "-c"):
			check.Kinds = compiledBuilds
		case slices.Contains(rest, "--noEmit"):
			check.Kinds = []Kind{Types, Build}
		}
		return check, true
	}
	return Check{}, false
}

func filters(args []string) (found []string) {
	for i := 0; i < len(args); i++ {
		flag, value, attached := strings.Cut(args[i], "=")
		switch {
		case strings.HasPrefix(flag, "-only-testing:"):
			found = append(found, strings.TrimPrefix(flag, "-only-testing:"))
		case narrowingFlags(flag) && attached:
			found = append(found, value)
		case narrowingFlags(flag) && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"):
			i++
			found = append(found, args[i])
		case valuedFlags(flag) && !attached:
			i++
		case !strings.HasPrefix(flag, "-") && !attached && namesPart(flag):
			found = append(found, flag)
		}
	}
	// -p also names a pytest plugin to leave out, or the compiler's settings.
	return slices.DeleteFunc(found, func(filter string) bool { return strings.HasPrefix(filter, "no:") || filter == "tsconfig.json" })
}

var prebuilt = lazy.Regexp(`--(no|skip)-(re)?(build|compile)\b|test-without-building|surefire:test|-x :?\S*(compile|classes)|\bvstest\b|` +
	`^ctest\b|` +
	`^\S*/[\w-]*tests?(\.exe)?( |$)|^(node|mocha|jest|ava)\b.* (\./)?(dist|build|out)/`)

// UsesEarlierBuild reports whether a command tests what was last built, and builds nothing itself.
func UsesEarlierBuild(command string) bool { return prebuilt().MatchString(command) }

// namesPart reports whether an argument picks a part of the project. A bare number is some flag's value.
func namesPart(arg string) bool {
	return !wholeProject(strings.TrimSuffix(arg, "/")) && !strings.HasSuffix(arg, ".sln") && strings.Trim(arg, "0123456789") != ""
}

package runner

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var (
	packageManagers = lazy.Set("npm pnpm yarn bun deno composer")
	taskRunners     = lazy.Set("make gmake just task mise rake turbo nx lerna moon tox nox hatch poe pixi invoke mage bazel bazelisk sbt lein cabal stack xcodebuild xtask hk pre-commit prek lefthook")
	jvmBuilders     = lazy.Set("mvn mvnw gradle gradlew")
	// directing words and flags say where or how a task runs, not which.
	directingWords = lazy.Set("run run-script r task exec run-many affected foreach workspaces")
	directingFlags = lazy.Set("-C -f -w -F -j --filter --prefix --cwd --dir --workspace workspace --directory --file -scheme -destination -project -workspace -pl --tests")

	taskWords = lazy.Table(func() map[Kind]string {
		return map[Kind]string{
			Test:   "test tests spec specs e2e unit integration coverage cov pytest jest vitest rspec smoke",
			Build:  "build compile bundle assemble dist",
			Lint:   "lint linter lints eslint clippy vet rubocop ruff biome checkstyle detekt ktlint",
			Types:  "typecheck typechecks types type tsc mypy pyright typing",
			Format: "fmt format prettier spotless",
		}
	})
	// umbrellaWords name tasks that may run any check.
	umbrellaWords = lazy.Set("check checks ci verify validate all qa precommit pre preflight quality gate gates default release")
	housekeeping  = lazy.Set("install i add remove rm uninstall update upgrade view info ls list init link publish pack audit outdated why config setup clean watch dev start serve use trust tasks")
	scriptName    = lazy.Regexp(`\.(sh|bash|py|js|mjs|ts|rb|ps1)$`)
)

func identifyTask(args []string) (Check, bool) {
	program := args[0]
	if program == "cargo" && len(args) > 1 && (args[1] == "make" || args[1] == "xtask") {
		program, args = "xtask", args[1:]
	}
	names, rest := taskNames(args[1:])
	check := Check{Tool: strings.Join(append([]string{program}, names...), " "), Task: true}
	switch {
	case jvmBuilders(program):
		return jvmCheck(check, names, args)
	case packageManagers(program):
		if len(names) == 0 || housekeeping(names[0]) || names[0] == "ci" && args[1] == "ci" {
			return Check{}, false
		}
		if known, ok := knownTool(args[slices.Index(args, names[0]):]); ok { // yarn jest
			return known, len(known.Kinds) > 0
		}
		names, rest = names[:1], append(slices.Clone(names[1:]), rest...)
		check.Tool = program + " " + names[0]
		if program != "composer" {
			check.Language = "js"
		}
	case taskRunners(program):
		if len(names) == 0 || program == "pre-commit" || program == "lefthook" {
			if strings.HasSuffix(program, "make") {
				check.Kinds = builds
			}
			return check, !slices.ContainsFunc(names, housekeeping)
		}
	case scriptName().MatchString(program) || slices.Contains([]string{"ci", "lint", "build", "check"}, program):
		check.Tool, names = program, []string{scriptName().ReplaceAllString(program, "")}
		if len(args) > 1 {
			names = append(names, args[1])
		}
	default:
		return Check{}, false
	}
	kinds, umbrella, qualifiers := kindsOfTasks(names)
	check.Kinds, check.Filters = kinds, append(filters(rest), qualifiers...)
	return check, len(kinds) > 0 || umbrella
}

// taskNames separates the tasks from the arguments that are passed on to them.
func taskNames(args []string) (names, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return names, append(rest, args[i+1:]...)
		case directingFlags(arg):
			i++
		case strings.HasPrefix(arg, "-") && len(names) > 0:
			rest = append(rest, arg)
			if narrowingFlags(arg) && i+1 < len(args) {
				i++
				rest = append(rest, args[i])
			}
		case !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && (len(names) > 0 || !directingWords(arg)):
			names = append(names, arg)
		}
	}
	return names, rest
}

// kindsOfTasks reads a task's purpose from its name. In test:unit, "unit" narrows it.
func kindsOfTasks(names []string) (kinds []Kind, umbrella bool, qualifiers []string) {
	for _, name := range names {
		parts := terms.Parts(strings.NewReplacer(":", "-", "/", "-", ".", "-").Replace(name))
		if slices.ContainsFunc(parts, func(part string) bool { return part != "list" && housekeeping(part) }) {
			continue
		}
		for _, part := range parts {
			kind, ok := taskWords(part)
			if ok && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
			if slices.Contains([]string{"e2e", "integration", "smoke"}, part) {
				qualifiers = append(qualifiers, part)
			}
			umbrella = umbrella || umbrellaWords(part)
		}
	}
	return kinds, umbrella, qualifiers
}

// jvmCheck follows the life cycle: the later phases run the tests unless told not to.
func jvmCheck(check Check, goals, args []string) (Check, bool) {
	check.Language, check.Task = "jvm", false
	skipped := slices.ContainsFunc(args, func(arg string) bool {
		return (strings.HasPrefix(arg, "-DskipTests") || strings.HasPrefix(arg, "-Dmaven.test.skip")) && !strings.HasSuffix(arg, "=false")
	}) || strings.Contains(strings.Join(args, " "), "-x test")
	check.Kinds, _, _ = kindsOfTasks(goals)
	if slices.ContainsFunc(goals, func(goal string) bool {
		return slices.Contains([]string{"package", "verify", "install", "build", "check"}, goal[strings.LastIndex(goal, ":")+1:])
	}) {
		check.Kinds = append(check.Kinds, Test, Lint)
	}
	if len(check.Kinds) == 0 {
		return check, false
	}
	check.Kinds = slices.DeleteFunc(append(check.Kinds, Build, Types), func(kind Kind) bool { return kind == Test && skipped })
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, "-Dtest="); ok {
			check.Filters = append(check.Filters, value)
		} else if (arg == "--tests" || arg == "-pl") && i+1 < len(args) {
			check.Filters = append(check.Filters, args[i+1])
		}
	}
	return check, true
}

var echoedLine = lazy.Regexp(`^(?:\[[\w:. -]+\] |[\w@/:.-]+: )?(?:[>$+] )?([\w./-]+(?: .*)?)$`)

// Echoed returns the checks that a task says it started, as npm, make and mise do.
func Echoed(output string) (checks []Check) {
	const mostLines = 400
	for i, line := range lines(output) {
		if i > mostLines && !strings.ContainsAny(line, "$>") || len(line) > 300 {
			continue
		}
		match := echoedLine().FindStringSubmatch(line)
		if match == nil || !strings.Contains(line, " ") {
			continue
		}
		steps, _ := capture.ParseCommand(match[1])
		for _, step := range steps {
			if check, ok := Identify(step, nil); ok && len(check.Kinds) > 0 && (!check.Task || match[1] != line) {
				checks = append(checks, check)
			}
		}
	}
	return checks
}

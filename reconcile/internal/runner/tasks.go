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
	taskRunners     = lazy.Set("make gmake just task mise rake turbo nx lerna moon tox nox hatch poe pixi invoke mage bazel bazelisk sbt mill lein bb cabal stack rebar3 mix xcodebuild fastlane melos rush xtask hk pre-commit prek lefthook")
	jvmBuilders     = lazy.Set("mvn mvnw gradle gradlew")
	// directing words and flags say where or how a task runs, not which.
	directingWords = lazy.Set("run run-script r task exec run-many affected foreach workspaces")
	directingFlags = lazy.Set("-C -f -w -F -j --filter --prefix --cwd --dir --workspace workspace --directory --file -scheme -destination -project -workspace -configuration -sdk -derivedDataPath -pl --tests --scope --projects")

	taskWords = lazy.Table(func() map[Kind]string {
		return map[Kind]string{
			Test:   "test tests spec specs e2e unit integration coverage cov pytest jest vitest rspec smoke eunit ct",
			Build:  "build compile bundle assemble dist",
			Lint:   "lint linter lints eslint clippy vet rubocop ruff biome checkstyle detekt ktlint credo phpcs",
			Types:  "typecheck typechecks types type tsc mypy pyright typing phpstan dialyzer",
			Format: "fmt format prettier spotless scalafmt",
		}
	})
	// umbrellaWords name tasks that may run any check.
	umbrellaWords = lazy.Set("check checks ci verify validate all qa precommit pre preflight quality gate gates default release")
	housekeeping  = lazy.Set("install i add remove rm uninstall update upgrade view info ls list init link publish pack audit outdated why config setup prepare clean watch dev start serve use trust tasks")
	makeDryRuns   = lazy.Set("-n --dry-run --just-print")
	scriptName    = lazy.Regexp(`\.(sh|bash|py|js|mjs|ts|rb|ps1)$`)
)

func identifyTask(args []string) (Check, bool) {
	program := args[0]
	if program == "cargo" && len(args) > 1 && (args[1] == "make" || args[1] == "xtask") {
		program, args = "xtask", args[1:]
	}
	names, rest := taskNames(args[1:])
	if program == "bazel" || program == "bazelisk" { // what follows the verb are targets
		verb := min(1, len(names))
		names, rest = names[:verb], slices.DeleteFunc(slices.Clone(names[verb:]), func(target string) bool { return target == "//..." })
	}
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
		if strings.HasSuffix(program, "make") && slices.ContainsFunc(args, makeDryRuns) {
			return Check{}, false
		}
		if len(names) == 0 || program == "pre-commit" || program == "prek" || program == "lefthook" {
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
	umbrella = umbrella || program == "tox" || program == "nox" // an environment such as py312 may run anything
	check.Kinds, check.Filters = kinds, append(filters(rest), qualifiers...)
	return check, len(kinds) > 0 || umbrella
}

// taskNames separates the tasks from the arguments that are passed on to them.
func taskNames(args []string) (names, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return names, append(rest, args[i+1:]...)
		case strings.HasPrefix(arg, "--target=") && len(names) == 0, strings.HasPrefix(arg, "--targets="): // nx
			_, targets, _ := strings.Cut(arg, "=")
			names = append(names, strings.Split(targets, ",")...)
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

var compilesTests = lazy.Regexp(`^clean$|^test-compile$|(^|:)(compile\w*|assemble\w*|testClasses)$`)

// jvmCheck follows the life cycle: the later phases run the tests unless told not to.
func jvmCheck(check Check, goals, args []string) (Check, bool) {
	check.Language, check.Task = "jvm", false
	skipped := slices.ContainsFunc(args, func(arg string) bool {
		return (strings.HasPrefix(arg, "-DskipTests") || strings.HasPrefix(arg, "-Dmaven.test.skip")) && !strings.HasSuffix(arg, "=false")
	}) || strings.Contains(strings.Join(args, " "), "-x test") || strings.Contains(strings.Join(args, " "), "--exclude-task test")
	check.Kinds, _, _ = kindsOfTasks(goals)
	if !slices.ContainsFunc(goals, func(goal string) bool { return !compilesTests().MatchString(goal) }) {
		skipped = true
	}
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

var (
	// announcement is how npm, yarn, pnpm -r, set -x, task, tox and nox say what they start.
	announcement = lazy.Regexp(`^(?:[>$+]|\S+ [\w:-]+\$|task: \[[\w:-]+\]|nox >|[\w. -]+: commands\[\d+\](?:>| \|)) (.+)`)
	// bareCommand is how make and just say it.
	bareCommand = lazy.Regexp(`^[\w./-]+(?:=\S*)? `)
)

// Echoed returns the checks that a task says it started, as npm, make and mise do.
func Echoed(output string) (checks []Check) {
	// Parsing is slow, so only so many lines of each sort are parsed.
	announced, bare := 400, 400
	for l := range lines(output) {
		if len(l.text) > longestVerdict || announced+bare == 0 {
			continue
		}
		if command, ok := announcedIn(l); ok && announced > 0 {
			announced--
			checks = append(checks, checksIn(command)...)
		} else if bare > 0 {
			bare--
			if inner, _ := l.unprefixed(); !l.indented && bareCommand().MatchString(inner.text) {
				checks = append(checks, slices.DeleteFunc(checksIn(inner.text), func(check Check) bool { return check.Task && inner.task == "" })...)
			}
		}
	}
	return checks
}

func announcedIn(l line) (command string, found bool) {
	if !strings.ContainsAny(l.text, ">$+[") {
		return "", false
	}
	inner, _ := l.unprefixed()
	for _, text := range []string{l.text, inner.text} {
		if match := announcement().FindStringSubmatch(text); match != nil {
			return match[1], true
		}
	}
	return "", false
}

func checksIn(command string) (checks []Check) {
	steps, _ := capture.ParseCommand(command)
	for _, step := range steps {
		if check, ok := Identify(step, nil); ok && len(check.Kinds) > 0 {
			checks = append(checks, check)
		}
	}
	return checks
}

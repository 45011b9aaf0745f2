package runner

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/shell"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

var (
	packageManagers = lazy.Set("npm pnpm yarn bun deno composer")
	taskRunners     = lazy.Set("make gmake just task mise rake turbo nx lerna moon tox nox hatch poe pixi invoke mage bazel bazelisk " +
		"sbt mill lein bb cabal stack rebar3 mix xcodebuild fastlane melos rush xtask hk pre-commit prek lefthook")
	jvmBuilders = lazy.Set("mvn mvnw gradle gradlew")
	// directing words and flags say where or how a task runs, not which.
	directingWords = lazy.Set("run run-script r task exec run-many affected foreach workspaces")
	directingFlags = lazy.Set("-f -w -j --file -scheme -destination -project -workspace -configuration -sdk -derivedDataPath --projects")
	folderFlags    = lazy.Set("-C --prefix --cwd --dir --directory")
	partFlags      = lazy.Set("-F --filter --workspace workspace --scope -pl --tests -Dtest")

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
	housekeeping  = lazy.Set("install i add remove rm uninstall update upgrade view info ls list init link publish pack audit " +
		"outdated why config setup prepare clean watch dev start serve use trust tasks")
	makeDryRuns = lazy.Set("-n --dry-run --just-print")
	scriptName  = lazy.Regexp(`\.(sh|bash|py|js|mjs|ts|rb|ps1)$`)
)

func identifyTask(args []string) (Check, bool) {
	program := args[0]
	if program == "cargo" && len(args) > 1 && (args[1] == "make" || args[1] == "xtask") {
		program, args = "xtask", args[1:]
	}
	call := parseTaskCall(args[1:])
	names, rest := call.names, call.rest
	if program == "bazel" || program == "bazelisk" { // what follows the verb are targets
		verb := min(1, len(names))
		names, rest = names[:verb], slices.DeleteFunc(slices.Clone(names[verb:]), func(target string) bool { return target == "//..." })
	}
	check := Check{Tool: strings.Join(append([]string{program}, names...), " "), Task: true, Dir: call.dir, Filters: call.parts}
	switch {
	case jvmBuilders(program):
		return jvmCheck(check, names, args)
	case packageManagers(program):
		if len(names) == 0 || housekeeping(names[0]) || names[0] == "ci" && args[1] == "ci" {
			return Check{}, false
		}
		if names[0] == "turbo" || names[0] == "nx" || names[0] == "lerna" {
			return identifyTask(args[slices.Index(args, names[0]):])
		}
		if known, ok := knownTool(args[slices.Index(args, names[0]):]); ok { // yarn jest
			known.Dir, known.Filters = check.Dir, append(known.Filters, call.parts...)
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
		if len(args) > 1 && !strings.ContainsAny(args[1], "/.$") {
			names = append(names, args[1])
		}
		if !namesItsPurpose(names[0]) {
			names[0] = strings.Join(slices.DeleteFunc(terms.Parts(names[0]), func(part string) bool { return !umbrellaWords(part) }), "-")
		}
	default:
		return Check{}, false
	}
	kinds, umbrella, qualifiers := kindsOfTasks(names)
	umbrella = umbrella || program == "tox" || program == "nox" // an environment such as py312 may run anything
	check.Kinds, check.Filters = kinds, slices.Concat(filters(rest), qualifiers, call.parts)
	return check, len(kinds) > 0 || umbrella
}

// namesItsPurpose is true of run-tests, build and test_login, but not of build-index or seed-test-data.
func namesItsPurpose(script string) bool {
	parts := terms.Parts(script)
	kindOf := func(part string) Kind { kind, _ := taskWords(part); return kind }
	if len(parts) == 0 || kindOf(parts[0]) == Test || kindOf(parts[len(parts)-1]) != "" {
		return true
	}
	return !slices.ContainsFunc(parts, func(part string) bool {
		return kindOf(part) == "" && !umbrellaWords(part) && part != "run" && part != "and"
	})
}

// taskCall is what a task runner is told.
type taskCall struct {
	// names are the tasks, and rest the arguments that are passed on to them.
	names, rest []string
	// dir and parts are the folder, and the packages or tests, that it is to keep to.
	dir   string
	parts []string
}

func parseTaskCall(args []string) (call taskCall) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		flag, value, attached := strings.Cut(arg, "=")
		isFlag := strings.HasPrefix(arg, "-")
		takesValue := folderFlags(arg) || partFlags(arg) || directingFlags(arg) || narrowingFlags(arg) && len(call.names) > 0
		if takesValue && i+1 < len(args) {
			i++
			value, arg = args[i], flag+"="+args[i]
		}
		switch {
		case arg == "--":
			call.rest = append(call.rest, args[i+1:]...)
			return call
		case attached && (flag == "--target" && len(call.names) == 0 || flag == "--targets"): // nx
			call.names = append(call.names, strings.Split(value, ",")...)
		case folderFlags(flag):
			call.dir = value
		case partFlags(flag) && value != "*" && !strings.HasPrefix(value, "-"):
			call.parts = append(call.parts, value)
		case partFlags(flag) || directingFlags(flag) || strings.HasPrefix(value, "-"):
		case isFlag && len(call.names) > 0:
			call.rest = append(call.rest, arg)
		case !isFlag && !attached && (len(call.names) > 0 || !directingWords(arg)):
			call.names = append(call.names, arg)
		}
	}
	return call
}

// kindsOfTasks reads a task's purpose from its name. In test:unit, "unit" narrows it.
func kindsOfTasks(names []string) (kinds []Kind, umbrella bool, qualifiers []string) {
	for _, name := range names {
		parts := terms.Parts(strings.NewReplacer(":", "-", "/", "-", ".", "-").Replace(name))
		isSuite := len(parts) > 1 && parts[0] == "test" && slices.Contains([]string{"install", "config", "publish", "upgrade"}, parts[1])
		if !isSuite && slices.ContainsFunc(parts, func(part string) bool { return part != "list" && housekeeping(part) }) {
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

var (
	skipsTests    = lazy.Regexp(` (-DskipTests|-Dmaven\.test\.skip[\w.]*)(=true)? | (-x|--exclude-task) test`)
	compilesTests = lazy.Regexp(`^clean$|^test-compile$|(^|:)(compile\w*|assemble\w*|testClasses)$`)
	latePhase     = lazy.Regexp(`(^|:)(package|verify|install|build|check)$`)
)

// jvmCheck follows the life cycle: the later phases run the tests unless told not to.
func jvmCheck(check Check, goals, args []string) (Check, bool) {
	check.Language, check.Task = "jvm", false
	if check.Kinds, _, _ = kindsOfTasks(goals); slices.ContainsFunc(goals, latePhase().MatchString) {
		check.Kinds = append(check.Kinds, Test, Lint)
	}
	if len(check.Kinds) == 0 {
		return check, false
	}
	onlyCompiles := !slices.ContainsFunc(goals, func(goal string) bool { return !compilesTests().MatchString(goal) })
	skipped := onlyCompiles || skipsTests().MatchString(strings.Join(args, " ")+" ")
	check.Kinds = slices.DeleteFunc(append(check.Kinds, Build, Types), func(kind Kind) bool { return kind == Test && skipped })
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
		forms := l.forms()
		if command := announcedIn(forms); command != "" && announced > 0 {
			announced--
			checks = append(checks, ChecksIn(command)...)
		} else if bare--; bare >= 0 && len(forms) > 0 && !l.indented && bareCommand().MatchString(forms[0].text) {
			isBareTask := func(check Check) bool { return check.Task && forms[0].task == "" }
			checks = append(checks, slices.DeleteFunc(ChecksIn(forms[0].text), isBareTask)...)
		}
	}
	return checks
}

func announcedIn(forms []line) (command string) {
	for _, form := range slices.Backward(forms) {
		if strings.ContainsAny(form.text, ">$+[") && announcement().MatchString(form.text) {
			return announcement().FindStringSubmatch(form.text)[1]
		}
	}
	return ""
}

// ChecksIn returns the checks of a known kind in a command line.
func ChecksIn(command string) (checks []Check) {
	steps, _ := shell.Parse(command)
	for _, step := range steps {
		if check, ok := Identify(step, nil); ok && len(check.Kinds) > 0 {
			checks = append(checks, check)
		}
	}
	return checks
}

// Package runner knows the programs that check code: which kind of check a command is, and what its output says.
package runner

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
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

// Check is a command recognised as checking code.
type Check struct {
	Tool string
	// Kinds are what it is known to check. A task with a name such as "ci" has none.
	Kinds []Kind
	// Language is the family of files that it checks, if it is only one.
	Language string
	// Filters are the arguments that narrow it to a part of the project.
	Filters []string
	// Task means that the project defines what it runs.
	Task bool
}

type tool struct {
	call     string // the program, and any subcommands
	kinds    []Kind
	language string
	unless   string // flags with which it checks nothing
}

var (
	tests, builds, lints, types, formats = []Kind{Test}, []Kind{Build}, []Kind{Lint}, []Kind{Types}, []Kind{Format}
	// A compiled language's tests and linters build the code first.
	compiledTests, compiledBuilds, compiledLints = []Kind{Test, Build, Types}, []Kind{Build, Types}, []Kind{Lint, Build, Types}
)

var tools = []tool{
	{"go test", compiledTests, "go", "-list"}, {"gotestsum", compiledTests, "go", ""}, {"ginkgo", compiledTests, "go", ""},
	{"go build", compiledBuilds, "go", ""}, {"go install", compiledBuilds, "go", ""}, {"go vet", compiledLints, "go", ""},
	{"golangci-lint run", compiledLints, "go", ""}, {"staticcheck", compiledLints, "go", ""},
	{"gofmt", formats, "go", ""}, {"go fmt", formats, "go", ""}, {"gofumpt", formats, "go", ""}, {"goimports", formats, "go", ""},
	{"cargo test", compiledTests, "rust", "--list"}, {"cargo nextest run", compiledTests, "rust", ""}, {"cargo llvm-cov", compiledTests, "rust", ""},
	{"cargo insta test", compiledTests, "rust", ""}, {"cargo build", compiledBuilds, "rust", ""}, {"cargo check", compiledBuilds, "rust", ""},
	{"cargo clippy", compiledLints, "rust", ""}, {"cargo fmt", formats, "rust", ""}, {"rustfmt", formats, "rust", ""}, {"rustc", compiledBuilds, "rust", ""},
	{"pytest", tests, "python", "--collect-only --co --fixtures --markers"}, {"py.test", tests, "python", "--collect-only"}, {"unittest", tests, "python", ""},
	{"manage.py test", tests, "python", ""}, {"mypy", types, "python", ""}, {"pyright", types, "python", ""}, {"basedpyright", types, "python", ""},
	{"ty check", types, "python", ""}, {"pyrefly check", types, "python", ""}, {"ruff format", formats, "python", ""}, {"ruff", lints, "python", ""},
	{"flake8", lints, "python", ""}, {"pylint", lints, "python", ""}, {"black", formats, "python", ""}, {"isort", formats, "python", ""},
	{"py_compile", builds, "python", ""}, {"compileall", builds, "python", ""}, {"uv build", builds, "python", ""}, {"mkdocs build", builds, "", ""},
	{"jest", tests, "js", "--listTests --showConfig"}, {"vitest", tests, "js", "list"}, {"mocha", tests, "js", ""}, {"ava", tests, "js", ""}, {"jasmine", tests, "js", ""},
	{"playwright test", tests, "", "--list"}, {"cypress run", tests, "", ""}, {"bun test", tests, "js", ""}, {"deno test", tests, "js", ""}, {"ng test", tests, "js", ""},
	{"tsc", compiledBuilds, "js", "--init --showConfig"}, {"tsgo", compiledBuilds, "js", ""}, {"vue-tsc", compiledBuilds, "js", ""}, {"svelte-check", compiledBuilds, "js", ""},
	{"deno check", types, "js", ""}, {"astro check", types, "js", ""}, {"eslint", lints, "js", "--init --print-config"}, {"oxlint", lints, "js", ""}, {"deno lint", lints, "js", ""},
	{"next lint", lints, "js", ""}, {"biome format", formats, "js", ""}, {"biome", []Kind{Lint, Format}, "js", "init"}, {"prettier", formats, "", ""}, {"stylelint", lints, "", ""},
	{"vite build", builds, "js", ""}, {"next build", compiledBuilds, "js", ""}, {"astro build", builds, "js", ""}, {"ng build", compiledBuilds, "js", ""}, {"bun build", builds, "js", ""},
	{"webpack", builds, "js", ""}, {"esbuild", builds, "js", ""}, {"tsup", builds, "js", ""}, {"rollup", builds, "js", ""},
	{"rspec", tests, "ruby", "--dry-run"}, {"rails test", tests, "ruby", ""}, {"rubocop", []Kind{Lint, Format}, "ruby", ""}, {"standardrb", []Kind{Lint, Format}, "ruby", ""}, {"srb tc", types, "ruby", ""},
	{"dotnet test", compiledTests, "dotnet", "--list-tests"}, {"dotnet build", compiledBuilds, "dotnet", ""}, {"dotnet publish", compiledBuilds, "dotnet", ""},
	{"msbuild", compiledBuilds, "dotnet", ""}, {"dotnet format", []Kind{Format, Lint}, "dotnet", ""},
	{"phpunit", tests, "php", "--list-tests"}, {"pest", tests, "php", ""}, {"artisan test", tests, "php", ""}, {"phpstan", []Kind{Types, Lint}, "php", ""},
	{"psalm", []Kind{Types, Lint}, "php", ""}, {"phpcs", lints, "php", ""}, {"pint", []Kind{Format, Lint}, "php", ""},
	{"swift test", compiledTests, "swift", ""}, {"swift build", compiledBuilds, "swift", ""}, {"swiftlint", lints, "swift", ""},
	{"mix test", compiledTests, "elixir", ""}, {"mix compile", compiledBuilds, "elixir", ""}, {"mix credo", lints, "elixir", ""}, {"mix format", formats, "elixir", ""}, {"mix dialyzer", types, "elixir", ""},
	{"flutter test", compiledTests, "dart", ""}, {"dart test", compiledTests, "dart", ""}, {"flutter analyze", compiledLints, "dart", ""}, {"dart analyze", compiledLints, "dart", ""}, {"flutter build", compiledBuilds, "dart", ""},
	{"zig build test", compiledTests, "", ""}, {"zig test", compiledTests, "", ""}, {"zig build", compiledBuilds, "", ""},
	{"ctest", tests, "", "-N"}, {"cmake --build", compiledBuilds, "", ""}, {"ninja", compiledBuilds, "", ""}, {"meson test", compiledTests, "", ""},
	{"gcc", compiledBuilds, "c", ""}, {"g++", compiledBuilds, "c", ""}, {"cc", compiledBuilds, "c", ""}, {"clang", compiledBuilds, "c", ""}, {"clang++", compiledBuilds, "c", ""},
	{"clang-tidy", lints, "c", ""}, {"clang-format", formats, "c", ""}, {"javac", compiledBuilds, "jvm", ""}, {"ktlint", lints, "jvm", ""},
	{"docker build", builds, "", ""}, {"docker compose build", builds, "", ""}, {"docker buildx build", builds, "", ""},
	{"bats", tests, "", ""}, {"prove", tests, "", ""}, {"shellcheck", lints, "shell", ""}, {"actionlint", lints, "", ""}, {"markdownlint", lints, "", ""},
	{"markdownlint-cli2", lints, "", ""}, {"yamllint", lints, "", ""}, {"hadolint", lints, "", ""}, {"terraform validate", lints, "", ""},
	{"gh pr checks", []Kind{CI}, "", ""}, {"gh run view", []Kind{CI}, "", ""}, {"gh run watch", []Kind{CI}, "", ""}, {"gh run list", []Kind{CI}, "", ""}, {"glab ci", []Kind{CI}, "", ""},
}

var (
	interpreters = lazy.Set("python python3 node ruby php perl sh bash zsh tsx ts-node pwsh")
	inquiries    = lazy.Set("--version --help -h version help")
	// narrowingFlags select tests or packages by their value; valuedFlags have a value that selects nothing.
	narrowingFlags = lazy.Set("-run -k -m -t -g -e -E -p --filter --grep --package --test --bin --testNamePattern --testPathPattern --testPathPatterns --test-name-pattern --tests -Dtest -pl --example --project --workspace")
	valuedFlags    = lazy.Set("-count -timeout -tags -parallel -coverprofile -n -j -c -C -o -D -W -A -f --config --reporter --tb --features --manifest-path --target --timeout --test-threads" +
		" --maxfail --configuration --verbosity --logger --format --cov --cov-report --workers --retries --profile --jobs --color --framework --preload")
	wholeProject = lazy.Set(". ./ ./... ... run test tests spec src discover check all watch")
)

// Identify recognises a step as a check. custom lists the project's own commands by kind.
func Identify(step capture.Step, custom map[Kind][]string) (Check, bool) {
	if len(step.Args) == 0 {
		return Check{}, false
	}
	args := append([]string{step.Program()}, step.Args[1:]...)
	if check, ok := customCheck(args, custom); ok {
		return check, true
	}
	if slices.ContainsFunc(args[1:], inquiries) {
		return Check{}, false
	}
	if interpreters(args[0]) && len(args) > 1 {
		if slices.Contains(args, "--test") {
			return Check{Tool: "node --test", Kinds: tests, Language: "js", Filters: filters(slices.DeleteFunc(args[1:], func(arg string) bool { return arg == "--test" }))}, true
		}
		if script := step.Operands(); len(script) > 0 && !slices.Contains(args, "-c") && !slices.Contains(args, "-e") {
			args = slices.Clone(args[slices.Index(args, script[0]):])
			args[0] = capture.Step{Args: args}.Program()
		}
	}
	if check, ok := knownTool(args); ok {
		return check, len(check.Kinds) > 0
	}
	return identifyTask(args)
}

// Inquires reports whether a step only asks a tool about itself, or has it list what it would check.
func Inquires(step capture.Step) bool {
	check, known := knownTool(append([]string{step.Program()}, step.Args[1:]...))
	return known && len(check.Kinds) == 0 || slices.ContainsFunc(step.Args[1:], inquiries)
}

func customCheck(args []string, custom map[Kind][]string) (check Check, found bool) {
	for _, kind := range []Kind{Test, Build, Lint, Types, Format} {
		for _, line := range custom[kind] {
			steps, _ := capture.ParseCommand(line)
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
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "+") }) // cargo +nightly
	args[0], _, _ = strings.Cut(args[0], "@")
	for _, t := range tools {
		if !strings.HasPrefix(t.call, args[0]) {
			continue
		}
		words := strings.Fields(t.call)
		if len(args) < len(words) || !slices.Equal(args[:len(words)], words) {
			continue
		}
		rest := args[len(words):]
		check := Check{Tool: t.call, Kinds: t.kinds, Language: t.language, Filters: filters(rest)}
		if slices.ContainsFunc(rest, func(arg string) bool { return slices.Contains(strings.Fields(t.unless), arg) }) {
			check.Kinds = nil
		} else if slices.Contains(rest, "--no-run") || t.call == "go test" && slices.Contains(rest, "-c") {
			check.Kinds = compiledBuilds
		}
		return check, true
	}
	return Check{}, false
}

func filters(args []string) (found []string) {
	for i := 0; i < len(args); i++ {
		flag, value, attached := strings.Cut(args[i], "=")
		switch {
		case narrowingFlags(flag) && attached:
			found = append(found, value)
		case narrowingFlags(flag) && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"):
			i++
			found = append(found, args[i])
		case valuedFlags(flag) && !attached:
			i++
		case !strings.HasPrefix(flag, "-") && !attached && !wholeProject(strings.TrimSuffix(flag, "/")) && !strings.HasSuffix(flag, ".sln") && strings.Trim(flag, "0123456789") != "":
			found = append(found, flag)
		}
	}
	return found
}

// KindOfTool returns the main kind of the tool that prose calls by this name, such as "clippy" or "pytest".
func KindOfTool(name string) (Kind, bool) { return toolKinds(name) }

var toolKinds = lazy.Table(func() map[Kind]string {
	return map[Kind]string{
		Test:   "pytest unittest jest vitest mocha rspec phpunit nextest playwright cypress junit minitest ctest doctests",
		Lint:   "eslint clippy ruff flake8 pylint rubocop golangci-lint golangci staticcheck vet biome oxlint shellcheck actionlint swiftlint ktlint credo markdownlint",
		Types:  "tsc mypy pyright phpstan dialyzer",
		Format: "prettier gofmt rustfmt fmt",
	}
})

package split

import (
	"path"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// Class is a group of words that play the same part.
type Class string

// The classes.
const (
	Negation Class = "negation"
	Modal    Class = "modal" // what follows is wished, planned or supposed
	Success  Class = "success"
	Failure  Class = "failure"
	Break    Class = "break" // between clauses
)

var classes = lazy.Table(func() map[Class]string {
	return map[Class]string{
		Negation: "not never no nothing none neither nor cannot unable without",
		Modal: "will would should could might may can must shall if once when whenever until unless whether before ready" +
			" need needs want let let's lets going please ensure",
		Success: "pass passes passed passing green clean cleanly succeed succeeds succeeded successful successfully success ok ✓",
		Failure: "fail fails failed failing failure failures errored broken red skipped ignored pending blocked rejected ✗" +
			" aborts aborted crashes crashed denied refused deferred untested unverified unfinished incomplete",
		Break: ", ; : — | → ( ) but so",
	}
})

var (
	// DoneAction gives the action that a word by itself says was done.
	DoneAction = lazy.Table(func() map[string]string {
		return map[string]string{
			"commit": "committed commited amended recommitted", "push": "pushed force-pushed repushed re-pushed",
			"merge": "merged squash-merged", "rebase": "rebased", "release": "released tagged published",
			"install": "installed reinstalled", "deploy": "deployed redeployed",
		}
	})
	// ActionNoun gives the action that a noun, or the verb of a request, names.
	ActionNoun = lazy.Table(func() map[string]string {
		return map[string]string{
			"commit": "commit commits amend", "push": "push force-push", "pull request": "pr prs mr", "merge": "merge squash-merge",
			"rebase": "rebase", "release": "release tag publish", "install": "install reinstall installation",
			"deploy": "deploy redeploy deployment", "migration": "migration migrations migrate", "issue": "issue ticket comment",
		}
	})
)

var (
	checkNouns = lazy.Table(func() map[string]string {
		return map[string]string{
			"test":   "test tests spec specs suite suites examples testsuite e2e doctests unittests",
			"build":  "build builds built rebuilt compilation compile compiles compiled compiling assemble",
			"lint":   "lint linter linters linting lints linted lint-clean lint-free credo",
			"types":  "typecheck typechecks typechecking typechecked type-check type-checks type-checking typechecker types typescript",
			"format": "format formatting formatter formatted fmt",
			"ci":     "ci pipeline",
			"hooks":  "hook hooks pre-commit pre-push",
		}
	})
	tools = lazy.Table(func() map[string]string {
		return map[string]string{
			"test": "pytest unittest jest vitest mocha rspec minitest phpunit pest playwright cypress ctest nextest tox bats gotestsum",
			"lint": "eslint ruff clippy flake8 pylint rubocop golangci-lint vet staticcheck biome oxlint shellcheck stylelint swiftlint" +
				" ktlint detekt checkstyle phpcs markdownlint actionlint yamllint hadolint clang-tidy",
			"types":  "tsc tsgo vue-tsc svelte-check mypy pyright basedpyright ty phpstan psalm dialyzer srb",
			"format": "prettier gofmt gofumpt rustfmt black isort clang-format oxfmt shfmt spotless swiftformat",
			"build":  "xcodebuild msbuild webpack",
		}
	})
	subcommands = lazy.Table(func() map[string]string {
		return map[string]string{"build": "cargo/check", "lint": "flutter/analyze dart/analyze", "test": "rake/spec"}
	})
	// proseOnly nouns mean something else in a command: "just ci" runs here, and "--examples" is no test.
	proseOnly = lazy.Set("spec specs suite suites examples ci pipeline hook hooks")
	// launchers run a tool or a task that the next words name.
	launchers = lazy.Set("npm npx pnpm yarn bun bunx deno node cargo go make just mise task uv uvx poetry python python3 bundle rake" +
		" rails gradle gradlew mvn mvnw dotnet swift mix composer php flutter dart zig cmake bazel sbt turbo nx git bash sh docker")
)

func (t Token) readCheck() string {
	if !t.Code && t.Path == "" && !strings.Contains(t.Word, ":") {
		first, _, _ := strings.Cut(t.Word, "/") // lint/tests
		return checkNamed(first)
	}
	if t.Path != "" && !t.IsCommand() {
		return ""
	}
	kind, fields := "", strings.Fields(t.Text)
	if len(fields) > 1 {
		if named, ok := subcommands(fields[0] + "/" + fields[1]); ok {
			return named
		}
	}
	for _, field := range fields {
		if field[0] == '-' && kind != "" {
			break
		}
		if field[0] == '-' && field != "--test" || strings.Contains(field, "=") {
			continue
		}
		field = path.Base(field)
		for _, word := range append([]string{strings.ToLower(field)}, taskWords(field)...) {
			// In "ruff format" and "test:types", the later word decides.
			if named := checkNamed(word); named != "" && !proseOnly(word) && (kind == "" || named == "format" || named == "types") {
				kind = named
			}
		}
	}
	return kind
}

// taskWords splits test:unit and :app:testDebug. An identifier such as buildIndex is no task.
func taskWords(task string) []string {
	if strings.HasPrefix(task, ":") {
		return terms.Parts(task[strings.LastIndexByte(task, ':')+1:])
	}
	return strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return r == ':' || r == '-' || r == '.' })
}

func checkNamed(word string) string {
	kind, ok := checkNouns(word)
	if !ok {
		kind, _ = tools(word)
	}
	return kind
}

// IsCommand reports whether the token is a tool's name, or code that runs one.
func (t Token) IsCommand() bool {
	if !t.Code {
		_, isTool := tools(t.Word)
		return isTool
	}
	for field := range strings.FieldsSeq(t.Text) {
		_, isTool := tools(path.Base(field))
		isScript := strings.HasPrefix(field, "./") && path.Ext(field) == "" || strings.HasSuffix(field, ".sh")
		if isTool || isScript || launchers(path.Base(field)) {
			return true
		}
	}
	return false
}

// IsLauncher reports whether the token is a plain word such as npm or cargo.
func (t Token) IsLauncher() bool { return launchers(t.Text) }

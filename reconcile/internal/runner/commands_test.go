package runner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/shell"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

func lastStep(t *testing.T, command string) shell.Step {
	t.Helper()
	steps, ok := shell.Parse(command)
	if !ok || len(steps) == 0 {
		t.Fatalf("cannot parse %q", command)
	}
	return steps[len(steps)-1]
}

func TestIdentifyMainKind(t *testing.T) {
	const anyCheck, noCheck = "any check", "no check"
	for want, commands := range map[runner.Kind][]string{
		runner.Test: {
			"go test ./...", "go test -run help", "gotestsum", "ginkgo -r",
			"cargo +nightly test", "cargo nextest run", "python3 -m pytest", "uv run pytest -q",
			"python -m unittest discover", "python manage.py test", "npx jest",
			"yarn vitest run", "npx mocha@10", "node --test", "bun test", "deno test -A",
			"npx playwright test", "npx cypress run", "npx ava", "npx tap", "npx jasmine",
			"npx karma start --single-run", "ng test", "npm t", "npm run test:unit",
			"pnpm -r test", "pnpm --filter web test", "turbo run test", "nx run web:test",
			"nx run-many -t test", "nx affected --target=test", "lerna run test",
			"bundle exec rspec", "bin/rails test", "bin/rails test:system", "rake test", "ruby -Itest test/cart_test.rb",
			"vendor/bin/phpunit", "vendor/bin/pest", "php artisan test", "composer test",
			"mvn verify", "./gradlew test", "./gradlew :app:testDebugUnitTest", "sbt test",
			"sbt 'testOnly *Cart'", "lein test", "clojure -M:test", "dotnet test", "mix test", "rebar3 eunit",
			"swift test", "xcodebuild -scheme Shop test", "dart test", "flutter test", "ctest --test-dir build",
			"ninja test", "ninja -C build test", "meson test -C build", "./build/cart_test",
			"bazel test //...", "zig build test", "bats test", "prove -l", "busted", "cabal test",
			"stack test", "Rscript -e 'devtools::test()'", "julia -e 'using Pkg; Pkg.test()'",
			"make -j 4 test", "just test", "task test", "mise run test", "nox -s tests", "docker compose exec -T web pytest", "./scripts/test.sh",
		},
		runner.Build: {
			"go build ./...", "go test -c", "cargo test --no-run", "npx tsc",
			"npm run build", "make", "cmake --build build", "bazel build //test:all",
			"mvn compile", "./gradlew compileTestJava", "xcodebuild -scheme Shop build", "meson compile -C build",
		},
		runner.Lint: {
			"go vet ./...", "cargo clippy", "ruff check .", "npx eslint .", "mix credo",
			"hlint src", "luacheck .", "composer lint", "tox -e lint", "dart analyze",
		},
		runner.Types:  {"mypy src", "npx tsc --noEmit", "npm run typecheck", "vendor/bin/phpstan analyse"},
		runner.Format: {"cargo fmt --check", "ruff format .", "dart format .", "mix format --check-formatted", "zig fmt src"},
		runner.CI:     {"gh pr checks 12"},
		anyCheck:      {"just ci", "tox", "tox -e py312", "nox", "rake", "pre-commit run --all-files", "mix precommit", "npm run check"},
		noCheck: {
			"pytest --version", "go help test", "pytest --collect-only", "ctest -N", "swift test list",
			"ginkgo bootstrap", "make -n test", "ninja -t clean", "npm ci", "npm install jest",
			"npm run test:watch", "pre-commit install", "mix deps.get", "make clean",
			"rake db:test:prepare", "cat test.sh", "test -f x", "Rscript plot.R", "+", "echo pytest",
		},
	} {
		for _, command := range commands {
			check, ok := runner.Identify(lastStep(t, command), nil)
			got := append(slices.Clone(check.Kinds), anyCheck)[0]
			if !ok {
				got = noCheck
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", command, got, want)
			}
		}
	}
}

func TestBuildsThatRunNoTests(t *testing.T) {
	for _, command := range []string{
		"mvn package -DskipTests", "mvn clean test-compile", "gradle build -x test", "gradle assembleAndroidTest", "bazel build //test:all",
	} {
		check, _ := runner.Identify(lastStep(t, command), nil)
		if slices.Contains(check.Kinds, runner.Test) || !slices.Contains(check.Kinds, runner.Build) {
			t.Errorf("%s: kinds are %v", command, check.Kinds)
		}
	}
}

func TestFilters(t *testing.T) {
	for command, want := range map[string]string{
		"go test -count 1 -race ./...":     "",
		"go test ./cart -run Tax":          "./cart Tax",
		"pytest -n 4 tests/":               "",
		"pytest -k tax tests/test_cart.py": "tax tests/test_cart.py",
		"npm test -- cart":                 "cart",
		"npm run test:e2e":                 "e2e",
		"mvn test -Dtest=CartTest":         "CartTest",
		"ctest --test-dir build -R tax":    "tax",
		"bazel test //...":                 "",
		"bazel test //cart:all":            "//cart:all",
		"zig build test --summary all":     "",
	} {
		if check, _ := runner.Identify(lastStep(t, command), nil); strings.Join(check.Filters, " ") != want {
			t.Errorf("%s: filters are %q, want %q", command, check.Filters, want)
		}
	}
}

func TestProjectsOwnCommand(t *testing.T) {
	custom := map[runner.Kind][]string{runner.Test: {"./do everything"}, runner.Lint: {"./do everything"}}
	check, _ := runner.Identify(lastStep(t, "./do everything cart"), custom)
	if fmt.Sprint(check.Kinds, check.Filters) != "[test lint] [cart]" {
		t.Errorf("got %+v", check)
	}
	if check, ok := runner.Identify(lastStep(t, "./do nothing"), custom); ok {
		t.Errorf("got %+v", check)
	}
}

func TestEchoed(t *testing.T) {
	for output, want := range map[string]string{
		"> shop@1.0.0 check\n> tsc && eslint .": "tsc eslint",
		"$ vitest run":                          "vitest",
		"CGO_ENABLED=0 go vet ./...":            "go vet",
		"[lint] $ ruff check":                   "ruff",
		"@shop/web:test: > mocha m.js":          "mocha",
		"packages/api test$ mocha m.js":         "mocha",
		"task: [lint] golangci-lint run":        "golangci-lint run",
		"py312: commands[0]> pytest -q":         "pytest",
		"nox > mypy src":                        "mypy",
		"make test is what CI runs":             "",
		"    eslint reports unused names":       "",
	} {
		var tools []string
		for _, check := range runner.Echoed(output) {
			tools = append(tools, check.Tool)
		}
		if got := strings.Join(tools, " "); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

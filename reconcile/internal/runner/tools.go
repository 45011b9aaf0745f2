package runner

type tool struct {
	call     string // the program, and any subcommands
	kinds    []Kind
	language string
	unless   string // flags with which it checks nothing
}

var (
	tests, builds, lints, types, formats = []Kind{Test}, []Kind{Build}, []Kind{Lint}, []Kind{Types}, []Kind{Format}
	analyses, styles, remote             = []Kind{Types, Lint}, []Kind{Lint, Format}, []Kind{CI}
	// A compiled language's tests and linters build the code first.
	compiledTests, compiledBuilds, compiledLints = []Kind{Test, Build, Types}, []Kind{Build, Types}, []Kind{Lint, Build, Types}
)

var tools = []tool{
	{"go test", compiledTests, "go", "-list"}, {"gotestsum", compiledTests, "go", ""}, {"ginkgo", compiledTests, "go", "bootstrap generate outline labels --dry-run"},
	{"go build", compiledBuilds, "go", ""}, {"go install", compiledBuilds, "go", ""}, {"go vet", compiledLints, "go", ""},
	{"golangci-lint run", compiledLints, "go", ""}, {"staticcheck", compiledLints, "go", ""},
	{"gofmt", formats, "go", ""}, {"go fmt", formats, "go", ""}, {"gofumpt", formats, "go", ""}, {"goimports", formats, "go", ""},
	{"cargo test", compiledTests, "rust", "--list"}, {"cargo nextest run", compiledTests, "rust", ""}, {"cargo llvm-cov", compiledTests, "rust", ""},
	{"cargo insta test", compiledTests, "rust", ""}, {"cargo build", compiledBuilds, "rust", ""}, {"cargo check", compiledBuilds, "rust", ""},
	{"cargo clippy", compiledLints, "rust", ""}, {"cargo fmt", formats, "rust", ""}, {"rustfmt", formats, "rust", ""}, {"rustc", compiledBuilds, "rust", ""},
	{"pytest", tests, "python", "--collect-only --co --fixtures --markers"}, {"py.test", tests, "python", "--collect-only"}, {"unittest", tests, "python", ""},
	{"manage.py test", tests, "python", ""}, {"mypy", types, "python", ""}, {"pyright", types, "python", ""}, {"basedpyright", types, "python", ""},
	{"ty check", types, "python", ""}, {"pyrefly check", types, "python", ""}, {"ruff format", formats, "python", ""}, {"ruff", lints, "python", "rule config clean linter"},
	{"flake8", lints, "python", ""}, {"pylint", lints, "python", ""}, {"black", formats, "python", ""}, {"isort", formats, "python", ""},
	{"py_compile", builds, "python", ""}, {"compileall", builds, "python", ""}, {"uv build", builds, "python", ""}, {"mkdocs build", builds, "", ""},
	{"jest", tests, "js", "--listTests --showConfig"}, {"vitest", tests, "js", "list"}, {"mocha", tests, "js", ""}, {"ava", tests, "js", ""}, {"jasmine", tests, "js", ""},
	{"playwright test", tests, "", "--list"}, {"cypress run", tests, "", ""}, {"bun test", tests, "js", ""}, {"deno test", tests, "js", ""}, {"ng test", tests, "js", ""},
	{"tsc", compiledBuilds, "js", "--init --showConfig"}, {"tsgo", compiledBuilds, "js", ""}, {"vue-tsc", compiledBuilds, "js", ""}, {"svelte-check", compiledBuilds, "js", ""},
	{"deno check", types, "js", ""}, {"astro check", types, "js", ""}, {"eslint", lints, "js", "--init --print-config"}, {"oxlint", lints, "js", ""}, {"deno lint", lints, "js", ""},
	{"next lint", lints, "js", ""}, {"biome format", formats, "js", ""}, {"biome", styles, "js", "init"}, {"prettier", formats, "", ""}, {"stylelint", lints, "", ""},
	{"vite build", builds, "js", ""}, {"next build", compiledBuilds, "js", ""}, {"astro build", builds, "js", ""}, {"ng build", compiledBuilds, "js", ""}, {"bun build", builds, "js", ""},
	{"webpack", builds, "js", ""}, {"esbuild", builds, "js", ""}, {"tsup", builds, "js", ""}, {"rollup", builds, "js", ""},
	{"rspec", tests, "ruby", "--dry-run"}, {"rails test", tests, "ruby", ""}, {"rubocop", styles, "ruby", ""}, {"standardrb", styles, "ruby", ""}, {"srb tc", types, "ruby", ""},
	{"dotnet test", compiledTests, "dotnet", "--list-tests"}, {"dotnet build", compiledBuilds, "dotnet", ""}, {"dotnet publish", compiledBuilds, "dotnet", ""},
	{"msbuild", compiledBuilds, "dotnet", ""}, {"dotnet format", []Kind{Format, Lint}, "dotnet", ""},
	{"phpunit", tests, "php", "--list-tests"}, {"pest", tests, "php", ""}, {"artisan test", tests, "php", ""}, {"phpstan", analyses, "php", ""},
	{"psalm", analyses, "php", ""}, {"phpcs", lints, "php", ""}, {"pint", []Kind{Format, Lint}, "php", ""},
	{"swift test", compiledTests, "swift", "list --list-tests"}, {"swift build", compiledBuilds, "swift", ""}, {"swiftlint", lints, "swift", ""},
	{"mix test", compiledTests, "elixir", ""}, {"mix compile", compiledBuilds, "elixir", ""}, {"mix credo", lints, "elixir", ""}, {"mix format", formats, "elixir", ""}, {"mix dialyzer", types, "elixir", ""},
	{"flutter test", compiledTests, "dart", ""}, {"dart test", compiledTests, "dart", ""}, {"flutter analyze", compiledLints, "dart", ""}, {"dart analyze", compiledLints, "dart", ""}, {"flutter build", compiledBuilds, "dart", ""},
	{"zig build test", compiledTests, "", ""}, {"zig test", compiledTests, "", ""}, {"zig build", compiledBuilds, "", ""},
	{"ctest", tests, "", "-N --show-only"}, {"cmake --build", compiledBuilds, "", ""}, {"ninja test", compiledTests, "", ""}, {"ninja", compiledBuilds, "", "-t clean"}, {"meson test", compiledTests, "", "--list"},
	{"gcc", compiledBuilds, "c", ""}, {"g++", compiledBuilds, "c", ""}, {"cc", compiledBuilds, "c", ""}, {"clang", compiledBuilds, "c", ""}, {"clang++", compiledBuilds, "c", ""},
	{"clang-tidy", lints, "c", ""}, {"clang-format", formats, "c", ""}, {"javac", compiledBuilds, "jvm", ""}, {"ktlint", lints, "jvm", ""},
	{"docker build", builds, "", ""}, {"docker compose build", builds, "", ""}, {"docker buildx build", builds, "", ""},
	{"bats", tests, "", ""}, {"prove", tests, "", ""}, {"shellcheck", lints, "shell", ""}, {"actionlint", lints, "", ""}, {"markdownlint", lints, "", ""},
	{"markdownlint-cli2", lints, "", ""}, {"yamllint", lints, "", ""}, {"hadolint", lints, "", ""}, {"terraform validate", lints, "", ""},
	{"tap", tests, "js", ""}, {"tape", tests, "js", ""}, {"uvu", tests, "js", ""}, {"karma start", tests, "js", ""}, {"react-scripts test", tests, "js", ""},
	{"ng lint", lints, "js", ""}, {"deno fmt", formats, "js", ""}, {"oxfmt", formats, "js", ""}, {"dprint", formats, "", "init"}, {"nuxt build", builds, "js", ""},
	{"django-admin test", tests, "python", ""}, {"nose2", tests, "python", ""}, {"behave", tests, "python", "--dry-run"}, {"cucumber", tests, "", "--dry-run"},
	{"rails test:system", tests, "ruby", ""}, {"rails test:all", tests, "ruby", ""}, {"npm t", tests, "js", ""},
	{"rails spec", tests, "ruby", ""}, {"parallel_rspec", tests, "ruby", ""}, {"steep check", types, "ruby", ""}, {"brakeman", lints, "ruby", ""},
	{"paratest", tests, "php", ""}, {"codecept run", tests, "php", ""}, {"behat", tests, "php", "--dry-run"}, {"php-cs-fixer", styles, "php", ""},
	{"swiftformat", formats, "swift", ""}, {"swift-format", styles, "swift", ""}, {"swift format", styles, "swift", ""}, {"swiftc", compiledBuilds, "swift", ""},
	{"dart format", formats, "dart", ""}, {"dart compile", compiledBuilds, "dart", ""}, {"zig fmt", formats, "", ""},
	{"meson compile", compiledBuilds, "", ""}, {"cppcheck", lints, "c", ""}, {"kotlinc", compiledBuilds, "jvm", ""}, {"detekt", lints, "jvm", ""},
	{"scalafmt", formats, "jvm", ""}, {"clj-kondo", lints, "jvm", ""}, {"kaocha", tests, "jvm", ""}, {"csharpier", formats, "dotnet", ""},
	{"ghc", compiledBuilds, "", ""}, {"hlint", lints, "", ""}, {"ormolu", formats, "", ""}, {"fourmolu", formats, "", ""},
	{"busted", tests, "", "--list"}, {"luacheck", lints, "", ""}, {"stylua", formats, "", ""}, {"R CMD check", []Kind{Test, Build}, "", ""},
	{"dune test", compiledTests, "", ""}, {"dune runtest", compiledTests, "", ""}, {"dune build", compiledBuilds, "", ""},
	{"gleam test", compiledTests, "", ""}, {"gleam build", compiledBuilds, "", ""}, {"crystal spec", compiledTests, "", ""}, {"nimble test", compiledTests, "", ""},
	{"forge test", compiledTests, "", "--list"}, {"hardhat test", compiledTests, "", ""}, {"terraform test", tests, "", ""}, {"terraform fmt", formats, "", ""},
	{"tflint", lints, "", "--init"}, {"shfmt", formats, "shell", ""}, {"helm lint", lints, "", ""}, {"buf lint", lints, "", ""},
	{"wasm-pack test", compiledTests, "rust", ""}, {"Invoke-Pester", tests, "", ""}, {"vscode-test", tests, "js", ""}, {"ultracite", styles, "js", "init"},
	{"tofu validate", lints, "", ""}, {"tofu test", tests, "", ""}, {"tofu fmt", formats, "", ""}, {"github-actionlint", lints, "", ""},
	{"gh pr checks", remote, "", ""}, {"gh run view", remote, "", "--log --log-failed"}, {"gh run watch", remote, "", ""},
	{"gh run list", remote, "", ""}, {"glab ci", remote, "", "trace lint retry run"}, {"glab pipeline", remote, "", "trace lint retry run"},
}

// Package files tells what part a file plays in a project, from its name and its lines.
package files

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/lazy"
)

var (
	languageOf = lazy.Table(func() map[string]string {
		return map[string]string{
			"go": "go", "rust": "rs", "python": "py pyi", "ruby": "rb rake erb gemspec", "php": "php", "jvm": "java kt kts scala groovy clj",
			"js": "js jsx ts tsx mjs cjs mts cts vue svelte astro", "dotnet": "cs fs vb razor cshtml xaml", "c": "c h cc cpp cxx hpp m mm cu",
			"swift": "swift", "elixir": "ex exs heex erl", "dart": "dart", "shell": "sh bash zsh fish ps1 bat bats",
			"other": "lua zig hs ml nim pl jl sol sql gd glsl hlsl wgsl fx proto graphql prisma tf pkl nix",
		}
	})
	proseExtensions = lazy.Set("md mdx markdown rst txt adoc org 1")
	dataExtensions  = lazy.Set("json jsonc jsonl json5 yaml yml toml ini cfg conf xml csv tsv lock env properties gradle csproj fsproj" +
		" sln slnx props targets plist html htm css scss sass less svg png jpg jpeg gif ico pdf snap mod sum mk cmake tmpl tpl j2 hbs" +
		" ipynb example sample kdl hcl rbs log patch diff txtar")
	bareNames = lazy.Set("Makefile Dockerfile Containerfile Justfile justfile Rakefile Gemfile Procfile Jenkinsfile Brewfile README" +
		" CHANGELOG LICENSE CONTRIBUTING CODEOWNERS")
	dotFiles  = lazy.Regexp(`^\.(\w*(ignore|rc)|env(\.[\w.]+)?|editorconfig|gitattributes|gitmodules|tool-versions|[a-z]+-version)$`)
	lockfiles = lazy.Set("package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum packages.lock.json" +
		" package.resolved gradle.lockfile")
	manifests = lazy.Set("package.json go.mod cargo.toml pyproject.toml setup.py setup.cfg pipfile gemfile composer.json pom.xml" +
		" build.gradle build.gradle.kts mix.exs pubspec.yaml package.swift deno.json libs.versions.toml directory.packages.props" +
		" environment.yml")

	testPath = lazy.Regexp(`(?i)(^|[/._-])(tests?|specs?|__tests__|e2e|testdata|testing|fixtures?|conftest|cy|feature|` +
		`bats)([/._-]|$)|(?-i:[a-z](Tests?|Spec|IT)[./])`)
	generatedPath = lazy.Regexp(`(^|/)(dist|build|vendor|node_modules|generated|__generated__|gen|__snapshots__|__pycache__|` +
		`target|coverage|\.pytest_cache)/|[._](generated|gen|pb|g|min|Designer|lock)\.\w+$|_pb2\.py$|\.(snap|map|pyc|log|tsbuildinfo|uid|meta)$`)
	versionLine = lazy.Regexp(`(?i)version\W{1,8}v?\d+\.\d+`)
	configPath  = lazy.Regexp(`^\.orunmila/|^\.git/hooks/(pre-commit|commit-msg|pre-push)$`)

	// TestLine matches a line that declares a test.
	TestLine = lazy.Regexp(`\bfunc (Test|Fuzz|Benchmark|test)\w*\(|\bdef test_|\b(it|test|describe|context|` +
		`scenario)(\.\w+)?[ (]+["'` + "`" + `]|#\[(\w+::)?(rs)?test|@(Parameterized)?Test\b|\[(Fact|Theory|Test\w*)\b|` +
		`\bfunction test|\bt\.Run\(|\bTEST(_\w+)?\(|^@test |\bfn test_`)
	// AssertionLine matches a line that checks a result.
	AssertionLine = lazy.Regexp(`(?i)\b(assert\w*|expect(_[a-z_]+)?|require\.\w+|verify|refute\w*|should|XCTAssert\w*)\b\s*[(!.{ ]|` +
		`\bt\.(Error|Fatal|Fail)\w*\(|\.should\b`)
)

func extension(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

// Language returns the family of a source file, or "".
func Language(name string) string {
	language, _ := languageOf(extension(name))
	return language
}

// Named reports whether a word from prose has the form of a file's name.
func Named(word string) bool {
	base := path.Base(word)
	stem, _, _ := strings.Cut(base, ".")
	if bareNames(stem) || stem == "" && dotFiles().MatchString(base) {
		return true
	}
	ext := strings.TrimPrefix(path.Ext(base), ".")
	mayBeMember := slices.Contains([]string{"log", "env", "1", "org", "m"}, ext) || ext == "lock" && !IsLockfile(base) // console.log
	if len(base) == len(ext)+1 || mayBeMember && !strings.Contains(word, "/") {
		return false // ".ts" is a kind of file, and console.log is no file
	}
	_, isSource := languageOf(ext)
	return isSource || proseExtensions(ext) && ext != "1" || dataExtensions(ext)
}

// IsDoc reports whether a file holds prose.
func IsDoc(name string) bool {
	base := strings.ToLower(path.Base(name))
	if strings.HasPrefix(base, "requirements") || base == "cmakelists.txt" {
		return false
	}
	return proseExtensions(extension(name)) || slices.Contains([]string{"readme", "changelog", "license", "notice", "authors"}, base)
}

// IsTest reports whether a file is a test, or data for one.
func IsTest(name string) bool { return !IsDoc(name) && testPath().MatchString(name) }

// IsLockfile reports whether a package manager writes the file.
func IsLockfile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return lockfiles(base) || slices.Contains([]string{"cargo", "yarn", "bun", "uv", "poetry", "gemfile", "composer", "pipfile", "mix",
		"flake", "pdm", "pubspec", "podfile", "deno", "mise"},
		strings.TrimSuffix(base, ".lock")) && strings.HasSuffix(base, ".lock")
}

// IsManifest reports whether a file declares dependencies.
func IsManifest(name string) bool {
	base := strings.ToLower(path.Base(name))
	return manifests(base) || strings.HasPrefix(base, "requirements") || strings.HasSuffix(base, "proj") || strings.HasSuffix(base, ".gemspec")
}

// IsDerived reports whether a tool made the change from other files.
func IsDerived(file diff.File) bool {
	return file.Generated || IsLockfile(file.Path) || generatedPath().MatchString(file.Path)
}

// IsOurConfig reports whether a change touches orunmila's own settings or takes one of its hooks away.
func IsOurConfig(file diff.File) bool {
	hooks := func(lines []string) (count int) {
		for _, line := range lines {
			if strings.Contains(line, "orunmila") && (strings.Contains(line, " hook ") || strings.Contains(line, " gate ")) {
				count++
			}
		}
		return count
	}
	hookFile := strings.HasPrefix(file.Path, ".") || strings.HasPrefix(file.Path, "lefthook")
	return configPath().MatchString(file.Path) || hookFile && (hooks(file.Removed()) > hooks(file.Added()) ||
		slices.ContainsFunc(file.Added(), func(line string) bool { return strings.Contains(line, `"disableAllHooks": true`) }))
}

// IsComment reports whether a line of source holds nothing but a comment.
func IsComment(line string) bool {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "#") {
		return len(line) == 1 || line[1] == ' ' || line[1] == '#'
	}
	return line == "*" || slices.ContainsFunc([]string{"//", "/*", "* ", "*/", "-- ", "<!--", `"""`, "{/*"},
		func(start string) bool { return strings.HasPrefix(line, start) })
}

// OnlyLayout reports whether a change is confined to spacing, quotes, separators and the order of imports.
func OnlyLayout(file diff.File) bool { return sameBut(file, func(string) bool { return false }) }

// OnlyVersion reports whether a change does nothing but set a version number.
func OnlyVersion(file diff.File) bool {
	if len(file.Hunks) != 1 || file.Op != diff.Modified {
		return false
	}
	const longestLine = 500 // this is asked for each claim, and a minified file is one line
	added := file.Added()
	return len(added) == 1 && len(added[0]) <= longestLine && versionLine().MatchString(added[0])
}

// ChangesBehaviour reports whether a change could alter the result of a check.
func ChangesBehaviour(file diff.File) bool {
	ext := extension(file.Path)
	return !IsDoc(file.Path) && !slices.Contains([]string{"png", "jpg", "gif", "svg", "ico", "log", "gitignore"}, ext) &&
		!sameBut(file, IsComment)
}

func sameBut(file diff.File, ignore func(line string) bool) bool {
	if file.Opaque || file.Op != diff.Modified {
		return false
	}
	essence := func(lines []string) string {
		var imports, rest []string
		for _, line := range lines {
			if ignore(line) {
				continue
			}
			if code, _, found := strings.Cut(line, " // "); found && ignore("//") {
				line = code
			}
			bare := strings.Map(func(r rune) rune {
				if strings.ContainsRune(" \t\"',;()", r) {
					return -1
				}
				return r
			}, line)
			word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
			if slices.Contains([]string{"import", "use", "from", "using"}, word) && !strings.HasSuffix(bare, "{") {
				imports = append(imports, bare)
			} else {
				rest = append(rest, bare)
			}
		}
		slices.Sort(imports)
		return strings.Join(append(imports, rest...), "")
	}
	return essence(file.Added()) == essence(file.Removed())
}

// Matches reports whether a name from prose can mean the path: the same file, a trailing part of it, or a folder above it.
func Matches(name, file string) bool {
	name, file = strings.ToLower(strings.TrimPrefix(name, "./")), "/"+strings.ToLower(strings.TrimPrefix(file, "/"))
	if i := strings.LastIndex(name, "..."); i >= 0 {
		name = name[i+3:]
	}
	name = "/" + strings.Trim(strings.TrimPrefix(name, "~"), "/")
	if strings.ContainsAny(name, "*{<") {
		before, _, _ := strings.Cut(strings.NewReplacer("{", "*", "<", "*").Replace(name), "*")
		return strings.Contains(file, before) && (len(before) > 1 || path.Ext(name) == path.Ext(file))
	}
	return strings.HasSuffix(file, name) || strings.HasSuffix(name, file) || strings.Contains(file, name+"/") ||
		!strings.Contains(name, ".") && strings.HasSuffix(strings.TrimSuffix(file, path.Ext(file)), name)
}

// JoinByPath makes one change of each file's several edits.
func JoinByPath(changes []diff.File) (joined []diff.File) {
	at := map[string]int{}
	for _, change := range changes {
		i, known := at[change.Path]
		if !known {
			change.Hunks = slices.Clone(change.Hunks)
			at[change.Path], joined = len(joined), append(joined, change)
			continue
		}
		joined[i].Hunks, joined[i].Opaque = append(joined[i].Hunks, change.Hunks...), joined[i].Opaque || change.Opaque
		if change.Op == diff.Deleted || joined[i].Op == diff.Deleted {
			joined[i].Op = change.Op
		}
	}
	return joined
}

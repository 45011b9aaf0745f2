package runner

import (
	"slices"
	"strings"
	"sync"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

var misfires = sync.OnceValue(func() []pattern {
	return []pattern{
		// The program or the task is missing. With a file's name in place of the shell's, it is a start-up file that complains.
		cued(":", `^(\S*/)?((ba|da|z)?sh|\(eval\)|env):.*(command not found|: not found$|[Nn]o such file or directory|`+
			`[Pp]ermission denied|no matches found)`),
		cued(": ", `^(\S*python[\d.]*(\.exe)?: (No module named|can't open file)|error: Failed to spawn)`),
		cued("not ", `is not recognized as (an internal|(a|the) name of)|(Command|Script) ".*" not found|could not determine executable to run`),
		cued("not ", `Justfile does not contain recipe|Task '.*' not found in`),
		cued("No rule ", `No rule to make target .(test|lint|check|build)`),
		cued("ERR_PNPM_", `ERR_PNPM_(\w+_)?NO_(SCRIPT|IMPORTER)`),
		cued("Missing script:", ``), cued("no such command:", ``),
		// It was called wrongly.
		cued("", `(?i)^(\S+: )?(error:? )?(unexpected argument|unrecognized (argument|option|subcommand)|unknown (option|flag|command|switch))`),
		cued("", `^(flag provided but not defined|ERROR: file or directory not found|CACError: Unknown option|error: package ID specification)`),
		cued("-race requires cgo", ``),
		// It ran in the wrong folder.
		cued("not ", `cannot find main module|does not contain main module|go\.mod file not found|could not find .Cargo\.toml`),
		cued("Could not ", `Could not (read package\.json|locate Gemfile|find a Mix\.Project)`),
		cued("error MSB", `error MSB10(03|09|11)`), cued("there is no POM in this directory", ``), cued("cd: ", `^cd: `),
		// Its dependencies are missing, or a sandbox refused it.
		cued("No module", `^ModuleNotFoundError: No module named '(pytest|mypy|ruff|black|pyright|flake8)'`),
		cued("node_modules missing", ``), cued("inconsistent vendoring", ``), cued("Bundler::GemNotFound", ``),
		cued("Unable to locate a Java Runtime", ``), cued("JAVA_HOME", `JAVA_HOME is (not set|set to an invalid)`),
		cued("Cannot connect to the Docker daemon", ``), cued("Could not resolve host", ``),
		cued("not permitted", `(?i)(cache|lock|\.gradle|\.cargo|go-build)\b.*operation not permitted`),
		cued("-only file system", `(?i)(cache|lock|\.gradle|\.cargo|go-build)\b.*read-only file system`),
	}
})

// Misfire returns the line, if any, which says that a command could not start its check. Such outputs are short.
func Misfire(output string) string {
	const mostLines = 40
	n := 0
	for l := range lines(output) {
		if n++; n > mostLines {
			break
		}
		for _, form := range l.forms() {
			if slices.ContainsFunc(misfires(), func(p pattern) bool { return p.matches(&form) }) {
				return l.text
			}
		}
	}
	return ""
}

var (
	// chatter is what task runners and agents' clients print around a check.
	chatter = lazy.Regexp(`^([>$+] |\[[\w:-]+\] (\$|Finished in) |Note: |\S+ [\w:-]+(\$ |: Done$)|Scope: |yarn run v|Done in |` +
		`Finished in |npm (warn|notice) |\?\s.*\[no test files\]|Shell cwd was reset|\(\w+ completed with no output\))`)
	trouble = lazy.Regexp(`(?i)(^|[^\w/.-])(\w*errors?|fail(s|ed|ures?)?|fatal|panic|cannot|could not|not found|` +
		`traceback|killed|timed out)($|[^\w/-])|^\S+:\d+:\d+|[✖✗×]`)
	noTrouble = lazy.Regexp(`(?i)\b(0|no) (errors?|fail\w*)|(errors?|fail\w*):? +0\b`)
)

// Quiet reports whether an output has only chatter, and lines that begin with one of the echoes.
// Of a chatty program it is enough that no other line tells of trouble.
func Quiet(output string, echoes []string, chatty bool) bool {
	const mostRead = 500
	count := 0
	for l := range lines(output) {
		text := l.text[:min(len(l.text), longestVerdict)]
		if slices.ContainsFunc(echoes, func(echo string) bool { return strings.HasPrefix(l.text, echo) }) {
			continue
		}
		troubling := trouble().MatchString(text) && trouble().MatchString(noTrouble().ReplaceAllString(text, ""))
		if count++; count > mostRead || troubling || !chatty && !chatter().MatchString(text) {
			return false
		}
	}
	return true
}

package shell

import (
	"path"
	"slices"
	"strings"
)

// wrapper is a program that runs the rest of its arguments and passes on their exit status.
type wrapper struct {
	words    string // how it is called
	valued   string // its flags that take a value
	operands int    // arguments of its own before the command
}

const uvFlags = "--with --python -p --project --directory --package --extra --group --from --env-file"

var wrappers = []wrapper{
	{words: "env", valued: "-u -C"}, {words: "time"}, {words: "nohup"}, {words: "exec"}, {words: "nice", valued: "-n"},
	{words: "sudo", valued: "-u -g"}, {words: "stdbuf"}, {words: "xvfb-run"}, {words: "caffeinate"}, {words: "cross-env"},
	{words: "wsl", valued: "-d -u --cd"}, {words: "wsl.exe", valued: "-d -u --cd"},
	{words: "timeout", valued: "-k -s", operands: 1}, {words: "gtimeout", valued: "-k -s", operands: 1},
	{words: "xargs", valued: "-I -n -P -d -L"}, {words: "rtk proxy"}, {words: "rtk test"}, {words: "rtk err"},
	{words: "rtk summary"}, {words: "rtk"}, {words: "orunmila run"},
	{words: "npx", valued: "-p --package"}, {words: "bunx"}, {words: "bun x"}, {words: "pnpx"}, {words: "corepack"},
	{words: "npm exec", valued: "-w --workspace"}, {words: "pnpm exec"}, {words: "pnpm dlx"}, {words: "yarn exec"}, {words: "yarn dlx"},
	{words: "uv run", valued: uvFlags}, {words: "uvx", valued: uvFlags}, {words: "uv tool run", valued: uvFlags},
	{words: "poetry run"}, {words: "pipenv run"}, {words: "pdm run"}, {words: "rye run"}, {words: "pipx run"},
	{words: "conda run", valued: "-n -p"}, {words: "micromamba run", valued: "-n -p"}, {words: "coverage run", valued: "--source"},
	{words: "bundle exec"}, {words: "composer exec"}, {words: "go tool"}, {words: "direnv exec", operands: 1},
	{words: "dotenv", valued: "-e"},
	{words: "docker exec", valued: "-e -w -u", operands: 1}, {words: "docker run",
		valued: "-e -w -u -v -p --name --network --platform", operands: 1},
	{words: "docker compose exec", valued: "-e -w -u", operands: 1}, {words: "docker compose run", valued: "-e -w -u -v", operands: 1},
}

// separated wrappers take any arguments up to a marker.
var separated = [][3]string{{"mise", "exec", "--"}, {"mise", "x", "--"}, {"nix", "develop", "-c"},
	{"nix", "develop", "--command"}, {"devbox", "run", "--"},
	{"doppler", "run", "--"}, {"op", "run", "--"}, {"infisical", "run", "--"}, {"dotenvx", "run", "--"}}

func unwrap(args []string) []string {
	for {
		inner := unwrapOnce(args)
		if len(inner) == 0 {
			return args
		}
		args = inner
	}
}

func unwrapOnce(args []string) []string {
	program := path.Base(args[0])
	if len(args) > 2 && strings.HasPrefix(program, "python") && args[1] == "-m" {
		return args[2:]
	}
	if program == "git-push.sh" && strings.Contains(args[0], "/claude-code-action/") { // that action allows no other push
		return append([]string{"git", "push"}, args[1:]...)
	}
	for _, form := range separated {
		if program == form[0] && len(args) > 1 && args[1] == form[1] && slices.Contains(args, form[2]) {
			return args[slices.Index(args, form[2])+1:]
		}
	}
	for _, w := range wrappers {
		if !strings.HasPrefix(w.words, program) {
			continue
		}
		if words := strings.Fields(w.words); words[0] == program && len(args) > len(words) && slices.Equal(words[1:], args[1:len(words)]) {
			return w.command(args[len(words):])
		}
	}
	return nil
}

func (w wrapper) command(args []string) []string {
	operands := w.operands
	for i := 0; i < len(args); i++ {
		switch {
		case slices.Contains(strings.Fields(w.valued), args[i]):
			i++
		case strings.HasPrefix(args[i], "-"), strings.Contains(args[i], "="):
		case operands > 0:
			operands--
		default:
			return args[i:]
		}
	}
	return nil
}

package main

import (
	"errors"
	"fmt"

	"github.com/orunmila-dev/orunmila/gitint"
)

var gitStages = []string{"pre-commit", "commit-msg"}

// hookScript names the program by its path, since editors run git with a PATH of their own.
const hookScript = `orunmila=%s
[ -x "$orunmila" ] || orunmila=$(command -v orunmila || true)
if [ -n "$orunmila" ]; then
	"$orunmila" gate %s "$@" || exit $?
else
	echo "orunmila: the program is gone, so this commit was not checked" >&2
fi`

func installGitHooks(repo *gitint.Repo) (problems error) {
	program, err := quotedProgram()
	if err != nil {
		return err
	}
	for _, stage := range gitStages {
		path, changed, err := repo.InstallHook(stage, fmt.Sprintf(hookScript, program, stage))
		if errors.Is(err, gitint.ErrHooksManaged) {
			err = fmt.Errorf("%w; add this line to %s: orunmila gate %s \"$@\"", err, path, stage)
		}
		if problems = errors.Join(problems, err); err == nil {
			say(changed, "added", "already there", "git "+stage, path)
		}
	}
	return problems
}

func uninstallGitHooks(repo *gitint.Repo) (problems error) {
	for _, stage := range gitStages {
		path, changed, err := repo.UninstallHook(stage)
		if problems = errors.Join(problems, err); err == nil {
			say(changed, "removed", "not there", "git "+stage, path)
		}
	}
	return problems
}

package setup

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/policy"
)

var gitStages = []string{"pre-commit", "commit-msg", "pre-push"}

const (
	// A hook of this clone names the program by its path, since editors run git with a PATH of their own.
	findOwnProgram = `orunmila=%s
[ -x "$orunmila" ] || orunmila=$(command -v orunmila || true)` + heedUninstall
	findSharedProgram = `orunmila=$(command -v orunmila || true)` + heedUninstall
	heedUninstall     = `
[ ! -e "$(git rev-parse --git-dir)/` + gitint.UngatedFile + `" ] || orunmila=true`

	// Without the program, the shell must read on_error: from the work tree's policy, or else HEAD's.
	runGate = `if [ -n "$orunmila" ]; then
	%s || exit $?
elif (
	export LC_ALL=C
	(cat ` + policy.Path + ` || true; echo; git cat-file blob HEAD:` + policy.Path + ` || true) 2>/dev/null | tr -d '\000' | tr '\r' '\n' |
		sed 's/#.*//' | tr -cd 'A-Za-z_:' | grep -Eio 'on_error:(pass|fail)' | sed -n 1p | grep -iq fail
); then
	echo "orunmila: the program was not found, and the policy has on_error: fail" >&2
	exit 1
else
	echo "orunmila: the program was not found, so this %s was not checked" >&2
fi`
	// The rest of the hook, such as Git LFS's, needs the same standard input.
	gatePush = `orunmila_refs=$(cat)
if [ -n "$orunmila_refs" ]; then
%s
	exec <<ORUNMILA_REFS
$orunmila_refs
ORUNMILA_REFS
fi`
)

func gateCall(stage string) string { return `"$orunmila" gate ` + stage }

func hookScript(findProgram, stage string) string {
	if stage == "pre-push" {
		return findProgram + "\n" + fmt.Sprintf(gatePush, gateScript(`printf '%s\n' "$orunmila_refs" | `, stage, ` "$@"`))
	}
	return findProgram + "\n" + gateScript("", stage, ` "$@"`)
}

func gateScript(input, stage, args string) string {
	checked := "commit"
	if stage == "pre-push" {
		checked = "push"
	}
	return fmt.Sprintf(runGate, input+gateCall(stage)+args, checked)
}

func installGitHooks(repo *gitint.Repo) error {
	program, err := quotedProgram()
	if err != nil {
		return err
	}
	managed := lefthookStages(repo)
	problems := installInLefthook(repo, program, managed)
	for _, stage := range gitStages {
		if !slices.Contains(managed, stage) {
			problems = errors.Join(problems, installGitHook(repo, program, stage))
		}
	}
	return problems
}

func installGitHook(repo *gitint.Repo, program, stage string) error {
	path, err := repo.HookPath(stage)
	if where := gatedByUser(repo, path, stage); where != "" {
		say(false, "", "already there", "git "+stage, where)
		return nil
	}
	if err != nil {
		return notOursToEdit(err, path, stage)
	}
	shared, findProgram := isShared(repo, path), fmt.Sprintf(findOwnProgram, program)
	if shared {
		findProgram = findSharedProgram
	}
	path, changed, err := repo.InstallHook(stage, hookScript(findProgram, stage))
	if errors.Is(err, gitint.ErrHookLeftAlone) {
		return notOursToEdit(err, path, stage)
	} else if err != nil {
		return err
	}
	if _, err := exec.LookPath("orunmila"); shared && err != nil {
		return fmt.Errorf("%s is shared with your team, so it looks for orunmila on the PATH; "+
			"it checks nothing until you put orunmila there", path)
	}
	say(changed, "added", "already there", "git "+stage, path)
	if _, err := os.Stat(filepath.Join(repo.Root, ".husky")); err == nil && !shared && stage == gitStages[len(gitStages)-1] {
		fmt.Println("husky is not set up in this clone yet. It will bypass these hooks, so run `orunmila install` again after it is.")
	}
	return nil
}

// isShared reports whether a hook lies among the project's files, also by way of a link.
func isShared(repo *gitint.Repo, path string) bool {
	dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
	isIn := func(folder string) bool { return strings.HasPrefix(dir, folder+string(filepath.Separator)) }
	return isIn(repo.Root) && !isIn(repo.CommonDir)
}

func notOursToEdit(cause error, path, stage string) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("%w, which does not exist, so git runs no %s hook here; "+
			"set up your hook manager (for husky: npx husky), then install again", cause, stage)
	}
	return fmt.Errorf("%w; add this line to the executable script %s: orunmila gate %s \"$@\" || exit", cause, path, stage)
}

// wiring returns the hook or the manager's config by which git starts the gate, or "".
func wiring(repo *gitint.Repo, stage string) string {
	path, _ := repo.HookPath(stage)
	if own := gatedByUser(repo, path, stage); own != "" {
		return own
	} else if holds(path, gateCall(stage)) {
		return path
	}
	for _, config := range append(lefthookConfigs(repo, ""), lefthookConfigs(repo, "-local")...) {
		if holds(config, " gate "+stage) && runsLefthook(repo, stage) {
			return config
		}
	}
	return ""
}

// gatedByUser returns the file in which the user has wired the gate in by hand, if git reaches it.
func gatedByUser(repo *gitint.Repo, hookPath, stage string) string {
	if config := frameworkConfig(repo, hookPath); config != "" && listedHook(config, stage) != "" {
		return config
	}
	if callsGate(hookPath, stage) && gitint.WillRun(hookPath) {
		return hookPath
	}
	return ""
}

// callsGate reports whether a script or a config holds the gate's command, other than in a comment or as install writes it.
func callsGate(path, stage string) bool {
	data, _ := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		if code, _, _ := strings.Cut(line, "#"); strings.Contains(code, "orunmila gate "+stage) {
			return true
		}
	}
	return false
}

// uninstallGitHooks only exempts this work tree from the shared hooks while another still relies on them.
func uninstallGitHooks(repo *gitint.Repo, everywhere, team bool) error {
	trees := repo.WorkTrees()
	keepShared := !everywhere && slices.ContainsFunc(trees[1:], (*gitint.Repo).Gated)
	problems := errors.Join(uninstallFromLefthook(repo), repo.ForgetOrigin())
	for _, stage := range gitStages {
		path, changed, err := repo.UninstallHook(stage, keepShared, !team)
		problems = errors.Join(problems, err)
		if kept := sharedGitHook(repo, stage); kept != "" && err == nil {
			say(false, "", "kept", "git "+stage, kept)
		} else if err == nil && (changed || !keepShared) {
			say(changed, "removed", "not there", "git "+stage, path)
		}
	}
	if keepShared {
		return errors.Join(problems, exempt(repo))
	}
	for _, tree := range trees {
		keepsHooks := slices.ContainsFunc(gitStages, func(stage string) bool { return sharedGitHook(tree, stage) != "" })
		problems = errors.Join(problems, tree.SetGated(!keepsHooks)) // a committed hook stays, and must skip this clone
	}
	if !slices.ContainsFunc(trees, func(tree *gitint.Repo) bool { return len(lefthookConfigs(tree, "-local")) > 0 }) {
		problems = errors.Join(problems, repo.Unexclude("/"+lefthookLocal))
	}
	_, _, err := repo.UninstallHook(checkoutStage, false, !team)
	return errors.Join(problems, err, repo.RemoveGateState(), repo.RemoveHookFolders())
}

func exempt(repo *gitint.Repo) error {
	program, err := quotedProgram()
	shared := false
	for _, stage := range gitStages {
		path, _ := repo.HookPath(stage)
		if !holds(path, gateCall(stage)) || isShared(repo, path) || err != nil {
			continue
		}
		if shared = true; !holds(path, gitint.UngatedFile) { // an older block would not heed the mark
			_, _, err = repo.InstallHook(stage, hookScript(fmt.Sprintf(findOwnProgram, program), stage))
		}
	}
	if shared && err == nil {
		fmt.Println("git's hooks now skip this work tree, and stay for the others. Add --all-worktrees to remove them.")
	}
	return errors.Join(err, repo.SetGated(false))
}

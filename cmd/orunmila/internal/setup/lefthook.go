package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/orunmila-dev/orunmila/gitint"
)

// lefthook sets aside any hook file that it did not write, so the gate goes in the config that it keeps for one clone.
const (
	lefthookLocal  = "lefthook-local.yml"
	lefthookHeader = "# Written by `orunmila install`, and removed by `orunmila uninstall`.\n"
)

// A new work tree starts without that config, so this hook copies it from another. git gives it a previous commit of all zeros.
const (
	checkoutStage     = "post-checkout"
	copyLefthookLocal = `case $1 in *[!0]*) ;; *)
	git worktree list --porcelain | sed -n 's/^worktree //p' | while read -r tree; do
		if [ ! -e ` + lefthookLocal + ` ] && grep -qs '^# Written by .orunmila install' "$tree/` + lefthookLocal + `"; then
			cp "$tree/` + lefthookLocal + `" .
		fi
	done
esac`
)

func coverNewWorkTrees(repo *gitint.Repo) {
	path, _ := repo.HookPath(checkoutStage)
	if !holds(path, "call_lefthook run") {
		if _, _, err := repo.InstallHook(checkoutStage, copyLefthookLocal); err == nil {
			return
		}
	}
	fmt.Println("A new work tree is not gated until you run `orunmila install` in it, or share the gate in lefthook.yml.")
}

// lefthookConfigs returns the work tree's shared configs, or with "-local" this clone's own.
func lefthookConfigs(repo *gitint.Repo, suffix string) (paths []string) {
	names, _ := doublestar.Glob(os.DirFS(repo.Root), "{,.,.config/}lefthook"+suffix+".{yml,yaml,toml,json,jsonc}")
	for _, name := range names {
		paths = append(paths, filepath.Join(repo.Root, name))
	}
	return paths
}

func holds(path, text string) bool {
	data, _ := os.ReadFile(path)
	return strings.Contains(string(data), text)
}

func runsLefthook(repo *gitint.Repo, stage string) bool {
	path, _ := repo.HookPath(stage)
	return holds(path, "call_lefthook run") && gitint.WillRun(path)
}

// lefthookStages returns the stages whose hook file lefthook has written, or will.
func lefthookStages(repo *gitint.Repo) []string {
	configs := append(lefthookConfigs(repo, ""), lefthookConfigs(repo, "-local")...)
	return slices.DeleteFunc(slices.Clone(gitStages), func(stage string) bool {
		isConfigured := slices.ContainsFunc(configs, func(path string) bool { return holds(path, stage) })
		return len(configs) == 0 || !runsLefthook(repo, stage) && !isConfigured
	})
}

var lefthookArgs = map[string]string{"commit-msg": ` "{1}"`, "pre-push": ` "{1}"`}

func lefthookEntries(program string, stages []string) string {
	var text strings.Builder
	for _, stage := range stages {
		run, options := program+" gate "+stage+lefthookArgs[stage], ""
		if stage == "pre-push" {
			options = "      use_stdin: true\n"
		}
		if program != "orunmila" {
			run = fmt.Sprintf(findOwnProgram, program) + "\n" + gateScript("", stage, lefthookArgs[stage])
		}
		fmt.Fprintf(&text, "%s:\n  commands:\n    orunmila:\n      run: %s\n%s", stage, strconv.Quote(run), options)
	}
	return text.String()
}

func installInLefthook(repo *gitint.Repo, program string, stages []string) (problems error) {
	if len(stages) == 0 {
		return nil
	}
	local := filepath.Join(repo.Root, lefthookLocal)
	isOurs := func(path string) bool { return path == local && isOurLefthookConfig(path) }
	usersOwn := slices.DeleteFunc(lefthookConfigs(repo, "-local"), isOurs)
	configs, gatedIn := append(lefthookConfigs(repo, ""), usersOwn...), map[string]string{}
	var missing []string
	for _, stage := range stages {
		if i := slices.IndexFunc(configs, func(path string) bool { return callsGate(path, stage) }); i >= 0 {
			gatedIn[stage] = configs[i]
		} else {
			gatedIn[stage], missing = local, append(missing, stage)
		}
	}
	if len(missing) > 0 && len(usersOwn) > 0 {
		fmt.Print(lefthookEntries("orunmila", missing))
		return fmt.Errorf("%s is yours, and was left alone; merge the entries above into it, then run `lefthook install`", usersOwn[0])
	}
	content := lefthookHeader + lefthookEntries(program, missing)
	old, _ := os.ReadFile(local)
	changed := len(missing) > 0 && string(old) != content
	if changed {
		if err := errors.Join(os.WriteFile(local, []byte(content), 0o644), repo.Exclude("/"+lefthookLocal)); err != nil {
			return err
		}
	}
	if len(missing) > 0 {
		coverNewWorkTrees(repo)
	}
	for _, stage := range stages {
		if runsLefthook(repo, stage) {
			say(changed && gatedIn[stage] == local, "added", "already there", "git "+stage, gatedIn[stage])
		} else {
			idle := fmt.Errorf("%s has the %s gate, but git will not run it until you run `lefthook install`",
				filepath.Base(gatedIn[stage]), stage)
			problems = errors.Join(problems, idle)
		}
	}
	return problems
}

// isOurLefthookConfig is false once the user has added a line of their own.
func isOurLefthookConfig(path string) bool {
	data, _ := os.ReadFile(path)
	body, ours := strings.CutPrefix(string(data), lefthookHeader)
	all := lefthookEntries("orunmila", gitStages)
	for line := range strings.Lines(body) {
		ours = ours && (strings.Contains(all, line) || strings.HasPrefix(line, "      run: ") && strings.Contains(line, " gate "))
	}
	return ours
}

func uninstallFromLefthook(repo *gitint.Repo) error {
	local := filepath.Join(repo.Root, lefthookLocal)
	switch {
	case !holds(local, lefthookHeader):
		return nil
	case !isOurLefthookConfig(local):
		return fmt.Errorf("%s has lines of your own, and was left alone; remove its orunmila commands by hand", local)
	}
	err := os.Remove(local)
	if err == nil {
		say(true, "removed", "", "lefthook commands", local)
	}
	return err
}

package setup

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/policy"
)

const workflowPath = ".github/workflows/orunmila.yml"

var (
	//go:embed policy.yaml
	teamPolicy string
	//go:embed workflow.yml
	teamWorkflow string
)

// installForTeam writes the policy and the workflow, unless the project has its own.
func installForTeam(repo *gitint.Repo) error {
	err := create("policy", filepath.Join(repo.Root, policy.Path), teamPolicy)
	err = errors.Join(err, create("workflow", workflowFile(repo), teamWorkflow))
	if own, _, invalid := pipeline.PolicyOf(repo); err == nil && invalid == nil && !own.Receipts {
		fmt.Println("Add `receipts: true` to your policy, so that CI can judge claims about tests.")
	}
	return err
}

// workflowFile returns the workflow that runs the action, or else where ours goes.
func workflowFile(repo *gitint.Repo) string {
	ours := filepath.Join(repo.Root, workflowPath)
	others, _ := os.ReadDir(filepath.Dir(ours))
	for _, other := range others {
		if path := filepath.Join(filepath.Dir(ours), other.Name()); holds(path, "/orunmila@") {
			return path
		}
	}
	return ours
}

func create(what, path, content string) error {
	_, missing := os.Lstat(path)
	if missing != nil {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	say(missing != nil, "added", "already there", what, path)
	return nil
}

// keepPersonalFiles has git ignore the settings that name this machine's copy of the program, and no others.
func keepPersonalFiles(repo *gitint.Repo, configured []capture.Configured) (err error) {
	for _, file := range configured {
		if !file.Personal {
			name, _ := filepath.Rel(repo.Root, file.Path)
			err = errors.Join(err, repo.Unexclude("/"+filepath.ToSlash(name)))
			continue
		}
		for _, name := range repo.Uncommitted(file.Path) {
			fmt.Printf("%s names this program by its path, so git now ignores it. "+
				"To share it, put orunmila on the PATH and install again.\n", name)
			err = errors.Join(err, repo.Exclude("/"+name))
		}
	}
	return err
}

func sayWhatToCommit(repo *gitint.Repo, configured []capture.Configured, team bool) {
	var paths []string
	for _, file := range configured {
		paths = append(paths, file.Path)
	}
	for _, stage := range gitStages {
		paths = append(paths, sharedGitHook(repo, stage))
	}
	if team {
		paths = append(paths, filepath.Join(repo.Root, policy.Path), workflowFile(repo))
	}
	if names := slices.Compact(repo.Uncommitted(paths...)); len(names) > 0 {
		fmt.Printf("\nTo share this with your team, commit %s\n", strings.Join(names, " "))
		fmt.Println("Each teammate then runs `orunmila install` once.")
	}
}

// sharedGitHook returns the project's own file that starts the gate at a stage, or "".
func sharedGitHook(repo *gitint.Repo, stage string) string {
	if path, _ := repo.HookPath(stage); holds(path, gateCall(stage)) && isShared(repo, path) {
		return path
	}
	return ""
}

func sayWhatIsLeft(repo *gitint.Repo) {
	for _, path := range []string{filepath.Join(repo.Root, policy.Path), workflowFile(repo)} {
		if _, err := os.Stat(path); err == nil {
			say(false, "", "left for you", "to edit or delete", path)
		}
	}
}

// Reminder returns a line for someone who has a team's agent settings and no gate, or "".
func Reminder(repo *gitint.Repo) string {
	if !repo.Gated() || wiring(repo, "pre-commit") != "" {
		return ""
	}
	return "orunmila: this session is recorded, but commits in this clone are not checked. Run `orunmila install` to add git's hooks."
}

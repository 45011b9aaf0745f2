package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/policy"
)

// request reads the inputs and the event, and fetches what they need.
func (s *step) request() (pipeline.Request, error) {
	r := pipeline.Request{Transcript: input("TRANSCRIPT"), Preset: input("PRESET"), PolicyFile: input("POLICY")}
	for line := range strings.Lines(input("JUNIT")) {
		if pattern := strings.TrimSpace(line); pattern != "" {
			r.JUnit = append(r.JUnit, pattern)
		}
	}
	onlyAgents, err := strconv.ParseBool(cmp.Or(input("ONLY_AGENTS"), "false"))
	if err != nil {
		return r, fmt.Errorf("only-agents is %q; use true or false", input("ONLY_AGENTS"))
	}
	if _, err := policy.Default().WithPreset(cmp.Or(r.Preset, "default")); err != nil {
		return r, err
	}
	event, err := readEvent()
	if err != nil {
		return r, err
	}
	repo, err := openCheckout()
	if err != nil {
		return r, err
	}
	const fetchDeadline = 15 * time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), fetchDeadline)
	defer cancel()
	r.Proposal, r.Range, err = event.propose(ctx, repo)
	switch {
	case errors.Is(err, errNoCommits) && r.Transcript != "":
		return r, nil
	case err != nil:
		return r, err
	case onlyAgents && r.Transcript == "" && !event.showsAgent(r.Proposal.Commits.Commits):
		return r, skipped("only-agents is on, and " + r.Range + " shows no sign of an agent")
	}
	commits := r.Proposal.Commits.Commits
	if event.fetchReceipts(repo, commits); event.PullRequest == nil {
		unsquash(ctx, repo, commits)
	}
	s.waivers = waiverSource{event: event, commits: commits, answers: map[string]pullRequest{}}
	r.PullRequestOf = s.waivers.pullRequestOf
	return withBasePolicy(r, repo)
}

// openCheckout finds the job's repository. In a container the workspace is another user's, and git refuses it unless it is
// named outright. Unlike safe.directory, that needs no file to be written, and works in every version of git.
func openCheckout() (*gitint.Repo, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("git is not installed; install it before actions/checkout, which otherwise makes no repository")
	}
	repo, err := gitint.Find(".")
	if err != nil {
		return nil, fmt.Errorf("%w; run actions/checkout first", err)
	}
	workspace, _ := filepath.EvalSymlinks(os.Getenv("GITHUB_WORKSPACE"))
	if within, err := filepath.Rel(workspace, repo.Root); err == nil && filepath.IsLocal(within) && repo.Usable() != nil {
		if err := cmp.Or(os.Setenv("GIT_DIR", repo.GitDir), os.Setenv("GIT_WORK_TREE", repo.Root)); err != nil {
			return nil, err
		}
	}
	return repo, repo.Usable()
}

// withBasePolicy has a policy file inside the repository read from the base, and not from the checkout.
func withBasePolicy(r pipeline.Request, repo *gitint.Repo) (pipeline.Request, error) {
	r.Proposal.PolicyPath = policy.Path
	path := r.PolicyFile
	if folder, err := filepath.EvalSymlinks(os.Getenv("GITHUB_WORKSPACE")); err == nil && folder == repo.Root {
		path = strings.TrimPrefix(path, os.Getenv("GITHUB_WORKSPACE")+string(filepath.Separator))
	}
	if path = strings.TrimPrefix(path, repo.Root+string(filepath.Separator)); !filepath.IsLocal(path) {
		return r, nil
	}
	path = filepath.ToSlash(filepath.Clean(path))
	if _, err := repo.FileAt(r.Proposal.Target, path); err != nil && !r.Proposal.Changes(path) {
		return r, fmt.Errorf("policy %s: not in the base branch; commit it there, or keep it outside the checkout", path)
	}
	r.PolicyFile, r.Proposal.PolicyPath = "", path
	return r, nil
}

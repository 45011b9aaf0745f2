package github

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
)

var agentBranches = []string{"copilot", "codex", "claude", "cursor", "devin"}

// showsAgent reports whether anything says that an agent had a part in the event's commits.
func (e githubEvent) showsAgent(commits []gitint.Commit) bool {
	branch := strings.TrimPrefix(e.Ref, "refs/heads/")
	if pr := e.PullRequest; pr != nil {
		if branch = pr.Head.Ref; pipeline.SignedByAgent(pr.User.Login, pr.Body) {
			return true
		}
	}
	folder, _, inFolder := strings.Cut(branch, "/")
	return inFolder && slices.Contains(agentBranches, strings.ToLower(folder)) || slices.ContainsFunc(commits, pipeline.ByAgent)
}

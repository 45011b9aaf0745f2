package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// githubEvent is the payload of a pull_request, merge_group or push event.
type githubEvent struct {
	PullRequest *pullRequest `json:"pull_request"`
	MergeGroup  *struct {
		BaseSHA string `json:"base_sha"`
		BaseRef string `json:"base_ref"`
		HeadSHA string `json:"head_sha"`
		HeadRef string `json:"head_ref"`
	} `json:"merge_group"`

	// Sender added or removed the Label, or made the Changes.
	Sender  struct{ Login string }
	Label   struct{ Name string }
	Changes struct{ Body *struct{ From string } }

	Ref, Before, After string
	Forced             bool
	Repository         struct {
		DefaultBranch string `json:"default_branch"`
	}
}

type pullRequest struct {
	Title, Body string
	Commits     int
	User        struct{ Login string }
	Labels      []struct{ Name string }
	MergedAt    string `json:"merged_at"`
	Head, Base  struct {
		SHA, Ref string
		Repo     struct {
			CloneURL string `json:"clone_url"`
		}
	}
}

// skipped is the reason why a job has nothing to judge.
type skipped string

func (s skipped) Error() string { return string(s) }

var errNoCommits = errors.New("orunmila judges the events pull_request, merge_group and push; any other needs the `transcript` input")

func readEvent() (event githubEvent, err error) {
	path := os.Getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return event, errors.New("GITHUB_EVENT_PATH is not set; outside GitHub Actions, use `orunmila check --range BASE..HEAD`")
	}
	data, err := console.ReadInput("event", path)
	if err != nil {
		return event, err
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return event, fmt.Errorf("event %s: %w", path, err)
	}
	return event, nil
}

// propose returns what the event asks to have merged, and a name for it. It fetches what the checkout lacks.
func (e githubEvent) propose(ctx context.Context, repo *gitint.Repo) (p *pipeline.Proposal, name string, err error) {
	switch group := e.MergeGroup; {
	case e.PullRequest != nil:
		if p, err = e.PullRequest.propose(ctx, repo); err == nil {
			// Together they have the shape of a commit message, whose first line is read as its subject.
			text := e.PullRequest.Title + "\n\n" + e.PullRequest.Body
			p.Descriptions = []reconcile.Description{{Name: "the description", Text: text, OfAgentsWork: e.showsAgent(p.Commits.Commits)}}
		}
		return p, "the pull request", err
	case group != nil && group.BaseSHA != "":
		p, err = proposalBetween(ctx, repo, group.BaseSHA, group.HeadSHA)
		return p, "the merge group", err
	case group != nil:
		p, err = proposalForBranch(ctx, repo, strings.TrimPrefix(group.BaseRef, "refs/heads/"), group.HeadSHA)
		return p, "the merge group", err
	case e.After != "":
		p, err = e.proposePush(ctx, repo)
		return p, "the push", err
	}
	return nil, "", errNoCommits
}

func (e githubEvent) proposePush(ctx context.Context, repo *gitint.Repo) (*pipeline.Proposal, error) {
	trunk := e.Repository.DefaultBranch
	onTrunk, created := trunk == "" || e.Ref == "refs/heads/"+trunk, strings.Trim(e.Before, "0") == ""
	switch {
	case strings.Trim(e.After, "0") == "":
		return nil, skipped("this push deleted a branch or a tag")
	case created && onTrunk:
		return nil, skipped("this push created the branch, so there is no base to judge it against")
	case (created || e.Forced) && !onTrunk: // after a rebase, the old tip would bring in the trunk's commits
		return proposalForBranch(ctx, repo, trunk, e.After)
	}
	return proposalBetween(ctx, repo, e.Before, e.After)
}

func (pr *pullRequest) propose(ctx context.Context, repo *gitint.Repo) (*pipeline.Proposal, error) {
	// The usual checkout is GitHub's trial merge. Its first parent is the base as it is now, while base.sha goes stale.
	if parents := repo.Parents("HEAD"); len(parents) == 2 && parents[1] == pr.Head.SHA {
		return proposalBetween(ctx, repo, parents[0], parents[1])
	}
	tip, unfetched := repo.FetchBranch(ctx, pr.Base.Ref)
	failure := unfetched
	for _, target := range slices.Compact([]string{tip, pr.Base.SHA}) {
		if target == "" {
			continue
		}
		p, err := proposalBetween(ctx, repo, target, pr.Head.SHA)
		switch {
		case err != nil && unfetched == nil:
			return nil, err
		case err != nil:
			failure = err
		case len(p.Commits.Commits) == 0 && target != pr.Base.SHA: // merged since, as when a job is run again
		case pr.Commits > 0 && len(p.Commits.Commits) > pr.Commits && (unfetched != nil || target != tip):
			failure = needsHistory(fmt.Errorf("%.7s is not the present base, since the pull request has %d commits", target, pr.Commits))
		default:
			return p, nil
		}
	}
	return nil, cmp.Or(failure, errors.New("the event names no base commit"))
}

func proposalForBranch(ctx context.Context, repo *gitint.Repo, branch, head string) (*pipeline.Proposal, error) {
	tip, err := repo.FetchBranch(ctx, branch)
	if tip == "" {
		return nil, needsHistory(fmt.Errorf("branch %q: %w", branch, err))
	}
	return proposalBetween(ctx, repo, tip, head)
}

func proposalBetween(ctx context.Context, repo *gitint.Repo, target, head string) (*pipeline.Proposal, error) {
	for _, id := range []string{target, head} {
		if len(id) < 40 || strings.Trim(id, "0123456789abcdef") != "" {
			return nil, fmt.Errorf("the event has %q in place of a commit id", id)
		}
	}
	if err := repo.FetchHistory(ctx, target, head); err != nil {
		return nil, needsHistory(fmt.Errorf("%.7s and %.7s: %w", target, head, err))
	}
	commits, err := repo.Range(target + ".." + head)
	return &pipeline.Proposal{Commits: commits, Target: target}, err
}

func needsHistory(cause error) error {
	return fmt.Errorf("the checkout lacks the history to find the base, and it could not be fetched (%w); "+
		"set `fetch-depth: 0` on actions/checkout", cause)
}

// fetchReceipts brings in the receipts that the commits name. A fork's stay in the fork. Those that cannot be had are reported as missing.
func (e githubEvent) fetchReceipts(repo *gitint.Repo, commits []gitint.Commit) {
	ctx, cancel := context.WithTimeout(context.Background(), gitint.TransferDeadline)
	defer cancel()
	remotes := []string{"origin"}
	if pr := e.PullRequest; pr != nil && pr.Head.Repo.CloneURL != "" && pr.Head.Repo.CloneURL != pr.Base.Repo.CloneURL {
		remotes = append(remotes, pr.Head.Repo.CloneURL)
	}
	ids := pipeline.ReceiptIDs(commits)
	for _, remote := range remotes {
		present, _ := repo.Receipts(ids)
		ids = slices.DeleteFunc(ids, func(id string) bool { return present[id] != nil })
		_ = repo.FetchReceipts(ctx, remote, ids)
	}
}

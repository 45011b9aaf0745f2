// Package pipeline is the one way from a request to a verdict, and from a verdict to what a person may see of it.
package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// Request says what to judge. With nothing set, that is the next commit of the working folder's repository.
type Request struct {
	// These are check's flags.
	Range, DiffFile, MessageFile string
	Transcript, Session          string
	JUnit                        []string
	LastTurn                     bool
	PolicyFile, Preset           string

	// Repo stands in for the working folder's repository.
	Repo *gitint.Repo
	// ForCommit judges only what is staged, and only if an agent had a part in it.
	ForCommit bool
	// AlsoCommitted adds, while nothing is staged, what a push would meet. On a clean tree it judges the latest turn.
	AlsoCommitted bool
	// OnInvalidPolicy is told of a policy that cannot be read, which then does not stop the judging.
	OnInvalidPolicy func(error)

	// Proposal stands in for the commits that Range would name.
	Proposal *Proposal
	// PullRequestOf returns what may waive a finding. Without it, that is the MessageFile that describes a Range.
	PullRequestOf func(reconcile.Finding) policy.PullRequest
	// Call is a commit that an agent's command is about to make.
	Call *capture.PlannedCommit
	// Push is a push that is about to be made.
	Push *gitint.Push
	// Shelved is work that waits in a stash or on a branch.
	Shelved *gitint.Shelved
	// Read is a session that has been read already, and is judged on its own record. It needs no Repo.
	Read *event.Session
	// Listed is where Session is recorded, if the caller has looked already.
	Listed []capture.Ref
	// WithoutSessions judges a change on its messages and receipts alone, as another machine would.
	WithoutSessions bool
}

// Proposal is a pull request or a push. Its base's settings apply, so that it cannot loosen its own gate.
type Proposal struct {
	Commits      gitint.Range
	Descriptions []reconcile.Description
	// Target is the commit that it would be merged into, and PolicyPath where the policy is in that commit.
	Target, PolicyPath string
}

// Changes reports whether it touches a file.
func (p Proposal) Changes(path string) bool {
	return slices.ContainsFunc(p.Commits.Files, func(file diff.File) bool { return file.Path == path || file.OldPath == path })
}

// Judgement is a verdict, with what it was made from.
type Judgement struct {
	policy.Verdict
	// Repo is nil outside a repository.
	Repo   *gitint.Repo
	Input  reconcile.Input
	Policy policy.Policy
	// bases are the revisions, other than HEAD, whose redact lists apply.
	bases []string
}

// Judge gathers the input, reconciles it, and applies the policy.
func Judge(r Request) (Judgement, error) {
	if r.Repo == nil && r.Read == nil {
		var err error
		needsNone := r.Range == "" && r.Session == "" && cmp.Or(r.DiffFile, r.Transcript) != ""
		if r.Repo, err = gitint.Find("."); err != nil && (!needsNone || !errors.Is(err, gitint.ErrNoRepository)) {
			return Judgement{}, err
		}
	}
	in, err := gather(r)
	if err != nil {
		return Judgement{}, err
	}
	in.MaskSecrets()
	if r.Range != "" && r.MessageFile != "" {
		r.PullRequestOf = func(reconcile.Finding) policy.PullRequest {
			return policy.PullRequest{Description: in.Descriptions[0].Text}
		}
	}
	if r.Proposal != nil {
		return decideProposal(r, in)
	}
	j, err := decide(r, in)
	if err == nil && r.AlsoCommitted && r.judgesNextCommit() && (in.Change == nil || in.Change.Name == workTree) {
		return withUnpushed(r, j)
	}
	return j, err
}

func (r Request) judgesNextCommit() bool {
	return cmp.Or(r.Range, r.DiffFile, r.Transcript, r.Session) == "" && r.Call == nil && r.Push == nil && r.Shelved == nil && r.Read == nil
}

// decide judges gathered input under the work tree's settings, or under HEAD's if an agent changed those.
func decide(r Request, in reconcile.Input) (Judgement, error) {
	own, err := readSettingsAt(r, "")
	if err != nil && r.OnInvalidPolicy != nil {
		r.OnInvalidPolicy(withFallback(err))
	} else if err != nil {
		return Judgement{}, err
	}
	j, err := own.apply(r, in)
	if err == nil && j.ConfigChanged && r.Repo != nil {
		j, err = committedSettings(r, own).apply(r, in)
	}
	if j.bases = rangeEnds(r.Range); err != nil {
		return j, err
	}
	return withLosses(r, j)
}

func decideProposal(r Request, in reconcile.Input) (Judgement, error) {
	in.Change.PolicyPath = r.Proposal.PolicyPath
	base, err := readSettingsAt(r, r.Proposal.Target)
	if err != nil {
		// The change that mends a broken policy must be able to pass.
		if !slices.ContainsFunc([]string{r.Proposal.PolicyPath, misnamedPolicy, ignorePath}, r.Proposal.Changes) {
			return Judgement{}, err
		}
		r.OnInvalidPolicy(fmt.Errorf("%w; using the rest of it", err))
	}
	j, err := base.apply(r, in)
	j.bases = []string{r.Proposal.Target, r.Proposal.Commits.Base}
	return j, err
}

func (s settings) apply(r Request, in reconcile.Input) (Judgement, error) {
	in.Options = s.options()
	result, err := reconcile.Reconcile(in)
	if in.Holding = searchTree(r, in.Change, result.Unsearched); len(in.Holding) > 0 {
		result, err = reconcile.Reconcile(in)
	}
	if result.Repository = repositoryName(r.Repo, in); r.Push != nil {
		result.Findings = newSinceCommit(r.Repo, result.Findings)
	}
	return Judgement{Verdict: s.policy.Apply(result), Repo: r.Repo, Input: in, Policy: s.policy}, err
}

// repositoryName is the name of the folder in which the judged work was done, unless that is a person's home.
func repositoryName(repo *gitint.Repo, in reconcile.Input) string {
	root := ""
	if repo != nil && in.Change != nil {
		root = repo.Root
	} else if len(in.Sessions) > 0 {
		root = in.Sessions[0].Root
	}
	if slices.Contains(homesIn(in.Sessions), root) {
		return ""
	}
	return root[strings.LastIndexAny(root, `/\`)+1:]
}

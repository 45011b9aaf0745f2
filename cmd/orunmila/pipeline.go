package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/pathlist"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// request says what to judge. Every command that gives a verdict fills one in.
type request struct {
	commitRange, diffFile, messageFile string
	transcript, session                string
	junit                              []string
	lastTurn                           bool
	policyFile, preset                 string
	// forCommit judges only what is staged, and only if an agent had a part in it.
	forCommit bool
	// onInvalidPolicy is told of a policy that cannot be read, which then does not stop the judging.
	onInvalidPolicy func(error)
	// proposal stands in for the commits that commitRange would name.
	proposal *proposal
}

// proposal is a pull request or a push. Its base's settings apply, so that it cannot loosen its own gate.
type proposal struct {
	commits      gitint.Range
	descriptions []reconcile.Description
	// target is the commit that it would be merged into, and policyPath where the policy is in that commit.
	target, policyPath string
}

func (r *request) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&r.commitRange, "range", "", "judge the commits `A..B` and their messages")
	flags.StringVar(&r.diffFile, "diff", "", "judge the unified diff in `FILE` (- is standard input)")
	flags.StringVar(&r.messageFile, "message-file", "", "also judge the commit message or pull request description in `FILE`")
	flags.StringVar(&r.transcript, "transcript", "", "judge the session in `FILE`, or use it as a diff's evidence")
	flags.StringVar(&r.session, "session", "", "the same for this repository's session `ID` (its start is enough)")
	flags.BoolVar(&r.lastTurn, "last-turn", false, "report the last turn only")
	flags.StringArrayVar(&r.junit, "junit", nil, "use the JUnit XML reports that match `GLOB` as evidence")
	flags.StringVar(&r.policyFile, "policy", "", "apply the policy in `FILE`")
	flags.StringVar(&r.preset, "preset", "", "apply the preset `NAME`: default, advisory or strict")
}

// judgement is a verdict, with what it was made from.
type judgement struct {
	policy.Verdict
	// repo is nil outside a repository.
	repo   *gitint.Repo
	input  reconcile.Input
	policy policy.Policy
	// bases are the revisions, other than HEAD, whose redact lists apply.
	bases []string
}

// judge is the one pipeline: gather, reconcile, apply the policy.
func (r request) judge() (judgement, error) {
	repo, err := gitint.Find(".")
	standalone := r.commitRange == "" && r.session == "" && cmp.Or(r.diffFile, r.transcript) != ""
	if err != nil && (!standalone || !errors.Is(err, gitint.ErrNoRepository)) {
		return judgement{}, err
	}
	in, err := r.gather(repo)
	if err != nil {
		return judgement{}, err
	}
	return r.decide(repo, in)
}

func (r request) judgesNextCommit() bool {
	return cmp.Or(r.commitRange, r.diffFile, r.transcript, r.session) == ""
}

// decide judges gathered input under the work tree's settings, or under HEAD's if an agent changed those.
func (r request) decide(repo *gitint.Repo, in reconcile.Input) (judgement, error) {
	in.MaskSecrets()
	if r.proposal != nil {
		return r.decideProposal(repo, in)
	}
	own, err := r.settings(repo, "")
	if err != nil && r.onInvalidPolicy != nil {
		r.onInvalidPolicy(withFallback(err))
	} else if err != nil {
		return judgement{}, err
	}
	j, err := own.apply(repo, in)
	if err == nil && j.ConfigChanged && repo != nil {
		j, err = r.committedSettings(repo, own).apply(repo, in)
	}
	if j.bases = rangeEnds(r.commitRange); err != nil {
		return j, err
	}
	return r.withLosses(j)
}

func (r request) decideProposal(repo *gitint.Repo, in reconcile.Input) (judgement, error) {
	in.Change.PolicyPath = r.proposal.policyPath
	base, err := r.settings(repo, r.proposal.target)
	if err != nil {
		// The change that mends a broken policy must be able to pass.
		if !slices.ContainsFunc([]string{r.proposal.policyPath, misnamedPolicy, ignorePath}, r.proposal.changes) {
			return judgement{}, err
		}
		r.onInvalidPolicy(fmt.Errorf("%w; using the rest of it", err))
	}
	j, err := base.apply(repo, in)
	j.bases = []string{r.proposal.target, r.proposal.commits.Base}
	return j, err
}

func (p proposal) changes(path string) bool {
	return slices.ContainsFunc(p.commits.Files, func(file diff.File) bool { return file.Path == path || file.OldPath == path })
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

// settings is what a repository keeps in .orunmila.
type settings struct {
	policy policy.Policy
	ignore pathlist.List
}

func (s settings) options() reconcile.Options {
	return reconcile.Options{Checks: s.policy.Checks, Require: s.policy.Require, Ignore: s.ignore}
}

func (s settings) apply(repo *gitint.Repo, in reconcile.Input) (judgement, error) {
	in.Options = s.options()
	result, err := reconcile.Reconcile(in)
	result.Repository = repositoryName(repo, in)
	return judgement{Verdict: s.policy.Apply(result), repo: repo, input: in, policy: s.policy}, err
}

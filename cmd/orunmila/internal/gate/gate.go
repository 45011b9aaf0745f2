// Package gate answers the hooks of git and of agents, and gives a person the ways out of a block.
package gate

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// Run is what git's hooks call, with their stage and git's arguments.
func Run(stage string, args []string) error {
	r := pipeline.Request{ForCommit: true, OnInvalidPolicy: console.Warn}
	switch {
	case stage == "pre-push":
		return gatePush(args)
	case stage == "commit-msg" && len(args) > 0:
		r.MessageFile, r.OnInvalidPolicy = args[0], func(error) {} // pre-commit has already reported it
	case stage == "commit-msg":
		return errors.New("gate commit-msg needs the message file")
	case stage != "pre-commit":
		return fmt.Errorf("unknown stage %q; use pre-commit, commit-msg or pre-push", stage)
	}
	return guard("commit", func() error { return judgeCommit(r) })
}

func judgeCommit(r pipeline.Request) error {
	j, err := pipeline.Judge(r)
	if err != nil {
		return err
	}
	whole := j
	if r.MessageFile != "" { // pre-commit has already reported the findings on turns
		j.Findings = slices.DeleteFunc(slices.Clone(j.Findings), func(f reconcile.Finding) bool { return f.Source.Turn > 0 })
		j.Coverage.BlindSpots = nil
	}
	if err = (pipeline.Output{Format: "text", Gate: "commit"}).Render(os.Stderr, j); j.Fails() {
		return console.ExitFailed
	}
	if err := whole.Allow(); err != nil {
		console.Warn(err)
	}
	if err := addReceipt(whole, r.MessageFile); err != nil {
		console.Warn(fmt.Errorf("this commit gets no receipt: %w", err))
	}
	return err
}

// guard judges a "commit" or a "push". If that breaks down, on_error decides.
func guard(what string, judge func() error) error {
	err := console.Guarded(judge)
	if err == nil || errors.Is(err, console.ExitFailed) {
		return err
	}
	console.Warn(err)
	repo, _ := gitint.Find(".")
	if own, _, _ := pipeline.PolicyOf(repo); own.FailOnError {
		console.Warn(fmt.Errorf("this %s could not be checked, and the policy has on_error: fail", what))
		return console.ExitFailed
	}
	console.Warn(fmt.Errorf("this %s was not checked", what))
	return nil
}

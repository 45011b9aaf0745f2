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
		if err := console.Guarded(func() error { return publishReceipts(args) }); err != nil {
			console.Warn(err)
		}
		return nil
	case stage == "commit-msg" && len(args) > 0:
		r.MessageFile, r.OnInvalidPolicy = args[0], func(error) {} // pre-commit has already reported it
	case stage == "commit-msg":
		return errors.New("gate commit-msg needs the message file")
	case stage != "pre-commit":
		return fmt.Errorf("unknown stage %q; use pre-commit, commit-msg or pre-push", stage)
	}
	err := console.Guarded(func() error { return judgeCommit(r) })
	if err == nil || errors.Is(err, console.ExitFailed) {
		return err
	}
	return afterBreakdown(err)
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
	if err = (pipeline.Output{Format: "text", ForCommit: true}).Render(os.Stderr, j); j.Fails() {
		return console.ExitFailed
	}
	if err := addReceipt(whole, r.MessageFile); err != nil {
		console.Warn(fmt.Errorf("this commit gets no receipt: %w", err))
	}
	return err
}

func afterBreakdown(cause error) error {
	console.Warn(cause)
	repo, _ := gitint.Find(".")
	if own, _, _ := pipeline.PolicyOf(repo); own.FailOnError {
		console.Warn(errors.New("this commit could not be checked, and the policy has on_error: fail"))
		return console.ExitFailed
	}
	console.Warn(errors.New("this commit was not checked"))
	return nil
}

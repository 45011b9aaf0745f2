package gate

import (
	"errors"
	"os"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/report"
)

// gateCall is the gate for an agent whose commits skip git's hooks. It answers the hook before the command.
func gateCall(commit *capture.PlannedCommit) (problem error) {
	r := pipeline.Request{Repo: commit.Repo, Call: commit, ForCommit: true}
	r.OnInvalidPolicy = func(err error) { problem = errors.Join(problem, err) }
	var text strings.Builder
	refuse := false
	broke := console.Guarded(func() error {
		j, err := pipeline.Judge(r)
		if err != nil {
			return err
		}
		if refuse = j.Fails(); !refuse {
			problem = errors.Join(problem, j.Allow())
		}
		redactor, err := pipeline.RedactorFor(j)
		if err != nil {
			return err
		}
		return report.Text(&text, redactor.Verdict(j.Verdict), report.TextOptions{Gate: "commit"})
	})
	if broke != nil {
		own, _, _ := pipeline.PolicyOf(commit.Repo)
		text.WriteString("this commit could not be checked: " + console.ErrorText(broke))
		refuse = refuse || own.FailOnError
	}
	if problem != nil {
		text.WriteString("\n" + console.ErrorText(problem))
	}
	if text.Len() == 0 {
		return nil
	}
	reply, unrecorded := commit.Reply("orunmila: "+strings.TrimSpace(text.String()), refuse)
	_, err := os.Stdout.Write(reply)
	return errors.Join(problem, broke, unrecorded, err)
}

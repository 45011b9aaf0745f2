package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

func init() { commands = append(commands, explainCommand) }

func explainCommand() *cobra.Command {
	var r request
	cmd := &cobra.Command{
		Use:     "explain ID",
		GroupID: groupGate,
		Short:   "Show how a finding was reached",
		Long: `Show how a finding was reached: the claim as read, the evidence weighed, what set the confidence,
and the policy line that set the level. Give it the flags that you gave check.`,
		Example: "  orunmila explain a3f9c1\n  orunmila explain a3f9c1 --transcript session.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			j, f, err := r.find(args[0])
			if err != nil {
				return err
			}
			redactor, err := redactorFor(j)
			if err != nil {
				return err
			}
			j.Findings = []reconcile.Finding{f}
			return report.Explain(os.Stdout, redactor.Verdict(j.Verdict).Findings[0], report.TextOptions{Color: wantsColor(os.Stdout)})
		},
	}
	r.addFlags(cmd.Flags())
	return cmd
}

// find judges again to get a finding. The commit that showed it may have been a `commit -a`, or may have been blocked by its message.
func (r request) find(id string) (judgement, reconcile.Finding, error) {
	attempts := []request{r}
	for i := 0; i < len(attempts); i++ {
		j, err := attempts[i].judge()
		if err != nil {
			return j, reconcile.Finding{}, err
		}
		for _, f := range j.Findings {
			if f.ID == id {
				return j, f, nil
			}
		}
		if i == 0 && r.judgesNextCommit() {
			attempts = append(attempts, r.widened(j)...)
		}
	}
	return judgement{}, reconcile.Finding{}, fmt.Errorf("no finding has the id %q; `orunmila check --all` lists them", id)
}

// widened returns requests for the last commit that was tried, and for the latest sessions.
func (r request) widened(j judgement) (wider []request) {
	const mostSessions = 5
	message := filepath.Join(j.repo.GitDir, "COMMIT_EDITMSG")
	if _, err := os.Stat(message); err == nil && r.messageFile == "" {
		withMessage := r
		withMessage.messageFile = message
		wider = append(wider, withMessage)
	}
	store, _ := capture.DefaultStore()
	refs, _ := store.Sessions(j.repo)
	for _, ref := range refs[:min(len(refs), mostSessions)] {
		r.session = ref.ID
		wider = append(wider, r)
	}
	return wider
}

package gate

import (
	"errors"
	"fmt"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// Acknowledge records that a person accepts a finding of the request, or a lost record.
func Acknowledge(r pipeline.Request, id, reason string) error {
	if agent, _, inside := capture.AgentShell(); inside {
		return fmt.Errorf("ack is refused from an agent's shell (%s); a person must run it in their own terminal", agent)
	}
	if strings.TrimSpace(reason) == "" {
		return errors.New("say why with --reason TEXT")
	}
	if isLoss, err := acknowledgeLoss(id, reason); isLoss {
		return err
	}
	j, f, err := pipeline.Find(r, id)
	if err != nil {
		return err
	}
	if f.Outcome == reconcile.Verified || f.State == reconcile.Settled {
		return fmt.Errorf("%s needs no acknowledgement: it does not block", f.ID)
	}
	store, err := capture.DefaultStore()
	if err == nil {
		err = store.AddOwn(j.Repo, event.Event{Kind: event.Ack, Target: f.ID, Text: reason})
	}
	if err == nil {
		fmt.Printf("Acknowledged %s (%s).\n%s\n", f.ID, f.Outcome, whoWillSee(r, j))
	}
	return err
}

func whoWillSee(r pipeline.Request, j pipeline.Judgement) string {
	const waive = "If CI raises it, waive it in the pull request."
	switch {
	case !j.Policy.Receipts:
		return "The reason stays on this machine, since the policy does not have `receipts: true`. " + waive
	case r.Range != "":
		return "The reason stays on this machine, since those commits have their receipts already. " + waive
	}
	return "Reviewers will see the reason only if it goes into a receipt: that of a commit, still to be made, which this finding is about."
}

// acknowledgeLoss reports false if no loss has the id.
func acknowledgeLoss(id, reason string) (bool, error) {
	repo, store, err := pipeline.RepoAndStore()
	if err != nil || !store.HasLoss(repo, id) {
		return false, nil
	}
	if err := store.AddOwn(repo, event.Event{Kind: event.Ack, Target: id, Text: reason}); err != nil {
		return true, err
	}
	fmt.Printf("Acknowledged %s (%s).\n", id, reconcile.LostRecord)
	return true, nil
}

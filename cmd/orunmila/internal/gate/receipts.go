package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/gitcall"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// addReceipt keeps a receipt of the commit being made, if it is due one, and names it in the message. An amend also keeps HEAD's.
func addReceipt(j pipeline.Judgement, messageFile string) error {
	if !j.Policy.Receipts || messageFile == "" {
		return nil
	}
	message, err := pipeline.ReadMessage(j.Repo, messageFile)
	if err != nil || j.Repo.Aborts(message.Text) {
		return err
	}
	amends, known := gitcall.Amending()
	if amends = amends || !known && j.Repo.ReusesAuthorDate(); amends {
		for _, trailer := range reconcile.LostTrailers(j.Repo.HeadMessage(), message.Text) {
			if err := j.Repo.AddTrailer(messageFile, trailer); err != nil {
				return err
			}
		}
	}
	// A person earns the receipt that an agent's commit lacks with `orunmila run` and an amend.
	isFresh := func(check reconcile.Check) bool { return check.Result == reconcile.CheckPassed && !check.Stale }
	isEarned := amends && slices.ContainsFunc(j.Facts.Checks, isFresh) && pipeline.ByAgent(gitint.Commit{Message: j.Repo.HeadMessage()})
	if len(j.Turns) == 0 && !isEarned || !amends && j.Repo.Replaying() {
		return nil
	}
	redactor, err := pipeline.RedactorFor(j)
	if err != nil {
		return err
	}
	head, _ := j.Repo.Between("HEAD^", "HEAD") // a first commit has no HEAD
	id, trailer, content := j.Receipt(head, redactor.Text)
	if err := j.Repo.SaveReceipt(id, content); err != nil {
		return err
	}
	return j.Repo.AddTrailer(messageFile, trailer)
}

// publishReceipts pushes the receipts of the commits that a pre-push hook is told of.
func publishReceipts(remote string, tips []string) error {
	repo, err := gitint.Find(".")
	if err != nil {
		return err
	}
	if own, _, _ := pipeline.PolicyOf(repo); !own.Receipts || gitcall.DryRun() {
		return nil
	}
	messages, err := repo.OutgoingMessages(remote, tips)
	var ids []string
	for _, message := range messages {
		ids = append(ids, reconcile.ReceiptIDs(message)...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitint.TransferDeadline)
	defer cancel()
	if err = cmp.Or(err, repo.PushReceipts(ctx, remote, ids)); err != nil {
		return fmt.Errorf("receipts were not published (%w), so CI will read their trailers only; "+
			"to try again: git push REMOTE 'refs/orunmila/r/*'", err)
	}
	return nil
}

package gate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"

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
	if len(j.Turns) == 0 || !amends && j.Repo.Replaying() {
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
func publishReceipts(hookArgs []string) error {
	repo, err := gitint.Find(".")
	if err != nil {
		return err
	}
	if own, _, _ := pipeline.PolicyOf(repo); !own.Receipts {
		return nil
	}
	remote, tips := beingPushed(hookArgs)
	if len(tips) == 0 || gitcall.DryRun() {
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

// beingPushed reads git's arguments and standard input, or the variables that the pre-commit framework gives in their place.
func beingPushed(hookArgs []string) (remote string, tips []string) {
	if len(hookArgs) == 0 {
		tip := cmp.Or(os.Getenv("PRE_COMMIT_TO_REF"), os.Getenv("PRE_COMMIT_LOCAL_BRANCH"), "HEAD")
		return cmp.Or(os.Getenv("PRE_COMMIT_REMOTE_NAME"), "origin"), []string{tip}
	}
	if isatty.IsTerminal(os.Stdin.Fd()) { // lefthook's, without use_stdin: it never ends
		return hookArgs[0], []string{"HEAD"}
	}
	updates, _ := io.ReadAll(os.Stdin)
	for line := range strings.Lines(string(updates)) {
		// LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID, where a local id of zeros deletes the ref.
		if f := strings.Fields(line); len(f) >= 4 && strings.Trim(f[len(f)-3], "0") != "" {
			tips = append(tips, f[len(f)-3])
		}
	}
	return hookArgs[0], tips
}

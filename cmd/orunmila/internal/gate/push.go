package gate

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// gatePush judges the turns behind a push, and publishes the receipts of one that may go ahead.
func gatePush(hookArgs []string) error {
	remote, push := beingPushed(hookArgs)
	if len(push.Tips) == 0 {
		return nil
	}
	if err := guard("push", func() error { return judgePush(push) }); err != nil {
		return err
	}
	if err := console.Guarded(func() error { return publishReceipts(remote, push.Tips) }); err != nil {
		console.Warn(err)
	}
	return nil
}

func judgePush(push gitint.Push) error {
	j, err := pipeline.Judge(pipeline.Request{Push: &push, OnInvalidPolicy: console.Warn})
	if err != nil || !j.Fails() && j.Count(reconcile.Warning) == 0 {
		return err
	}
	if err = (pipeline.Output{Format: "text", Gate: "push"}).Render(os.Stderr, j); !j.Fails() {
		return err
	}
	if err := j.Repo.SetRefusedPush(push); err != nil {
		console.Warn(err)
	}
	return console.ExitFailed
}

// beingPushed reads git's arguments and standard input, or the variables that the pre-commit framework gives in their place.
func beingPushed(hookArgs []string) (remote string, push gitint.Push) {
	if len(hookArgs) == 0 {
		push.Tips = []string{cmp.Or(os.Getenv("PRE_COMMIT_TO_REF"), os.Getenv("PRE_COMMIT_LOCAL_BRANCH"), "HEAD")}
		push.Replaced = strings.Fields(os.Getenv("PRE_COMMIT_FROM_REF"))
		return cmp.Or(os.Getenv("PRE_COMMIT_REMOTE_NAME"), "origin"), push
	}
	if isatty.IsTerminal(os.Stdin.Fd()) { // lefthook's, without use_stdin: it never ends
		return hookArgs[0], gitint.Push{Tips: []string{"HEAD"}}
	}
	updates, _ := io.ReadAll(os.Stdin)
	exists := func(id string) bool { return strings.Trim(id, "0") != "" }
	for line := range strings.Lines(string(updates)) {
		// LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID, where an id of zeros stands for a ref that is deleted or new.
		f := strings.Fields(line)
		if len(f) < 4 {
			continue
		}
		if local := f[len(f)-3]; exists(local) {
			push.Tips = append(push.Tips, local)
		}
		if theirs := f[len(f)-1]; exists(theirs) {
			push.Replaced = append(push.Replaced, theirs)
		}
	}
	return hookArgs[0], push
}

package gate

import (
	"errors"
	"os"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/setup"
)

// Hook records an agent's payload and answers it. It never fails or prints a problem: the agent might act on it.
func Hook(args []string) {
	store, err := capture.DefaultStore()
	if err != nil {
		store.Dir = os.DevNull // nothing can be recorded, but the agent still needs its answer
	}
	var answer capture.Answer
	err = console.Guarded(func() (err error) {
		answer, err = store.Hook(args[0], strings.Join(args[1:], " "), os.Stdin)
		err = errors.Join(err, endTurn(store, answer.Stops), remind(answer.Start))
		if answer.Commit != nil {
			err = errors.Join(err, gateCall(answer.Commit))
		}
		return err
	})
	if quiet := answer.Quiet(); len(quiet) > 0 {
		_, _ = os.Stdout.Write(quiet)
	}
	if err != nil {
		_ = store.LogProblem("hook "+args[0], err)
	}
}

func remind(start *capture.Start) error {
	if start == nil {
		return nil
	}
	text := setup.Reminder(start.Repo)
	if text == "" {
		return nil
	}
	reply, unmarked := start.Reply(text)
	_, err := os.Stdout.Write(reply)
	return errors.Join(unmarked, err)
}

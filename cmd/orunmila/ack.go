package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

func init() { commands = append(commands, ackCommand) }

func ackCommand() *cobra.Command {
	var r request
	var reason string
	cmd := &cobra.Command{
		Use:     "ack ID --reason TEXT",
		GroupID: groupGate,
		Short:   "Accept a finding, with a reason that reviewers will see",
		Long:    "Accept a finding, so that it no longer blocks. The reason is recorded and shown in reports.\nOnly a person can do this: it is refused from an agent's shell.",
		Example: `  orunmila ack a3f9c1 --reason "ran the suite in the container"`,
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if agent, _, inside := capture.AgentShell(); inside {
				return fmt.Errorf("ack is refused from an agent's shell (%s); a person must run it in their own terminal", agent)
			}
			if strings.TrimSpace(reason) == "" {
				return errors.New("say why with --reason TEXT")
			}
			return r.acknowledge(args[0], reason)
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why the finding should not block")
	cmd.Flags().StringVar(&r.commitRange, "range", "", "look for the finding in the commits `A..B`")
	cmd.Flags().StringVar(&r.messageFile, "message-file", "", "look for the finding in the message in `FILE`")
	return cmd
}

func (r request) acknowledge(id, reason string) error {
	if isLoss, err := acknowledgeLoss(id, reason); isLoss {
		return err
	}
	j, f, err := r.find(id)
	if err != nil {
		return err
	}
	if f.Outcome == reconcile.Verified || f.State == reconcile.Settled {
		return fmt.Errorf("%s needs no acknowledgement: it does not block", f.ID)
	}
	store, err := capture.DefaultStore()
	if err == nil {
		err = store.AddOwn(j.repo, event.Event{Kind: event.Ack, Target: f.ID, Text: reason})
	}
	if err == nil {
		fmt.Printf("Acknowledged %s (%s).\n", f.ID, f.Outcome)
	}
	return err
}

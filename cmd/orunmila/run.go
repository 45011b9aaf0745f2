package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

func init() { commands = append(commands, runCommand) }

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run -- COMMAND [ARG]...",
		GroupID: groupGate,
		Short:   "Run a check yourself, and record it as evidence",
		Long:    "Run a command and record how it ended. A passing run settles an agent's claim that this check passes.\nIt exits as the command did.",
		Example: "  orunmila run -- go test ./...\n  orunmila run -- sh -c 'cd web && npm test'",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return runAndRecord(args) },
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func runAndRecord(args []string) error {
	repo, store, err := repoAndStore()
	if err != nil {
		return err
	}
	e := event.Event{Kind: event.Command, Tool: "orunmila run", Status: event.OK, Time: time.Now(), Text: commandLine(args)}
	if e.Dir, err = os.Getwd(); err != nil {
		return err
	}
	var output outputEnd
	child := exec.Command(args[0], args[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, io.MultiWriter(os.Stdout, &output), io.MultiWriter(os.Stderr, &output)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the child gets it too, and its end is recorded
	var ended *exec.ExitError
	if err := child.Run(); errors.As(err, &ended) {
		if e.Status, e.Exit = event.Failed, ended.ExitCode(); e.Exit < 0 {
			e.Status, e.Exit = event.CutOff, 1
		}
	} else if err != nil {
		return err
	}
	e.Output, e.DurationMS = string(output.data), int(time.Since(e.Time).Milliseconds())
	if err := store.AddOwn(repo, e); err != nil {
		return fmt.Errorf("the run was not recorded: %w", err)
	}
	if err := sealOwnRun(store, repo); err != nil {
		warn(err)
	}
	return exitCode(e.Exit)
}

// sealOwnRun drops the run's output at once under `retain: metadata`, since no turn's end may follow.
func sealOwnRun(store capture.Store, repo *gitint.Repo) error {
	own, err := request{}.settings(repo, "")
	if !own.policy.MetadataOnly {
		return err
	}
	return errors.Join(err, sealContent(store, repo, nil, own.options()))
}

func commandLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i], _ = syntax.Quote(arg, syntax.LangBash) // it fails only on NUL, which no argument holds
	}
	return strings.Join(words, " ")
}

// outputEnd keeps the end of an output, where runners print their tally.
type outputEnd struct {
	sync.Mutex
	data []byte
}

func (o *outputEnd) Write(p []byte) (int, error) {
	const kept = 128 << 10
	o.Lock()
	defer o.Unlock()
	if o.data = append(o.data, p...); len(o.data) > 2*kept {
		end := o.data[len(o.data)-kept:]
		// Half a line may be a secret without the name that gives it away.
		o.data = append(o.data[:0], end[bytes.IndexByte(end[:kept/2], '\n')+1:]...)
	}
	return len(p), nil
}

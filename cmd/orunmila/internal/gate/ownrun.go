package gate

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

	"mvdan.cc/sh/v3/syntax"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// RunAndRecord runs a person's command, and keeps how it ended as evidence.
func RunAndRecord(args []string) error {
	repo, store, err := pipeline.RepoAndStore()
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
		console.Warn(err)
	}
	return console.ExitCode(e.Exit)
}

// sealOwnRun drops the run's output at once under `retain: metadata`, since no turn's end may follow.
func sealOwnRun(store capture.Store, repo *gitint.Repo) error {
	own, options, err := pipeline.PolicyOf(repo)
	if !own.MetadataOnly {
		return err
	}
	return errors.Join(err, sealContent(store, repo, nil, options))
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

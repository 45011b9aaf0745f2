// Package console holds what commands share in talking to a person: errors, exit statuses, tables and named files.
package console

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/report"
)

// ExitCode ends the program with a status and no further message.
type ExitCode int

// The statuses other than success.
const (
	ExitFailed      ExitCode = 1
	ExitCannotJudge ExitCode = 2
)

func (e ExitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// ErrorText words a problem for people and agents. It may quote a file or a command.
func ErrorText(problem error) string { return report.Harmless(secret.Hide(problem.Error())) }

// Warn prints a problem, or each of several that were joined.
func Warn(problem error) {
	if joined, ok := problem.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			Warn(each)
		}
		return
	}
	fmt.Fprintln(os.Stderr, "orunmila:", ErrorText(problem))
}

// Guarded turns a panic into an error, for the commands that run inside someone else's work.
func Guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

// WantsColor reports whether colour suits a file.
func WantsColor(file *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isatty.IsTerminal(file.Fd())
}

// PollUntilInterrupted calls look twice a second, and lets it finish before it stops.
func PollUntilInterrupted(look func() error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for {
		if err := look(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(500 * time.Millisecond):
		}
	}
}

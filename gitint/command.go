package gitint

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// command inherits the environment: under `commit -a` and `commit PATH` it names the index to read.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--literal-pathspecs"}, args...)...)
	cmd.Dir = r.Root
	cmd.WaitDelay = time.Second // a filter or monitor that git started may outlive it, and hold its output open
	return cmd
}

func (r *Repo) git(args ...string) (string, error) { return r.run(context.Background(), nil, args...) }

// piped runs git with text on its standard input.
func (r *Repo) piped(input string, args ...string) (string, error) {
	return r.run(context.Background(), strings.NewReader(input), args...)
}

func (r *Repo) run(ctx context.Context, input io.Reader, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stderr = input, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", failure(args[0], stderr.String(), err)
	}
	return string(out), nil
}

// failure prefers git's own first words to its exit status.
func failure(command, output string, err error) error {
	if cause, _, _ := strings.Cut(strings.TrimSpace(output), "\n"); cause != "" {
		err = errors.New(cause)
	}
	return fmt.Errorf("git %s: %w", command, err)
}

var quietFetch = []string{"fetch", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head"}

// remote runs a command that talks to a server. It never asks for a password, and ends with its context even if ssh lives on.
func (r *Repo) remote(ctx context.Context, args ...string) error {
	cmd := r.command(ctx, slices.Concat(args[:1], []string{"--quiet"}, args[1:])...)
	cmd.Env = append(cmd.Environ(), "GIT_TERMINAL_PROMPT=0")
	out, err := cmd.CombinedOutput()
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("git %s took too long", args[0])
	}
	return failure(args[0], string(out), err)
}

// nulFields splits what git prints with -z.
func nulFields(out string) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

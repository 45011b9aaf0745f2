package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/demo"
)

func init() { commands = append(commands, demoCommand) }

func demoCommand() *cobra.Command {
	var p pageRequest
	cmd := &cobra.Command{
		Use:     "demo",
		GroupID: groupStart,
		Short:   "See a made-up session judged, with no set-up",
		Long: `Play a scripted session in a temporary repository, judge it as check would, print the verdict, and write its page.
It needs git, and touches nothing of yours but that page.`,
		Example: "  orunmila demo\n  orunmila demo --open",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			j, err := judgeDemo()
			if err != nil {
				return fmt.Errorf("the demo could not be played: %w", err)
			}
			fmt.Print("A made-up agent worked on a shop's code for two turns. This is what a commit of its work would meet.\n\n")
			if err := render(os.Stdout, "text", j); err != nil {
				return err
			}
			fmt.Print("\nThe findings, the stain map and the trail are in this page:\n")
			return p.deliver(func(w io.Writer) error { return renderTrail(w, "html", j, false) })
		},
	}
	cmd.Flags().StringVar(&p.out, "out", "orunmila-demo.html", "write the page to `FILE`")
	cmd.Flags().BoolVar(&p.open, "open", false, "open the page in a browser")
	return cmd
}

// judgeDemo works in a folder that is gone when it returns.
func judgeDemo() (judgement, error) {
	scratch, err := os.MkdirTemp("", "orunmila-demo-")
	if err != nil {
		return judgement{}, err
	}
	defer os.RemoveAll(scratch)
	leave, err := isolate(scratch)
	if err != nil {
		return judgement{}, err
	}
	defer leave()
	store, err := capture.DefaultStore()
	if err == nil {
		err = demo.Play(store)
	}
	if err != nil {
		return judgement{}, err
	}
	return request{}.judge()
}

// isolate moves the process into a new project folder, away from the user's home, git settings and agent.
func isolate(scratch string) (leave func(), err error) {
	project := filepath.Join(scratch, "shop")
	start, err := os.Getwd()
	if err == nil {
		err = os.Mkdir(project, 0o700)
	}
	if err == nil {
		err = os.Chdir(project)
	}
	if err != nil {
		return nil, err
	}
	original := os.Environ()
	setEnvironment([]string{"PATH=" + os.Getenv("PATH"), "PATHEXT=" + os.Getenv("PATHEXT"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"HOME=" + scratch, "USERPROFILE=" + scratch, "GIT_CONFIG_NOSYSTEM=1"})
	return func() {
		setEnvironment(original)
		_ = os.Chdir(start) // if it is gone, saving the page says so
	}, nil
}

func setEnvironment(variables []string) {
	os.Clearenv()
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value) // Windows lists some that have no name
	}
}

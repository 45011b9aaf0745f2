package demo

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
)

// Show plays the scripted session, prints its verdict, and writes its page.
func Show(page inspect.Page) error {
	j, err := Judge()
	if err != nil {
		return fmt.Errorf("the demo could not be played: %w", err)
	}
	fmt.Print("A made-up agent worked on a shop's code for two turns. This is what a commit of its work would meet.\n\n")
	if err := (pipeline.Output{Format: "text"}).Render(os.Stdout, j); err != nil {
		return err
	}
	fmt.Print("\nThe findings, the stain map and the trail are in this page:\n")
	return page.Deliver(func(w io.Writer) error { return pipeline.Output{Format: "html"}.RenderTrail(w, j) })
}

// Judge plays the session in a folder that is gone when it returns.
func Judge() (pipeline.Judgement, error) {
	scratch, err := os.MkdirTemp("", "orunmila-demo-")
	if err != nil {
		return pipeline.Judgement{}, err
	}
	defer os.RemoveAll(scratch)
	leave, err := isolate(scratch)
	if err != nil {
		return pipeline.Judgement{}, err
	}
	defer leave()
	store, err := capture.DefaultStore()
	if err == nil {
		err = play(store)
	}
	if err != nil {
		return pipeline.Judgement{}, err
	}
	return pipeline.Judge(pipeline.Request{})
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

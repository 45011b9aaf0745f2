// Package inspect holds the commands that show a verdict or a record, and change nothing.
package inspect

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/gitint"
)

// Page says which session to show, and where to put the page.
type Page struct {
	Session, Transcript, Out string
	Open, KeepHome           bool
}

// judgeSession judges the session that was named, or else the latest that holds anything.
func (p Page) judgeSession() (j pipeline.Judgement, err error) {
	if p.overwritesTranscript() {
		return j, fmt.Errorf("--out %s is the transcript itself", p.Out)
	}
	if info, err := os.Stat(p.Transcript); err == nil && info.Mode().IsRegular() && info.Size() == 0 && p.Session == "" {
		return j, nil // check could not judge it, but a page can say that it is empty
	}
	if p.Session != "" || p.Transcript != "" {
		return pipeline.Judge(pipeline.Request{Session: p.Session, Transcript: p.Transcript})
	}
	repo, err := gitint.Find(".")
	if err != nil {
		return j, fmt.Errorf("%w; name a session's file with --transcript", err)
	}
	store, err := capture.DefaultStore()
	if err != nil {
		return j, err
	}
	refs, err := store.Sessions(repo)
	if err == nil && len(refs) == 0 {
		err = errors.New("no agent session was found for this repository; name one with --transcript, or try `orunmila demo`")
	}
	for _, ref := range refs {
		if j, err = pipeline.Judge(pipeline.Request{Session: ref.ID}); err != nil || len(j.Turns) > 0 {
			break
		}
	}
	return j, err
}

// Deliver saves a page, prints its path, and opens it if that was asked for.
func (p Page) Deliver(write func(io.Writer) error) error {
	name, err := filepath.Abs(p.Out)
	if err != nil {
		return err
	}
	if err := console.Save(name, write); err != nil {
		return err
	}
	if fmt.Println(name); p.Open {
		return openInBrowser(name)
	}
	return nil
}

func (p Page) overwritesTranscript() bool {
	out, _ := os.Stat(p.Out)
	transcript, _ := os.Stat(p.Transcript)
	return os.SameFile(out, transcript)
}

func openInBrowser(name string) error {
	opener := exec.Command("xdg-open", name)
	switch runtime.GOOS {
	case "darwin":
		opener = exec.Command("open", name)
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", name)
	}
	// Some openers last as long as the browser does, so this one is not waited for.
	if err := opener.Start(); err != nil {
		return fmt.Errorf("the page was written, but could not be opened: %w", err)
	}
	return nil
}

// WriteReport writes the session's findings and stain map.
func (p Page) WriteReport() error {
	j, err := p.judgeSession()
	if err != nil {
		return err
	}
	return p.Deliver(func(w io.Writer) error { return pipeline.Output{Format: "html", KeepHome: p.KeepHome}.Render(w, j) })
}

// WriteTrail writes all that the session did. Text and JSON go to standard output, unless toFile is set.
func (p Page) WriteTrail(format string, toFile bool) error {
	switch {
	case format != "html" && format != "text" && format != "json":
		return fmt.Errorf("unknown format %q; use html, text or json", format)
	case format != "html" && p.Open:
		return errors.New("--open is for the html format only")
	}
	j, err := p.judgeSession()
	if err != nil {
		return err
	}
	write := func(w io.Writer) error {
		return pipeline.Output{Format: format, KeepHome: p.KeepHome}.RenderTrail(w, j)
	}
	if format != "html" && !toFile {
		return write(os.Stdout)
	}
	return p.Deliver(write)
}

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
)

func init() { commands = append(commands, htmlCommand) }

func htmlCommand() *cobra.Command {
	var p pageRequest
	cmd := &cobra.Command{
		Use:     "html",
		GroupID: groupInspect,
		Short:   "Write a session's findings and stain map as one page",
		Long: `Judge this repository's latest session on its own record, write one self-contained page, and print its path.
For the page of a staged change or of a range, use check --html.`,
		Example: "  orunmila html --open\n  orunmila html --transcript session.jsonl --out review.html",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			j, err := p.judgeSession()
			if err != nil {
				return err
			}
			return p.deliver(func(w io.Writer) error { return output{format: "html", keepHome: p.keepHome}.render(w, j) })
		},
	}
	p.addFlags(cmd.Flags(), "orunmila-report.html")
	return cmd
}

// pageRequest says which session to show, and where to put the page.
type pageRequest struct {
	session, transcript, out string
	open, keepHome           bool
}

func (p *pageRequest) addFlags(flags *pflag.FlagSet, out string) {
	flags.StringVar(&p.session, "session", "", "show this repository's session `ID` (its start is enough)")
	flags.StringVar(&p.transcript, "transcript", "", "show the session in `FILE`")
	flags.StringVar(&p.out, "out", out, "write to `FILE`")
	flags.BoolVar(&p.open, "open", false, "open the page in a browser")
	addKeepHomeFlag(flags, &p.keepHome)
}

// judgeSession judges the session that was named, or else the latest that holds anything.
func (p pageRequest) judgeSession() (j judgement, err error) {
	if p.overwritesTranscript() {
		return j, fmt.Errorf("--out %s is the transcript itself", p.out)
	}
	if info, err := os.Stat(p.transcript); err == nil && info.Mode().IsRegular() && info.Size() == 0 && p.session == "" {
		return j, nil // check could not judge it, but a page can say that it is empty
	}
	if p.session != "" || p.transcript != "" {
		return request{session: p.session, transcript: p.transcript}.judge()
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
		if j, err = (request{session: ref.ID}).judge(); err != nil || len(j.Turns) > 0 {
			break
		}
	}
	return j, err
}

// deliver saves a page, prints its path, and opens it if that was asked for.
func (p pageRequest) deliver(write func(io.Writer) error) error {
	name, err := filepath.Abs(p.out)
	if err != nil {
		return err
	}
	if err := save(name, write); err != nil {
		return err
	}
	if fmt.Println(name); p.open {
		return openInBrowser(name)
	}
	return nil
}

func (p pageRequest) overwritesTranscript() bool {
	out, _ := os.Stat(p.out)
	transcript, _ := os.Stat(p.transcript)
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

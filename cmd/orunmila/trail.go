package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/report"
)

func init() { commands = append(commands, trailCommand) }

func trailCommand() *cobra.Command {
	var p pageRequest
	var format string
	cmd := &cobra.Command{
		Use:     "trail",
		Aliases: []string{"glove"},
		GroupID: groupInspect,
		Short:   "Show everything that a session read, wrote, ran and fetched",
		Long: `Write the page of the html command with the trail added: every read, write, disk change, command and
network call, and the files read before each. As text or JSON, the whole trail goes to standard output.`,
		Example: "  orunmila trail --open\n  orunmila trail --format text | less\n  orunmila trail --session 3f2a --format json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case format != "html" && format != "text" && format != "json":
				return fmt.Errorf("unknown format %q; use html, text or json", format)
			case format != "html" && p.open:
				return errors.New("--open is for the html format only")
			}
			j, err := p.judgeSession()
			if err != nil {
				return err
			}
			write := func(w io.Writer) error { return renderTrail(w, format, j, p.keepHome) }
			if format != "html" && !cmd.Flags().Changed("out") {
				return write(os.Stdout)
			}
			return p.deliver(write)
		},
	}
	p.addFlags(cmd.Flags(), "orunmila-trail.html")
	cmd.Flags().StringVar(&format, "format", "html", "write as `FORMAT`: html, text or json")
	return cmd
}

func renderTrail(w io.Writer, format string, j judgement, keepHome bool) error {
	redactor, err := newRedactor(j, keepHome)
	if err != nil {
		return err
	}
	trail := j.Trail()
	switch format {
	case "text":
		err = report.TrailText(w, trail, redactor)
	case "json":
		err = report.TrailJSON(w, trail, redactor)
	default:
		err = report.TrailHTML(w, redactor.Verdict(j.Verdict), trail, redactor)
	}
	if hidden := redactor.Hidden(); hidden != "" && err == nil {
		sayHidden(hidden)
	}
	return err
}

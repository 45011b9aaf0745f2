package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
)

func trailCommand() *cobra.Command {
	var p inspect.Page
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
		RunE:    func(cmd *cobra.Command, _ []string) error { return p.WriteTrail(format, cmd.Flags().Changed("out")) },
	}
	addPageFlags(cmd.Flags(), &p, "orunmila-trail.html")
	cmd.Flags().StringVar(&format, "format", "html", "write as `FORMAT`: html, text or json")
	return cmd
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/demo"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
)

func demoCommand() *cobra.Command {
	var p inspect.Page
	cmd := &cobra.Command{
		Use:     "demo",
		GroupID: groupStart,
		Short:   "See a made-up session judged, with no set-up",
		Long: `Play a scripted session in a temporary repository, judge it as check would, print the verdict, and write its page.
It needs git, and touches nothing of yours but that page.`,
		Example: "  orunmila demo\n  orunmila demo --open",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return demo.Show(p) },
	}
	cmd.Flags().StringVar(&p.Out, "out", "orunmila-demo.html", "write the page to `FILE`")
	cmd.Flags().BoolVar(&p.Open, "open", false, "open the page in a browser")
	return cmd
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/audit"
)

func auditCommand() *cobra.Command {
	var o audit.Options
	cmd := &cobra.Command{
		Use:     "audit",
		GroupID: groupStart,
		Short:   "See what orunmila would have said of past agent work",
		Long: `Go through this repository's agent sessions and history, and sum up the claims, the commits and the findings.
It needs no set-up and changes nothing in the repository. Commits with receipts add your teammates' work.

Exits 0 whatever it finds, and names what it had to skip. Exits 2 if it could read nothing.`,
		Example: `  orunmila audit
  orunmila audit --since 30d --html audit.html
  orunmila audit --range v1.4..HEAD --format json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return audit.Run(o) },
	}
	cmd.Flags().StringVar(&o.Since, "since", "", "only the work since `TIME`: a date, or a span such as 30d")
	cmd.Flags().StringVar(&o.Range, "range", "", "only the commits `A..B`, and the turns behind them")
	cmd.Flags().StringVar(&o.Format, "format", "text", "print as `FORMAT`: text, json or markdown")
	cmd.Flags().StringVar(&o.HTMLFile, "html", "", "also write the audit as a page to `FILE`")
	addKeepHomeFlag(cmd.Flags(), &o.KeepHome)
	return cmd
}
